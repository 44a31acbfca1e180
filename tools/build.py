"""Build the extension's zip in dist/. It needs only Python."""

import tomllib
from fnmatch import fnmatch
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parent.parent


def build(folder: Path) -> Path:
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
    patterns = manifest["build"]["paths_exclude_pattern"]

    def shipped(parent: Path) -> list[Path]:
        # As in Blender's own builder, a leading slash ties a pattern to the top folder.
        names = [pattern.strip("/") for pattern in patterns if parent == ROOT or not pattern.startswith("/")]
        kept = [path for path in sorted(parent.iterdir()) if not any(fnmatch(path.name, name) for name in names)]
        return [file for path in kept for file in (shipped(path) if path.is_dir() else [path])]

    folder.mkdir(exist_ok=True)
    target = folder / f"{manifest['id']}-{manifest['version']}.zip"
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for path in shipped(ROOT):
            archive.write(path, path.relative_to(ROOT))
    return target


if __name__ == "__main__":
    print(build(ROOT / "dist"))
