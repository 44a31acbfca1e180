"""Ribbons, flashes, sheets and the lead-in, against what the cells do."""

from dataclasses import replace

import numpy as np
import pytest
from baked import bake_of, preset_bake
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import Pattern, Rule, Torus, World, identify, presets
from life3d.engine.analysis.kinds import Behaviour
from life3d.engine.analysis.species import named
from life3d.engine.barriers import barrier, sandwich
from life3d.engine.film import marks
from life3d.engine.film.bake import bake_job
from life3d.engine.film.marks import Sort, of_sort
from life3d.engine.jobs import finish
from life3d.engine.scenario import Part, Scenario

COLLISIONS = [preset.name for preset in presets.search() if preset.group == "Collisions"]
GLIDERS = [preset.name for preset in presets.search() if preset.group == "Gliders" and len(preset.recipes) == 1]


@settings(max_examples=30)
@given(st.sampled_from(GLIDERS), st.integers(0, 47), st.integers(0, 11))
def test_a_glider_in_any_phase_and_turn_draws_one_ribbon_along_its_course(name, turn, phase):
    preset = presets.load(name)
    symmetries = preset.rule.lattice.symmetries
    glider = preset.world.advance(preset.pattern, phase).transform(symmetries[turn % len(symmetries)])
    table, found = bake_of(glider, preset.world, 30).table, identify(glider, preset.world)
    (ribbon,) = table.marks
    assert (ribbon.sort, ribbon.since, ribbon.until) == (Sort.RIBBON, 0, 30)
    assert ribbon.vector * found.period == pytest.approx(found.displacement)
    for generation in (0, 17, 30):
        middle = table.site[table.rows(generation)].mean(axis=0)
        assert np.abs(ribbon.place + generation * ribbon.vector - middle).max() < 1.2


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        ("4555", "Carp"),
        ("B3/S23", "Loafer"),
        ("B3/S23", "Weekender"),
        ("FCC 3333", "Tandem"),
        ("B5,8,12/S7,13", "Comet"),
    ],
)
def test_a_glider_that_flies_in_pieces_has_one_ribbon_and_no_flash(rule, name):
    world = World(rule)
    (ribbon,) = bake_of(named(name, world.rule), world, 30).table.marks
    assert (ribbon.sort, ribbon.since, ribbon.until) == (Sort.RIBBON, 0, 30)


@pytest.mark.parametrize("name", COLLISIONS)
def test_every_glider_of_a_collision_has_a_ribbon_in_its_own_colour(name):
    bake, preset = preset_bake(name), presets.load(name)
    table, ribbons = bake.table, of_sort(bake.table.marks, Sort.RIBBON)
    coming = [identify(part.pattern, preset.world).kind for part in preset.scenario.parts].count("glider")
    assert sum(not ribbon.since for ribbon in ribbons) == coming
    leaving = [ribbon for ribbon in ribbons if ribbon.until == table.generations]
    assert len(leaving) == len(preset.expect.get("gliders", []))
    assert all(ribbon.until >= bake.view.impact - 1 for ribbon in ribbons)  # none falls behind its glider
    assert np.diff(sorted(ribbon.tone for ribbon in ribbons)).min(initial=1) > 0.15
    for ribbon, generation in [
        *((ribbon, 0) for ribbon in ribbons[:coming]),
        *((r, table.generations) for r in leaving),
    ]:
        rows, head = table.rows(generation), ribbon.place + (generation - ribbon.since) * ribbon.vector
        assert table.tint[rows[np.linalg.norm(table.site[rows] - head, axis=1).argmin()]] == pytest.approx(ribbon.tone)


@pytest.mark.parametrize("name", [*COLLISIONS, "barrier"])
def test_the_first_flash_is_at_the_impact_and_among_the_sites_that_it_changed(name):
    bake = preset_bake(name)
    scenario, flash = bake.scenario, of_sort(bake.table.marks, Sort.FLASH)[0]
    assert flash.since == bake.view.impact

    def changed(generation):
        alone = Pattern.union(scenario.world.advance(part.pattern, generation) for part in scenario.parts)
        return alone ^ bake.table.history[generation]

    assert not changed(bake.view.impact - 1)
    assert np.abs(changed(bake.view.impact).cells - bake.table.origin - flash.place).max(axis=1).min() <= 1.5


def test_each_bounce_of_the_pinball_has_one_flash():
    marked = preset_bake("5766-pinball").table.marks
    assert len(of_sort(marked, Sort.FLASH)) == len(presets.load("5766-pinball").scenario.parts) - 1


