"""Recording a run."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from life3d.engine import History, Rule, Torus, World, soup
from life3d.engine.analysis.ancestry import Heritage, descent_job
from life3d.engine.jobs import finish
from life3d.engine.lattices import Array

from ..baselines import roll, same_grid
from ..harness import Row, linear, timed, versus

RULE = Rule.parse("4555")


def _ends_as(history: History, grid: Array) -> bool:
    return history.complete and same_grid(history[-1], grid)


def bench_soup() -> Iterator[Row]:
    seed, world = soup(100, 0.2, 1), World(RULE, Torus(100, 100, 100))
    grid = seed.grid((0, 0, 0), (100, 100, 100))
    ours, theirs = timed(lambda: world.run(seed, 200)), timed(lambda: roll(grid, RULE, 200))
    yield versus("4555, 100³ torus, 200 generations", ours, "roll, not recording", theirs, _ends_as, within=1.5)
    yield versus("", ours, "tuned roll, not recording", timed(lambda: roll(grid, RULE, 200, tuned=True)), _ends_as)

    usual = timed(lambda: World(RULE).run(seed, 200))
    yield Row("The same in unbounded space", usual.seconds, "roll, not recording", theirs.seconds, within=1.5)
    large = soup(215, 0.2, 1)
    tenfold = timed(lambda: World(RULE).run(large, 200, budget=10**8))
    yield replace(linear("The same at 215³", usual, tenfold), within=11)


def bench_parents() -> Iterator[Row]:
    seed, world = soup(100, 0.2, 1), World(RULE, Torus(100, 100, 100))
    recording, history = timed(lambda: world.run(seed, 200)).seconds, world.run(seed, 200)
    nothing = np.zeros((len(history.births), 2), np.float32)
    seconds, descent = timed(lambda: finish(descent_job(history, world, Heritage(nothing, nothing))))
    assert np.array_equal(descent.parent_steps.any(axis=1), history.births > 0)
    yield Row(f"Finding the parents of {len(nothing):,} lifetimes", seconds, "recording them", recording, within=5)
