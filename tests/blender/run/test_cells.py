"""What a run shows, against the engine."""

import random

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, storage, timing
from bl_ext.user_default.life3d.addon.ui.rule_draft import current_rule
from bl_ext.user_default.life3d.engine import Pattern, Rule, Torus, World, presets, soup
from bl_ext.user_default.life3d.engine.film import table


@pytest.mark.parametrize("name", presets.names())
def test_every_preset_shows_the_engines_cells_and_keeps_them_in_view(name):
    run = seen.new_scene(name, generations=min(presets.load(name).generations, 1200))
    scene, history = bpy.context.scene, Run(run).table.history
    frames = random.Random(name).sample(range(scene.frame_start, scene.frame_end + 1), 3)
    for frame in frames:
        seen.assert_action_in_view(run, frame)
    for frame in frames[:2]:
        seen.assert_well_exposed(run, frame)
    run.life3d.stack, run.life3d.shape = False, "cube"
    Run(run).set_inputs({"Viewport Limit": 10**8, "Cutaway": 0.0, "Sheets": False})
    for frame in frames:
        scene.frame_set(timing.frame_of(Run(run), round(timing.generation_at(Run(run), frame))))
        generation = round(timing.generation_at(Run(run), scene.frame_current))
        if history.populations[generation] < 30_000:  # listing more instances is slow
            assert seen.cells(run) == seen.expected(run, generation)
    assert seen.cells(run, 0) == seen.expected(run, 0)


@pytest.mark.main_flow
def test_add_and_simulate_again():
    run = seen.add("4555-soup")
    run.life3d.rule, run.life3d.generations = "5766", 9
    assert bpy.ops.life3d.simulate() == {"FINISHED"}
    start = presets.load("4555-soup").pattern
    assert seen.cells(run, 9) == World(Rule.parse("5766")).advance(start, 9)


@pytest.mark.parametrize("rule", ["4555", "4/4/5/M"])
def test_small_chunks_change_nothing_even_after_reading_the_mesh_back(monkeypatch, rule):
    monkeypatch.setattr(table, "CHUNK_ROWS", 8)
    world = World(Rule.parse(rule), Torus(12, 12, 12))
    seed = world.advance(soup(12, 0.15, 3), 2)
    run = seen.add_scenario(seed, world, 30, colour="kind", trails=3)
    storage.clear_cache()
    stored, truth = Run(run).table, world.run(seed, 30)
    assert len(np.unique(stored.index[table.Header.ENTRIES :: 2])) > 3
    for generation in random.Random(1).sample(range(31), 31):
        assert stored.history[generation] == truth[generation]
        assert len(stored.rows(generation)) == len(truth[generation])
        assert seen.cells(run, generation) == Pattern(truth[generation].cells)


def test_cells_grow_and_shrink_between_generations_and_hold_at_them():
    run = seen.add("4555-glider")
    run.life3d.frames, run.life3d.motion = 10, "grow"
    before, after = seen.expected(run, 3), seen.expected(run, 4)
    sizes = []
    for step in range(11):
        bpy.context.scene.frame_set(31 + step)
        places, scales = seen.instances(run)
        by_site = dict(zip(map(tuple, np.round(places).astype(int) + Run(run).origin), scales / 0.92, strict=True))
        sizes.append([by_site.get(next(iter(cells)), 0) for cells in (after - before, before - after, before & after)])
    born, dying, staying = np.array(sizes).T
    assert born[[0, 1, 5, 9, 10]] == pytest.approx([0, 0, 0.5, 1, 1], abs=1e-4)
    assert (np.diff(born) >= 0).all()
    assert dying == pytest.approx(1 - born, abs=1e-4)
    assert staying == pytest.approx(1, abs=1e-4)


def test_a_bud_slides_out_of_a_parent_and_a_dying_cell_darkens_where_it_stands():
    run = seen.add("4555-glider")
    before, after = seen.expected(run, 3), seen.expected(run, 4)
    timing.go_to(Run(run), bpy.context.scene, 3.5)
    places = seen.instances(run)[0] + Run(run).origin
    is_between = np.abs(places - places.round()).max(axis=1) > 0.4
    assert Pattern(places[~is_between].round()) == before and is_between.sum() == len(after - before)
    midpoints = {tuple(np.add(parent, child) / 2) for parent in before for child in after - before}
    assert set(map(tuple, places[is_between].round(2))) <= midpoints
    run.life3d.motion = "grow"
    signs = {site: np.sign(glow) for site, glow in seen.attribute(run, "life_glow").items()}
    assert signs == dict.fromkeys(before, -1) | dict.fromkeys(after, 1) | dict.fromkeys(before & after, 0)


