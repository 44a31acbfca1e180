"""The rim of a dense grid, which shows each outer site its neighbours."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..bits import LANES
from ..lattices import Array, Vector
from ..spaces import Space
from .kernel import Plan


class Ghosts(NamedTuple):
    """`fill` goes before a step. `tidy` goes after it, for the grid that was read and for the one that was written."""

    fill: Plan
    tidy: Plan

    @staticmethod
    def around(grid: Array, shape: Vector, space: Space) -> Ghosts:
        """`grid` is the words of `Bits` of this `shape` with one more layer on each face, or none in z if flat."""
        whole = [space.wraps and length == side for length, side in zip(shape, space.sides, strict=True)]
        walled = [bool(side) and not space.wraps for side in space.sides]
        fill: Plan = []
        for axis in (1, 2) if grid.shape[3] > shape[2] else (1,):
            layers = grid[:, 1:-1].swapaxes(0, axis + 1)
            if whole[axis]:
                fill += [(np.copyto, (layers[0], layers[-2])), (np.copyto, (layers[-1], layers[1]))]
            elif walled[axis]:
                fill += [(np.copyto, (layers[end], _byte(0))) for end in (0, -1)]

        planes, width = grid.swapaxes(0, 1), shape[0]
        thickness, spare = len(planes) - 2, np.empty_like(planes[0])

        def plane(x: int) -> tuple[Array, int]:
            lane = min(max(x // thickness, 0), LANES - 1)
            return planes[x - lane * thickness + 1], lane

        def copy(source_x: int, target_x: int) -> Plan:
            (source, old), (target, new) = plane(source_x), plane(target_x)
            return [
                (np.bitwise_and, (source, _byte(1 << old), spare)),
                (np.left_shift if new > old else np.right_shift, (spare, _byte(abs(new - old)), spare)),
                (np.bitwise_or, (target, spare, target)),
            ]

        # Each slab's neighbours along x are the slabs in the bits on either side.
        shifts: Plan = [
            (np.add, (planes[-2], planes[-2], planes[0])),
            (np.right_shift, (planes[1], _byte(1), planes[-1])),
        ]
        # The slabs may hold more planes than the grid has. A step can touch the first two.
        beyond = range(width, min(width + 2, LANES * thickness)) if whole[0] or walled[0] else ()
        if whole[0]:
            shifts = (copy(0, width) + shifts if beyond else shifts + copy(0, width)) + copy(width - 1, -1)
        tidy: Plan = [(np.bitwise_and, (words, ~_byte(1 << lane), words)) for words, lane in map(plane, beyond)]
        return Ghosts(fill + shifts, tidy)


def _byte(value: int) -> Array:
    return np.array(value, np.uint8)
