"""A file of format 1 becomes one of the present format as it opens, with all that its user did to it."""

from contextlib import contextmanager
from pathlib import Path

import addon_utils
import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run import Run, composition, storage, styling, timing
from bl_ext.user_default.life3d.addon.run.composition import PartsState
from bl_ext.user_default.life3d.addon.run.materials import surface
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.addon.scene import camera
from bl_ext.user_default.life3d.addon.scene.staging import staged_run
from edits import EDITS, all_values, change_everything_in_the_sidebar, member

EXTENSION = "bl_ext.user_default.life3d"
BLEND = str(Path(__file__).parents[2] / "fixtures" / "format-1.blend")


def visit(name):
    bpy.context.window.scene = bpy.data.scenes[name]
    bpy.context.view_layer.update()
    return bpy.data.objects[name], bpy.context.scene


@contextmanager
def edited_in_format_1(name, tmp_path):
    """With the extension off, so that nothing is upgraded until the saved copy opens."""
    addon_utils.disable(EXTENSION, default_set=True)
    try:
        bpy.ops.wm.open_mainfile(filepath=BLEND)
        yield visit(name)
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "edited.blend"))
    finally:
        addon_utils.enable(EXTENSION, default_set=True)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "edited.blend"))


def pose_and_apply(block):
    block.location, block.rotation_euler, block.scale = (1.3, 2, 3), (0.3, 1.1, -2), (0.1, 0.1, 0.1)
    select_only(block, bpy.context.view_layer)
    bpy.ops.object.transform_apply()


@pytest.mark.parametrize("size", [(160, 90), (90, 90)])
def test_the_picture_is_as_it_was(size, tmp_path):
    with edited_in_format_1("Collision", tmp_path) as (_, scene):
        scene.frame_set(60)
        before = seen.picture("CYCLES", (160, 90))
        scene.render.resolution_x, scene.render.resolution_y = size
    run, scene = visit("Collision")
    assert run.life3d.format == storage.FORMAT and timing.has_our_keyframes(Run(run))
    assert np.abs(seen.caption_places()).max() == pytest.approx(0.93, abs=0.03)
    assert np.abs(seen.picture("CYCLES", (160, 90)) - before).mean() < 1e-3


def test_its_captions_follow_the_lens_and_its_run_an_applied_transform():
    bpy.ops.wm.open_mainfile(filepath=BLEND)
    run, scene = visit("Collision")
    before = seen.caption_places()
    scene.camera.data.lens = 135
    assert np.allclose(seen.caption_places(), before, atol=2e-3)
    pose_and_apply(run)
    storage.clear_cache()
    assert seen.cells(run, 14) == seen.expected(run, 14) == Run(run).table.history[14]
    assert np.allclose(seen.instances(run)[1], 0.92)


def test_a_run_that_apply_transform_had_spoilt_is_mended_where_it_stands(tmp_path):
    with edited_in_format_1("Collision", tmp_path) as (run, scene):
        pose_and_apply(run)
        scene.frame_set(60)
        before = seen.matrices(run)[:, :3, 3]
    run, _ = visit("Collision")
    assert np.allclose(seen.matrices(run)[:, :3, 3], before, atol=1e-4)
    assert seen.cells(run, 14) == seen.expected(run, 14) == Run(run).table.history[14]


def test_its_parts_outlive_an_applied_transform():
    bpy.ops.wm.open_mainfile(filepath=BLEND)
    run, _ = visit("Composed")
    for part in parts_of(Run(run)):
        select_only(part, bpy.context.view_layer)
        bpy.ops.object.transform_apply()
    assert composition.state(Run(run)) is PartsState.CURRENT


def test_the_users_edits_stay_theirs(tmp_path):
    with edited_in_format_1("Collision", tmp_path) as (run, scene):
        for edit in EDITS.values():
            edit.make(scene)
        for block in (run, member(scene, "Captions")):
            block.modifiers[0].node_group.nodes.new("GeometryNodeMeshCone").name = "Mine"
        wanted = all_values(scene)
    run, scene = visit("Collision")
    change_everything_in_the_sidebar(run, scene)
    assert all_values(scene) == wanted
    assert all("Mine" in block.modifiers[0].node_group.nodes for block in (run, member(scene, "Captions")))


