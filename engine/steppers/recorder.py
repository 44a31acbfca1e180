"""Collects a run's births and deaths, within a budget."""

from collections.abc import Sequence

import numpy as np

from ..history import History, PackedHistory
from ..jobs import Job
from ..lattices import Array
from ..pattern import Pattern
from .flips import Flips, Grid, lifetimes_job


class Recorder:
    """At any one site, flips arrive in order of time, and alternate between birth and death."""

    def __init__(self, seed: Pattern, budget: int, decay: int) -> None:
        self._budget, self._decay = budget, decay
        self._batches: list[Flips] = []
        self.flips, self.full = 0, False
        for state in range(2, seed.top_state + 1):
            decaying = seed.cells.T.compress(seed.states == state, axis=1)
            self.add(np.tile(decaying, 2), [2 - state] * 2, [decaying.shape[1]] * 2)
        self._add_living(seed, 0)

    def _add_living(self, pattern: Pattern, generation: int) -> None:
        sites = _living(pattern).cells.T
        self.add(sites, [generation], [sites.shape[1]])

    def admits(self, flips: int) -> bool:
        """Whether so many more fit. After a refusal the run is over, and must not take the generation in question."""
        self.full = flips > self.room
        return not self.full

    def is_over(self, pattern: Pattern) -> bool:
        """Whether the run is over, given its present pattern. Under pure growth this tells far sooner than `admits`."""
        if not self.full and len(pattern) > self.room:
            self.full = len(_living(pattern)) > self.room
        return self.full

    def add(self, sites: Array, times: Sequence[int], counts: Sequence[int], grid: Grid | None = None) -> None:
        """The arguments are those of `Flips`."""
        if sites.size:
            self._batches.append(Flips(sites, times, counts, grid))
            self.flips += sites.shape[-1]

    @property
    def room(self) -> int:
        """One more flip than this must break the budget, as a lifetime has two at most."""
        return 2 * self._budget - self.flips

    @property
    def share_used(self) -> float:
        return self.flips / max(2 * self._budget, 1)

    def history_job(self, last: Pattern, generations: int) -> Job[History]:
        """The history of a run that reached `last` after `generations`."""
        self._add_living(last, generations + 1)  # now every birth has a death
        if not self._batches:
            never = np.empty(0, np.int32)
            return History(np.empty((0, 3), np.int64), never, never, generations, self._decay)
        found = yield from lifetimes_job(self._batches)
        history = PackedHistory.of(
            **found._asdict(), generations=generations, decay=self._decay, complete=not self.full
        )
        return history.within(self._budget)


def _living(pattern: Pattern) -> Pattern:
    return pattern.where(pattern.states == 1) if pattern.top_state > 1 else pattern
