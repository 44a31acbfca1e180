"""Life3D writes only what it owns and the user has not changed."""

import bpy
import moves
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run import Run, storage, timing
from bl_ext.user_default.life3d.addon.run.materials import surface
from bl_ext.user_default.life3d.addon.scene import roles
from bl_ext.user_default.life3d.addon.scene.staging import staged_run
from edits import EDITS, all_values, change_everything_in_the_sidebar


def staged():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    scene.life3d.captions = True
    return run, scene


def test_every_edit_outlives_every_change_in_the_sidebar():
    run, scene = staged()
    for edit in EDITS.values():
        edit.make(scene)
    wanted = all_values(scene)
    with moves.no_traceback():
        change_everything_in_the_sidebar(run, scene)
    assert all_values(scene) == wanted


def test_what_the_user_left_alone_follows_beside_their_edits():
    run, scene = staged()
    for name in ("key light's strength", "HDRI", "camera's roll", "floor's level"):
        EDITS[name].make(scene)
    change_everything_in_the_sidebar(run, scene)
    edited = all_values(scene)
    run, scene = staged()
    change_everything_in_the_sidebar(run, scene)
    differing = {name for name, value in all_values(scene).items() if value != edited[name]}
    assert differing == {"key light's strength", "HDRI", "camera's roll", "floor's level"}


def test_changing_the_look_gives_the_picture_of_starting_with_it():
    for look in ("neon", "print", "studio"):
        run = seen.new_scene("4555-glider")
        for earlier in ("glass", "neon", "print", look):
            run.life3d.look = earlier
        scenario = Run(run).scenario
        changed = seen.picture("CYCLES", (48, 27))
        seen.stage_scenario(
            scenario.pattern, scenario.world, scenario.generations, **{**scenario.view.stated(), "look": look}
        )
        assert np.abs(seen.picture("CYCLES", (48, 27)) - changed).mean() < 0.01, look


def test_asking_for_something_by_name_takes_it_back():
    run, scene = staged()
    for name in ("camera's roll", "guide's style", "shape in the modifier", "hidden captions", "camera's clip end"):
        EDITS[name].make(scene)
    scene.life3d.guide, scene.life3d.captions, run.life3d.shape = "cage", True, "sphere"
    bpy.ops.life3d.frame()
    values = all_values(scene)
    assert [values[name] for name in ("camera's roll", "guide's style", "shape in the modifier")] == [0, 2, 1]
    assert (values["hidden captions"], values["camera's clip end"]) == (False, 77)


def test_the_impact_marker_follows_with_its_camera():
    run, scene = staged()
    scene.timeline_markers["Impact"].camera = scene.camera
    own = scene.timeline_markers.new("Impact", frame=3)
    run.life3d.frames = 2
    assert {(m.frame, m.camera) for m in scene.timeline_markers} == {
        (timing.frame_of(Run(run), 13), scene.camera),
        (3, None),
    }
    scene.timeline_markers.remove(own)
    run.life3d.rule = "5766"
    bpy.ops.life3d.simulate()
    assert [marker.camera for marker in scene.timeline_markers] == [scene.camera]


def test_a_users_marker_called_impact_stays_where_there_is_no_impact():
    seen.new_scene("4555-glider")
    bpy.context.scene.timeline_markers.new("Impact", frame=9)
    bpy.ops.life3d.simulate()
    assert [marker.frame for marker in bpy.context.scene.timeline_markers] == [9]


def test_a_camera_on_the_users_own_rig_stays_there():
    _, scene = staged()
    scene.camera.parent = crane = bpy.data.objects["Cube"]
    bpy.ops.life3d.simulate()
    assert scene.camera.parent == crane


def test_staging_takes_the_run_as_it_is_and_leaves_the_first_alone():
    run, gold = seen.add("4555-glider"), bpy.data.materials.new("Gold")
    run.life3d.material, run.life3d.shape = gold, "object"
    inputs = {"Size": 0.5, "Hold": 0.75, "Object": bpy.data.objects["Cube"], "Swatch 3": gold}
    Run(run).set_inputs(inputs)
    surface.ramp_node(Run(run)).color_ramp.elements[0].color = 0, 1, 0, 1
    run.modifiers.new("Mine", "TRIANGULATE")
    timing.curve(Run(run)).keyframe_points[-1].co = 50, 20
    run.parent, run.location, run.scale = bpy.data.objects["Light"], (9, 9, 9), (0.1, 0.1, 0.1)
    run.keyframe_insert("location", frame=5)
    bpy.ops.object.transform_apply(location=False, rotation=False)
    before = moves.snapshot()[1][run.name]
    bpy.ops.life3d.stage()

    copy, scene = seen.active(), bpy.context.scene
    assert copy != run and copy.life3d.material == gold and [m.name for m in copy.modifiers] == ["Life3D", "Mine"]
    assert {name: Run(copy).input(name) for name in inputs} == inputs
    assert tuple(surface.ramp_node(Run(copy)).color_ramp.elements[0].color) == (0, 1, 0, 1)
    assert surface.ramp_node(Run(copy)) != surface.ramp_node(Run(run)) and copy.data != run.data
    assert (
        timing.generation_at(Run(copy), 50) == 20
        and scene.frame_end == 68
        and len(compat.fcurves(copy.animation_data)) == 1
    )
    seen.assert_action_in_view(copy, 50)
    assert moves.snapshot()[1][run.name] == before


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicates_ramp_is_its_own(linked):
    first = seen.add("4555-glider")
    colour, group = tuple(surface.ramp_node(Run(first)).color_ramp.elements[0].color), first.life3d.surface
    bpy.ops.object.duplicate(linked=linked)
    second = bpy.context.object
    surface.ramp_node(Run(second)).color_ramp.elements[0].color = 0, 1, 0, 1
    assert tuple(surface.ramp_node(Run(first)).color_ramp.elements[0].color) == colour and first.life3d.surface == group
    for run in (first, second):
        assert run.life3d.surface in [getattr(n, "node_tree", 0) for n in Run(run).input("Swatch 1").node_tree.nodes]


