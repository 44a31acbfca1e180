"""Reveal and Dissolve."""

import bpy
import logos
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.blender.triangles import triangles
from bl_ext.user_default.life3d.addon.run import Run, storage, timing
from bl_ext.user_default.life3d.engine import Pattern
from bl_ext.user_default.life3d.engine.jobs import finish
from bl_ext.user_default.life3d.engine.seeds.logos import logo_job, pieces
from bl_ext.user_default.life3d.engine.seeds.reveals import STYLES, passage_job
from mathutils import Matrix
from mathutils.kdtree import KDTree

PIECES = {logos.thin: 11, logos.bold: 4, logos.svg: 5, logos.suzanne: 1}


def made(effect, **options):
    assert getattr(bpy.ops.life3d, effect)(**options) == {"FINISHED"}
    return bpy.context.selected_objects


def on_cube(effect="reveal", **options):
    (run,) = made(effect, **{"style": "flow", "resolution": 4} | options)
    return run


def go(frame):
    bpy.context.view_layer.update()
    bpy.context.scene.frame_set(frame)


def size(run, frame):
    """That of the largest cell, as a share of its full size."""
    go(frame)
    return round(float(seen.instances(run)[1].max(initial=0)) / 0.92, 3)


def shows(block, frame):
    go(frame)
    assert block.visible_get() != block.hide_render
    return block.visible_get()


def marks(block):
    return [name for name in block.keys() if name.startswith("life3d_")]  # noqa: SIM118


def cells_on(run, frame):
    return Pattern(Run(run).table.history[round(timing.generation_at(Run(run), frame))].cells)


def assert_covers(run, cells):
    """Every corner of the object's faces has a cell at hand, and no cell lies outside the object's box."""
    corners = triangles(run.parent, bpy.context.evaluated_depsgraph_get(), Run(run).to_world).reshape(-1, 3)
    sites, tree = cells.cells - Run(run).origin, KDTree(len(cells))
    for number, site in enumerate(sites.tolist()):
        tree.insert(site, number)
    tree.balance()
    assert max(tree.find(corner)[2] for corner in corners.tolist()) < 2.7
    assert (sites > corners.min(axis=0) - 2).all() and (sites < corners.max(axis=0) + 2).all()


@pytest.mark.parametrize("shape", PIECES)
@pytest.mark.parametrize(("effect", "empty", "whole", "held"), [("reveal", 1, 72, 96), ("dissolve", 96, 25, 1)])
def test_an_effect_at_its_defaults(shape, effect, empty, whole, held, tmp_path):
    shapes = shape(tmp_path)
    runs = made(effect)
    assert {run.parent for run in runs} == set(shapes)
    for run in runs:
        assert not shows(run.parent, empty) and size(run, empty) == 0
        go(whole)
        assert seen.cells(run) == cells_on(run, held)
        assert_covers(run, cells_on(run, held))
    assert count_pieces(cells_on(run, whole) for run in runs) == PIECES[shape]
    assert_even([[cells_on(run, frame) for frame in np.linspace(empty, whole, 5)] for run in runs])


@pytest.mark.parametrize("shape", PIECES)
def test_every_other_style_leads_evenly_to_the_whole_shape(shape, tmp_path):
    shapes = shape(tmp_path)
    logo = finish(logo_job([triangles(each, bpy.context.evaluated_depsgraph_get(), Matrix()) for each in shapes]))
    for style in [*STYLES][1:]:
        moments = []
        for voxels in logo:
            passage = finish(passage_job(voxels.mask, style))
            history = passage.world.run(passage.seed, passage.generations)
            moments.append([Pattern(history[round(at)].cells) for at in np.linspace(0, passage.generations, 5)])
            least, *_, whole = moments[-1][:: 1 if passage.grows else -1]
            assert whole == voxels.pattern() and len(least) <= 0.01 * len(whole) * passage.grows
        assert_even(moments)


def count_pieces(wholes):
    return sum(pieces(each.grid(each.bounds[0], each.size) > 0).max() + 1 for each in wholes)


def assert_even(moments):
    """Of five patterns for each run, from one end to the other."""
    changes = [sum(len(each[quarter] ^ each[quarter + 1]) for each in moments) for quarter in range(4)]
    assert min(changes) > 0.04 * sum(max(len(each[0]), len(each[-1])) for each in moments)


@pytest.mark.parametrize("style", STYLES)
def test_a_dissolve_holds_and_then_takes_its_duration(style):
    run = on_cube("dissolve", style=style, resolution=8, start_frame=11, duration=30, hold=5)
    assert [len(cells_on(run, frame)) for frame in (1, 11, 16)] == [512] * 3
    assert size(run, 16) == 1 and size(run, 38) > 0 and size(run, 45) == 0 == size(run, 200)


def test_the_cells_follow_an_animated_object_even_while_it_is_hidden():
    cube = bpy.data.objects["Cube"]
    for frame, x, scale in (1, 2, (1, 2, 1)), (60, 9, (2, 4, 2)):
        cube.location.x, cube.rotation_euler.z, cube.scale = x, x / 10, scale
        for path in "location", "rotation_euler", "scale":
            cube.keyframe_insert(path, frame=frame)
    go(1)
    run = on_cube(original="hand_over", duration=60, resolution=8)
    assert not shows(cube, 60)
    own = np.linalg.inv(Matrix.LocRotScale((9, 0, 0), cube.rotation_euler, (2, 4, 2))) @ seen.matrices(run)
    assert cube.location.x == 9
    assert [*own[:, :3, 3].min(axis=0), *own[:, :3, 3].max(axis=0)] == pytest.approx(
        [-0.75, -0.875, -0.75, 0.75, 0.875, 0.75], abs=1e-3
    )


