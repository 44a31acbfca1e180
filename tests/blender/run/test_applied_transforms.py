"""After Apply Transform or Set Origin a run looks as it did, and still holds the right cells."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run import Run, composition, storage, timing
from bl_ext.user_default.life3d.addon.run.composition import PartsState
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.engine import census, formats


def apply(location=False, rotation=False, scale=False):
    return lambda: bpy.ops.object.transform_apply(location=location, rotation=rotation, scale=scale)


def origin_to_cursor():
    bpy.context.scene.cursor.location = 7.3, -2.1, 0.4
    bpy.ops.object.origin_set(type="ORIGIN_CURSOR")


def origin_to_geometry():
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY", center="BOUNDS")


HABITS = {
    "scale": apply(scale=True),
    "rotation": apply(rotation=True, scale=True),
    "all": apply(True, True, True),
    "cursor": origin_to_cursor,
    "geometry": origin_to_geometry,
}


def posed(run, scale=(0.1, 0.1, 0.1)):
    run.location, run.rotation_euler, run.scale = (3.3, -40.7, 1.2), (0.3, 1.1, -2), scale
    bpy.context.view_layer.update()
    return run


def reopened(run, tmp_path):
    """Nothing that was read before is remembered."""
    name = run.name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    storage.clear_cache()
    return bpy.data.objects[name]


def vertices(block):
    mesh = block.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([block.matrix_world @ vertex.co for vertex in mesh.vertices]).reshape(-1, 3)


@pytest.mark.parametrize("habit", HABITS)
def test_it_looks_exports_counts_and_simulates_the_same(habit, tmp_path):
    run = posed(seen.add("4555-soup", generations=8))
    Run(run).set_inputs({"Trails": 2, "Cutaway": 0.3})
    run.life3d.colour = "neighbours"
    timing.go_to(Run(run), bpy.context.scene, 5)
    cells, trails, wanted = seen.matrices(run), vertices(run), seen.expected(run, 5)
    HABITS[habit]()
    run = reopened(run, tmp_path)
    assert not Run(run).to_local.is_identity and len(trails)
    for _ in range(2):
        assert np.allclose(seen.matrices(run), cells, atol=1e-3) and np.allclose(vertices(run), trails, atol=1e-3)
        bpy.ops.life3d.simulate()

    storage.clear_cache()
    bpy.ops.life3d.export_pattern(filepath=str(tmp_path / "now.npy"))
    exported = formats.read(tmp_path / "now.npy").pattern
    assert exported.shift(np.subtract(wanted.bounds[0], exported.bounds[0])) == wanted
    bpy.ops.life3d.census()
    counted = sorted(row.count for row in bpy.context.window_manager.life3d_census.rows)
    assert counted == sorted(census(wanted, Run(run).scenario.world).values())
    bpy.ops.life3d.take_generation()
    assert Run(run).scenario.pattern == wanted


@pytest.mark.parametrize("scale", [(0.1, 0.1, 0.1), (-2, 0.5, 1)])
def test_meshes_and_prints_are_the_same(scale, tmp_path):
    run, made = posed(seen.add("figure-10"), scale), []
    for turn in range(2):
        bpy.ops.life3d.export_stl(filepath=str(tmp_path / f"{turn}.stl"))
        for make in (bpy.ops.life3d.make_mesh, bpy.ops.life3d.make_solid):
            make()
            made.append(vertices(bpy.context.object))
            select_only(run, bpy.context.view_layer)
        HABITS["all"]()
    assert (tmp_path / "0.stl").read_bytes() == (tmp_path / "1.stl").read_bytes()
    assert np.allclose(made[0], made[2], atol=1e-3) and np.allclose(made[1], made[3], atol=1e-3)


def test_a_flattened_run_keeps_its_cells(tmp_path):
    run = seen.add("figure-10")
    run.data.transform(np.diag([1.0, 1, 0, 1]).tolist())
    run = reopened(run, tmp_path)
    assert Run(run).table.history[9] == seen.expected(run, 9)
    assert not seen.matrices(run)[:, 2].any()


def test_points_take_the_scale():
    run = seen.new_scene("4555-glider")
    run.life3d.shape, run.scale = "points", (0.5, 0.5, 0.5)
    before = seen.picture("CYCLES")
    select_only(run, bpy.context.view_layer)
    HABITS["scale"]()
    assert np.abs(seen.picture("CYCLES") - before).mean() < 1e-3


def test_the_camera_frames_the_cells_where_they_are():
    run = posed(seen.new_scene("figure-10"), (2, 2, 2))
    select_only(run, bpy.context.view_layer)
    HABITS["all"]()
    bpy.ops.life3d.frame()
    for frame in (1, 100, 200):
        seen.assert_action_in_view(run, frame)


@pytest.mark.parametrize("whom", ["run", "parts", "both"])
@pytest.mark.parametrize("habit", HABITS)
def test_a_composed_seed_keeps_its_cells_and_its_parts_still_move_it(habit, whom):
    run = posed(seen.add("figure-10"))
    bpy.ops.life3d.edit_parts()
    pieces = parts_of(Run(run))
    pieces[0].rotation_euler.z, pieces[0].location.z = np.pi / 2, pieces[0].location.z + 8
    bpy.ops.life3d.simulate_parts()
    first, second = (part.pattern for part in Run(run).scenario.parts)
    places = [vertices(piece) for piece in pieces]
    for block in (run, *pieces):
        block.select_set(whom == "both" or (block == run) == (whom == "run"))
    HABITS[habit]()
    assert composition.state(Run(run)) is PartsState.CURRENT
    bpy.ops.life3d.simulate_parts()
    assert seen.cells(run, 0) == first | second
    assert all(np.allclose(vertices(piece), was, atol=1e-3) for piece, was in zip(pieces, places, strict=True))

    pieces[0].life3d_part.phase = 1
    pieces[0].life3d_part.phase = 0
    pieces[1].matrix_world.translation += Run(run).to_world.col[0].xyz * 6
    bpy.ops.life3d.simulate_parts()
    assert seen.cells(run, 0) == first | second.shift(6, 0, 0)
    bpy.ops.life3d.close_parts()
    bpy.ops.life3d.edit_parts()
    bpy.context.view_layer.update()
    assert np.allclose(vertices(parts_of(Run(run))[0]).mean(axis=0), places[0].mean(axis=0), atol=1e-3)


def test_a_part_whose_vertex_was_moved_is_drawn_again():
    run = seen.add("figure-10")
    seed = Run(run).scenario.pattern
    bpy.ops.life3d.edit_parts()
    piece = parts_of(Run(run))[0]
    before = vertices(piece)
    piece.data.vertices[0].co.x += 3
    bpy.ops.life3d.simulate_parts()
    assert Run(run).scenario.pattern == seed and np.allclose(vertices(piece), before)


def test_an_object_bounds_the_cells_that_it_is_seen_around():
    spaces = []
    for habit in (lambda: None, HABITS["all"]):
        run = posed(seen.add("4555-soup", generations=1))
        bpy.data.objects["Cube"].location = run.location
        bpy.data.objects["Cube"].scale = 0.43, 0.43, 0.43
        habit()
        bpy.ops.life3d.bound_by_object(shape="Cube")
        spaces.append(Run(run).scenario.pattern)
    assert spaces[0] == spaces[1] and spaces[0]


def move_half():
    for vertex in bpy.context.object.data.vertices:
        vertex.co.x += 20 * (vertex.co.z > bpy.context.object.data.vertices[0].co.z)
    bpy.context.object.data.update()


def join_cube():
    bpy.data.objects["Cube"].select_set(True)
    bpy.ops.object.join()


EDITS = {
    "moved": move_half,
    "joined": join_cube,
    "converted": lambda: bpy.ops.object.convert(target="MESH"),
    "shape key": lambda: bpy.context.object.shape_key_add(),
}


@pytest.mark.parametrize("applied", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_simulate_restores_an_edited_mesh_where_it_stood(edit, applied, tmp_path):
    run = posed(seen.add("figure-10"))
    if applied:
        HABITS["all"]()
    before = seen.matrices(run)
    EDITS[edit]()
    run = reopened(run, tmp_path)
    run.life3d.generations += 20
    bpy.ops.life3d.simulate()
    assert np.allclose(seen.matrices(run), before, atol=1e-3)


@pytest.mark.parametrize("applied", [False, True])
def test_an_earlier_modifier_moves_the_cells_and_not_their_shape(applied):
    run = seen.add("figure-10")
    run.scale = 2, 2, 2
    if applied:
        HABITS["scale"]()
    before, push = seen.matrices(run), run.modifiers.new("Push", "DISPLACE")
    push.direction, push.space, push.mid_level, push.strength = "Z", "LOCAL", 0, 3 if applied else 1.5
    run.modifiers.move(1, 0)
    before[:, 2, 3] += 3
    assert np.allclose(seen.matrices(run), before, atol=1e-3)


def test_a_disabled_run_is_framed_where_it_stands(tmp_path):
    run = seen.new_scene("4555-glider")
    run.location.x, run.hide_viewport = 100, True
    run = reopened(run, tmp_path)
    bpy.ops.life3d.simulate()
    run.hide_viewport = False
    seen.assert_action_in_view(run, 50)
