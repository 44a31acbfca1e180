"""A quick, generous test of whether a site is near any of some others.

Space is cut into blocks, and each block is hashed to a *slot* of a table. A vicinity marks the slots of the blocks
that hold its points, and of the blocks next to those. Two blocks may share a slot, so a far site may pass for near,
but a near site never passes for far.
"""

from itertools import product

import numpy as np

from ..lattices import Array
from ..spaces import Space
from ..world import World

BLOCK = 4  # sites along a side
_SLOTS = 1 << 20
_POINTS_AT_ONCE = 30_000  # to stay in the cache; two million at once took a fifth longer


class Vicinity:
    def __init__(self, points: Array, world: World) -> None:
        """`points` are [axis, point]."""
        self._space = world.space
        blocks = _blocks(points, world.space)
        _, one_per_slot = np.unique(_hashed(blocks), return_index=True)
        z_steps = (0,) if world.rule.lattice.flat else (-1, 0, 1)
        steps = np.array(list(product((-1, 0, 1), (-1, 0, 1), z_steps)), np.int64)
        around = (blocks[:, one_per_slot, None] + steps.T[:, None]).reshape(3, -1)
        if world.space.wraps:
            around %= _blocks_across(world.space)
        self._marked = np.zeros(_SLOTS, bool)
        self._marked[_hashed(around)] = True

    def holds(self, points: Array) -> Array:
        """For each point, whether it may be near."""
        return self.holds_slots(_hashed(_blocks(points, self._space)))

    def holds_slots(self, slots: Array) -> Array:
        """`holds`, for points whose `slots_of` are known already."""
        return self._marked.take(slots)


def slots_of(points: Array, space: Space) -> Array:
    slots = np.empty(points.shape[1], np.int32)
    for first in range(0, len(slots), _POINTS_AT_ONCE):
        some = slice(first, first + _POINTS_AT_ONCE)
        slots[some] = _hashed(_blocks(points[:, some], space))
    return slots


def _blocks(points: Array, space: Space) -> Array:
    if not space.wraps:
        return points // BLOCK
    # Blocks are stretched a little, so that a whole number of them goes round the torus.
    sides = np.array(space.sides, np.int64)[:, None]
    blocks: Array = points % sides * _blocks_across(space) // sides
    return blocks


def _blocks_across(torus: Space) -> Array:
    counts: Array = np.maximum(np.array(torus.sides, np.int64) // BLOCK, 1)[:, None]
    return counts


def _hashed(blocks: Array) -> Array:
    x, y, z = blocks
    slots: Array = (x * 648_071 + y * 10_301 + z) & (_SLOTS - 1)
    return slots
