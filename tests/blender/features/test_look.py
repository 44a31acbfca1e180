"""Colours, shapes and attributes."""

from itertools import product

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.render import draft_colours
from bl_ext.user_default.life3d.addon.run import Run, styling, timing
from bl_ext.user_default.life3d.addon.run.materials import surface
from bl_ext.user_default.life3d.engine import Rule, Torus, World, presets, soup


def warm_and_blue(picture):
    red, green, blue = np.moveaxis(picture, -1, 0)
    return ((red > blue + 0.13) & (green > blue)).sum(), ((green > red + 0.1) & (blue > red + 0.2)).sum()


@pytest.mark.parametrize("engine", ["BLENDER_WORKBENCH", "CYCLES", compat.EEVEE])
def test_the_two_parts_of_a_collision_take_the_two_ends_of_the_ramp(engine):
    run = seen.new_scene("figure-10")
    seen.cells(run, 9)
    assert min(warm_and_blue(seen.picture(engine))) > 30


@pytest.mark.parametrize("look", ["neon", "glass", "print", "clay"])
def test_each_look_keeps_the_colours(look):
    run = seen.new_scene("figure-10")
    run.life3d.look = look
    seen.cells(run, 9)
    assert min(warm_and_blue(seen.picture("CYCLES"))) > 12


def test_points_have_colour_in_cycles():
    run = seen.new_scene("figure-10")
    run.life3d.shape = "points"
    Run(run).set_inputs({"Ribbons": 0})
    bpy.context.scene.frame_set(40)
    assert min(warm_and_blue(seen.picture("CYCLES"))) > 15


@pytest.mark.parametrize("quality", ["draft", "final"])
def test_a_change_of_kind_fades_from_one_colour_to_the_other(quality):
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    run.life3d.colour, scene.life3d.camera, scene.life3d.guide = "kind", "still", "none"
    Run(run).set_inputs({"Ribbons": 0, "Flash": False})
    scene.render.film_transparent = True
    if quality == "draft":
        scene.display.shading.color_type = "TEXTURE"
        draft_colours.paint(Run(run))
    rednesses = []
    for time in np.linspace(12, 13, 7):
        timing.go_to(Run(run), scene, time)
        image = seen.picture("CYCLES" if quality == "final" else "BLENDER_WORKBENCH", channels=4)
        red, _, blue, _ = image[image[..., 3] > 0.9].mean(axis=0)
        rednesses.append(red - blue)
    steps = np.diff(rednesses) / np.ptp(rednesses)
    assert rednesses[0] < -0.1 and rednesses[-1] > 0.1 and steps.min() > -0.05 and steps.max() < 0.55


def test_in_clay_only_the_newborn_have_colour():
    run = seen.new_scene("5766-ball")
    run.life3d.look, bpy.context.scene.life3d.guide, bpy.context.scene.render.film_transparent = "clay", "none", True
    saturations = []
    for generation in (0, 1):
        seen.cells(run, generation)
        image = seen.picture("CYCLES", channels=4)
        saturations.append(np.ptp(image[image[..., 3] > 0.9][:, :3], axis=1).mean())
    assert saturations[0] > 0.3 and saturations[1] < 0.08


def test_distance_runs_from_the_outermost_cells_inward():
    run = seen.add("crystal-growth-1", generations=9)
    seen.cells(run, 9)
    sites, tones = zip(*seen.attribute(run, "life_tone").items(), strict=True)
    tones = np.array(tones)[np.linalg.norm(sites, axis=1).argsort()]
    assert (np.diff(tones) < 1e-5).all() and (tones[0], tones[-1]) == (1, pytest.approx(0, abs=0.05))


def test_a_brand_fills_the_ramp_and_is_saved_with_a_preset():
    run = seen.add("4555-glider")
    run.life3d.brand_colour, run.life3d.second_colour, run.life3d.use_second_colour = (1, 0, 0), (0, 0, 1), True
    ramp = surface.ramp(Run(run))
    assert (run.life3d.palette, ramp.evaluate(0)[:3], ramp.evaluate(1)[:3]) == ("brand", (1, 0, 0), (0, 0, 1))
    assert styling.as_shown(Run(run)).view.brand == "#ff0000 #0000ff"


def test_realize_lets_an_ordinary_modifier_work_on_the_cells():
    run = seen.add("4555-glider")
    Run(run).set_inputs({"Trails": 0, "Realize": True})
    run.modifiers.new("Triangulate", "TRIANGULATE")
    assert not len(seen.matrices(run)) and len(seen.real_mesh(run).polygons) == 10 * 150 * 2
    assert "life_tone" in seen.real_mesh(run).attributes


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


def test_bonds_join_each_touching_pair_once():
    run = seen.add("fcc-big-glider")
    Run(run).set_inputs({"Trails": 0, "Bonds": True})
    cells = seen.cells(run, 2)
    pairs = sum(np.sum(np.subtract(a, b) ** 2) == 2 for a, b in product(cells, cells)) // 2
    assert len(seen.real_mesh(run).polygons) == 10 * pairs > 0


def test_trails_mark_cells_that_died_lately():
    run = seen.add("4555-glider")
    Run(run).set_inputs({"Trails": 3})
    seen.cells(run, 10)
    marked = {
        tuple(round(c) + at for c, at in zip(v.co, Run(run).origin, strict=True)) for v in seen.real_mesh(run).vertices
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
    Run(run).set_inputs({"Ribbons": 0, "Hold": 0.0})
    run.life3d.motion = "grow"
    seen.cells(run, 5)
    covers = []
    for scene.render.use_motion_blur in (False, True):
        covers.append(seen.picture("CYCLES", (192, 108), 16, channels=4)[..., 3])
    sharp, blurred = covers
    assert 0 < np.abs(sharp - blurred).sum() < 0.1 * sharp.sum()
