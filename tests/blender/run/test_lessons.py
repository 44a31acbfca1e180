"""Fates, the explained site, the slicer and the exploded view, against the engine."""

import json
import random
import subprocess
import sys

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.run import Run, lessons, placement, timing
from bl_ext.user_default.life3d.addon.run.instancing.modifier import can_teach
from bl_ext.user_default.life3d.addon.scene import notes as scene_notes
from bl_ext.user_default.life3d.engine import Pattern, Region, World
from bl_ext.user_default.life3d.engine.fates import Fate
from bl_ext.user_default.life3d.engine.film.explaining import tone_of
from bl_ext.user_default.life3d.engine.film.table import Header

BALL = np.linalg.norm(np.indices((7, 7, 7)) - 3, axis=0) < 3.2
WORLDS = {
    "cubic": World("4555"),
    "far apart": World("4555"),
    "scattered": World("B5,8/S4,7"),
    "FCC": World("FCC 3333"),
    "square": World("B3/S23"),
    "faces": World("Life.001 1212"),
    "multi-state": World("4/4/5/M"),
    "torus": World("5766", "torus 7"),
    "FCC torus": World("FCC 3333", "torus 8"),
    "box": World("4555", "box 7"),
    "region": World("4555", Region.of(BALL)),
}


def taught(name, **view):
    world = WORLDS[name]
    sites = np.argwhere(
        np.random.default_rng(3).random((7, 7, 7)) < (0.45 if "FCC" in name or name == "square" else 0.25)
    )
    seed = Pattern(sites[world.rule.lattice.holds(sites) & world.space.holds(sites)])
    seed = seed | seed.shift(3000, -3000, 3000) if name == "far apart" else seed
    run = Run(seen.add_scenario(seed, world, 3, **view))
    lessons.begin(run)
    run.set_inputs({"Notes": True})
    return run


def notes(run):
    """{site: (count, fate)} of the vertices from which the numbers and the label are written."""
    mesh = seen.real_mesh(run.object)
    if "life_note" not in mesh.attributes:
        return {}
    columns = (mesh.attributes[name].data for name in ("life_note", "life_count", "life_fate"))
    rows = zip(seen.vertices(run.object).round().astype(int).tolist(), *columns, strict=True)
    return {tuple(site): (count.value, list(Fate)[fate.value]) for site, note, count, fate in rows if note.value}


def reasons(run, generation, sites):
    cells, world = run.table.history[generation], run.scenario.world
    return {site: ((why := world.explain(cells, site)).count, why.fate) for site in sites}


def test_fates_ghosts_and_counts_are_the_engines_in_every_world_up_to_the_last_generation():
    for name in WORLDS:
        run = taught(name, colour="fate")
        run.set_inputs({"Counts": True})
        for generation in (3, 0, 1):
            cells = seen.cells(run.object, generation)
            coming = seen.expected(run.object, generation + 1) - cells
            assert notes(run) == reasons(run, generation, cells | coming), name
        tones = {site: tone_of(fate) for site, (_, fate) in reasons(run, generation, cells).items()}
        assert cells and coming and seen.attribute(run.object, "life_tone") == pytest.approx(tones), name
        bpy.data.objects.remove(run.object)


def test_the_explained_site_follows_the_marker_and_the_generation_in_every_world():
    chance = random.Random(5)
    for name, world in WORLDS.items():
        run = taught(name)
        marker = lessons.explain(run, (2, 2, 0) if name == "square" else (2, 2, 2))
        for _ in range(6):
            generation, reach = chance.randrange(4), (-2, 9) if world.space.wraps else (1.5, 4.5)
            marker.location = np.array([chance.uniform(*reach) for _ in range(3)]) - run.origin
            cells, site = seen.cells(run.object, generation), lessons.explained_site(run)
            assert notes(run) == reasons(run, generation, [site]), name
            glows = seen.attribute(run.object, "life_glow") if cells else {}
            lit = Pattern([cell for cell, glow in glows.items() if glow > 0.01])
            assert lit == world.explain(run.table.history[generation], site).neighbours, name
            assert lit == lessons.explanation(run, site, generation).neighbours, name
        bpy.data.objects.remove(run.object)


def written(run):
    """The vertices of the text, in the scene."""
    shown = scene_notes.find(run).evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices]).reshape(-1, 3)


