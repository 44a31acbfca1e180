"""The release's number. Blender needs it in the manifest, so everything else takes it from there."""

import tomllib
from pathlib import Path

VERSION: str = tomllib.loads(Path(__file__).with_name("blender_manifest.toml").read_text("utf-8"))["version"]
