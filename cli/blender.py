"""Finding the user's Blender."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from ..engine import LifeError

_MAC = "Blender*.app/Contents/MacOS/Blender"
_FLATPAK = "flatpak/exports/bin/org.blender.Blender"
_OLDEST = (4, 3)


def find_application() -> str | None:
    """$BLENDER, the Blender that is running this, `blender` on PATH, or the best in a usual folder."""
    if chosen := os.environ.get("BLENDER"):
        if not (found := shutil.which(chosen)):
            raise LifeError(f"$BLENDER is {chosen}, which is no program")
        return found
    if "bpy" in sys.modules:
        return str(sys.modules["bpy"].app.binary_path) or None
    return shutil.which("blender") or next(map(str, installed(os.environ, Path.home(), Path("/"))), None)


def installed(environment: Mapping[str, str], home: Path, root: Path) -> list[Path]:
    """The Blenders in the usual folders, best first. Those from stores keep themselves up to date."""
    programs = Path(environment.get("PROGRAMFILES", "C:/Program Files"))
    downloaded = [
        *programs.glob("Blender Foundation/Blender*/blender.exe"),
        *(path for folder in (root, home) for path in folder.glob(f"Applications/{_MAC}")),
        *root.glob("opt/blender*/blender"),
    ]
    downloaded.sort(key=_version, reverse=True)
    too_old = [path for path in downloaded if (0, 0) < _version(path) < _OLDEST]
    stores = [
        Path(environment.get("LOCALAPPDATA", home / "AppData/Local"), "Microsoft/WindowsApps/blender-launcher.exe"),
        *(
            library / "steamapps/common/Blender" / program
            for library in _steam_libraries(environment, home)
            for program in ("blender.exe", "blender", "Blender.app/Contents/MacOS/Blender")
        ),
        root / "snap/bin/blender",
        home / ".local/share" / _FLATPAK,
        root / "var/lib" / _FLATPAK,
    ]
    # The Microsoft Store's launcher is a kind of link that cannot be followed.
    return [*(path for path in downloaded if path not in too_old), *filter(os.path.lexists, stores), *too_old]


def _version(program: Path) -> tuple[int, ...]:
    """As its folder is named, or zeros."""
    versions = re.findall(r"blender[ _-]?(\d+)\.(\d+)", str(program).lower())
    return tuple(map(int, versions[-1])) if versions else (0, 0)


def _steam_libraries(environment: Mapping[str, str], home: Path) -> Iterator[Path]:
    """Steam's own folder, and those on other drives that it lists."""
    windows = Path(environment.get("PROGRAMFILES(X86)", "C:/Program Files (x86)"), "Steam")
    for steam in (windows, home / "Library/Application Support/Steam", home / ".steam/steam"):
        yield steam
        with suppress(OSError):
            listing = (steam / "steamapps/libraryfolders.vdf").read_text("utf-8", "replace")
            yield from (Path(path.replace("\\\\", "\\")) for path in re.findall(r'"path"\s+"(.+)"', listing))


def find() -> str:
    """An application's path, or an empty string for the `bpy` module."""
    if application := find_application():
        return application
    if "bpy" in sys.modules or getattr(find_spec("bpy"), "origin", None):
        return ""
    raise LifeError("Rendering needs Blender 4.3 or later. Install it, set $BLENDER to it, or `pip install bpy`")
