"""Every export is read back with Blender's own importer."""

import bmesh
import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.features.export import animations, export_copy, saving
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.run.materials import surface
from bl_ext.user_default.life3d.addon.scene.runs import add_run
from bl_ext.user_default.life3d.engine import Pattern, Rule, World, soup
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.hints import ViewHints
from bl_ext.user_default.life3d.engine.jobs import finish
from bl_ext.user_default.life3d.engine.scenario import Part, Scenario

GLIDER = Pattern([(1, 2, 0), (2, 1, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0)])
ops = bpy.ops.life3d


def make(pattern=GLIDER, rule="Life", generations=3, **view):
    world = World(Rule.parse(rule))
    scenario = Scenario(
        parts=(Part("Seed", pattern),), world=world, generations=generations, view=ViewHints.of({"frames": 2, **view})
    )
    return add_run(bpy.context, finish(bake_job(scenario))).object


def state():
    """All that an export must leave alone."""
    kinds = [p.identifier for p in bpy.data.bl_rna.properties if p.type == "COLLECTION" and p.identifier != "all_ids"]
    blocks = {(kind, block.name, block.users) for kind in kinds for block in getattr(bpy.data, kind)}
    context, run = bpy.context, seen.active()
    inputs = [Run(run).input(name) for name in ("Generation", "Shape", "Trails", "Viewport Limit", "Clock")]
    return blocks, context.scene.frame_current, context.selected_objects, context.object, len(run.modifiers), inputs


def points(mesh):
    return np.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3)


def sites(run, places):
    return Pattern(np.round(places).astype(int).reshape(-1, 3) + Run(run).origin)


def colour_of_age(run, age):
    return np.array(surface.ramp_node(Run(run)).color_ramp.evaluate((age / Run(run).input("Old Age")) ** 0.5))


def ages(run, generation):
    """By place in the run's own space."""
    history = Run(run).table.history
    rows = history.rows(generation)
    places = map(tuple, (history.sites[rows] - Run(run).origin).tolist())
    return dict(zip(places, generation - history.births[rows], strict=True))


def assert_coloured(mesh, colours, tolerance=0.01):
    """`colours` has every cell's, by its place."""
    (layer,), found = mesh.color_attributes, set()
    for face in mesh.polygons:
        found.add(place := tuple(round(x) for x in face.center - 0.3 * face.normal))
        index = {"POINT": face.vertices[0], "CORNER": face.loop_start}[layer.domain]
        assert np.allclose(layer.data[index].color[:3], colours[place][:3], atol=tolerance)
    assert found == set(colours)


def watertight_volume(mesh):
    solid = bmesh.new()
    solid.from_mesh(mesh)
    assert all(edge.is_contiguous for edge in solid.edges) and all(vertex.is_manifold for vertex in solid.verts)
    assert not mesh.validate()
    return solid.calc_volume(signed=True)


@pytest.mark.main_flow
def test_mesh_has_the_cells_and_colours_on_screen_and_keeps_them():
    run = make()
    run.location = (5, 6, 7)
    bpy.context.scene.frame_set(timing.frame_of(Run(run), 2))
    colours = {place: colour_of_age(run, age) for place, age in ages(run, 2).items()}
    before = state()
    assert ops.make_mesh() == {"FINISHED"}
    made = bpy.context.object
    assert not Run.of(made) and not made.modifiers and made.matrix_world == run.matrix_world
    assert_coloured(made.data, colours)
    assert seen.cells(run) == seen.expected(run, 2)
    swatches = [tuple(m.diffuse_color) for m in made.data.materials if m]
    assert len({made.data.materials[face.material_index] for face in made.data.polygons}) == len(
        set(ages(run, 2).values())
    )
    run.life3d.palette = "lagoon"
    assert swatches == [tuple(m.diffuse_color) for m in made.data.materials if m]
    assert all(users for _, name, users in state_of(run)[0] - before[0]), "an orphan"


def state_of(run):
    select_only(run, bpy.context.view_layer)
    return state()


