"""Points as single sortable integers, however far apart they lie."""

from collections.abc import Iterable
from math import prod

import numpy as np

from .errors import LifeError
from .lattices import Array

KEYS = 2**62  # leaves a bit spare for a tag


class Packing:
    """Numbers the points near `columns` (one row an axis) in lexicographic order.

    Every point within `reach` of a given one on each axis has a key, and a step along an axis
    adds that axis's stride. Where the bounding box is too large for that, empty stretches of
    the axes are left out. `reach` is the first of `reaches` that fits.
    """

    def __init__(self, columns: Array, reaches: Iterable[int] = (0,)) -> None:
        self._low = [int(c.min()) if len(c) else 0 for c in columns]
        spans = [int(c.max()) - low if len(c) else 0 for c, low in zip(columns, self._low, strict=True)]
        self._marks: list[tuple[Array, Array]] = []
        for self.reach in reaches:
            self.shape = [span + 2 * self.reach + 1 for span in spans]
            if prod(self.shape) >= KEYS:
                self._marks = [self._squeeze(np.unique(c)) for c in columns]
                self.shape = [int(packed[-1]) + 2 * self.reach + 1 for _, packed in self._marks]
            if prod(self.shape) < KEYS:
                break
        else:
            raise LifeError("The cells are too many and too widely scattered to index")
        self.strides = [prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]

    def _squeeze(self, values: Array) -> tuple[Array, Array]:
        gaps = np.minimum(np.diff(values, prepend=values[0]), 2 * self.reach + 1)
        return values, np.cumsum(gaps)

    def pack(self, columns: Array) -> Array:
        """The keys of the points that this packing was made for, or of some of them."""
        keys = np.zeros(columns.shape[1], np.int64)
        for axis, column in enumerate(columns):
            keys *= self.shape[axis]
            if self._marks:
                values, packed = self._marks[axis]
                keys += packed[np.searchsorted(values, column)]
            else:
                keys += column
                keys -= self._low[axis]
        keys += self.reach * sum(self.strides)
        return keys

    def unpack(self, keys: Array) -> Array:
        columns = unravel(keys, self.shape)
        for axis, column in enumerate(columns):
            if self._marks:
                values, packed = self._marks[axis]
                column += (values - packed)[np.searchsorted(packed, column, "right") - 1] - self.reach
            else:
                column += self._low[axis] - self.reach
        return columns


def unravel(indices: Array, shape: Iterable[int]) -> Array:
    """`np.unravel_index` as one array, and several times quicker."""
    sides = list(shape)
    columns = np.empty((len(sides), len(indices)), np.int64)
    for axis in range(len(sides) - 1, 0, -1):
        rest = indices // sides[axis]
        np.subtract(indices, rest * sides[axis], out=columns[axis])
        indices = rest
    columns[0] = indices
    return columns


def firsts(keys: Array) -> Array:
    """For each of the sorted `keys`, whether it starts a run of equal ones."""
    starts = np.empty(len(keys), bool)
    starts[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def distinct(keys: Array) -> Array:
    """Sorted and without repeats. `np.unique` hashes from numpy 2.3 on, which is far slower."""
    keys = np.sort(keys, axis=None)
    kept: Array = keys[firsts(keys)]
    return kept


def among(keys: Array, ordered: Array) -> Array:
    """For each key, whether the sorted array `ordered` holds it."""
    if not len(ordered):
        return np.zeros(keys.shape, bool)
    return np.equal(ordered.take(np.searchsorted(ordered, keys), mode="clip"), keys)