def test_gliders_in_one_part_and_those_of_a_gun_have_colours_of_their_own():
    preset = presets.load("4555-collision")
    assert [mark.tone for mark in of_sort(bake_of(preset.pattern, preset.world, 8).table.marks, Sort.RIBBON)] in (
        [0, 1],
        [1, 0],
    )
    tones = [mark.tone for mark in of_sort(preset_bake("gosper-gun").table.marks, Sort.RIBBON)]
    assert len(set(tones)) == len(tones) == 6 and 0 not in tones


def test_gliders_that_only_pass_each_other_keep_their_ribbons_and_a_seam_makes_no_flash():
    world = World("B3/S23")
    glider = named("Glider", world.rule)
    for gap in range(4, 12):
        other = glider.transform(((-1, 0, 0), (0, -1, 0), (0, 0, 1)))
        step = np.array(identify(glider, world).displacement)
        other = other.shift(step * 12 + step * (gap, 0, 0))
        if world.advance(glider | other, 60) == world.advance(glider, 60) | world.advance(other, 60):
            marked = bake_of(glider | other, world, 60).table.marks
            assert [(mark.sort, mark.since, mark.until) for mark in marked] == [(Sort.RIBBON, 0, 60)] * 2, gap
    wrapped = bake_of(glider.shift(4, 4, 0), World("B3/S23", Torus(10, 10)), 90).table.marks
    assert {mark.sort for mark in wrapped} == {Sort.RIBBON}


@given(scenes(), st.integers(0, 12), st.integers(-1, 13))
def test_any_run_has_marks_that_survive_packing(scene, generations, impact):
    world, seed = scene
    scenario = Scenario(parts=(Part("Seed", seed),), world=world, generations=generations)
    table = finish(bake_job(replace(scenario, view=replace(scenario.view, impact=impact)))).table
    again = marks.unpack(np.pad(marks.pack(table.marks), (0, 30)))
    for before, after in zip(sorted(table.marks, key=lambda mark: mark.sort), again, strict=True):
        assert np.allclose(np.hstack(before), np.hstack(after), atol=1e-3)
    assert (table.tint > -1e-5).all() and (table.tint < 1 + 1e-5).all()


def sheets_of(cells, *others, generations=2):
    parts = Part("Barriers", cells, barrier=True), *(Part("Other", other) for other in others)
    table = finish(bake_job(Scenario(parts=parts, world=World("5766"), generations=generations))).table
    return [sheet._replace(place=sheet.place + table.origin) for sheet in of_sort(table.marks, Sort.SHEET)]


@pytest.mark.parametrize(("side", "gap", "layers"), [(14, 4, 1), (17, 9, 3), (50, 4, 2)])
def test_a_sheet_lies_in_each_barrier_however_it_is_turned(side, gap, layers):
    cells, levels = sandwich(side, 14, gap, layers), [-2 + (gap + 1) * layer for layer in range(layers + 1)]
    assert [(*sheet.place, *sheet.vector) for sheet in sheets_of(cells)] == [
        (-0.5, -0.5, z, side, 14, 0) for z in levels
    ]
    upright = sheets_of(cells.transform(((0, 0, 1), (0, 1, 0), (1, 0, 0))))
    assert [(sheet.place[0], sheet.vector[0]) for sheet in upright] == [(x, 0) for x in levels]


def test_endless_barriers_are_two_sheets_under_all_that_ever_lives():
    table = preset_bake("gun-in-slab").table
    sheets = of_sort(table.marks, Sort.SHEET)
    assert [sheet.place[2] + table.origin[2] for sheet in sheets] == [-2, 3]
    assert (table.site[:, :2] > sheets[0].place[:2]).all() and (table.site < sheets[1].place + sheets[1].vector).all()


def test_a_barrier_that_breaks_or_is_not_flat_is_shown_as_cells():
    assert sheets_of(barrier(14, 14), named("Block", Rule.parse("5766")).shift(0, 4, 0), generations=9)[0].until < 3
    assert not sheets_of(presets.load("5766-ball").pattern)


@pytest.mark.parametrize("name", COLLISIONS)
def test_the_lead_in_becomes_the_seed_under_the_true_rule_and_in_its_colours(name):
    bake = preset_bake(name)
    lead_in, table = bake.lead_in, bake.table
    assert bake.scenario.world.advance(lead_in.cells(0), lead_in.generations) == bake.scenario.pattern

    def colours(table, generation):
        return {(*table.site[row], round(table.tint[row], 3), table.kind[row]) for row in table.rows(generation)}

    assert colours(lead_in, lead_in.generations) == colours(table, 0)


def test_a_row_knows_the_kind_that_it_fades_from():
    table = preset_bake("figure-10").table
    before = dict(zip(table.lifetime[table.rows(12)], table.kind[table.rows(12)], strict=True))
    rows = table.rows(13)
    assert (table.kind[rows] == Behaviour.ACTIVE).all()
    assert table.was[rows].tolist() == [before.get(lifetime, -1) + 1 for lifetime in table.lifetime[rows]]
