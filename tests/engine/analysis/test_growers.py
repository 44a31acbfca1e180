"""Guns, rakes, puffers and replicators, and what a methuselah comes to."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import SYMMETRIES, Kind, Pattern, Torus, World, census, identify, lift, presets, soup, split
from life3d.engine.analysis.groups import Cells
from life3d.engine.analysis.kinds import Behaviour, classify
from life3d.engine.analysis.recurrence import Lookup
from life3d.engine.analysis.species import named, pattern_from_table
from life3d.engine.analysis.tally import outlook

LIFE, HIGH_LIFE = World("B3/S23"), World("B36/S23")
REPLICATOR = pattern_from_table({"rows": "..OOO .O..O O...O O..O. OOO.."})
# Rule: the gun, its period, its glider, and the gliders in a volley.
GUNS = {
    "B5,8,12/S7,13": ("Compass gun", 10, "Comet", 6),
    "B5,8,10/S8": ("Spindle gun", 7, "Bobbin", 2),
    "B5,8,12/S2,4": ("Piston gun", 18, "Squid", 2),
}


def names(pattern, world, limit=64):
    return {str(species): count for species, count in census(pattern, world, limit).items()}


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["B5,8,12/S7,13", "B5,8,12/S2,4"])  # the two whose gliders trail far sparks
def test_a_gun_is_known_in_every_phase_beside_its_streams(rule):
    world, (gun, period, glider, volley) = World(rule), GUNS[rule]
    history = world.run(named(gun, world.rule), 3 * period)
    for generation in range(2 * period, 3 * period):
        counts = names(history[generation].transform(SYMMETRIES[7 * generation % 48]), world, period + 2)
        assert (counts.pop(gun), counts.pop(glider) % volley, counts) == (1, 0, {}), generation


@pytest.mark.parametrize("rule", GUNS)
def test_no_cell_of_a_gun_is_active_even_in_a_short_run(rule):
    world, (gun, period, _, _) = World(rule), GUNS[rule]
    spans = classify(world.run(named(gun, world.rule), 3 * period // 2), world)
    assert set(spans.kind) == {Behaviour.GLIDER, Behaviour.PERIOD_8_UP if period > 7 else Behaviour.PERIOD_4_TO_7}


def test_a_young_gun_lacks_sparks_and_is_the_same_gun():
    world = World("B5,8,12/S2,4")
    whole = named("Piston gun", world.rule)
    young = whole.where(abs(whole.cells[:, 0] - 5) < 3)
    assert len(young) < len(whole)
    assert census(young, world, 32) == census(whole, world, 32)
    assert identify(young, world, 40).settles == 0


def test_a_glider_keeps_a_spark_that_trails_far_behind():
    for rule, name, period in (("B5,8,12/S7,13", "Comet", 3), ("B5,8,12/S2,4", "Squid", 6)):
        world = World(rule)
        for phase in world.run(named(name, world.rule), period):
            assert names(phase, world) == {name: 1}


def test_bystanders_and_a_seam_do_not_hide_a_gun():
    world = World("B5,8,12/S7,13")
    gun = world.advance(named("Compass gun", world.rule), 23)
    both = gun | soup(2, 1).shift(10, 10, 10) | soup(4, 0.3).shift(-40, 30, 30)
    torus = World(world.rule, Torus(128, 128, 128))
    for pattern, where in ((both, world), (Pattern((both.cells - 3) % 128), torus)):
        counts = names(pattern, where, 24)
        assert (counts["Compass gun"], counts["Comet"], counts["8-cell still life"]) == (1, 12, 1)


@pytest.mark.parametrize(
    ("name", "kind", "period", "emits"),
    [
        ("gosper-gun", "gun", 30, "Glider"),
        ("space-rake", "rake", 20, "Glider"),
        ("blinker-puffer", "puffer", 8, "Blinker"),
    ],
)
def test_conways_emitters(name, kind, period, emits):
    seed = presets.load(name).pattern
    found = identify(seed, LIFE)
    (species,) = found.objects
    assert (found.kind, found.period, found.settles, [one.name for one in species.emits]) == (kind, period, 0, [emits])
    for generation in (61, 74):
        counts = census(LIFE.advance(seed, generation), LIFE, 64)
        assert (counts.pop(species), set(counts)) == (1, set(species.emits))
    # By the oracle, it makes itself again, and what it emits.
    later = Pattern(list(oracle.run(species.pattern, LIFE, period)[-1]))
    assert species.pattern.shift(species.displacement) <= later
    assert names(later - species.pattern.shift(species.displacement), LIFE) == {emits: 1}
    assert Behaviour.ACTIVE not in classify(LIFE.run(seed, 50), LIFE).kind


def test_puffers_that_fly_apart_and_a_gun_between_barriers():
    puffer = presets.load("blinker-puffer").pattern
    found = identify(puffer | Pattern(puffer.cells * (-1, 1, 1)).shift(60, 0, 0), LIFE, 64)
    assert (found.kind, len(found.objects)) == (Kind.PUFFER, 2)
    found = identify(lift(named("Gosper glider gun", LIFE.rule)), World("5766", "slab 4"), 100)
    assert outlook(found) == "It fires Glider every 30 generations"


def test_a_gun_whose_stream_is_eaten_in_the_end_is_an_oscillator():
    world = World("B5,8,12/S2,4")
    crumb = Pattern([(303, 1, 1), (303, 2, 2), (304, 1, 2)])
    closed = named("Piston gun", world.rule) | crumb | Pattern(crumb.cells * (-1, 1, 1) + (10, 0, 0))
    assert identify(closed, world, 400).description == "period-18 oscillator"


def test_replicators():
    found = identify(REPLICATOR, HIGH_LIFE)
    assert (found.kind, found.period, found.settles) == (Kind.REPLICATOR, 12, 0)
    assert census(HIGH_LIFE.advance(REPLICATOR, 48), HIGH_LIFE) == {found.objects[0]: 2}
    assert identify(REPLICATOR, LIFE).kind is not Kind.REPLICATOR
    assert identify(Pattern([(0, 0, 0)]), World("Single Point Replication"), 8).description == "period-2 replicator"


def test_a_methuselah_has_a_lifespan_once_its_objects_have_parted():
    seed = presets.load("b-heptomino").pattern
    found = identify(seed, LIFE)
    assert (found.kind, found.period, found.settles) == (Kind.SCATTERING, 0, 148)
    assert outlook(found) == "It has a lifespan of 148. Its objects never meet again: 3 x Block, 2 x Glider, Ship"
    assert all(one.species.period for one in split(LIFE.advance(seed, 148), LIFE))


def test_a_glider_on_its_way_to_a_block_has_not_escaped():
    glider, block = pattern_from_table({"rows": ".O. ..O OOO"}), named("Block", LIFE.rule)
    assert identify(glider | block.shift(100, -100, 0), LIFE).kind is Kind.UNRESOLVED
    assert identify(glider | block.shift(100, 100, 0), LIFE).kind is Kind.SCATTERING


@settings(max_examples=40)
@given(scenes(), st.integers(0, 5), st.integers(0, 5))
def test_a_lookup_finds_just_the_cells_that_a_generation_has(scene, earlier, later):
    world, seed = scene
    history = world.run(seed, 5)
    if asked := history[earlier]:
        cells = Cells.of(asked)
        rows = Lookup(history, world.space).rows(cells._replace(when=cells.when + later))
        present = dict(zip(history[later], history[later].states, strict=True))
        assert (rows >= 0).tolist() == [
            present.get(site) == state for site, state in zip(asked, asked.states, strict=True)
        ]
        assert np.array_equal(history.sites[rows[rows >= 0]], asked.cells[rows >= 0])