def test_a_run_that_grows_large_buds_only_when_asked_and_then_goes_on_doing_so():
    run = seen.add("crystal-growth-1", generations=5)
    run.life3d.generations = 50
    for options, buds in (({}, False), ({"with_parents": True}, True), ({}, True)):
        bpy.ops.life3d.simulate(**options)
        assert Run(run).table.parent.any() == buds == ("bud" in run.life3d.analysed)


def test_time_as_height_stacks_every_generation_so_far():
    run = seen.add("r-pentomino", generations=12)
    run.life3d.stack = True
    assert seen.cells(run, 9) == Pattern.union(seen.expected(run, g).shift(0, 0, g) for g in range(10))


def test_cutaway_removes_the_corner_that_faces_the_camera():
    block = Pattern.from_grid(np.ones((10, 10, 10), bool))
    run = seen.add_scenario(block, World(Rule.parse("4555")), 0, cutaway=0.5)
    assert block - seen.cells(run, 0) == Pattern.from_grid(np.ones((5, 5, 5), bool), (5, 0, 5))


@pytest.mark.parametrize("distance", [10**6, 10**15])
def test_far_cells_keep_their_sites(distance):
    glider = presets.load("4555-glider")
    run = seen.add_scenario(glider.pattern.shift(distance, -distance, 7), glider.world, 8)
    assert seen.cells(run, 8) == seen.expected(run, 8)


def test_cells_a_million_sites_apart():
    glider = presets.load("4555-glider")
    run = seen.add_scenario(glider.pattern | glider.pattern.shift(10**6, 0, 0), glider.world, 8)
    assert seen.cells(run, 7) == seen.expected(run, 7)


@pytest.mark.parametrize(("cells", "generations"), [([], 5), ([(0, 0, 0)], 5), ([(0, 0, 0)], 0)])
def test_nothing_much_still_makes_a_scene(cells, generations):
    run = seen.stage_scenario(Pattern(cells), World(Rule.parse("4555")), generations)
    assert seen.cells(run, 0) == Pattern(cells)
    assert seen.cells(run, generations) == seen.expected(run, generations)
    assert np.isfinite(bpy.context.scene.camera.matrix_world).all()


def test_an_exploding_rule_stops_at_the_budget_and_says_so():
    run = seen.add("4555-soup")
    run.life3d.rule, run.life3d.generations, run.life3d.budget = "B1-26/S0-26", 5000, 200_000
    assert bpy.ops.life3d.simulate() == {"FINISHED"}
    last = Run(run).table.generations
    assert 0 < last < 20 and f"generation {last}" in run.life3d.note and "200,000" in run.life3d.note
    assert Run(run).table.history[last] == seen.expected(run, last)


@pytest.mark.parametrize(
    ("setting", "value", "fault"),
    [("rule", "4555x", "4555x"), ("rule", "FCC 3333", "even x"), ("space", "ball 3", "no space")],
)
def test_bad_settings_are_named_and_change_nothing(setting, value, fault):
    run = seen.add()
    before = seen.datablocks(), run.life3d.stamp
    setattr(run.life3d, setting, value)
    with pytest.raises(RuntimeError, match=fault):
        bpy.ops.life3d.simulate()
    assert (seen.datablocks(), run.life3d.stamp) == before


@pytest.mark.parametrize(
    ("options", "fault"),
    [({"preset": "figure-1o"}, "figure-10"), ({"rule": "B0/S"}, "Birth on 0"), ({"generations": 10**6}, "100,000")],
)
def test_bad_requests_make_nothing(options, fault):
    before = seen.datablocks()
    with pytest.raises(RuntimeError, match=fault):
        bpy.ops.life3d.new_scene(**options)
    assert seen.datablocks() == before


def test_a_rule_without_a_preset_gives_a_soup():
    assert Run(seen.add("", rule="3D5..8/6,7")).scenario.world.rule == Rule.parse("5867")


def test_digits_that_run_together_are_3d_for_a_3d_seed_and_asked_about_for_a_flat_one():
    run, meant = seen.add("4555-glider", generations=2), Rule.parse("B4,5/S5")
    run.life3d.rule = "B45/S5"
    assert current_rule(bpy.context) == meant
    bpy.ops.life3d.simulate()
    for made in (run, seen.add("4555-glider", rule="B45/S5", generations=2)):
        assert Run(made).scenario.world.rule == meant
    with pytest.raises(RuntimeError, match="could be 2D"):
        seen.add("conway-glider", rule="B45/S5")
