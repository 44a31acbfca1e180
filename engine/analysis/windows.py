"""A run cut into windows of generations, each small enough to be looked at all at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..history import History
from ..lattices import Array

# Generations in a window.
MIN_LENGTH = 8
MAX_LENGTH = 64  # the R-pentomino took 25% longer with 16, and only 7% less with 256
MIN_LAST_LENGTH = 4  # in fewer, a speck cannot be seen to keep coming back

# A window is cut short to stay within these. They bound the memory, and the time between reports of progress.
MAX_BIRTHS = 24_000
MAX_CELLS = 200_000  # in all its generations


class Window(NamedTuple):
    """Generations [start, stop), and the lifetimes that are present in them or in generation `stop`."""

    start: int
    stop: int
    lifetimes: Array
    too_many_births: bool

    @property
    def is_turmoil(self) -> bool:
        """Whether even the shortest window has too much in it to look at every cell."""
        return self.too_many_births or len(self.lifetimes) * MIN_LENGTH > 2 * MAX_CELLS


def windows(history: History, left_out: Array) -> Iterator[Window]:
    """Windows that cover the run. The lifetimes `left_out` are in none."""
    end = len(history)
    births = np.maximum(history.births, 0).astype(np.min_scalar_type(end))  # numpy sorts small integers by radix
    births[left_out] = end
    by_birth = births.argsort(kind="stable")
    born_by = np.cumsum(np.bincount(births, minlength=end)[:end], dtype=np.int64)  # for each generation
    start, lifetimes = 0, by_birth[: born_by[0]]
    while start < end:
        lifetimes = lifetimes[history.deaths[lifetimes] + history.decay >= start]
        stop_for_births = int(born_by.searchsorted(born_by[start] + MAX_BIRTHS, "right"))
        length = min(stop_for_births - start, MAX_CELLS // (len(lifetimes) + 1), MAX_LENGTH)
        stop = min(start + max(length, MIN_LENGTH), end)
        if end - stop < MIN_LAST_LENGTH and stop_for_births == end:
            stop = end
        lifetimes = np.append(lifetimes, by_birth[born_by[start] : born_by[min(stop, end - 1)]])
        yield Window(start, stop, lifetimes, too_many_births=stop_for_births < stop)
        start = stop
