"""What each cell takes from its parents: the live neighbours that caused its birth.

The run is walked in order of birth. Each site has a slot, which holds the latest lifetime to begin there, and that
lifetime's death. So a newborn's parents are read from the slots around it.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple

import numpy as np

from ..history import History
from ..jobs import Job
from ..lattices import Array
from ..packing import Packing, blocks, firsts, narrowed
from ..pattern import Pattern
from ..world import World

_BIRTHS_AT_ONCE = 4000
_MOST_SLOTS = 16  # for each lifetime; in a run that is more scattered, only the sites that it reaches have one


class Heritage(NamedTuple):
    """[lifetime, channel]. A lifetime has `share` of its `own` value, and for the rest the mean of its parents'."""

    own: Array
    share: Array


class Descent(NamedTuple):
    values: Array  # [lifetime, channel]
    parent_steps: Array  # [lifetime, axis]: the way to its nearest parent; zeros for a cell of the seed


def seed_parts(history: History, parts: Sequence[Pattern]) -> Array:
    """For each lifetime, the number of the part that it is a cell of, or -1."""
    numbers = np.full(len(history.births), -1, np.int64)
    seeded = np.flatnonzero(history.births <= 0)
    places = Packing(history.sites.T[:, seeded])
    keys = places.pack(history.sites.T[:, seeded])
    for number, part in enumerate(parts):
        numbers[seeded[np.searchsorted(keys, places.pack(part.cells.T))]] = number
    return numbers


def descent_job(history: History, world: World, heritage: Heritage) -> Job[Descent]:
    """Pass values down from the seed, whose cells keep their own. So values blend where parts meet."""
    values, steps = heritage.own.astype(np.float32), np.zeros((len(history.births), 3), np.int8)
    slots, inherits = _Slots(history, world), bool(heritage.own.any())
    births, deaths = narrowed(history.births.clip(0)), narrowed(history.deaths.clip(0))
    order = births.argsort(kind="stable")
    births, deaths, own_slots = births.take(order), deaths.take(order), slots.own.take(order)
    latest, ends = np.zeros(slots.count * inherits, np.int32), np.zeros(slots.count, deaths.dtype)
    is_first, seeds, entered = firsts(births), int(births.searchsorted(1)), 0
    for block in blocks(len(order) - seeds, _BIRTHS_AT_ONCE):
        start, stop = seeds + block.start, seeds + block.stop
        around = slots.around(order[start:stop])
        is_parent = np.empty(around.shape, bool)
        for first, last in pairwise([start, *(start + 1 + np.flatnonzero(is_first[start + 1 : stop])).tolist(), stop]):
            if is_first[first]:  # a new generation, so those before it take their slots
                earlier, entered = slice(entered, first), first
                ends[own_slots[earlier]] = deaths[earlier]
                if inherits:
                    latest[own_slots[earlier]] = order[earlier]
            columns = np.s_[:, first - start : last - start]
            np.greater_equal(ends.take(around[columns]), births[first], out=is_parent[columns])
            if inherits:
                _inherit(values, heritage.share, order[first:last], latest, around[columns], is_parent[columns])
        steps[order[start:stop]] = _nearest_parent(is_parent, slots.offsets)
        yield stop / len(order)
    return Descent(values, steps)


def _inherit(values: Array, share: Array, born: Array, latest: Array, around: Array, is_parent: Array) -> None:
    """Blend the own values of some of a generation's births with their parents'. The last two are [offset, birth]."""
    found = np.flatnonzero(is_parent)
    children, theirs = found % len(born), values.take(latest.take(around.take(found)), axis=0)
    means = np.array([np.bincount(children, channel) for channel in theirs.T], float) / np.bincount(children)
    kept = share.take(born, axis=0)
    values[born] = means.T * (1 - kept) + values.take(born, axis=0) * kept


def _nearest_parent(is_parent: Array, offsets: Array) -> Array:
    """Of several as near, the one that lies most towards the others, and then the first.

    The three make one merit, whose lowest five bits tell the offset.
    """
    present, axes = is_parent.astype(np.int16), offsets.T.astype(np.int16)[:, :, None]
    nearness, places = 4 - np.abs(axes).sum(axis=0, dtype=np.int16), np.arange(len(offsets), dtype=np.int16)[:, None]
    merits = (nearness << 11) + (31 - places)
    for axis in axes:
        merits = merits + (axis << 5) * (axis * present).sum(axis=0, dtype=np.int16)  # at most 9 x 32 each way
    nearest: Array = offsets.take(31 - ((merits * present).max(axis=0) & 31), axis=0)
    return nearest


class _Slots:
    """One for each site of the run's box; or, if it is scattered, for each that it reaches and one for the rest."""

    def __init__(self, history: History, world: World) -> None:
        self.offsets = np.array(world.rule.lattice.offsets, np.int8)
        self._columns = columns = history.sites.T
        self._packing = packing = Packing(columns, (1,))
        self._keys = packing.pack(columns)
        self._shifts = (self.offsets @ np.array(packing.strides, np.int64))[:, None]
        sides = world.space.sides if world.space.wraps and len(self._keys) else ()
        self._seams = [
            (axis, side - 1) for axis, side in enumerate(sides) if side and np.ptp(columns[axis]) == side - 1
        ]
        self._reached: Array | None = None
        self.own, self.count = self._keys, prod(packing.shape)  # each lifetime's slot, and how many there are
        if self.count > _MOST_SLOTS * len(self._keys):
            is_first = firsts(self._keys)
            self._reached = np.append(self._keys[is_first], self.count)
            self.own, self.count = is_first.cumsum(dtype=np.int64), len(self._reached)

    def around(self, lifetimes: Array) -> Array:
        """[offset, lifetime]"""
        keys: Array = self._keys.take(lifetimes) + self._shifts
        for axis, last in self._seams:
            column = self._columns[axis].take(lifetimes)
            across = (self._packing.shape[axis] - 2) * self._packing.strides[axis]
            for step, edge in ((-1, 0), (1, last)):
                keys[np.ix_(self.offsets[:, axis] == step, column == edge)] -= step * across
        return keys if self._reached is None else _slots_among(keys, self._reached)


def _slots_among(keys: Array, reached: Array) -> Array:
    """1 more than each key's place in `reached`, or 0. A row that is the one before plus 1 needs no search."""
    slots, places = np.empty_like(keys), reached[:0]
    for row, wanted in enumerate(keys):
        if not row or (wanted - keys[row - 1] != 1).any():
            places = reached.searchsorted(wanted)
        is_there = reached.take(places) == wanted
        places += is_there
        np.multiply(places, is_there, out=slots[row])
    return slots
