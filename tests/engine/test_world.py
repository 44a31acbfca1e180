"""What a world promises beyond right cells: its limits, budgets, jobs and histories."""

import tracemalloc

import numpy as np
import oracle
import pytest

from life3d.engine import Box, BudgetError, LifeError, Pattern, Rule, Torus, World, presets, soup
from life3d.engine.jobs import finish, subtask
from life3d.engine.region import Region

CELL = Pattern([(0, 0, 0)])
EXPLOSIVE = World(Rule.parse("3D0..26/1"))
GLIDER = presets.load("4555-glider")


def peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_zero_generations():
    history = GLIDER.world.run(GLIDER.pattern, 0)
    assert GLIDER.world.advance(GLIDER.pattern, 0) == GLIDER.pattern
    assert list(history) == [GLIDER.pattern]
    assert history.complete


@pytest.mark.parametrize("seed", [Pattern(), Pattern.from_grid(np.zeros((3, 3, 3), int)), CELL])
@pytest.mark.parametrize("space", [None, Torus(8, 8, 8)])
def test_nothing_stays_nothing_to_the_end(seed, space):
    world = World(GLIDER.rule, space)
    history = world.run(seed, 1_000_000)
    assert world.advance(seed, 10_000_000) == history[-1] == Pattern()
    assert (history.generations, history.complete) == (1_000_000, True)
    assert history.populations.sum() == len(seed)


@pytest.mark.parametrize("generations", [-1, 1.5, "3", None, 10_000_001])
def test_bad_generations(generations):
    for go in (GLIDER.world.advance, GLIDER.world.run):
        with pytest.raises(LifeError, match="whole number"):
            go(CELL, generations)


@pytest.mark.parametrize(
    ("rule", "space", "pattern", "message"),
    [
        ("4555", Box(4, 4, 4), Pattern([(1, 1, 1), (1, 4, 1)]), r"\(1, 4, 1\) lies outside the box"),
        ("4555", Torus(4, 4, 4), Pattern([(-1, 1, 1)]), "outside the torus"),
        ("4555", Region.of(np.eye(3)[:, :, None]), Pattern([(0, 0, 0), (1, 0, 0), (2, 2, 0)]), r"\(1, 0, 0\)"),
        ("4555", None, Pattern([(0, 0, 0)], [2]), "no state 2"),
        ("FCC 3333", None, soup(4, 1), r"even x \+ y \+ z"),
        ("B3/S23", None, soup(4, 1), "z = 0"),
    ],
)
def test_a_pattern_that_does_not_belong(rule, space, pattern, message):
    with pytest.raises(LifeError, match=message):
        World(Rule.parse(rule), space).advance(pattern, 0)


@pytest.mark.parametrize("size", [3, 40])
@pytest.mark.parametrize("far", [2**31 - 20, -(10**18) + 99])
def test_far_cells_behave_like_near_ones(size, far):
    seed = soup(size, 0.3, 1)
    near, there = (GLIDER.world.run(start, 20) for start in (seed, seed.shift(far, -far, far)))
    assert [pattern.shift(far, -far, far) for pattern in near] == list(there)


def test_gliders_that_part_in_every_direction_are_recorded():
    fleet = Pattern.union(GLIDER.pattern.shift(0, 9, 9).transform(s) for s in GLIDER.rule.lattice.symmetries[::7])
    assert GLIDER.world.run(fleet, 3000)[-1] == GLIDER.world.advance(fleet, 3000)


@pytest.mark.parametrize("seed", [CELL, Pattern(soup(16, 0.5).cells * 40)], ids=["one cell", "scattered"])
def test_an_explosion_stops_at_the_budget_in_bounded_memory(seed):
    def advance():
        with pytest.raises(BudgetError, match="past the budget of 100,000"):
            EXPLOSIVE.advance(seed, 10_000_000, budget=100_000)

    def run():
        history = EXPLOSIVE.run(seed, 10_000_000, budget=100_000)
        assert not history.complete
        assert len(history.births) <= 100_000 < len(EXPLOSIVE.advance(seed, history.generations + 1))
        assert history[-1] == EXPLOSIVE.advance(seed, history.generations)
        with pytest.raises(IndexError, match="cell budget"):
            history[history.generations + 1]

    assert peak_bytes(advance) < 150e6
    assert peak_bytes(run) < 150e6


