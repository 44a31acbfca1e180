"""The worked example of docs/architecture.md, and the window state that it relies on."""

import re
from contextlib import contextmanager
from importlib import invalidate_caches
from pathlib import Path

import addon_utils
import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon import features, registration
from bl_ext.user_default.life3d.addon.blender.settings import Settings
from bl_ext.user_default.life3d.addon.features.identify import LastAnswer
from bl_ext.user_default.life3d.addon.features.lab.settings import Findings
from bl_ext.user_default.life3d.addon.run import Run, timing

EXTENSION = "bl_ext.user_default.life3d"
PAGE = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")


def restart_extension():
    invalidate_caches()
    addon_utils.disable(EXTENSION, default_set=True)
    addon_utils.enable(EXTENSION, default_set=True)


@contextmanager
def feature(name, source):
    """A file of that name may be there already, if someone is following the page."""
    path = Path(features.__path__[0], f"{name}.py")
    is_new = not path.exists()
    try:
        if is_new:
            path.write_text(source, "utf-8")
        restart_extension()
        yield
    finally:
        if is_new:
            path.unlink()
        restart_extension()


@feature("busiest", re.search(r"^```python\n(.*?)^```", PAGE, re.M | re.S)[1])
def test_one_file_adds_a_setting_an_operator_and_a_panel():
    run = seen.add("r-pentomino", generations=30)
    bpy.context.window_manager.life3d_busiest.event = "deaths"
    assert bpy.ops.life3d.go_to_busiest() == {"FINISHED"} and bpy.types.LIFE3D_PT_busiest.poll(bpy.context)
    deaths = [len(seen.expected(run, generation) - seen.expected(run, generation + 1)) for generation in range(30)]
    assert timing.nearest_generation(Run(run), bpy.context.scene) == 1 + deaths.index(max(deaths))


def test_two_settings_of_one_name_are_refused():
    class First(Settings):
        OWNER = bpy.types.Text
        size: bpy.props.IntProperty()

    class Second(Settings):
        OWNER = bpy.types.Text
        size: bpy.props.FloatProperty()

    with pytest.raises(TypeError, match=r"Text\.life3d\.size"):
        registration._attach([First, Second])


def test_the_window_forgets_when_a_file_loads(tmp_path):
    seen.add("4555-glider")
    bpy.ops.life3d.identify_seed()
    bpy.ops.life3d.collide(rule="B3/S23", glider="Glider", target="Block")
    assert LastAnswer.get().text and Findings.get().hits
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert not LastAnswer.get().text and not Findings.get().hits
