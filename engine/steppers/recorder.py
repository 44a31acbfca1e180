"""Collects a run's births and deaths, and pairs them into lifetimes."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from ..history import History
from ..jobs import Job, subtask
from ..lattices import Array
from ..packing import Packing, firsts
from ..pattern import Pattern

_CHUNK = 1 << 17  # flips worked on at a time


class _Batch(NamedTuple):
    """The first `counts[0]` of the sites flip at generation `times[0]`, and so on."""

    sites: Array
    times: Sequence[int]
    counts: Sequence[int]


class Recorder:
    """At any one site, flips arrive in order of time, and alternate between birth and death."""

    def __init__(self, seed: Pattern, budget: int, decay: int) -> None:
        self._budget, self._decay = budget, decay
        self._batches: list[_Batch] = []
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

    def add(self, sites: Array, times: Sequence[int], counts: Sequence[int]) -> None:
        """`sites` has rows x, y and z. The first `counts[0]` of them flip at generation `times[0]`, and so on."""
        if sites.size:
            self._batches.append(_Batch(sites, times, counts))
            self.flips += sites.shape[1]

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
        batches, self._batches = self._batches, []
        if not batches:
            never = np.empty(0, np.int32)
            return History(np.empty((0, 3), np.int64), never, never, generations, self._decay)
        packing = Packing.of_all([batch.sites for batch in batches])
        times = [time for batch in batches for time in batch.times]
        counts = [count for batch in batches for count in batch.counts]
        total, done = sum(counts), 0
        keys = np.empty(total, np.int64)
        while batches:
            sites = batches.pop(0).sites
            for start in range(0, sites.shape[1], _CHUNK):
                packed = packing.pack(sites[:, start : start + _CHUNK])
                keys[done : done + len(packed)] = packed
                done += len(packed)
                yield 0.2 * done / total
        crowded = prod(packing.shape) < 4 * total and total > 200 * len(times)
        job = (
            _counting_sort_job(keys, times, counts, prod(packing.shape)) if crowded else _sort_job(keys, times, counts)
        )
        del keys
        used, lifetimes, paired = yield from subtask(job, 0.2, 0.8)
        columns = np.empty((3, len(paired) // 2), np.int64)
        done = 0
        for start in range(0, len(used), _CHUNK // 4):
            part = slice(start, start + _CHUNK // 4)
            repeated = packing.unpack(used[part].repeat(lifetimes[part]))
            columns[:, done : done + repeated.shape[1]] = repeated
            done += repeated.shape[1]
            yield 0.8 + 0.2 * done / columns.shape[1]
        history = History(columns.T, paired[::2].copy(), paired[1::2].copy(), generations, self._decay, not self.full)
        return history.within(self._budget)


def _living(pattern: Pattern) -> Pattern:
    return pattern.where(pattern.states == 1) if pattern.top_state > 1 else pattern


def _sort_job(keys: Array, times: list[int], counts: list[int]) -> Job[tuple[Array, Array, Array]]:
    """The distinct keys, how many lifetimes each has, and the flips' times in order of key."""
    order = keys.argsort(kind="stable")
    yield 0.8
    born = keys[order[::2]]
    starts = np.flatnonzero(firsts(born))
    return born[starts], np.diff(starts, append=len(born)), np.array(times, np.int32).repeat(counts)[order]


def _counting_sort_job(keys: Array, times: list[int], counts: list[int], sites: int) -> Job[tuple[Array, Array, Array]]:
    """As `_sort_job`, by counting: each site gets its places, and the generations fill them in turn."""
    tally = np.bincount(keys, minlength=sites)
    used = np.flatnonzero(tally != 0)
    lifetimes = tally[used] >> 1
    cursors = np.empty(sites, np.min_scalar_type(len(keys)))
    cursors[used] = 2 * (lifetimes.cumsum(dtype=np.int64) - lifetimes)
    paired, reported = np.empty(len(keys), np.int32), -_CHUNK
    for time, (start, stop) in zip(times, pairwise(accumulate(counts, initial=0)), strict=True):
        if start >= reported + _CHUNK:
            reported = start
            yield 0.3 + 0.7 * start / len(keys)
        places = cursors.take(keys[start:stop])
        paired[places.astype(np.intp)] = time
        cursors[keys[start:stop]] = places + 1
    return used, lifetimes, paired
