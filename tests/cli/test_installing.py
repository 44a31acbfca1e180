"""The package as pip installs it, and the extension's zip."""

import json
import re
import subprocess
import sys
import tomllib
import venv
from zipfile import ZipFile

import pytest
from build import ROOT, build

from life3d.cli.blender import find_application
from life3d.engine import presets
from life3d.version import VERSION


def shipped(names):
    return {name.removeprefix("life3d/") for name in names if name.endswith((".py", ".toml", ".webp"))}


def test_the_zip_is_small_and_holds_only_the_product(tmp_path):
    archive = build(tmp_path)
    names = ZipFile(archive).namelist()
    top = {"__init__.py", "version.py", "blender_manifest.toml", "LICENSE", "CHANGELOG.md"}
    assert {name.split("/")[0] for name in names} == top | {"addon", "cli", "engine", "presets"}
    assert {f"presets/thumbnails/{name}.webp" for name in presets.names()} <= set(names)
    assert "](" not in ZipFile(archive).read("CHANGELOG.md").decode()  # the manual is not there to link to
    assert tomllib.loads(ZipFile(archive).read("blender_manifest.toml").decode())["copyright"]
    assert archive.stat().st_size < 5_000_000
    assert archive.stem == f"life3d-{VERSION}"


def test_what_ships_leaves_pythons_imports_alone_and_the_add_on_has_no_thread(tmp_path):
    """Blender's extension platform refuses both. The engine's and the solver's threads end within a step of a job."""
    with ZipFile(build(tmp_path)) as archive:
        sources = {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".py")}
    changes = r"sys\.(path|meta_path)\b|sys\.modules(\[.*\] *=[^=]|\.(?!get\b))|del sys\.modules"
    assert not [name for name, source in sources.items() if re.search(changes, source)]
    threaded = [name for name, source in sources.items() if re.search(r"\bthreading\b|ThreadPool", source)]
    assert all(name.startswith(("engine/steppers/", "cli/sat.py")) for name in threaded)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_a_command_that_works_outside_the_checkout(tmp_path, source):
    venv.create(tmp_path / "venv", symlinks=sys.platform != "win32")
    programs = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    pip, requirement = [sys.executable, "-m", "pip", "--quiet"], f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, requirement], check=True)
        requirement = next(tmp_path.glob("*.whl"))
        assert shipped(ZipFile(requirement).namelist()) == shipped(ZipFile(build(tmp_path)).namelist()) | {
            "__main__.py"
        }
    subprocess.run([*pip, "--python", tmp_path / "venv", "install", "--no-compile", requirement], check=True)

    def life3d(*arguments):
        return json.loads(subprocess.check_output([programs / "life3d", *arguments, "--json"], cwd=tmp_path))

    assert len(life3d("presets")) == len(presets.names())
    if not find_application():
        subprocess.run([*pip, "--python", tmp_path / "venv", "install", "bpy"], check=True)
    life3d("render", "4555-glider", "-o", "still.png", "--size", "64x36")
    assert (tmp_path / "still.png").read_bytes().startswith(b"\x89PNG")
