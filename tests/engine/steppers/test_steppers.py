"""Every stepper, and the scheduler that switches between them, against the oracle."""

from dataclasses import replace
from math import prod

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import rules, scenes

from life3d.engine import Box, Pattern, Rule, Torus, World, presets, soup
from life3d.engine.region import Region
from life3d.engine.steppers import dense, kernel, scheduler
from life3d.engine.steppers.base import Workload
from life3d.engine.steppers.dense import Dense
from life3d.engine.steppers.focus import Focus
from life3d.engine.steppers.keys import Keys
from life3d.engine.steppers.tiles import Tiles


def assert_same(history, expected):
    assert (history.generations, history.complete) == (expected.generations, expected.complete)
    for column in ("sites", "births", "deaths"):
        assert np.array_equal(getattr(history, column), getattr(expected, column))


def using(steppers, call, *args):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scheduler, "STEPPERS", steppers)
        return call(*args)


@pytest.mark.parametrize("steppers", [(Keys,), (Dense,), (Tiles,), scheduler.STEPPERS], ids=str)
@settings(max_examples=120)
@given(scenes(), st.integers(0, 9))
def test_steppers_equal_the_oracle(steppers, scene, generations):
    world, seed = scene
    assume(steppers != (Tiles,) or Tiles.estimate(Workload.of(seed), world.rule, world.space)[1] < np.inf)
    generations *= 3 if world.rule.lattice.flat else 1
    expected = oracle.run(seed, world, generations)
    history = using(steppers, world.run, seed, generations)
    assert [oracle.as_dict(pattern) for pattern in history] == expected
    assert history.populations.tolist() == [len(cells) for cells in expected]
    assert oracle.as_dict(using(steppers, world.advance, seed, generations)) == expected[-1]


@pytest.mark.slow
@settings(max_examples=120)
@given(rules(), st.integers(0, 99), st.booleans())
def test_the_circuit_is_right_at_every_count(rule, seed, polish):
    world = World(rule, Torus(24, 8, 8))
    ramp = np.random.default_rng(seed).random((24, 8, 8)) < np.linspace(0, 1.2, 24)[:, None, None]
    start = Pattern.from_grid(ramp)
    start = start.where(rule.lattice.holds(start.cells))
    states = np.random.default_rng(seed).integers(1, rule.states, len(start))
    start = Pattern(start.cells, np.where(start.cells[:, 1] < 3, states, 1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernel, "_POLISH_WORK", 0 if polish else np.inf)
        assert oracle.as_dict(using((Dense,), world.advance, start, 1)) == oracle.run(start, world, 1)[-1]


@pytest.mark.parametrize(
    ("rule", "size", "space"),
    [("4555", 40, None), ("5766", 30, Box(34, 31, 40)), ("FCC 3333", 16, None), ("B3/S23", 60, None),
     ("2,6,9/4,6,8-9/10/M", 7, Box(14, 15, 16)), ("B2/S/C3", 6, None), ("5766", 32, Torus(32, 40, 32)),
     ("B3/S23", 48, Torus(64, 48))],
)  # fmt: skip
def test_long_runs_agree_while_tiles_sleep_and_grids_regrow(rule, size, space):
    world = World(Rule.parse(rule), space)
    seed = soup(size, 0.25, 16, world.rule.lattice)
    expected = using((Keys,), world.run, seed, 203)
    assert expected.populations[-1] > 0
    for steppers in [(Dense,), (Tiles,), scheduler.STEPPERS]:
        history = using(steppers, world.run, seed, 203)
        assert_same(history, expected)
        assert using(steppers, world.advance, seed, 203) == expected[203]


@settings(max_examples=40)
@given(scenes(), st.randoms(use_true_random=False))
def test_any_stepper_can_take_over_from_any_other(scene, random):
    def at_random(_scheduler, workload, _generations):
        able = [kind for kind in scheduler.STEPPERS if kind.estimate(workload, world.rule, world.space)[1] < np.inf]
        return random.choice(able), 0

    world, seed = scene
    expected = using((Dense,), world.run, seed, 40, 20_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scheduler.Scheduler, "_cheapest", at_random)
        patch.setattr(scheduler, "_WORK_BETWEEN_REVIEWS", 0)
        assert_same(world.run(seed, 40, 20_000), expected)
        assert world.advance(seed, expected.generations) == expected[-1]


@pytest.mark.parametrize("rule", ["B3/S23", "5766", "B3/S23/C3"])
@pytest.mark.parametrize("kind", [None, Box, Torus, Region])
@pytest.mark.parametrize("corner", [2, 150])
def test_a_focus_on_the_action_leaves_the_scenery_right(rule, kind, corner, monkeypatch):
    """A glider crosses a field of blocks and hits one, or the edge of the space."""
    rule = Rule.parse(rule)
    layers = 1 if rule.lattice.flat else 2
    flat = {(corner + x, 56 + y) for x, y in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]}
    flat |= {(x + a, y + b) for x in range(21, 170, 27) for y in range(20, 170, 27) for a in (0, 1) for b in (0, 1)}
    seed = Pattern((x, y, z) for x, y in flat for z in range(layers))
    sides = (171, 170, 1 if rule.lattice.flat else 20)
    mask = np.indices(sides).sum(axis=0) < 340
    world = World(rule, Region.of(mask) if kind is Region else kind and kind(*sides))
    starts, start = [], Focus.start
    monkeypatch.setattr(Focus, "start", lambda *args: starts.append(start(*args)))
    monkeypatch.setattr(scheduler, "_WORK_BETWEEN_REVIEWS", 0)
    monkeypatch.setattr(dense, "_cost", lambda shape, _: 1e3 * prod(shape))
    expected, history = using((Keys,), world.run, seed, 150), using((Dense, Focus), world.run, seed, 150)
    assert starts
    assert_same(history, expected)
    assert using((Dense, Focus), world.advance, seed, 150) == expected[150]