def test_a_crowd_of_points_becomes_light_spheres_whatever_the_viewport_shows(monkeypatch):
    run = make(soup(6, 0.3, 1), "4555", shape="points")
    Run(run).set_inputs({"Viewport Limit": 1, "Size": 0.6})
    run.hide_viewport = True
    monkeypatch.setattr(export_copy, "FINE_FACES", 5000)
    bpy.context.view_layer.objects.active = run
    ops.make_mesh()
    mesh, expected = bpy.context.object.data, seen.expected(run, 0)
    assert sites(run, points(mesh)) == expected and len(mesh.polygons) < 100 * len(expected)


def test_a_sculpture_fuses_into_one_coloured_piece():
    run = make(generations=8, stack=True)
    bpy.context.scene.frame_set(timing.frame_of(Run(run), 6) - 1)  # halfway from 5
    assert ops.make_solid(joint=0.05) == {"FINISHED"}
    made = bpy.context.object
    made.data.transform(made.matrix_basis)
    assert 35 < watertight_volume(made.data) < 35 * 1.05**3
    colours = {(x, y, g): colour_of_age(run, age) for g in range(7) for (x, y, _), age in ages(run, g).items()}
    bulky = {face.index for face in made.data.polygons if face.area > 0.5}
    solid = bmesh.new()
    solid.from_mesh(made.data)
    bmesh.ops.delete(solid, geom=[face for face in solid.faces if face.index not in bulky], context="FACES")
    solid.to_mesh(made.data)
    assert_coloured(made.data, colours)


@pytest.mark.parametrize(("rule", "low", "high"), [("4555", 1, 1.25**3), ("FCC 3333", 1.95, 2.05)])
def test_stl_reads_back_watertight_and_to_scale(tmp_path, rule, low, high):
    pattern = soup(7, 0.3, 2, Rule.parse(rule).lattice)
    make(pattern, rule, trails=3, bonds=True)
    before = state()
    assert ops.export_stl(filepath=str(tmp_path / "né 1.5"), pitch=2) == {"FINISHED"}
    assert state() == before
    bpy.ops.wm.stl_import(filepath=str(tmp_path / "né 1.5.stl"))
    assert low < watertight_volume(bpy.context.object.data) / 8 / len(pattern) < high


def test_a_print_leaves_out_barriers():
    run = seen.add("gun-between-barriers")
    table = Run(run).table
    cells = table.site[table.rows(0)][table.kind[table.rows(0)] != 7]
    ops.make_solid()
    made = bpy.context.object
    assert np.allclose(points(made.data).max(axis=0) + made.location, cells.max(axis=0) + 0.625)


