"""The behaviour of every cell at every generation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import Pattern, Rule, Torus, World, presets, sandwich, soup
from life3d.engine.analysis import kinds, windows
from life3d.engine.analysis.kinds import Behaviour, classify
from life3d.engine.analysis.objects import split
from life3d.engine.analysis.species import known, named, pattern_from_table

CONWAY, R4555, R5766 = map(Rule.parse, ("B3/S23", "4555", "5766"))
LIFE = World(CONWAY)


def cells_of(kind, spans, history, generation):
    now = (spans.since <= generation) & (generation < spans.until) & (spans.kind == kind)
    return Pattern(history.sites[spans.lifetime[now]])


def behaviours(pattern, world, generations, barriers=None):
    return set(classify(world.run(pattern, generations), world, barriers).kind.tolist())


@given(scenes(), st.integers(0, 9), st.booleans())
def test_spans_tile_each_lifetime(scene, generations, turmoil):
    world, seed = scene
    history = world.run(seed, generations)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(windows, "MAX_BIRTHS", 0 if turmoil else windows.MAX_BIRTHS)
        patch.setattr(kinds, "MAX_PERIOD", 4)
        spans = classify(history, world)
    assert (spans.since < spans.until).all()
    covered = [(row, g) for row, since, until, _ in zip(*spans, strict=True) for g in range(since, until)]
    lifetimes = enumerate(zip(history.births, history.deaths, strict=True))
    assert covered == [(row, g) for row, (birth, death) in lifetimes for g in range(birth, death)]


@pytest.mark.parametrize("generations", [0, 1, 70])
@pytest.mark.parametrize(
    ("name", "kind"),
    [("Eater", "STILL"), ("Beacon", "PERIOD_2"), ("Pulsar", "PERIOD_3"), ("Octagon II", "PERIOD_4_TO_7"),
     ("Burloaferimeter", "PERIOD_4_TO_7"), ("Kok's galaxy", "PERIOD_8_UP"), ("Pentadecathlon", "PERIOD_8_UP"),
     ("Glider", "GLIDER"), ("Heavyweight spaceship", "GLIDER")],
)  # fmt: skip
def test_an_object_has_one_behaviour_throughout(name, kind, generations):
    assert behaviours(named(name, CONWAY), LIFE, generations) == {Behaviour[kind]}


@pytest.mark.parametrize("rule", ["4555", "5766", "FCC 3333", "FCC 4633", "Life.110 4544"])
def test_gliders_are_gliders_all_the_way_round_a_torus(rule):
    world = World(Rule.parse(rule), Torus(14, 14, 14))
    for name, pattern in known(world.rule).items():
        if "glider" in name.lower():
            assert behaviours(pattern, world, 100) == {Behaviour.GLIDER}, name


@pytest.mark.parametrize("name", ["figure-6", "figure-10", "4555-collision", "5766-collision", "fcc-collision"])
def test_a_glider_is_one_from_when_it_forms_until_it_hits(name):
    preset = presets.load(name)
    history, impact = preset.world.run(preset.pattern, preset.generations), preset.view.impact
    spans = classify(history, preset.world)
    gliders = Pattern.union(part.pattern for part in preset.scenario.parts if part.name == "Glider")
    for generation in range(impact):
        assert cells_of(Behaviour.GLIDER, spans, history, generation) == preset.world.advance(gliders, generation)
    assert not cells_of(Behaviour.GLIDER, spans, history, impact)
    for generation in range(preset.expect["settles"], len(history)):
        flying = (found.pattern for found in split(history[generation], preset.world) if any(found.displacement))
        assert cells_of(Behaviour.GLIDER, spans, history, generation) == Pattern.union(flying)
        assert not cells_of(Behaviour.ACTIVE, spans, history, generation)


def test_neighbours_keep_their_own_behaviours():
    block, blinker = named("Block", CONWAY), named("Blinker", CONWAY).shift(3, -2, 0)
    history = LIFE.run(block | blinker, 20)
    spans = classify(history, LIFE)
    for generation, frame in enumerate(history):
        assert cells_of(Behaviour.STILL, spans, history, generation) == block
        assert cells_of(Behaviour.PERIOD_2, spans, history, generation) == frame - block


def test_a_still_life_rests_through_many_windows_and_is_woken():
    block = named("Block", CONWAY).shift(60, -60, 0)
    history = LIFE.run(pattern_from_table({"rows": ".O. ..O OOO"}) | block, 260)
    spans = classify(history, LIFE)
    for generation in range(0, 220, 7):
        assert cells_of(Behaviour.STILL, spans, history, generation) == block
    death = history.deaths[[site in block for site in history.sites]].min()
    assert 220 < death < 260
    assert not cells_of(Behaviour.STILL, spans, history, death)


def test_barriers_hide_nothing():
    barriers = sandwich(44, 23)
    fish, pulsar = named("Lightweight spaceship", R5766).shift(28, 9, 0), named("Pulsar", R5766).shift(9, 8, 0)
    assert behaviours(barriers | fish, World(R5766), 20, barriers) == {Behaviour.BARRIER, Behaviour.GLIDER}
    barriers = sandwich(32, 32)
    assert behaviours(barriers | pulsar, World(R5766), 20, barriers) == {Behaviour.BARRIER, Behaviour.PERIOD_3}


def test_a_gun_has_a_long_period_and_its_stream_flies():
    history = LIFE.run(named("Gosper glider gun", CONWAY), 120)
    spans = classify(history, LIFE)
    assert Behaviour.ACTIVE not in spans.kind
    assert [len(cells_of(kind, spans, history, 120)) for kind in (1, 5, 6)] == [8, 28, 20]


def test_a_seed_that_comes_back_once_is_an_oscillator():
    blob = presets.load("blob")
    assert behaviours(blob.pattern, blob.world, 140) == {Behaviour.PERIOD_8_UP}
    assert behaviours(blob.pattern, blob.world, 139) == {Behaviour.ACTIVE}


def test_a_decaying_trail_is_part_of_its_glider():
    ship = Pattern([(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)], [2, 2, 1, 1])
    assert behaviours(ship, World(Rule.parse("B2/S/C3")), 12) == {Behaviour.GLIDER}


def test_a_turmoil_loses_no_object_that_lasts(monkeypatch):
    world = World(R4555)
    history = world.run(soup(30, 0.15, 688), 90)
    thorough = classify(history, world)
    monkeypatch.setattr(windows, "MAX_BIRTHS", 0)
    quick = classify(history, world)
    assert Behaviour.GLIDER in quick.kind
    for generation in range(len(history)):
        assert cells_of(6, quick, history, generation) == cells_of(6, thorough, history, generation)
        assert cells_of(1, quick, history, generation) <= cells_of(1, thorough, history, generation)
    lasting = (thorough.kind == Behaviour.STILL) & (thorough.until - thorough.since > windows.MIN_LENGTH)
    assert np.isin(thorough.lifetime[lasting], quick.lifetime[quick.kind == Behaviour.STILL]).all()


def test_settled_ash_is_not_active_when_a_run_ends_just_after_a_window():
    acorn = presets.load("acorn")
    ash = LIFE.advance(acorn.pattern, 5210)
    for generations in range(windows.MAX_LENGTH - 2, windows.MAX_LENGTH + 6):
        assert Behaviour.ACTIVE not in behaviours(ash, LIFE, generations), generations
