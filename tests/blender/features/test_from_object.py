"""Seeds and spaces from the user's objects."""

from math import radians

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, storage
from bl_ext.user_default.life3d.engine import Pattern


def filled(**options):
    assert bpy.ops.life3d.seed_from_object(**{"generations": 4} | options) == {"FINISHED"}
    return seen.active()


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
    seed = Run(filled(resolution=40)).scenario.pattern
    grid = seed.grid((0, 0, 0), seed.size)
    assert grid[15:25, 10:16, 14:22].all()
    assert (grid != grid[::-1]).sum() < 0.01 * len(seed)


def test_flat_text_gets_depth_and_keeps_its_holes():
    bpy.ops.object.text_add()
    bpy.context.object.data.body = "O"
    seed = Run(filled(resolution=21, thickness=3)).scenario.pattern
    assert seed.size[2] == 3
    assert (0, 10, 1) in seed and (10, 10, 1) not in seed


def test_an_object_without_faces_is_refused():
    bpy.ops.mesh.primitive_circle_add()
    with pytest.raises(RuntimeError, match="no faces"):
        filled()


def test_growth_stays_inside_the_shape_even_after_saving(tmp_path):
    bpy.ops.mesh.primitive_uv_sphere_add()
    filled(resolution=16, rule="Crystal Growth 1", density=0.003, bounded=True, in_place=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    storage.clear_cache()
    run = seen.active()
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
