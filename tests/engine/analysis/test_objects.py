"""Splitting a pattern into objects, and counting their species."""

import pickle
import tracemalloc
from collections import Counter

import oracle
import pytest
from hypothesis import given, settings
from strategies import scenes

from life3d.engine import Box, LifeError, Pattern, Rule, Slab, Torus, World, presets, soup
from life3d.engine.analysis import species
from life3d.engine.analysis.objects import census, split
from life3d.engine.analysis.species import known, named, pattern_from_table

CONWAY, R4555, R5766 = map(Rule.parse, ("B3/S23", "4555", "5766"))
LIFE = World(CONWAY)


def names(pattern, world=LIFE):
    return Counter(map(str, census(pattern, world).elements()))


def conway(name, *at):
    return named(name, CONWAY).shift(*at, 0) if at else named(name, CONWAY)


@settings(max_examples=100)
@given(scenes())
def test_objects_share_out_the_cells_and_repeat_alone(scene):
    world, seed = scene
    pattern = world.advance(seed, 3)
    found = split(pattern, world, limit=4)
    assert sum(len(thing.pattern) for thing in found) == len(pattern)
    assert Pattern.union(thing.pattern for thing in found) == pattern
    for thing in found:
        if thing.species.period and not any(thing.displacement) and not thing.species.emits:
            frames = oracle.run(thing.pattern, world, thing.species.period)
            assert frames[-1] == frames[0]
            assert frames[0] not in frames[1:-1]


@pytest.mark.slow
@pytest.mark.parametrize("rule", species._library(), ids=str)
def test_each_known_object_is_one_object_with_its_name_in_every_phase(rule):
    world, symmetries = World(rule), rule.lattice.symmetries
    for name, pattern in known(rule).items():
        (first,) = census(pattern, world)
        assert first.name == name
        for phase in range(1, first.period, 1 + first.period // 16 * 6):
            turned = world.advance(pattern, phase).transform(symmetries[phase * 5 % len(symmetries)])
            counts = census(turned.shift(-7, 3, 0), world, 2 * first.period if first.emits else 256)
            assert counts.pop(first) == 1, (name, phase)
            assert set(counts) <= set(first.emits), (name, phase)
        if not first.emits:
            assert world.advance(first.pattern, first.period) == first.pattern.shift(first.displacement)
        assert first.population == min(map(len, first.phases))


def test_near_neighbours_that_are_independent():
    assert names(conway("Block") | conway("Block", 3, 0)) == {"Block": 2}
    assert names(LIFE.advance(pattern_from_table({"rows": "OOO .O."}), 10)) == {"Blinker": 4}
    assert names(conway("Block") | conway("Blinker", 3, -2)) == {"Block": 1, "Blinker": 1}


def test_islands_that_need_each_other():
    assert names(pattern_from_table({"rows": "OO.. OO.. .... OOOO O..O"})) == {"10-cell still life": 1}


def test_oscillators_that_work_together_are_one():
    preset = presets.load("toad-sucker")
    for generation in (0, 7, 21):
        assert [found.period for found in census(LIFE.advance(preset.pattern, generation), LIFE).elements()] == [60]


def test_a_glider_is_one_until_it_hits():
    glider, block = pattern_from_table({"rows": ".O. ..O OOO"}), conway("Block", 6, -6)
    for generation in range(40):
        both = LIFE.advance(glider | block, generation + 1)
        if both != LIFE.advance(glider, generation + 1) | block:
            break
        assert names(LIFE.advance(glider, generation) | block) == {"Glider": 1, "Block": 1}
    assert 10 < generation < 39
    assert "Glider" not in names(both)


@pytest.mark.parametrize("name", ["Pulsar", "Heavyweight spaceship", "Queen bee shuttle", "Block"])
def test_across_the_seams_of_a_torus(name):
    world = World(CONWAY, Torus(30, 19))
    for at in (1, 3, 6):
        assert names(Pattern((conway(name).cells - (at, at, 0)) % world.space.sides), world) == {name: 1}


def test_what_only_a_wall_or_a_seam_holds_up():
    (ring,) = census(pattern_from_table({"rows": "OOOOOO"}), World(Rule.parse("B1/S2"), Torus(6, 9)))
    assert (ring.kind, ring.population) == ("still", 6)
    table = pattern_from_table({"rows": "O..O OOOO"})
    assert names(table.shift(3, 0, 0), World(CONWAY, Box(12, 12))) == {"6-cell still life": 1}
    assert names(conway("Blinker"), World(CONWAY, Box(12, 12))) == {"3 active cells": 1}


@pytest.mark.parametrize("generation", [120, 127, 134, 141])
def test_a_gun_beside_its_stream(generation):
    counts = census(LIFE.advance(conway("Gosper glider gun"), generation), LIFE)
    (gun,) = (found for found in counts if found.emits)
    assert (gun.name, gun.period, gun.description) == ("Gosper glider gun", 30, "period-30 gun")
    assert counts == {gun: 1, gun.emits[0]: (generation + 15) // 30}


def test_between_barriers_conways_names_hold():
    pattern = named("Pulsar", R5766) | named("Middleweight spaceship", R5766).shift(30, 0, 0)
    assert names(pattern, World(R5766, Slab(4))) == {"Pulsar": 1, "Middleweight spaceship": 1}
    assert names(Pattern(named("Glider", R5766).cells[:, ::-1]), World(R5766)) == {"Glider": 1}


def test_decaying_cells_belong_to_their_glider():
    world = World(Rule.parse("B2/S/C3"))
    ship = Pattern([(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)], [2, 2, 1, 1])
    ((found, count),) = census(ship | ship.shift(0, 9, 0), world).items()
    assert (found.speed, found.population, count) == ("c orthogonal", 4, 2)


def test_each_object_has_its_own_heading_however_far_away():
    glider = named("Glider", R4555)
    back = Pattern(-glider.cells).shift(10**17, -(10**17), 10**17)
    found = {thing.displacement: thing for thing in split(glider | back, World(R4555))}
    assert (found[0, 1, 1].pattern, found[0, -1, -1].pattern) == (glider, back)
    assert pickle.loads(pickle.dumps(found[0, 1, 1].species)) == found[0, -1, -1].species


def test_active_cells_are_unresolved_and_wrong_cells_are_refused():
    assert {found.kind for found in census(soup(12, 0.3), World(R4555))} == {"unresolved"}
    assert census(Pattern(), LIFE) == {}
    with pytest.raises(LifeError, match="z = 0"):
        census(Pattern([(0, 0, 1)]), LIFE)


def test_the_census_of_a_growing_crystal_takes_little_memory():
    crystal = presets.load("crystal-growth-1")
    pattern = crystal.world.advance(crystal.pattern, 27)
    tracemalloc.start()
    counts = names(pattern, crystal.world)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (counts, peak < 110e6) == ({"5,707 active cells": 1}, True)
