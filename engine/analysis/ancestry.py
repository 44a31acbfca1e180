"""Which part of the seed each cell descends from."""

from collections.abc import Sequence

import numpy as np

from ..history import History
from ..jobs import Job
from ..lattices import Array
from ..packing import Packing
from ..pattern import Pattern
from ..world import World

_BIRTHS_AT_ONCE = 20_000


def ancestry_job(history: History, world: World, parts: Sequence[Pattern]) -> Job[Array]:
    """A number for each lifetime: 0 for cells of the first part, 1 for the last, and evenly between.

    A newborn cell has the mean of the live neighbours that caused it, so parts blend where they meet.
    """
    sites, births = history.sites.T, history.births
    packing = Packing(np.vstack([sites, births]), (1,))
    keys = packing.pack(np.vstack([sites, births]))
    values = np.zeros(len(keys), np.float32)
    seeded = np.flatnonzero(births <= 0)
    places = Packing(sites[:, seeded])
    seeded_keys = places.pack(sites[:, seeded])
    for value, part in zip(np.linspace(0, 1, len(parts)), parts, strict=True):
        values[seeded[np.searchsorted(seeded_keys, places.pack(part.cells.T))]] = value

    order = np.argsort(births, kind="stable")[len(seeded) :]
    offsets = np.array(world.rule.lattice.offsets, np.int64)
    for start in range(0, len(order), _BIRTHS_AT_ONCE):
        born = order[start : start + _BIRTHS_AT_ONCE]
        steps = np.broadcast_to(offsets, (len(born), *offsets.shape))
        if world.space.wraps:
            here = history.sites[born, None]
            steps = (here + steps) % np.array(world.space.sides, np.int64) - here
        # The latest lifetime to begin at each neighbouring site before this birth.
        parents = np.searchsorted(keys, keys[born, None] + steps @ packing.strides[:3]) - 1
        alive = (history.sites[parents] == history.sites[born, None] + steps).all(axis=2)
        alive &= (births[parents] < births[born, None]) & (history.deaths[parents] >= births[born, None])
        weights = alive / alive.sum(axis=1, dtype=np.int64, keepdims=True)
        for rows in np.split(np.arange(len(born), dtype=np.int64), np.flatnonzero(np.diff(births[born])) + 1):
            values[born[rows]] = (values[parents[rows]] * weights[rows]).sum(axis=1, dtype=float)
        yield start / len(order)
    return values
