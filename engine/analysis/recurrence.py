"""Where a recorded run shows the same cells again, whatever else is around them."""

import numpy as np

from ..history import History
from ..lattices import Array, vector
from ..packing import Packing, among, group_numbers
from ..spaces import Space
from .groups import Cells, Groups
from .repeats import Repeat

LAPS = 3  # times that cells must come back, if the run is long enough
# Recurrences that are given. A part may come back more often than the whole, so the first is not enough.
MAX_IN_PLACE = 2
MAX_MOVING = 4


class Lookup:
    """Finds cells among the lifetimes of a run, which are sorted by site and birth."""

    def __init__(self, history: History, space: Space) -> None:
        self.history, self._space = history, space
        self._packing = Packing(history.sites.T)
        self._site_keys = self._packing.pack(history.sites.T)
        self._low, self._high = (end(history.sites.T, axis=1, keepdims=True) for end in (np.min, np.max))
        first_rows = self._site_keys.searchsorted(self._site_keys)
        self._keys = first_rows * len(history) + np.maximum(history.births, 0)

    def rows(self, cells: Cells) -> Array:
        """For each cell, the lifetime that has its site and state in its generation, or -1."""
        history, columns = self.history, cells.columns
        if self._space.wraps:
            columns = columns % np.array(self._space.sides, np.int64)[:, None]
        first_rows = self._site_keys.searchsorted(self._packing.pack(columns.clip(self._low, self._high)))
        rows = self._keys.searchsorted(first_rows * len(history) + cells.when, "right") - 1
        states = np.maximum(cells.when + 2 - history.deaths[rows], 1)
        found = (history.sites.T[:, rows] == columns).all(axis=0) & (history.births[rows] <= cells.when)
        return np.where(found & (states == cells.states), rows, -1)

    def come_back(self, cells: Cells, periods: Array | int, moves: Array) -> Array:
        """For each cell, whether it is there again after each of `LAPS` periods and moves. `moves` is [axis, cell]."""
        back = np.ones(len(cells.when), bool)
        for lap in range(1, LAPS + 1):
            when = cells.when + lap * periods
            due = np.flatnonzero(back & (when >= 0) & (when <= self.history.generations))
            back[due] = self.rows(Cells(cells.columns + lap * moves, cells.states, when).take(due)) >= 0
        return back

    def recurrences(self, cells: Cells) -> list[Repeat]:
        """The shortest periods with which all these cells of the seed keep coming back: in place, then moved.

        The first of the cells to die does so again a period later. So each death in the run that light could reach
        is a guess, and the guesses are sifted by one cell after another.
        """
        history = self.history
        deaths = history.deaths[self.rows(cells)]
        first = int(np.where(deaths > 0, deaths, len(history)).argmin())
        periods = history.deaths.astype(np.int64) - deaths[first]
        rows = np.flatnonzero((periods > 0) & (history.births <= periods) & (history.deaths < len(history)))
        periods, moves = periods[rows], history.sites.T[:, rows] - cells.columns[:, first, None]
        if self._space.wraps:
            sides = np.array(self._space.sides, np.int64)[:, None]
            moves = (moves + sides // 2) % sides - sides // 2
        reach = np.abs(moves).max(axis=0)
        guesses = np.flatnonzero((reach <= periods) & ((reach == 0) | (2 * periods <= history.generations)))
        done = 0
        while done < len(cells.when) and len(guesses):
            some = np.arange(done, min(done + 1 + 2000 // len(guesses), len(cells.when)), dtype=np.int64)
            each = guesses.repeat(len(some))
            back = self.come_back(cells.take(np.tile(some, len(guesses))), periods[each], moves[:, each])
            guesses, done = guesses[back.reshape(len(guesses), -1).all(axis=1)], done + len(some)
        guesses = guesses[np.lexsort((reach[guesses], periods[guesses]))]
        best = np.append(guesses[reach[guesses] == 0][:MAX_IN_PLACE], guesses[reach[guesses] > 0][:MAX_MOVING])
        return [Repeat(0, int(periods[guess]), vector(moves[:, guess])) for guess in best]


def refill_periods(history: History, cells: Cells, groups: Groups) -> Array:
    """For each group, the least period at whose every multiple the run has all its sites occupied, or 0.

    This serves many groups at once, but sees only what comes back in place.
    """
    packing = Packing(history.sites.T)
    sites, keys = packing.pack(history.sites.T), packing.pack(cells.columns)
    order = keys.argsort()
    rows = np.flatnonzero(among(sites, keys[order]))
    group_of_row = group_numbers(groups.sizes)[order[keys[order].searchsorted(sites[rows])]]
    width = len(history) + 1
    arrive, leave = (
        np.bincount(group_of_row * width + np.clip(when, 0, len(history)), minlength=len(groups) * width)
        for when in (history.births[rows], history.deaths[rows] + history.decay)
    )
    whole = (arrive - leave).reshape(-1, width).cumsum(axis=1, dtype=np.int64)[:, :-1] == groups.sizes[:, None]
    periods = np.zeros(len(whole), np.int64)
    for period in reversed(np.flatnonzero(whole.any(axis=0))[1:].tolist()):  # so that the least is written last
        periods[whole[:, : (LAPS + 1) * period : period].all(axis=1)] = period
    return periods
