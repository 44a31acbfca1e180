"""Every stepper, and the world that switches between them, against the oracle."""

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import rules, scenes

from life3d.engine import Box, Pattern, Rule, Torus, World, presets, soup
from life3d.engine import world as world_module
from life3d.engine.steppers import dense
from life3d.engine.steppers.base import Load
from life3d.engine.steppers.dense import Dense
from life3d.engine.steppers.keys import Keys
from life3d.engine.steppers.tiles import Tiles


def using(steppers, call, *args):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(world_module, "STEPPERS", steppers)
        return call(*args)


@pytest.mark.parametrize("steppers", [(Keys,), (Dense,), (Tiles,), (Keys, Dense, Tiles)], ids=str)
@settings(max_examples=120)
@given(scenes(), st.integers(0, 9))
def test_steppers_equal_the_oracle(steppers, scene, generations):
    world, seed = scene
    assume(steppers != (Tiles,) or Tiles.estimate(Load.of(seed), world.rule, world.space)[1] < np.inf)
    generations *= 3 if world.rule.lattice.flat else 1
    expected = oracle.run(seed, world, generations)
    history = using(steppers, world.run, seed, generations)
    assert [oracle.as_dict(pattern) for pattern in history] == expected
    assert history.populations.tolist() == [len(cells) for cells in expected]
    assert oracle.as_dict(using(steppers, world.advance, seed, generations)) == expected[-1]


@given(rules(), st.integers(0, 99))
def test_the_circuit_is_right_at_every_count(rule, seed):
    world = World(rule, Torus(24, 8, 8))
    ramp = np.random.default_rng(seed).random((24, 8, 8)) < np.linspace(0, 1.2, 24)[:, None, None]
    start = Pattern.from_grid(ramp)
    start = start.where(rule.lattice.holds(start.cells))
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
    for steppers in [(Dense,), (Tiles,), (Keys, Dense, Tiles)]:
        history = using(steppers, world.run, seed, 203)
        for column in ("sites", "births", "deaths"):
            assert np.array_equal(getattr(history, column), getattr(expected, column))
        assert using(steppers, world.advance, seed, 203) == expected[203]


def test_threads_and_blocks_change_nothing(monkeypatch):
    world, seed = World(Rule.parse("4555"), Torus(45, 30, 33)), soup((45, 30, 33), 0.2, 3)
    expected = using((Keys,), world.advance, seed, 5)
    monkeypatch.setattr(dense, "THREAD_BYTES", 100)
    monkeypatch.setattr(dense, "BLOCK_BYTES", 300)
    monkeypatch.setattr(dense, "_cores", lambda: 3)
    assert using((Dense,), world.advance, seed, 5) == expected


@pytest.mark.parametrize("steppers", [(Keys,), (Tiles,)], ids=str)
@pytest.mark.parametrize("distance", [10**6, 10**17])
def test_unbounded_space_has_no_edge(steppers, distance):
    glider = presets.load("4555-glider")
    pair = glider.pattern | glider.pattern.shift(-distance, distance, -distance)
    assert using(steppers, glider.world.advance, pair, 4400) == pair.shift(0, 1100, 1100)
    assert using(steppers, glider.world.run, pair, 40)[40] == pair.shift(0, 10, 10)
