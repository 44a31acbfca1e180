"""Pairs a run's births and deaths, its flips, into lifetimes.

Flips come in order of time, and a history wants them in order of site. Where they crowd a box they are sorted by
counting, one stretch of the box at a time, so that the work stays in the processor's cache however large the run.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from ..jobs import Job, subtask
from ..lattices import Array, Vector
from ..packing import Packing, blocks, distinct, narrowed, unravel

_LEAST_STRETCH = 1 << 16  # sites
_FLIPS_PER_PAUSE = 1 << 19
_LEAST_FLIPS = 200  # in the average generation, for counting to beat sorting
_FLIPS_PER_CALL = 2000  # of one generation in one stretch; with fewer, numpy's calls cost more than the cache saves


class Grid(NamedTuple):
    """A box whose sites are numbered in order."""

    origin: Vector
    shape: Vector


class Flips(NamedTuple):
    """The first `counts[0]` of the sites flip at generation `times[0]`, and so on.

    `sites` has rows x, y and z, or else is their numbers in a `grid`, in order within each generation.
    """

    sites: Array
    times: Sequence[int]
    counts: Sequence[int]
    grid: Grid | None = None

    def columns(self) -> Array:
        if not self.grid:
            return self.sites
        columns: Array = unravel(self.sites, self.grid.shape) + np.array(self.grid.origin, np.int64)[:, None]
        return columns

    def corners(self) -> Array:
        """Of a box around the sites."""
        if not self.grid:
            return np.array([self.sites.min(axis=1), self.sites.max(axis=1)], np.int64)
        origin, shape = np.array(self.grid, np.int64)
        return np.array([origin, origin + shape - 1], np.int64)


class Lifetimes(NamedTuple):
    """In the order of a history."""

    packing: Packing
    keys: Array
    births: Array
    deaths: Array


def lifetimes_job(batches: list[Flips]) -> Job[Lifetimes]:
    """Every birth must have a death, and no batch be empty. The list is emptied, to free its memory early."""
    times = [time for batch in batches for time in batch.times]
    counts = [count for batch in batches for count in batch.counts]
    if sum(counts) > _LEAST_FLIPS * len(times):
        corners = np.concatenate([batch.corners() for batch in batches])
        if prod((np.ptp(corners, axis=0) + 1).tolist()) < 4 * sum(counts):
            packing = Packing(corners.T)
            keys = yield from subtask(_ordered_keys_job(batches, packing), 0, 0.2)
            return (yield from subtask(_counting_job(packing, keys, times), 0.2, 1))
    return (yield from _sorting_job(batches, np.array(times, np.int32).repeat(counts)))


def _sorting_job(batches: list[Flips], times: Array) -> Job[Lifetimes]:
    """`times` has one for each flip."""
    parts = [batches.pop(0).columns() for _ in range(len(batches))]
    packing = Packing.of_all(parts)
    keys, done = np.empty(len(times), np.int64), 0
    while parts:
        sites = parts.pop(0)
        for block in blocks(sites.shape[1]):
            packed = packing.pack(sites[:, block])
            keys[done : done + len(packed)] = packed
            done += len(packed)
            yield 0.2 * done / len(keys)
    order = keys.argsort(kind="stable")
    yield 0.8
    return Lifetimes(packing, keys[order[::2]], times[order[::2]], times[order[1::2]])


def _ordered_keys_job(batches: list[Flips], packing: Packing) -> Job[list[Array]]:
    """For each time of each batch, its sites' keys in order."""
    dtype, total = np.int32 if prod(packing.shape) < 2**31 else np.int64, len(batches)
    ordered: list[Array] = []
    while batches:
        sites, _, counts, grid = batches.pop(0)
        keys = packing.renumber(sites.astype(dtype, copy=False), *grid) if grid else packing.pack(sites).astype(dtype)
        pieces = (keys[start:stop] for start, stop in pairwise(accumulate(counts, initial=0)))
        ordered += pieces if grid else map(distinct, pieces)
        yield 1 - len(batches) / total
    return ordered


def _counting_job(packing: Packing, keys: list[Array], times: list[int]) -> Job[Lifetimes]:
    sites, flips, dtype = prod(packing.shape), sum(map(len, keys)), keys[0].dtype
    stretches = max(1, min(sites // _LEAST_STRETCH, flips // (_FLIPS_PER_CALL * len(times))))
    edges = np.array([sites * number // stretches for number in range(stretches + 1)], dtype)
    cuts = [each.searchsorted(edges).tolist() for each in keys]
    found, filled = Lifetimes(packing, *(np.empty(flips // 2, each) for each in (dtype, np.int32, np.int32))), 0
    for number, (low, high) in enumerate(pairwise(edges.tolist())):
        pieces = [each[cut[number] : cut[number + 1]] for each, cut in zip(keys, cuts, strict=True)]
        yield number / stretches
        job = _stretch_job(pieces, times, range(low, high))
        tally, paired = yield from subtask(job, number / stretches, (number + 1) / stretches)
        rows = slice(filled, filled := filled + len(paired) // 2)
        found.keys[rows] = np.arange(low, high, dtype=dtype).repeat(tally >> 1)
        found.births[rows], found.deaths[rows] = paired[::2], paired[1::2]
    return found


def _stretch_job(keys: list[Array], times: list[int], stretch: range) -> Job[tuple[Array, Array]]:
    """How many flips each site has, and their times. Each site gets its places, and the generations fill them."""
    sites = np.concatenate(keys, dtype=np.intp)
    sites -= stretch.start
    tally = np.bincount(sites, minlength=len(stretch))
    cursors, reported = tally.cumsum(dtype=np.intp) - tally, 0
    paired = np.empty(len(sites), narrowed(np.array(times, np.int32)).dtype)
    for time, (start, stop) in zip(times, pairwise(accumulate(map(len, keys), initial=0)), strict=True):
        flipped = sites[start:stop]
        places = cursors.take(flipped, mode="wrap")  # which checks less than the default
        paired[places] = time
        places += 1
        cursors[flipped] = places
        if stop > reported + _FLIPS_PER_PAUSE:
            reported = stop
            yield stop / len(sites)
    return tally, paired
