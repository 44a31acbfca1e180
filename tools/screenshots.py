"""Takes the manual's screenshots for gallery.py, all in one real window. posing.py is its half inside Blender.

`python tools/screenshots.py BLENDER FOLDER [--missing]`
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from build import ROOT

sys.path.append(str(ROOT / "tests" / "window"))
from driver import Window, desktop

SIZE = 1700, 1100
_PRELUDE = f"""
sys.path.append({str(ROOT / "tools")!r})
import posing
life3d, manager = bpy.ops.life3d, bpy.context.window_manager
posing.enlarge()
"""
_COLLISION = "life3d.new_scene(preset='figure-10'); posing.go_to(11)"
_SOUP = "life3d.new_scene(preset='5766-soup', generations=30); posing.go_to(24)"
_WITH_MARGIN = "-trim", "-bordercolor", "#1a1a1a", "-border", "20"
_LOSSLESS = "-define", "webp:lossless=true"

# Each panel by the end of its class's name, with the Python that gives it something to show. The states add up.
PANELS = {
    **dict.fromkeys(("presets", "soup", "build", "run", "time", "space", "look", "colours", "cells"), ""),
    **dict.fromkeys(("camera", "video", "output", "export", "rule_editor", "phases"), ""),
    "captions": "window.scene.life3d.captions = True",
    "overlays": "window.scene.life3d.rule_card = window.scene.life3d.labels = True",
    "edit": "posing.add_two_shots()",
    "explain": "life3d.new_scene(preset='4555-glider'); life3d.explain_cell()",
    "slicer": "life3d.add_slicer(); life3d.explode()",
    "census": f"{_SOUP}; active().life3d.colour = 'kind'; life3d.census()",
    "lift": "life3d.new_scene(preset='gosper-gun')",
    "compose": f"{_COLLISION}; life3d.edit_parts()",
    "lab": "life3d.collide(); manager.life3d_lab.row = 0",
    "discover": "life3d.discover()",
    "surprise": "life3d.surprise()",
    "seed": "posing.take_up_the_brush()",
}
POP_UPS = {
    "start-here": "LIFE3D_PT_gallery",
    "menu-add": "LIFE3D_MT_add",
    "menu-run": "LIFE3D_MT_run",
    "preferences": "POSING_PT_preferences",
}
FILES = [f"{name}.webp" for name in ("sidebar", "node-tree", *POP_UPS, *(f"panel-{name}" for name in PANELS))]


def _save(window: Window, rectangle: str, image: Path, *options: str) -> None:
    """The part of the screen that a function of posing.py gives, once two pictures of it agree."""
    window.until("not running()")
    screen, before = image.with_suffix(".png"), b""
    for _ in range(20):  # lists and icons fill in a moment after their panel opens
        time.sleep(0.5)
        window.screenshot(screen)
        crop = "-crop", window.ask(f"posing.{rectangle}()"), "+repage"
        subprocess.run(["convert", screen, *crop, *options, image], check=True)
        if before == (before := image.read_bytes()):
            return
    raise TimeoutError(f"The window never came to rest for {image.name}")


def _take_all(window: Window, folder: Path) -> None:
    window.ask(_PRELUDE)
    window.move(2, 2)
    window.ask(_COLLISION)
    _save(window, "whole_window", folder / "sidebar.webp", "-quality", "85")

    window.ask("posing.clear_the_stage()")
    for name, state in PANELS.items():
        window.ask(state)
        window.ask("posing.pause()")
        window.show_only(name)
        _save(window, "sidebar_rectangle", folder / f"panel-{name}.webp", "-trim", *_LOSSLESS)

    window.ask("posing.bare_the_viewport()")
    for name, pop_up in POP_UPS.items():
        window.move(SIZE[0] // 2, SIZE[1] - 150)
        window.ask(f"posing.pop_up({pop_up!r})")
        _save(window, "editor_rectangle", folder / f"{name}.webp", "-fuzz", "4%", "-trim", "-quality", "90")
        window.key("Escape")

    window.ask("posing.open_own_nodes()")
    window.settle()
    window.ask("posing.frame_the_nodes()")
    _save(window, "editor_rectangle", folder / "node-tree.webp", *_WITH_MARGIN, *_LOSSLESS)


def take(blender: str, images: Path, wanted: list[str]) -> None:
    with TemporaryDirectory() as folder, desktop(blender, SIZE) as environment:
        window = Window(blender, environment, SIZE)
        try:
            _take_all(window, Path(folder))
        finally:
            window.close()
        for name in wanted:
            shutil.copy(Path(folder, name), images)


if __name__ == "__main__":
    application, target = sys.argv[1], Path(sys.argv[2])
    if names := [name for name in FILES if "--missing" not in sys.argv or not (target / name).exists()]:
        take(application, target, names)
