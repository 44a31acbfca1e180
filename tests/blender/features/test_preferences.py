import addon_utils
import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.addon.scene.new_scene import create_scene
from bl_ext.user_default.life3d.addon.scene.preferences import EXTENSION, preferences
from bl_ext.user_default.life3d.addon.scene.staging import staged_run
from bl_ext.user_default.life3d.engine import presets
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.jobs import finish

CHANGED = {"look": "print", "palette": "safe", "budget": 5000, "size": (600, 800)}
CHANGED |= {"captions": "on", "quality": "final", "format": "webm"}


@pytest.fixture
def prefer():
    def set_all(**values):
        for name, value in values.items():
            setattr(preferences(), name, value)

    yield set_all
    for name in (*CHANGED, "brand_colour"):
        preferences().property_unset(name)


def facts(scene):
    run, settings = staged_run(scene).settings, scene.life3d
    size = scene.render.resolution_x, scene.render.resolution_y
    captions = "on" if settings.captions else "off"
    values = run.look, run.palette, run.budget, size, captions, settings.quality, settings.format
    return dict(zip(CHANGED, values, strict=True))


def newest_scene():
    return bpy.context.window_manager.windows[0].scene


def test_they_shape_a_new_scene_but_not_an_old_one_or_the_command_lines(prefer):
    bpy.ops.life3d.new_scene(preset="4555-glider", generations=2)
    old, usual = newest_scene(), facts(newest_scene())
    assert not usual.items() & CHANGED.items()
    prefer(**CHANGED)
    bpy.ops.life3d.simulate()
    bpy.ops.life3d.new_scene(preset="4555-glider", generations=2)
    assert (facts(newest_scene()), facts(old)) == (CHANGED, usual)
    assert facts(create_scene(finish(bake_job(presets.load("4555-glider").scenario)))) == usual


def test_a_staged_copy_keeps_its_own_looks(prefer):
    run = seen.add("4555-glider", generations=2).life3d
    own = {"look": run.look, "palette": run.palette, "budget": run.budget}
    prefer(**CHANGED)
    bpy.ops.life3d.stage()
    assert facts(newest_scene()) == CHANGED | own


def test_an_added_run_takes_the_brand_and_stops_at_the_budget(prefer):
    prefer(palette="brand", brand_colour=(1, 0.4, 0), budget=3000)
    run = Run(seen.add("4526-growth"))
    assert (run.brand.lstrip("#"), run.settings.budget, run.table.history.complete) == ("ff6600", 3000, False)


def test_the_menus_and_preferences_go_with_the_add_on():
    def ours():
        menus = bpy.types.VIEW3D_MT_add, bpy.types.VIEW3D_MT_object_context_menu
        entries = [entry for menu in menus for entry in menu.draw._draw_funcs if EXTENSION in entry.__module__]
        return (
            len(entries),
            hasattr(bpy.types, "LIFE3D_MT_add"),
            bool(bpy.context.preferences.addons[EXTENSION].preferences),
        )

    addon_utils.disable(EXTENSION)
    try:
        assert ours() == (0, False, False)
    finally:
        addon_utils.enable(EXTENSION)
    assert ours() == (2, True, True)


def test_a_script_that_enabled_the_add_on_for_one_session_gets_the_defaults():
    bpy.ops.life3d.new_scene(preset="4555-glider", generations=2)
    usual = facts(newest_scene())
    addon_utils.disable(EXTENSION, default_set=True)
    try:
        addon_utils.enable(EXTENSION)
        bpy.ops.life3d.new_scene(preset="4555-glider", generations=2)
        assert EXTENSION not in bpy.context.preferences.addons and facts(newest_scene()) == usual
    finally:
        addon_utils.disable(EXTENSION)
        addon_utils.enable(EXTENSION, default_set=True)
