"""What each cell takes from its parents: the live neighbours that caused its birth."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..history import History
from ..jobs import Job
from ..lattices import Array
from ..packing import Packing
from ..pattern import Pattern
from ..world import World

_BIRTHS_AT_ONCE = 8000


class Heritage(NamedTuple):
    """[lifetime, channel]. A lifetime has `share` of its `own` value, and for the rest the mean of its parents'."""

    own: Array
    share: Array


class Descent(NamedTuple):
    values: Array  # [lifetime, channel]
    parent_steps: Array  # [lifetime, axis]: the way to its nearest parent; zeros for a cell of the seed


class _Births(NamedTuple):
    lifetimes: Array
    neighbours: Array  # [offset, birth]: the latest lifetime to begin there before it
    is_parent: Array  # [offset, birth]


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
    offsets, done, inherits = np.array(world.rule.lattice.offsets, np.float32), 0, bool(heritage.own.any())
    order = np.flatnonzero(history.births > 0)
    if inherits:  # else the order of sites will do, in which neighbours are found faster
        order = order[history.births[order].argsort(kind="stable")]
    for born, neighbours, is_parent in _births(history, world, order):
        weights = (is_parent / is_parent.sum(axis=0, dtype=np.float32)).T
        steps[born] = _nearest_parent(weights, offsets)
        if inherits:
            inherited, own = 1 - heritage.share[born], heritage.own[born] * heritage.share[born]
            edges = [0, *(np.flatnonzero(np.diff(history.births[born])) + 1).tolist(), len(born)]
            for rows in map(slice, edges, edges[1:]):
                means = np.einsum("bo,obc->bc", weights[rows], values.take(neighbours[:, rows], axis=0))
                values[born[rows]] = means * inherited[rows] + own[rows]
        done += len(born)
        yield done / len(order)
    return Descent(values, steps)


def _nearest_parent(weights: Array, offsets: Array) -> Array:
    """Of several as near, the one that lies most towards the others."""
    merits = (weights @ offsets) @ offsets.T  # from -3 to 3
    merits += (weights > 0) * (99 - 8 * np.square(offsets).sum(axis=1, dtype=np.float32))
    nearest: Array = offsets[merits.argmax(axis=1)]
    return nearest


def _births(history: History, world: World, order: Array) -> Iterator[_Births]:
    """Each lifetime has a key for its site and birth. A neighbour is a parent if it is alive just before that birth."""
    sites, births = history.sites, history.births
    packing = Packing(np.vstack([sites.T, births]), (1,))
    keys = packing.pack(np.vstack([sites.T, births]))
    site_keys, offsets = keys // packing.strides[2], np.array(world.rule.lattice.offsets, np.int64)[:, None]
    for start in range(0, len(order), _BIRTHS_AT_ONCE):
        born, steps = order[start : start + _BIRTHS_AT_ONCE], offsets
        if world.space.wraps:
            steps = (sites[born] + offsets) % np.array(world.space.sides, np.int64) - sites[born]
        shifts = steps @ packing.strides[:3]
        found = np.searchsorted(keys, keys[born] + shifts) - 1
        is_there = site_keys[found] == site_keys[born] + shifts // packing.strides[2]
        yield _Births(born, found, is_there & (history.deaths[found] >= births[born]) & (found >= 0))
