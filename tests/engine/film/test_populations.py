"""What follows from the populations, against plain sums."""

from math import ceil

import numpy as np
import oracle
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import World, soup
from life3d.engine.film.populations import MAX_STACKED, bars, cells_shown, stack_height, telling_generation, trail_marks

counts = st.lists(st.integers(0, 10**6), min_size=1, max_size=40)


@given(counts, st.integers(1, 50))
def test_bars_share_the_run_evenly_and_each_names_its_fullest_generation(populations, count):
    starts, fullest = zip(*bars(np.array(populations), count), strict=True)
    stops = [*starts[1:], len(populations)]
    assert len(starts) == min(count, len(populations)) and starts[0] == 0 and np.ptp(np.subtract(stops, starts)) <= 2
    for start, stop, generation in zip(starts, stops, fullest, strict=True):
        assert start <= generation < stop and populations[generation] == max(populations[start:stop])


@given(counts)
def test_a_stack_is_whole_if_it_can_be_and_never_too_full(populations):
    height = stack_height(np.array(populations))
    assert (height == len(populations)) == (sum(populations) <= MAX_STACKED)
    assert all(sum(populations[start : start + height]) <= MAX_STACKED for start in range(len(populations)))


@given(counts, st.integers(0, 5))
def test_cells_shown_are_those_of_the_stacked_generations(populations, stack):
    times = np.linspace(0, len(populations) - 1, 9)
    expected = [sum(populations[: ceil(time) + 1][-max(stack, 1) :]) for time in times]
    assert cells_shown(np.array(populations), times, stack).tolist() == expected


@given(st.integers(0, 5), st.integers(0, 99))
def test_each_recent_death_leaves_a_mark(trails, seed):
    world, start = World("B3/S23"), soup((8, 8, 1), 0.4, seed)
    cells = oracle.run(start, world, 9)
    deaths = [0, *(len(cells[n].keys() - cells[n + 1].keys()) for n in range(9))]
    expected = sum(deaths[n] for now in (0, 2, 9) for n in range(10) if now - trails < n <= now)
    assert trail_marks(world.run(start, 9), np.array([0, 2.5, 9]), trails) == expected


def test_a_still_shows_the_whole_stack_or_the_approach_or_a_late_full_generation():
    populations = np.array([50, 100, 60, 30, 29, 5, 5, 5, 90])
    assert telling_generation(populations, 7, stacked=True) == 8
    assert [telling_generation(populations, impact, stacked=False) for impact in (7, 1, -1)] == [4, 0, 3]
