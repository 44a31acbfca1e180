"""Colours, shapes and attributes."""

from itertools import product

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.addon.run.materials import surface
from bl_ext.user_default.life3d.engine import Rule, Torus, World, presets, soup


def purple_and_cyan(picture):
    red, green, blue = np.moveaxis(picture, -1, 0)
    return ((blue > green + 0.2) & (red > green + 0.08)).sum(), ((green > red + 0.2) & (blue > red + 0.2)).sum()


@pytest.mark.parametrize("engine", ["BLENDER_WORKBENCH", "CYCLES", compat.EEVEE])
def test_a_glider_is_purple_and_a_blinker_cyan(engine):
    run = seen.new_scene("figure-10")
    seen.cells(run, 9)
    assert min(purple_and_cyan(seen.picture(engine))) > 30


@pytest.mark.parametrize("look", ["neon", "glass", "print"])
def test_each_look_keeps_the_colours(look):
    run = seen.new_scene("figure-10")
    run.life3d.look = look
    seen.cells(run, 9)
    assert min(purple_and_cyan(seen.picture("CYCLES"))) > 20


def test_points_have_colour_in_cycles():
    run = seen.new_scene("figure-10")
    run.life3d.shape = "points"
    bpy.context.scene.frame_set(40)
    assert min(purple_and_cyan(seen.picture("CYCLES"))) > 15


@pytest.mark.parametrize("rule", ["4555", "FCC 3333", "Life.001 1222", "4/4/5/M"])
def test_neighbour_counts_and_states_are_exact_across_a_seam(rule):
    world = World(Rule.parse(rule), Torus(6, 8, 6))
    run = seen.add_scenario(soup((6, 8, 6), 0.2, 1, world.rule.lattice), world, 4, colour="neighbours", trails=2)
    seen.cells(run, 2)
    now = Run(run).table.history[2]
    alive = set(now.where(now.states == 1))
    counts = {
        site: sum(tuple(np.add(site, step) % (6, 8, 6)) in alive for step in world.rule.lattice.offsets) for site in now
    }
    assert counts and seen.attribute(run, "life_neighbours") == counts
    assert seen.attribute(run, "life_state") == dict(zip(now, now.states, strict=True))


def test_age_counts_generations_lived():
    run = seen.add("4555-glider")
    seen.cells(run, 7)
    past = [seen.expected(run, generation) for generation in range(7, -1, -1)]
    ages = {site: next(n for n, cells in enumerate(past) if site not in cells) - 1 for site in past[0]}
    assert seen.attribute(run, "life_age") == ages


def test_parts_keep_their_colour_until_they_meet():
    run = seen.add("figure-10")
    preset = presets.load("figure-10")
    seen.cells(run, 8)
    parts = seen.attribute(run, "life_part")
    for value, part in enumerate(preset.scenario.parts):
        assert [parts[site] for site in preset.world.advance(part.pattern, 8)] == pytest.approx(
            [value] * len(preset.world.advance(part.pattern, 8))
        )
    seen.cells(run, 40)
    assert all(0.05 < value < 0.95 for value in seen.attribute(run, "life_part").values())


def real_mesh(run):
    return run.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def test_bonds_join_each_touching_pair_once():
    run = seen.add("fcc-big-glider")
    Run(run).set_inputs({"Trails": 0, "Bonds": True})
    cells = seen.cells(run, 2)
    pairs = sum(np.sum(np.subtract(a, b) ** 2) == 2 for a, b in product(cells, cells)) // 2
    assert len(real_mesh(run).polygons) == 10 * pairs > 0


def test_trails_mark_cells_that_died_lately():
    run = seen.add("4555-glider")
    Run(run).set_inputs({"Trails": 3})
    seen.cells(run, 10)
    marked = {
        tuple(round(c) + at for c, at in zip(v.co, Run(run).origin, strict=True)) for v in real_mesh(run).vertices
    }
    assert marked == {site for g in (7, 8, 9) for site in seen.expected(run, g) - seen.expected(run, g + 1)}


def test_the_users_object_is_fitted_to_the_cell():
    bpy.ops.mesh.primitive_monkey_add(size=7)
    monkey, run = bpy.context.object, seen.add()
    run.life3d.shape = "object"
    Run(run).set_inputs({"Object": monkey})
    shown = next(i.object.data for i in bpy.context.evaluated_depsgraph_get().object_instances if i.is_instance)
    assert len(shown.vertices) == len(monkey.data.vertices)
    assert np.ptp([v.co for v in shown.vertices], axis=0).max() == pytest.approx(1)


def test_a_heavy_run_gets_a_lighter_shape_in_the_viewport():
    run = seen.add("4555-soup")
    faces = []
    for limit in (10**5, 1000):
        Run(run).set_inputs({"Viewport Limit": limit})
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        faces.append(next(len(i.object.data.polygons) for i in instances if i.is_instance))
    assert faces == [150, 6]


def test_an_edited_ramp_reaches_solid_mode_and_outlasts_other_changes():
    run = seen.add("4555-glider")
    stamp = run.life3d.stamp
    for element in surface.ramp_node(Run(run)).color_ramp.elements:
        element.color = (0, 1, 0, 1)
    for colour, look in [("kind", "neon"), ("age", "studio")]:
        run.life3d.colour, run.life3d.look = colour, look
    assert run.life3d.stamp == stamp
    bpy.ops.life3d.simulate()
    assert tuple(Run(run).input("Swatch 3").diffuse_color) == (0, 1, 0, 1)


def test_motion_blur_follows_cells_and_smears_none_across_sites():
    run, scene = seen.new_scene("4555-collision"), bpy.context.scene
    scene.life3d.camera, scene.life3d.guide, scene.render.film_transparent = "still", "none", True
    Run(run).set_inputs({"Trails": 0, "Hold": 0.0})
    seen.cells(run, 5)
    covers = []
    for scene.render.use_motion_blur in (False, True):
        covers.append(seen.picture("CYCLES", (192, 108), 16, channels=4)[..., 3])
    sharp, blurred = covers
    assert 0 < np.abs(sharp - blurred).sum() < 0.1 * sharp.sum()