def test_gltf_plays_the_runs_own_keys_in_its_colours(tmp_path):
    run, scene = make(motion="grow"), bpy.context.scene
    run.name = "Glïder"
    scene.render.fps = 30
    timing.curve(Run(run)).keyframe_points[-1].co.x = 10  # the user slows it down
    shown = {}
    for frame in range(10, 0, -1):
        scene.frame_set(frame)
        places, scales = seen.instances(run)
        shown[frame] = dict(zip(map(tuple, places.round().tolist()), scales, strict=True))
    before = state()
    assert ops.export_gltf(filepath=str(tmp_path / "run.glb")) == {"FINISHED"}
    assert state() == before and [path.name for path in tmp_path.iterdir()] == ["run.glb"]

    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "run.glb"))
    cells = bpy.data.objects["Glïder.001"].children
    for frame, expected in shown.items():
        scene.frame_set(frame - 1)
        visible = [cell for cell in cells if cell.scale.x > 0]
        assert {tuple(cell.location): cell.scale.x for cell in visible} == pytest.approx(expected)
        assert len(visible) == len(expected)
    scene.frame_set(9)
    for cell in (cell for cell in cells if cell.scale.x > 0):
        shader = next(node for node in cell.active_material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
        colour = colour_of_age(run, ages(run, 3)[tuple(cell.location)])
        assert np.allclose(shader.inputs["Base Color"].default_value, colour, atol=0.15)
        assert np.allclose(cell.dimensions, 0.92)


@pytest.mark.main_flow
@pytest.mark.parametrize(("name", "suffix"), [("Alembic", ".abc"), ("USD", ".usdc")])
def test_caches_read_back_or_say_why_not(tmp_path, name, suffix):
    run, path = make(Pattern([(0, 0, 0), (1, 0, 0), (2, 0, 0), (1, 1, 0)]), generations=2), tmp_path / f"run{suffix}"
    export, before = getattr(ops, f"export_{name.lower()}"), state()
    if not getattr(bpy.app.build_options, name.lower()):
        with pytest.raises(RuntimeError, match=f"built without {name}"):
            export(filepath=str(path))
        assert not list(tmp_path.iterdir())
        return
    assert export(filepath=str(path)) == {"FINISHED"}
    assert state() == before and list(tmp_path.iterdir()) == [path]
    # Merged with its transform, a mesh takes the object's name in 4.5 and its own in 5.3.
    options = {"merge_parent_xform": False} if name == "USD" and bpy.app.version >= (4, 5) else {}
    getattr(bpy.ops.wm, f"{name.lower()}_import")(filepath=str(path), **options)
    (read,) = (found for found in bpy.context.selected_objects if found.type == "MESH" and found != run)
    assert (read.parent if options else read).name.startswith(run.name)
    for generation in (0, 2, 1):
        bpy.context.scene.frame_set(timing.frame_of(Run(run), generation))
        mesh = read.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.copy()
        mesh.transform(read.matrix_world)
        assert_coloured(mesh, {place: colour_of_age(run, age) for place, age in ages(run, generation).items()})


def test_a_file_is_replaced_only_when_asked_and_only_by_a_whole_one(tmp_path):
    run, path = make(Pattern([(0, 0, 0)])), tmp_path / "mine.stl"
    path.write_text("mine")
    with pytest.raises(RuntimeError, match="exists"):
        ops.export_stl(filepath=str(path.with_suffix("")))
    bpy.context.scene.frame_set(timing.frame_of(Run(run), 2))
    before = state()
    with pytest.raises(RuntimeError, match="no cells"):
        ops.export_stl(filepath=str(path), overwrite=True)
    with pytest.raises(RuntimeError, match="no cells"):
        ops.make_mesh()
    assert path.read_text() == "mine" and state() == before
    bpy.context.scene.frame_set(1)
    ops.export_stl(filepath=str(path), overwrite=True)
    assert path.stat().st_size == 84 + 12 * 50 and list(tmp_path.iterdir()) == [path]


def test_stopping_leaves_nothing(tmp_path):
    job = saving.animation_job(Run(make()), bpy.context.scene, tmp_path / "run.glb", False)
    next(job)
    job.close()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("path", "message"), [("", "Choose a file"), ("//a.glb", "Save the .blend"), ("{}/no/a.glb", "no folder")]
)
def test_bad_paths(tmp_path, path, message):
    make()
    with pytest.raises(RuntimeError, match=message):
        ops.export_gltf(filepath=path.format(tmp_path))


def test_what_is_too_large_is_refused_before_any_work(tmp_path):
    run = make(soup(70, 0.7, 1), "4555", 1, shape="sphere")
    before = state()
    with pytest.raises(RuntimeError, match=f"{animations.GLTF_SITES:,} sites"):
        ops.export_gltf(filepath=str(tmp_path / "a.glb"))
    with pytest.raises(RuntimeError, match=f"limit is {export_copy.MAX_FACES:,}"):
        ops.make_mesh()
    assert state() == before
    for last, message in ((100, "cells over all frames"), (20_000, f"{animations.MAX_FRAMES:,} frames")):
        timing.curve(Run(run)).keyframe_points[-1].co = last, 0
        with pytest.raises(RuntimeError, match=message):
            ops.export_gltf(filepath=str(tmp_path / "a.glb"))
    assert not list(tmp_path.iterdir())


def test_a_solid_has_the_cells_that_an_explanation_dims_and_not_those_that_a_sweep_has_taken():
    run = make(Pattern(np.argwhere(np.ones((4, 4, 4)))), "B/S0-26")
    ops.explain_cell()
    ops.add_slicer(kind="sweep")
    bpy.context.scene.frame_set(49)
    select_only(run, bpy.context.view_layer)
    ops.make_solid()
    assert np.ptp(points(bpy.context.object.data), axis=0).round().tolist() == [4, 4, 1]
