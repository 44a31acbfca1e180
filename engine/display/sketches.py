"""A pattern of any size, brought down to what a small picture can hold.

Long empty stretches are shortened first, which keeps the shapes of cells that lie far apart. If that is not enough,
each block of sites becomes one cell.
"""

from math import ceil, prod
from typing import NamedTuple

import numpy as np

from ..lattices import Array
from ..packing import blocks, distinct, unravel
from .cells import Cells

_GAPS = (20, 10, 4)  # to which empty stretches may be shortened
_LISTED = 200_000  # cells; a larger pattern is read as a grid, if it has at least one cell in `_DENSE` sites
_DENSE = 64
_SLAB = 1 << 23  # sites of it that are read at once


class Sketch(NamedTuple):
    """Its `sites` count from 0. Each stands for a block of side `block`, in which there are so many cells."""

    sites: Array
    states: Array  # of a block, the mean of its cells'
    counts: Array
    block: int
    cuts: tuple[Array, ...]  # for each axis, where stretches were shortened, in the pattern's own sites

    @property
    def sides(self) -> Array:
        sides: Array = self.sites.max(axis=0) + 1
        return sides

    @property
    def is_cut(self) -> bool:
        return any(map(len, self.cuts))


class Sketcher:
    """For a pattern that has cells. Its sketches are at most `side` long from `least_block` on."""

    def __init__(self, pattern: Cells, side: int) -> None:
        self._pattern, self._size = pattern, list(pattern.size)
        self._cuts = [np.empty(0, float)] * 3
        self._columns: Array | None = None
        if len(pattern) <= _LISTED or prod(pattern.size) > _DENSE * len(pattern):
            self._columns = pattern.cells.T - np.array(pattern.bounds[0], np.int64)[:, None]
            if max(self._size) > side:
                self._shorten(self._columns, side)
        self.least_block = -(-max(self._size) // side)
        if self._columns is None:
            self.least_block = max(self.least_block, 2)

    def _shorten(self, columns: Array, side: int) -> None:
        """As little as will make it fit. If nothing does, only if that halves it."""
        used = [distinct(column) for column in columns]
        for gap in _GAPS:
            steps = [np.minimum(np.diff(values, prepend=0), gap + 1) for values in used]
            size = [int(step.sum(dtype=np.int64)) + 1 for step in steps]
            if max(size) <= side:
                break
        if max(size) > max(side, max(self._size) // 2):
            return
        self._size = size
        for axis, (values, step) in enumerate(zip(used, steps, strict=True)):
            places = step.cumsum(dtype=np.int64)
            self._cuts[axis] = places[np.diff(values, prepend=0) > step] - gap / 2
            if len(self._cuts[axis]):
                order = columns[axis].argsort()  # searching in order is several times quicker
                columns[axis, order] = places[values.searchsorted(columns[axis, order])]

    def sketch(self, block: int) -> Sketch:
        cuts = tuple(self._cuts)
        if block == 1 and self._columns is not None:
            return Sketch(self._columns.T, self._pattern.states, np.ones(len(self._pattern), np.int64), 1, cuts)
        shape = [-(-side // block) for side in self._size]
        if self._columns is None:
            counts, sums = self._totals_in_grid(block, shape).reshape(2, -1)
        else:
            x, y, z = self._columns // block
            numbers = (x * shape[1] + y) * shape[2] + z
            counts, sums = np.bincount(numbers), np.bincount(numbers, self._pattern.states)
        filled = np.flatnonzero(counts)
        states = np.round(sums[filled] / counts[filled]).astype(np.uint8)
        return Sketch(unravel(filled, shape).T, states, counts[filled], block, cuts)

    def coarser(self, sketch: Sketch, excess: float) -> Sketch:
        """A step towards one that shows `excess` times fewer cells."""
        return self.sketch(max(sketch.block + 1, ceil(sketch.block * min(excess**0.4, 2))))

    def _totals_in_grid(self, block: int, shape: list[int]) -> Array:
        """Each block's count, and its sum of states. A pattern that is held as bits may have too many cells to list."""
        (left, front, floor), (width, height, depth) = self._pattern.bounds[0], self._size
        totals = np.zeros((2, *shape), np.int64)
        for number in range(shape[0]):
            planes = np.zeros((2, height, depth), np.int64)
            for slab in blocks(min(block, width - number * block), max(1, _SLAB // (height * depth))):
                corner = left + number * block + slab.start, front, floor
                grid = self._pattern.grid(corner, (slab.stop - slab.start, height, depth))
                planes[0] += (grid != 0).sum(axis=0, dtype=np.int32)
                planes[1] += grid.sum(axis=0, dtype=np.int32)
            rows = np.add.reduceat(planes, np.arange(0, height, block, dtype=np.int64), axis=1, dtype=np.int64)
            starts = np.arange(0, depth, block, dtype=np.int64)
            totals[:, number] = np.add.reduceat(rows, starts, axis=2, dtype=np.int64)
        return totals