def test_all_else_follows_as_in_a_new_scene():
    bpy.ops.wm.open_mainfile(filepath=BLEND)
    run, scene = visit("Collision")
    scenario = Run(run).scenario
    change_everything_in_the_sidebar(run, scene)
    old = all_values(scene)
    new = seen.stage_scenario(scenario.pattern, scenario.world, scenario.generations, **scenario.view.stated())
    bpy.context.scene.life3d.captions = True
    change_everything_in_the_sidebar(new, bpy.context.scene)
    values = all_values(bpy.context.scene) | {"captions' title": scenario.title}
    # A new scene has ribbons, and turns its run, so its camera stands elsewhere.
    by_the_shot = {"camera's tilt", "camera's clip end", "floor's level", "guide's style"}
    assert {name for name in old if old[name] != values[name]} <= by_the_shot
    assert scene.camera.data.clip_end == pytest.approx(60 * camera.keyed_shot(scene).distance.max(), rel=1e-3)


@pytest.mark.parametrize("blend", [BLEND, BLEND.replace("format-1", "format-2")])
def test_an_old_run_looks_as_it_did_until_its_user_asks(blend):
    bpy.ops.wm.open_mainfile(filepath=blend)
    run, scene = visit("Collision")
    scene.frame_set(80)
    keyframes = [point.co[:] for point in timing.curve(Run(run)).keyframe_points]
    scene.camera.animation_data.action = scene.camera.parent.animation_data.action = None  # so that the view stays
    scene.life3d.guide = "none"
    before, group = seen.picture("CYCLES"), Run(run).modifier.node_group
    assert bpy.ops.life3d.simulate() == {"FINISHED"}
    assert np.abs(seen.picture("CYCLES") - before).mean() < 1e-3 and Run(run).modifier.node_group == group
    run.life3d.motion = "bud"
    run.life3d.motion = "grow"
    assert Run(run).modifier.node_group != group and group.use_fake_user
    assert np.abs(seen.picture("CYCLES") - before).mean() < 1e-3
    surface.ramp(Run(run)).elements[0].color = 0, 1, 0, 1
    assert styling.is_of_earlier_release(Run(run)) and bpy.ops.life3d.update_look() == {"FINISHED"}
    assert not styling.is_of_earlier_release(Run(run)) and Run(run).input("Ribbons") and run.life3d.motion == "bud"
    assert surface.ramp(Run(run)).elements[0].color[:] == (0, 1, 0, 1)
    assert [point.co[:] for point in timing.curve(Run(run)).keyframe_points] == keyframes
    assert seen.cells(run, 14) == seen.expected(run, 14)


@pytest.mark.parametrize("link", [False, True])
def test_an_appended_run_is_upgraded_and_a_linked_one_plays_as_it_is(link):
    with bpy.data.libraries.load(BLEND, link=link) as (_, taken):
        taken.objects = ["Collision"]
    bpy.context.collection.objects.link(run := taken.objects[0])
    storage.clear_cache()
    assert seen.cells(run, 14) == seen.expected(run, 14) == Run(run).table.history[14]
    assert run.life3d.format == (1 if link else storage.FORMAT)
    added = seen.add("4555-glider")
    pose_and_apply(added)
    assert seen.cells(added, 5) == seen.expected(added, 5)


def test_a_modifier_before_ours_still_bends_the_run(tmp_path):
    with edited_in_format_1("Collision", tmp_path) as (run, _):
        run.modifiers.new("Wave", "WAVE").height = 3
        run.modifiers.move(0, 1)
        bpy.context.scene.frame_set(30)
        before = seen.matrices(run)
    assert np.ptp(before[:, 2, 3] % 1) > 0.1 and np.allclose(seen.matrices(visit("Collision")[0]), before, atol=1e-4)


def test_a_duplicate_does_not_take_over(tmp_path):
    with edited_in_format_1("Collision", tmp_path) as (run, scene):
        scene.collection.objects.link(copy := run.copy())
        copy.name = "A copy"
    run, scene = visit("Collision")
    assert staged_run(scene).object == run


@pytest.mark.parametrize("operator", ["simulate", "stage"])
def test_a_run_with_a_shape_key_plays_on(operator, tmp_path):
    with edited_in_format_1("Collision", tmp_path) as (run, _):
        run.shape_key_add()
    visit("Collision")
    getattr(bpy.ops.life3d, operator)()
    run = seen.active()
    assert seen.cells(run, 14) == seen.expected(run, 14)