@pytest.mark.parametrize("role", ["Run", "Camera", "Key Light"])
def test_a_duplicate_never_takes_over_the_scene(role, tmp_path):
    _, scene = staged()
    first = roles.find(scene, role)
    select_only(first, bpy.context.view_layer)
    bpy.ops.object.duplicate()
    bpy.context.object.name, first.name = "A copy", "The first"
    scene.collection.children.link(shelf := bpy.data.collections.new("Shelf"))
    shelf.objects.link(first)
    scene.collection.objects.unlink(first)
    assert roles.find(scene, role) == first
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert roles.find(bpy.context.scene, role).name == "The first"


def test_another_scenes_run_is_a_guest():
    guest, home = seen.new_scene("4555-glider"), bpy.context.scene
    run, scene = staged()
    scene.collection.objects.link(guest)
    bpy.context.view_layer.update()
    assert (staged_run(scene).object, staged_run(home).object) == (run, guest)


@pytest.mark.parametrize("preset", ["figure-10", "gun-between-barriers"])
def test_another_rule_and_back_loses_nothing(preset):
    run = seen.new_scene(preset, generations=14)
    first, markers = Run(run).scenario, [marker.frame for marker in bpy.context.scene.timeline_markers]
    assert markers or any(part.barrier for part in first.parts)
    for rule in ("5655", "6855", str(first.world.rule)):
        assert Run(run).scenario is first or not any(part.barrier for part in Run(run).scenario.parts)
        run.life3d.rule = rule
        bpy.ops.life3d.simulate()
        storage.clear_cache()
    again = Run(run).scenario
    assert (again.parts, again.story, again.view) == (first.parts, first.story, first.view)
    assert [marker.frame for marker in bpy.context.scene.timeline_markers] == markers and not run.life3d.original


def test_a_seed_drawn_under_another_rule_has_no_impact_under_the_first():
    run = seen.add("figure-10")
    run.life3d.rule = "5766"
    bpy.ops.life3d.edit_cells(cells="[(30, 30, 30)]")
    run.life3d.rule = "4555"
    bpy.ops.life3d.simulate()
    assert Run(run).scenario.view.impact is None and len(Run(run).scenario.pattern) == 18


@pytest.mark.parametrize("rendered", [True, False])
def test_an_object_comes_back_when_the_last_run_that_stands_in_for_it_goes(rendered):
    def hidden():
        bpy.context.view_layer.update()
        return bpy.data.objects["Cube"].hide_get(), bpy.data.objects["Cube"].hide_render

    bpy.data.objects["Cube"].hide_render = not rendered
    bpy.ops.life3d.seed_from_object(resolution=4, generations=1, in_place=True)
    first = bpy.context.object
    bpy.ops.object.duplicate()
    bpy.ops.object.delete()
    select_only(first, bpy.context.view_layer)
    assert hidden() == (True, True)
    bpy.ops.ed.undo_push()
    moves.call(bpy.ops.object.delete)
    assert hidden() == (False, not rendered)
    bpy.ops.ed.undo()
    assert hidden() == (True, True)
    bpy.ops.ed.redo()
    assert hidden() == (False, not rendered)


def test_real_instances_share_the_runs_materials():
    seen.add("figure-10")
    before = seen.datablocks()["materials"]
    bpy.ops.object.duplicates_make_real()
    bpy.context.view_layer.update()
    assert len(bpy.data.objects) > 17 and len(bpy.data.materials) <= len(before) + 15


def test_a_deleted_ramp_comes_back_and_the_other_stays():
    run = seen.add("4555-glider")
    run.life3d.colour, nodes = "age", run.life3d.surface.nodes
    surface.ramp_node(Run(run)).color_ramp.elements[0].color = 0, 1, 0, 1
    nodes.remove(nodes["Kinds"])
    bpy.ops.life3d.simulate()
    assert tuple(surface.ramp_node(Run(run)).color_ramp.elements[0].color) == (0, 1, 0, 1)
    assert len(nodes["Kinds"].color_ramp.elements) == 7 and nodes["Kinds"].outputs[0].is_linked
