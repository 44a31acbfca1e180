"""Finding the user's Blender."""

import os
import re
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from ..engine import LifeError

_MAC = "Blender*.app/Contents/MacOS/Blender"


def find_application() -> str | None:
    """$BLENDER, the Blender that is running this, `blender` on PATH, or the newest in a usual folder."""
    if chosen := os.environ.get("BLENDER"):
        if not (found := shutil.which(chosen)):
            raise LifeError(f"$BLENDER is {chosen}, which is no program")
        return found
    if "bpy" in sys.modules:
        return str(sys.modules["bpy"].app.binary_path) or None
    programs = Path(os.environ.get("PROGRAMFILES", "C:/Program Files"))
    usual = [
        *programs.glob("Blender Foundation/Blender*/blender.exe"),
        *(path for apps in ("/Applications", "~/Applications") for path in Path(apps).expanduser().glob(_MAC)),
        *Path("/opt").glob("blender*/blender"),
        *Path("/snap/bin").glob("blender"),
    ]
    newest = max(map(str, usual), key=lambda path: [int(n) for n in re.findall(r"\d+", path)], default=None)
    return shutil.which("blender") or newest


def find() -> str:
    """An application's path, or an empty string for the `bpy` module."""
    if application := find_application():
        return application
    if "bpy" in sys.modules or getattr(find_spec("bpy"), "origin", None):
        return ""
    raise LifeError("Rendering needs Blender 4.3 or later. Install it, set $BLENDER to it, or `pip install bpy`")