def test_each_path_of_a_drawing_gives_its_cells_its_material(tmp_path):
    logos.svg(tmp_path)
    runs = made("reveal", style="melt", resolution=40)
    assert len({run.life3d.material for run in runs}) == 3
    assert all(run.life3d.material == run.parent.active_material for run in runs)
    assert not any(run.life3d.material for run in made("dissolve", style="melt", resolution=40, inherit_material=False))


def test_a_hand_over_follows_the_runs_timing_and_goes_with_the_run():
    cube = bpy.data.objects["Cube"]
    cube.keyframe_insert("hide_render", frame=5)
    cube.keyframe_insert("location", frame=7)
    action = cube.animation_data.action
    run = on_cube(original="hand_over", duration=20, hold=20)
    assert [shows(cube, frame) for frame in (1, 20, 21, 200)] == [False, False, True, True]
    assert [size(run, frame) for frame in (20, 26, 32, 200)] == [1, 0.5, 0, 0]
    run.life3d.start = 101
    assert [shows(cube, frame) for frame in (21, 120, 121)] == [False, False, True]
    assert [size(run, frame) for frame in (101, 120, 132)] == [0, 1, 0]
    run.life3d.direction = "reverse"
    assert [shows(cube, frame) for frame in (100, 101)] == [True, False]
    bpy.ops.object.delete()
    assert shows(cube, 110) and not cube.animation_data.drivers and not marks(cube)
    assert cube.animation_data.action == action
    keys = {(each.data_path, key.co.x) for each in compat.fcurves(cube.animation_data) for key in each.keyframe_points}
    assert keys == {("hide_render", 5), ("location", 7)}


def test_a_dissolve_takes_its_turn_after_a_reveal():
    cube = bpy.data.objects["Cube"]
    cube.modifiers.new("Twice", "ARRAY")
    reveal = on_cube(original="hand_over", duration=20, hold=20, resolution=8)
    go(1)
    dissolve = on_cube("dissolve", original="hand_over", duration=20, hold=20, resolution=8)
    assert dissolve.parent == cube and len(cells_on(dissolve, 1)) == len(cells_on(reveal, 20)) == 8 * 4 * 4
    frames = 1, 20, 40, 41, 61, 80
    assert [shows(cube, frame) for frame in frames] == [False, False, True, True, False, False]
    assert [size(reveal, frame) for frame in frames] == [0, 1, 0, 0, 0, 0]
    assert [size(dissolve, frame) for frame in frames] == [0, 0, 0, 0, 1, 0]
    bpy.ops.object.delete()
    assert shows(cube, 80) and not shows(cube, 1)
    bpy.data.objects.remove(reveal)
    assert shows(cube, 1) and not cube.animation_data


def test_an_object_can_come_and_go_many_times():
    for effect in ("reveal", "dissolve") * 5:
        on_cube(effect, original="hand_over", duration=100, hold=100, resolution=2)
    frames = [start + later for start in range(0, 2000, 400) for later in (100, 101, 300, 301)]
    assert [shows(bpy.data.objects["Cube"], frame) for frame in frames] == [False, True, True, False] * 5


def test_cells_that_stand_in_pass_from_one_effect_to_the_next_without_a_gap():
    reveal, dissolve = on_cube(duration=20, hold=0), on_cube("dissolve", style="melt")
    assert [(size(reveal, frame), size(dissolve, frame)) for frame in (20, 21)] == [(1, 0), (0, 1)]


def test_keys_that_would_show_a_hidden_object_are_overruled():
    (cube := bpy.data.objects["Cube"]).keyframe_insert("hide_render", frame=1)
    on_cube()
    assert not shows(cube, 2)


def test_an_object_that_is_left_as_it_is_does_not_change():
    (cube := bpy.data.objects["Cube"]).driver_add("hide_render").driver.expression = "0"
    with pytest.raises(RuntimeError, match="driver of its own"):
        on_cube(original="hand_over")
    on_cube(original="leave")
    assert shows(cube, 2) and not marks(cube) and cube.animation_data.drivers[0].driver.expression == "0"


@pytest.mark.parametrize("style", ["sparks", "crystal"])
def test_an_effect_is_a_true_run_after_saving_and_simulating(style, tmp_path):
    on_cube(style=style, resolution=8, original="hand_over")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"), use_scripts=False)
    storage.clear_cache()
    bpy.ops.life3d.simulate()
    run = seen.active()
    assert seen.cells(run, 3) == seen.expected(run, 3)
    assert [size(run, 1), size(run, 72), shows(run.parent, 72), shows(run.parent, 73)] == [0, 1, False, True]
    assert all(each.driver.is_simple_expression for each in run.parent.animation_data.drivers)


def test_objects_without_faces_are_left_out_or_refused():
    bpy.ops.mesh.primitive_circle_add()
    circle = bpy.context.object
    with pytest.raises(RuntimeError, match="no faces"):
        on_cube()
    bpy.data.objects["Cube"].select_set(True)
    assert on_cube().parent.name == "Cube" and circle.visible_get()
    select_only(bpy.data.objects["Camera"], bpy.context.view_layer)
    assert not bpy.ops.life3d.reveal.poll()