@pytest.mark.main_flow
def test_a_lesson_in_the_users_scene_keeps_their_keys_and_follows_a_new_rule_and_an_applied_transform():
    block = seen.add("4555-glider", generations=8)
    run = Run(block)
    run.set_inputs({"Size": 0.5})
    timing.curve(run).keyframe_points[-1].co.x = 17
    block.scale, block.rotation_euler = (0.3,) * 3, (0.4, 0, 1)
    bpy.ops.object.transform_apply()
    assert not can_teach(block) and not any("Teaching" in group.name for group in bpy.data.node_groups)
    bpy.ops.life3d.explain_cell()
    site = lessons.explained_site(run)
    assert run.scenario.world.explain(run.scenario.pattern, site).fate == Fate.BORN
    assert run.input("Size") == 0.5 and timing.frame_of(run, 8) == 17 and seen.active() == block
    assert np.abs(seen.on_screen(written(run))).max() < 1
    for rule in ("4555", "5766"):
        block.life3d.rule = rule
        bpy.ops.life3d.simulate()
        mesh, why = seen.real_mesh(block), run.scenario.world.explain(run.scenario.pattern, site)
        told = [[item.value for item in mesh.attributes[name].data][-1] for name in ("life_count", "life_fate")]
        assert told == [why.count, list(Fate).index(why.fate)]
    assert why.fate == Fate.EMPTY
    bpy.ops.object.delete()  # the marker, which is selected
    bpy.context.view_layer.update()
    assert not run.input("Explain") and not len(written(run)) and np.allclose(seen.instances(block)[1], 0.5)


def test_the_slicer_is_moved_and_keyed_like_any_object_and_exploded_layers_part_evenly():
    block = seen.add_scenario(whole := Pattern(np.argwhere(np.ones((6, 6, 6)))), World("B/S0-26"), 2)
    run = Run(block)
    bpy.ops.life3d.add_slicer(kind="box")
    slicer = run.input("Slicer")
    corner = whole.where((whole.cells[:, 0] > 2) & (whole.cells[:, 1] < 3) & (whole.cells[:, 2] > 2))
    assert seen.cells(block) == whole - corner == lessons.left_by_slicer(run, whole)
    block.life3d.slicer_cut = "outside_box"
    assert seen.cells(block) == corner == lessons.left_by_slicer(run, whole)
    bpy.ops.life3d.add_slicer(kind="sweep")
    assert run.input("Slicer") == slicer
    for frame, layers in ((1, 6), (49, 1)):
        bpy.context.scene.frame_set(frame)
        assert seen.cells(block) == whole.where(whole.cells[:, 2] < layers)
    bpy.ops.life3d.add_slicer(kind="plane")
    slicer.rotation_euler.y = np.pi / 2
    assert seen.cells(block) == whole.where(whole.cells[:, 0] < 3)
    bpy.ops.life3d.stage()
    copy = Run(seen.active())
    assert copy.input("Slicer") != slicer and seen.cells(copy.object) == whole.where(whole.cells[:, 0] < 3)
    copy.set_inputs({"Slice": False})
    bpy.ops.life3d.explode()
    assert seen.cells(copy.object) == Pattern(whole.cells * (1, 1, 3))
    assert np.abs(seen.on_screen(seen.matrices(copy.object)[:, :3, 3])).max() < 1


def test_the_explained_site_stays_however_the_layers_part_and_its_marker_goes_with_it():
    run, scene = taught("cubic"), bpy.context.scene
    marker = lessons.explain(run, site := (2, 3, 4))

    def assert_explained(gaps):
        bpy.context.view_layer.update()
        low = run.table.index[Header.LOW :][:3] + run.origin
        place = tuple(np.add(site, (site - low) * gaps).tolist())
        assert lessons.explained_site(run) == site and notes(run) == {place: reasons(run, 0, [site])[site]}
        return np.allclose(np.add(marker.location, run.origin), place)

    bpy.ops.life3d.explode()
    assert assert_explained((0, 0, 2))
    run.settings.explode_axis = "y"
    run.set_inputs({"Explode": 1.0})
    assert assert_explained((0, 1, 0))
    for frame, gap in ((1, 1.0), (-9, 4.0)):
        run.set_inputs({"Explode": gap})
        run.object.keyframe_insert(compat.input_path(run.modifier, "Explode"), frame=frame)
    scene.frame_set(-9)
    assert_explained((0, 4, 0))