@pytest.mark.parametrize("steppers", [(Keys,), (Dense,), (Tiles,)], ids=str)
@pytest.mark.parametrize("generations", [9_999_999, 10_000_000])
def test_a_settled_pattern_skips_to_the_end_in_the_right_phase(steppers, generations):
    world, blinker = World(Rule.parse("B3/S23")), Pattern([(0, 0, 0), (1, 0, 0), (2, 0, 0)])
    assert using(steppers, world.advance, blinker, generations) == world.advance(blinker, generations % 2)


@pytest.mark.parametrize("steppers", [(Keys,), (Dense,), (Tiles,)], ids=str)
def test_a_multi_state_pattern_skips_too_but_only_once_its_decay_is_over(steppers):
    world, block = World("7/12/250/M"), Pattern(np.argwhere(np.ones((2, 2, 2))))
    seed = block | Pattern([(9, 9, 9)])
    assert using(steppers, world.advance, seed, 10_000_000) == block
    assert using(steppers, world.advance, seed, 248) == block | Pattern([(9, 9, 9)], [249])


@pytest.mark.parametrize("steppers", [(Keys,), (Dense,), (Tiles,), scheduler.STEPPERS], ids=str)
@settings(max_examples=30)
@given(scenes(spaces=(None, Box)), st.integers(0, 150))
def test_a_run_ends_at_the_last_generation_within_its_budget(steppers, scene, spare):
    world, seed = scene
    whole, budget = world.run(seed, 12), max(len(seed) + spare, 1)
    lived = [np.count_nonzero(whole.births <= generation) for generation in range(13)]
    last = max(generation for generation in range(13) if lived[generation] <= budget)
    history = using(steppers, world.run, seed, 12, budget)
    assert_same(history, replace(world.run(seed, last), complete=last == 12))


@pytest.mark.parametrize("steppers", [(Keys,), (Tiles,)], ids=str)
@pytest.mark.parametrize("distance", [10**6, 10**17])
def test_unbounded_space_has_no_edge(steppers, distance):
    glider = presets.load("4555-glider")
    pair = glider.pattern | glider.pattern.shift(-distance, distance, -distance)
    assert using(steppers, glider.world.advance, pair, 4400) == pair.shift(0, 1100, 1100)
    assert using(steppers, glider.world.run, pair, 40)[40] == pair.shift(0, 10, 10)
