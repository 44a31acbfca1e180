"""Seeds from objects, from the mouse and from later generations; the rule editor."""

from math import radians

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon import storage
from bl_ext.user_default.life3d.addon.actions import runs
from bl_ext.user_default.life3d.addon.operators import drawing, surprise
from bl_ext.user_default.life3d.engine import FCC, Pattern, Rule, presets


def filled(**options):
    assert bpy.ops.life3d.seed_from_object(**{"generations": 4} | options) == {"FINISHED"}
    return runs.active(bpy.context)


def in_world(run):
    bpy.context.view_layer.update()
    matrix = np.array(run.matrix_world)
    return seen.instances(run)[0] @ matrix[:3, :3].T + matrix[:3, 3]


def test_cells_stand_in_for_a_turned_and_scaled_object_with_its_modifiers():
    cube = bpy.data.objects["Cube"]
    cube.location, cube.rotation_euler, cube.scale = (3, 4, 5), (0, radians(30), radians(50)), (1, -0.5, 1)
    cube.modifiers.new("Twice", "ARRAY")
    places = in_world(filled(resolution=16, in_place=True))
    inverse = np.array(cube.matrix_world.inverted())
    own = places @ inverse[:3, :3].T + inverse[:3, 3]
    assert len(places) == 16 * 4 * 8
    assert [*own.min(axis=0), *own.max(axis=0)] == pytest.approx([-0.875, -0.75, -0.875, 2.875, 0.75, 0.875], abs=1e-3)
    assert cube.hide_get() and cube.hide_render


def test_by_default_the_object_stays_and_the_cells_go_beside_it():
    run = filled(resolution=10, shell=True, thickness=1, rule="FCC 3333")
    assert len(seen.cells(run, 0)) == (10**3 - 8**3) // 2
    assert in_world(run)[:, 0].min() > 1
    assert bpy.data.objects["Cube"].visible_get()


def test_suzanne_is_solid_and_symmetric():
    bpy.ops.mesh.primitive_monkey_add()
    seed = storage.scenario(filled(resolution=40)).pattern
    grid = seed.grid((0, 0, 0), seed.size)
    assert grid[15:25, 10:16, 14:22].all()
    assert (grid != grid[::-1]).sum() < 0.01 * len(seed)


def test_flat_text_gets_depth_and_keeps_its_holes():
    bpy.ops.object.text_add()
    bpy.context.object.data.body = "O"
    seed = storage.scenario(filled(resolution=21, thickness=3)).pattern
    assert seed.size[2] == 3
    assert (0, 10, 1) in seed and (10, 10, 1) not in seed


def test_an_object_without_faces_is_refused():
    bpy.ops.mesh.primitive_circle_add()
    with pytest.raises(RuntimeError, match="no faces"):
        filled()


def test_growth_stays_inside_the_shape_even_after_saving(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add()
    filled(resolution=16, effect="crystallise", in_place=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    storage.forget()
    run = runs.active(bpy.context)
    run.life3d.generations = 20
    bpy.ops.life3d.simulate()
    assert len(seen.cells(run, 20)) > 800
    assert np.linalg.norm(in_world(run), axis=1).max() < 1.1
    grown = seen.cells(run, 2)
    bpy.ops.life3d.take_generation()
    assert seen.cells(run) == grown


def test_an_object_bounds_a_run_where_it_stands():
    cube, run = bpy.data.objects["Cube"], seen.add("crystal-growth-1", generations=14)
    cube.location, cube.scale = (2, 0, 0), (3.5, 1.5, 4.5)
    bpy.ops.life3d.bound_by_object(shape="Cube")
    seen.cells(run, 0)
    assert in_world(run).tolist() == [[0, 0, 0]]
    seen.cells(run, 14)
    assert Pattern(np.round(in_world(run))).bounds == ((-1, -1, -4), (5, 1, 4))
    cube.location.x = 50
    with pytest.raises(RuntimeError, match="No cell of the seed is inside"):
        bpy.ops.life3d.bound_by_object(shape="Cube")


def test_a_later_generation_becomes_the_seed():
    run = seen.add("445", generations=24)
    assert not bpy.ops.life3d.take_generation.poll()
    last, middle = seen.cells(run, 24), seen.cells(run, 20)
    run.life3d.generations = 4
    bpy.ops.life3d.take_generation()
    assert (seen.cells(run), seen.cells(run, 4), storage.table(run).generations) == (middle, last, 4)


def test_drawing_a_glider_and_identifying_it():
    bpy.ops.life3d.draw()
    run, glider = runs.active(bpy.context), presets.load("4555-glider").pattern
    bpy.ops.life3d.edit_cells(cells=str([*glider, (9, 9, 9)]))
    bpy.ops.life3d.identify_seed()
    assert drawing.identities[run.life3d.stamp].startswith("Becomes a period-4 glider, c/4 diagonal at generation 1")
    bpy.ops.life3d.edit_cells(cells="9 9 9", erase=True)
    assert (seen.cells(run, 0), seen.cells(run, 8)) == (glider, seen.expected(run, 8))
    bpy.ops.life3d.identify_seed()
    assert drawing.identities[run.life3d.stamp].startswith("A period-4 glider")


def test_the_toggles_and_the_text_stay_in_step():
    editor = bpy.context.window_manager.life3d_rule
    editor.survive[6] = True
    assert editor.text == "4655"
    run = seen.add("4555-glider")
    assert editor.text == "4555"
    run.life3d.rule = "Coral"
    assert (np.flatnonzero(editor.birth[:]).tolist(), editor.states) == ([6, 7, 9, 12], 4)
    editor.birth[0] = editor.birth[26] = True
    assert run.life3d.rule == "5-8/6-7,9,12,26/4/M"
    editor.lattice, editor.states = "FCC", 2
    assert Rule.parse(run.life3d.rule) == Rule(range(5, 9), [6, 7, 9, 12], FCC)


def test_a_surprise_runs():
    bpy.context.window_manager.life3d_rule.lattice = "Faces"
    bpy.ops.life3d.surprise()
    first = list(surprise.offered)
    bpy.ops.life3d.run_surprise(index=3)
    run = runs.active(bpy.context)
    assert run.life3d.rule == str(first[3].world.rule)
    assert len(seen.cells(run, 240)) >= 50
    bpy.ops.life3d.surprise()
    assert surprise.offered[0].title != first[0].title