def test_a_plane_is_level_and_sweeps_down_through_a_run_that_is_turned_and_then_exploded():
    block = seen.add_scenario(whole := Pattern(np.argwhere(np.ones((4, 4, 4)))), World("B/S0-26"), 2)
    block.rotation_euler.x = -np.pi / 2
    bpy.ops.life3d.add_slicer(kind="plane")
    assert seen.cells(block) == whole.where(whole.cells[:, 1] > 1)
    bpy.ops.life3d.add_slicer(kind="sweep")
    bpy.ops.life3d.explode()
    for frame, cells in ((1, 64), (49, 16)):
        bpy.context.scene.frame_set(frame)
        assert len(seen.cells(block)) == cells


def test_phases_are_numbered_level_and_in_the_picture():
    seen.new_scene("4555-glider")
    first = bpy.context.scene
    bpy.ops.life3d.phases()
    run, scene = Run(seen.active()), bpy.context.scene
    numbers = sorted((block for block in scene.objects if block.type == "FONT"), key=lambda block: block.data.body)
    assert scene != first and [block.data.body for block in numbers] == list("0123")
    bpy.context.view_layer.update()
    across, up = seen.on_screen([block.matrix_world.translation for block in numbers]).T
    cells = seen.on_screen(seen.matrices(run.object)[:, :3, 3])
    assert (np.diff(across) > 0.3).all() and np.ptp(up) < 1e-4 and -1 < up[0] < cells[:, 1].min()
    assert len(cells) == 40 and np.abs(cells).max() < 1
    with pytest.raises(RuntimeError, match="Generations are written as"):
        bpy.ops.life3d.phases(generations="first")


def test_a_site_that_is_none_is_refused_before_anything_is_made():
    seen.add("fcc-little-glider")
    before = seen.datablocks()
    with pytest.raises(RuntimeError, match="even x"):
        bpy.ops.life3d.explain_cell(site=(1, 0, 0))
    assert seen.datablocks() == before


WITHOUT = """
import bpy, json, os
bpy.ops.wm.open_mainfile(filepath={blend!r})
bpy.context.scene.frame_set({frame})
shown = bpy.data.objects[{name!r}].evaluated_get(bpy.context.evaluated_depsgraph_get())
with open({answer!r}, "w") as file:
    json.dump([hasattr(shown, "life3d"), [(shown.matrix_world @ v.co)[:] for v in shown.data.vertices]], file)
os._exit(0)
"""


def test_a_saved_file_writes_the_label_without_the_extension(tmp_path):
    run = Run(seen.new_scene("4555-glider", generations=4))
    bpy.ops.life3d.explain_cell()
    paths, frame = {"blend": str(tmp_path / "a.blend"), "answer": str(tmp_path / "a.json")}, timing.frame_of(run, 2)
    bpy.ops.wm.save_as_mainfile(filepath=paths["blend"], copy=True)
    first = written(run)
    plain = [bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec", "--python-expr"]
    code = WITHOUT.format(frame=frame, name=scene_notes.find(run).name, **paths)
    subprocess.run([*(plain if bpy.app.binary_path else [sys.executable, "-P", "-c"]), code], check=True)
    has_extension, places = json.loads((tmp_path / "a.json").read_text())
    bpy.context.scene.frame_set(frame)
    assert not has_extension and np.allclose(places, written(run), atol=1e-3) and len(places) > len(first) > 0


def test_exploded_layers_around_a_site_are_in_the_picture_with_the_label_just_beneath_them():
    run = Run(seen.new_scene("4555-glider", generations=4))
    bpy.ops.life3d.explain_cell()
    bpy.ops.life3d.explode()
    around = np.argwhere(np.ones((3, 3, 3))) - 1 + lessons.explained_site(run) - run.origin
    label = seen.on_screen(written(run))[:, 1]
    heights = seen.on_screen(placement.moved(around, run.to_world @ lessons.exploding(run)))[:, 1]
    assert heights.max() < 0.8 and label.min() > -1 and 0 < heights.min() - label.max() < 0.2
