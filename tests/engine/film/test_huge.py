"""What only a huge run has: buried cells, a history that is read on demand, and a budget that follows the memory."""

import numpy as np
import pytest
from baked import bake_of
from hypothesis import given, settings
from hypothesis import strategies as st

from life3d.engine import Box, BudgetError, Pattern, World, soup
from life3d.engine.film import budget, burial
from life3d.engine.film import table as table_module

BLOCK = Pattern.from_grid(np.ones((19, 19, 19), bool))


def huge_table(seed, world, generations, depth=burial.DEPTH):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_module, "HUGE_ROWS", 0)
        patch.setattr(burial, "DEPTH", depth)
        patch.setattr("life3d.engine.film.bake.FEW_LIFETIMES", -1)
        return bake_of(seed, world, generations).table


def hidden(table, generation):
    rows = table.rows(generation)
    rows = rows[(table.buried_since[rows] <= generation) & (generation < table.buried_until[rows])]
    return Pattern(table.site[rows].astype(np.int64) + table.origin)


def covered(cells, depth):
    """The oracle: those with a cell on every site of the cube around them."""
    windows = np.lib.stride_tricks.sliding_window_view(cells.grid((0, 0, 0), (12, 12, 12)), (2 * depth + 1,) * 3)
    return Pattern.from_grid(windows.all(axis=(3, 4, 5)), (depth,) * 3)


@settings(max_examples=25)
@given(st.sampled_from(["Clouds", "B5-26/S0-26", "9-25/5-26/4/M"]), st.integers(0, 99), st.integers(1, 3))
def test_only_covered_cells_are_buried_and_in_the_end_all_of_them_are(rule, seed, depth):
    world, cells = World(rule, Box(12, 12, 12)), soup(12, 0.8, seed)
    table, history = huge_table(cells, world, 5, depth), world.run(cells, 5)
    assert all(hidden(table, number) <= covered(each, depth) for number, each in enumerate(history))
    assert hidden(table, 5) == covered(history[5], depth)
    assert np.array_equal(table.history.populations, history.populations)
    assert list(table.history) == list(history)


def test_a_block_is_buried_below_eight_layers_but_only_in_a_huge_run():
    assert hidden(huge_table(BLOCK, World("B/S0-26"), 1), 1) == Pattern.from_grid(np.ones((3, 3, 3), bool), (8, 8, 8))
    assert not bake_of(BLOCK, World("B/S0-26"), 1).table.buried_until.any()


@pytest.mark.parametrize(
    ("gigabytes", "cells", "is_analysed", "millions"),
    [
        (14, 32_000_000, False, 70),
        (14, 32_000_000, True, 35),
        (8, 32_000_000, False, 40),
        (512, 32_000_000, False, 100),
        (14, 1_000_000, False, 25),
        (512, 200_000, False, 5),
        (0.5, 1_000_000, False, 5),
    ],
)
def test_the_budget_follows_the_seed_as_far_as_the_memory_goes(monkeypatch, gigabytes, cells, is_analysed, millions):
    monkeypatch.setattr(budget, "machine_memory", lambda: int(gigabytes * 10**9))
    assert budget.budget_for(cells, is_analysed) == millions * 10**6


def test_the_machines_memory_is_known():
    assert 2**29 < budget.machine_memory() < 2**46


def test_a_limit_on_the_process_counts_as_the_machines_memory():
    resource = pytest.importorskip("resource")
    before, limit = resource.getrlimit(resource.RLIMIT_DATA), budget.machine_memory() - 4096
    resource.setrlimit(resource.RLIMIT_DATA, (limit, before[1]))
    try:
        assert budget.machine_memory() == limit
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def test_a_seed_that_the_memory_cannot_hold_is_refused_with_advice(monkeypatch):
    monkeypatch.setattr(budget, "machine_memory", lambda: 10**9)
    with pytest.raises(BudgetError, match=r"budget of 5,000,000\. Make it smaller or less dense"):
        bake_of(Pattern.from_grid(np.ones((180, 180, 180), bool)), World("4555"), 1)


def test_an_analysis_that_the_memory_cannot_hold_is_refused_whatever_the_budget(monkeypatch):
    monkeypatch.setattr(budget, "machine_memory", lambda: 0)
    monkeypatch.setattr(budget, "CELL_BUDGET", 1000)
    assert bake_of(BLOCK, World("4555"), 1, budget=10**8).table.generations == 1
    with pytest.raises(BudgetError, match=r"among 1,000 cell lifetimes.*Choose another colour"):
        bake_of(BLOCK, World("4555"), 1, wanted=frozenset(["kind"]), budget=10**8)
