"""Esc stops each long task of the tools for making and explaining, and nothing in the file changes."""

from pathlib import Path

INSIDE = f"""
import sys
sys.path.append({str(Path(__file__).parents[1] / "blender")!r})
import moves, seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.addon.ui.tasks import Task

Task.slice = 0  # one step in each turn of the loop, so that no machine finishes a job before the key arrives
Task.pause = 0.2
space = viewport().spaces.active
space.shading.type, space.overlay.show_overlays, space.show_gizmo = "WIREFRAME", False, False
space.show_region_ui = False

def click(name, how="INVOKE_DEFAULT", **options):
    region = next(region for region in viewport().regions if region.type == "WINDOW")
    with bpy.context.temp_override(window=window, area=viewport(), region=region):
        return list(getattr(bpy.ops.life3d, name)(how, True, **options))

def choose(block):
    select_only(block, window.view_layer)

def state():
    found = len(bpy.context.window_manager.life3d_aiming.rows), window.scene.life3d.labels
    return moves.snapshot(), seen.datablocks(), window.scene.name, window.scene.frame_current, found
"""
PART = "choose(parts_of(Run(active()))[0])"
# Each task, after what it needs.
TASKS = {
    "build": "None",
    "reveal": "choose(bpy.data.objects['Cube'])",
    "dissolve": "None",
    "phases": "click('add', 'EXEC_DEFAULT', preset='figure-10')",
    "label_objects": "None",
    "add_empties": "None",
    "update_look": "None",
    "find_survivors": f"click('edit_parts', 'EXEC_DEFAULT'), {PART}",
    "aim_part": "None",
}


def test_escape_stops_each_task_and_changes_nothing(window):
    window.ask(INSIDE)
    window.move(300, 500)
    for name, preparation in TASKS.items():
        window.ask(preparation)
        before = window.ask("state()")
        assert window.ask(f"click({name!r})") == ["RUNNING_MODAL"], name
        if name in ("reveal", "dissolve"):  # they open a dialog
            window.settle()
            window.key("Return")
        window.until("len(running())", 20)
        window.key("Escape")
        window.until("not running()", 20)
        assert window.ask("state()") == before, name