def test_a_seed_past_the_budget_is_refused():
    with pytest.raises(BudgetError, match="10 cells, more than the budget of 9"):
        GLIDER.world.run(GLIDER.pattern, 1, budget=9)


def test_a_box_needs_no_budget():
    assert len(World(EXPLOSIVE.rule, Box(30, 30, 30)).advance(CELL, 60, budget=10)) > 1000


def test_a_vast_torus_costs_only_its_cells():
    world, seed = World(GLIDER.rule, Torus(999_999, 999_999, 999_999)), GLIDER.pattern.shift(5, 999_990, 999_990)
    assert oracle.as_dict(world.advance(seed, 60)) == oracle.run(seed, world, 60)[-1]


@pytest.mark.parametrize(("rule", "size"), [("4555", 6), ("4555", 40), ("Pyroclastic", 20)])
def test_lifetimes_are_sorted_and_never_overlap(rule, size):
    history = World(Rule.parse(rule)).run(soup(size, 0.3), 15)
    rows = np.column_stack([history.sites, history.births]).tolist()
    same_site = (history.sites[1:] == history.sites[:-1]).all(axis=1)
    assert rows == sorted(rows)
    assert (history.births < history.deaths).all()
    assert (history.births[1:] > history.deaths[:-1] + history.decay)[same_site].all()
    assert history.sites.nbytes + history.births.nbytes + history.deaths.nbytes <= 32 * len(rows)


def test_a_still_life_costs_the_same_however_long_it_lasts():
    block = Pattern([(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)])
    history = World(Rule.parse("B3/S23")).run(block, 5000)
    assert (history.births.tolist(), history.deaths.tolist()) == ([0] * 4, [5001] * 4)


def test_progress_rises_from_0_to_1():
    seen = []
    history = finish(subtask(GLIDER.world.running(soup(70), 100), 0.5, 1), seen.append)
    assert len(history) == 101
    assert len(seen) > 5
    assert seen == sorted(seen)
    assert 0.5 <= seen[0] < seen[-1] <= 1


def test_stopping_a_stage_stops_its_job():
    job = GLIDER.world.advancing(GLIDER.pattern, 10_000_000)
    staged = subtask(job, 0, 1)
    assert next(staged) < 0.01
    staged.close()
    assert list(job) == []


def test_a_world_may_be_given_as_text():
    assert World("4555") == World(4555) == World(Rule.parse("4555"))
    assert World("5766", "slab 4").space.sides == (None, None, 2)
    for arguments in (("nonsense",), (None,), ("4555", 40)):
        with pytest.raises(LifeError):
            World(*arguments)
    with pytest.raises(LifeError, match="needs a Pattern"):
        World("4555").advance([(0, 0, 0)])


@pytest.mark.parametrize("method", [World.advance, World.run])
@pytest.mark.parametrize("sign", [1, -1])
def test_no_cell_leaves_the_range_of_coordinates(method, sign):
    glider = Pattern([(1, 2, 0), (2, 1, 0), (0, 0, 0), (1, 0, 0), (2, 0, 0)])  # towards +x
    start = Pattern(sign * glider.shift(10**18 - 4, 0, 0).cells)
    assert World("Life").advance(start, 8) == start.shift(2 * sign, -2 * sign, 0)
    with pytest.raises(LifeError, match=r"10\^18"):
        method(World("Life"), start, 40)


def test_a_slice_of_a_history_is_a_list():
    history = World("Life").run(Pattern([(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 0, 0)]), 4)
    assert history[1:3] == [history[1], history[2]]
    assert history[::-2] == [history[4], history[2], history[0]]
    with pytest.raises(LifeError, match="whole number"):
        history[1.5]
