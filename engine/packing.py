"""Points as single sortable integers, however far apart they lie."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import prod

import numpy as np

from .errors import LifeError
from .lattices import Array, Vector

KEY_LIMIT = 2**62  # leaves a bit spare for a tag


class Packing:
    """Numbers the points near `columns` (one row an axis) in lexicographic order.

    Every point within `reach` of a given one on each axis has a key, and a step along an axis
    adds that axis's stride. Where the bounding box is too large for that, empty stretches of
    the axes are left out. `reach` is the first of `reaches` that fits.
    """

    def __init__(self, columns: Array, reaches: Iterable[int] = (0,)) -> None:
        self._low = [int(c.min()) if len(c) else 0 for c in columns]
        spans = [int(c.max()) - low if len(c) else 0 for c, low in zip(columns, self._low, strict=True)]
        for self.reach in reaches:
            self._marks: list[tuple[Array, Array]] = []
            self.shape = [span + 2 * self.reach + 1 for span in spans]
            if prod(self.shape) >= KEY_LIMIT:
                self._marks = [self._squeeze(distinct(c).astype(np.int64)) for c in columns]
                self.shape = [int(packed[-1]) + 2 * self.reach + 1 for _, packed in self._marks]
            if prod(self.shape) < KEY_LIMIT:
                break
        else:
            raise LifeError("The cells are too many and too widely scattered to index")
        self.strides = [prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]

    @staticmethod
    def of_all(parts: Sequence[Array]) -> Packing:
        """For several sets of columns, none empty. They are joined only if they lie very far apart."""
        packing = Packing(np.array([end(part, axis=1) for part in parts for end in (np.min, np.max)], np.int64).T)
        return Packing(np.concatenate(parts, axis=1)) if packing._marks else packing

    def _squeeze(self, values: Array) -> tuple[Array, Array]:
        gaps = np.minimum(np.diff(values, prepend=values[0]), 2 * self.reach + 1)
        return values, np.cumsum(gaps, dtype=np.int64)

    def pack(self, columns: Array) -> Array:
        """The keys of the points that this packing was made for, or of some of them."""
        keys, start = np.zeros(columns.shape[1], np.int64), self.reach * sum(self.strides)
        for axis, column in enumerate(columns):
            if axis:
                keys *= self.shape[axis]
            if self._marks:
                values, packed = self._marks[axis]
                keys += packed[np.searchsorted(values, column)]
            else:
                keys += column
                start -= self._low[axis] * self.strides[axis]
        keys += (start + 2**63) % 2**64 - 2**63  # far from the origin both terms overflow, and that cancels
        return keys

    def renumber(self, numbers: Array, origin: Vector, shape: Vector) -> Array:
        """The keys of sites that are numbered in order within a box, in the same type. No axis may be squeezed."""
        (_, height, depth), (plane, line, _) = shape, self.strides
        keys: Array = numbers + int(self.pack(np.array(origin, np.int64)[:, None])[0])
        if line != depth:
            keys += numbers // depth * (line - depth)
        if plane != height * line:
            keys += numbers // (height * depth) * (plane - height * line)
        return keys

    def unpack(self, keys: Array, out: Array | None = None) -> Array:
        columns = unravel(keys, self.shape, out=out)
        for axis, column in enumerate(columns):
            if self._marks:
                values, packed = self._marks[axis]
                column += (values - packed)[np.searchsorted(packed, column, "right") - 1] - self.reach
            else:
                column += self._low[axis] - self.reach
        return columns


def unravel(indices: Array, shape: Iterable[int], out: Array | None = None) -> Array:
    """`np.unravel_index` as one array, and several times quicker."""
    sides = [int(side) for side in shape]
    if len(indices) > 500 and prod(sides) < 2**32:
        indices = indices.astype(np.uint32)  # which divides ten times as fast
    columns = np.empty((len(sides), len(indices)), np.int64) if out is None else out
    for axis in range(len(sides) - 1, 0, -1):
        rest = indices // sides[axis]
        columns[axis] = indices - rest * sides[axis]
        indices = rest
    columns[0] = indices
    return columns


def blocks(length: int, size: int = 1 << 16) -> Iterator[slice]:
    """Slices that cover an array, each so short that its temporaries stay in the cache."""
    return (slice(start, min(start + size, length)) for start in range(0, length, size))


def narrowed(integers: Array) -> Array:
    """In the smallest type that holds them. Looking many up is then twice as quick, and a stable sort is linear."""
    ends = integers.min(initial=0), integers.max(initial=0)
    return integers.astype(np.result_type(*map(np.min_scalar_type, ends)))


def firsts(keys: Array) -> Array:
    """For each of the sorted `keys`, whether it starts a group of equal ones."""
    starts = np.empty(len(keys), bool)
    starts[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def group_numbers(lengths: Array | Sequence[int]) -> Array:
    """For each item of some groups that lie end to end, the number of its group."""
    return np.arange(len(lengths), dtype=np.int64).repeat(lengths)


def distinct(keys: Array) -> Array:
    """Sorted and without repeats. `np.unique` hashes from numpy 2.3 on, which is far slower."""
    keys = keys.flatten()
    # The stable sort merges whatever stretches are in order already, but is slower if they are short.
    keys.sort(kind="stable" if 8 * np.count_nonzero(keys[1:] < keys[:-1]) < len(keys) else None)
    kept: Array = keys[firsts(keys)]
    return kept


def among(keys: Array, ordered: Array) -> Array:
    """For each key, whether the sorted array `ordered` holds it."""
    if not len(ordered):
        return np.zeros(keys.shape, bool)
    found: Array = ordered.take(ordered.searchsorted(keys), mode="clip") == keys
    return found
