"""What the README's commands need, installed on first use: a virtual environment, and a Blender."""

import os
import subprocess
import sys
import venv
from pathlib import Path

from blenders import fetch
from build import ROOT


def python_with(folder: Path, *requirements: str) -> str:
    """The Python of a virtual environment that has the requirements."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], cwd=ROOT, check=True)
    return str(python)


def blender_for(python: str) -> str:
    """The user's Blender; else "" once `python` has the bpy module; else Debian's Blender."""
    ask = "from life3d.cli.blender import find_application; print(find_application() or '')"
    if found := subprocess.run([python, "-c", ask], check=True, stdout=subprocess.PIPE, text=True).stdout.strip():
        return found
    print("No Blender found. Looking for the bpy module on PyPI", file=sys.stderr)
    steps = ["-m", "pip", "install", "--only-binary=bpy", "bpy>=4.3"], ["-c", "import bpy; bpy.app.version"]
    works = all(subprocess.run([python, *step], capture_output=True).returncode == 0 for step in steps)
    return "" if works else str(fetch("4.3"))


def with_blender(blender: str) -> dict[str, str]:
    return os.environ | {"BLENDER": blender}
