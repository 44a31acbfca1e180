"""Many separate patterns in one set of arrays, so that one numpy call serves them all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .lattices import Array
from .packing import firsts, group_numbers
from .pattern import Pattern

_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F], np.uint64)


@dataclass(frozen=True, eq=False)
class Batch:
    """The pattern at index i has the next `sizes[i]` of the cells. Empty patterns are left out.

    `ids[i]` is its lasting number: an index changes when patterns are dropped or reordered, and an id does not.
    """

    ids: Array
    sizes: Array
    columns: Array  # [axis, cell]
    states: Array

    @staticmethod
    def of(patterns: Sequence[Pattern]) -> Batch:
        """With ids from 0."""
        ids = group_numbers([len(pattern) for pattern in patterns])
        cells = np.concatenate([pattern.cells for pattern in patterns])
        return Batch.from_cells(ids, cells.T, np.concatenate([pattern.states for pattern in patterns]))

    @staticmethod
    def from_cells(ids: Array, columns: Array, states: Array) -> Batch:
        """From an id for each cell. The cells of one pattern must be consecutive."""
        starts = np.flatnonzero(firsts(ids))
        return Batch(ids[starts], np.diff(starts, append=len(ids)), columns, states)

    @staticmethod
    def joined(batches: Sequence[Batch]) -> Batch:
        """All their patterns, one batch after another."""
        if len(batches) == 1:
            return batches[0]
        fields = [(batch.ids, batch.sizes, batch.columns, batch.states) for batch in [EMPTY, *batches]]
        return Batch(*(np.concatenate(field, axis=-1) for field in zip(*fields, strict=True)))

    @staticmethod
    def overlaid(batches: Sequence[Batch]) -> Batch:
        """Pattern i has the cells of pattern i of every batch. The batches must have the same ids."""
        count = len(batches[0])
        order = np.arange(len(batches) * count, dtype=np.int64).reshape(-1, count).T.ravel()
        interleaved = Batch.joined(batches).take(order)
        sizes = np.stack([batch.sizes for batch in batches]).sum(axis=0, dtype=np.int64)
        return Batch(batches[0].ids, sizes, interleaved.columns, interleaved.states)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def starts(self) -> Array:
        """Where each pattern's cells begin."""
        return starts_of(self.sizes)

    @cached_property
    def low(self) -> Array:
        """[axis, pattern]: the least corner of each bounding box."""
        return np.minimum.reduceat(self.columns, self.starts, axis=1)

    @cached_property
    def sides(self) -> Array:
        """[axis, pattern]: the sides of each bounding box."""
        sides: Array = np.maximum.reduceat(self.columns, self.starts, axis=1) - self.low + 1
        return sides

    @cached_property
    def hashes(self) -> Array:
        """64 bits for each pattern's *form*: equal for two patterns if one is the other, moved."""
        return self._hashes_of(self.columns - self.low.repeat(self.sizes, axis=1))

    def _hashes_of(self, columns: Array) -> Array:
        """A sum over the cells, so that their order does not matter."""
        return np.add.reduceat(hash_columns(*columns, self.states), self.starts, dtype=np.uint64)

    def cells_of(self, index: int) -> slice:
        """Where one pattern's cells are in `columns` and `states`."""
        return slice(self.starts[index], self.starts[index] + self.sizes[index])

    def pattern(self, index: int) -> Pattern:
        cells = self.cells_of(index)
        return _pattern(self.columns[:, cells], self.states[cells])

    def take(self, which: Array) -> Batch:
        """The patterns at these indices, or those for which a boolean array is true."""
        if which.dtype == bool and which.all():
            return self
        sizes = self.sizes[which]
        cells = joined_ranges(self.starts[which], sizes)
        return Batch(self.ids[which], sizes, self.columns.take(cells, axis=1), self.states[cells])

    def turned(self, matrices: Array) -> Batch:
        """Each pattern turned about the origin by its own one of the symmetries `matrices`."""
        columns = np.einsum("nij,jn->in", matrices.repeat(self.sizes, axis=0), self.columns)
        return Batch(self.ids, self.sizes, columns, self.states)

    def shifted(self, offsets: Array) -> Batch:
        """Each pattern moved by its own row of `offsets`."""
        return Batch(self.ids, self.sizes, self.columns + offsets.T.repeat(self.sizes, axis=1), self.states)

    def lined_up(self, generations: int) -> Lineup:
        """As one pattern, so far apart along x that none can affect another in so many generations."""
        margin = generations + 2
        pitch = int(self.sides[0].max()) + 2 * margin
        shifts = np.arange(len(self), dtype=np.int64) * pitch + margin - self.low[0]
        shifts -= shifts & 1  # only an even shift keeps cells on the FCC lattice
        columns = self.columns.copy()
        columns[0] += shifts.repeat(self.sizes)
        return Lineup(_pattern(columns, self.states), pitch, shifts)


EMPTY = Batch(np.empty(0, np.int64), np.empty(0, np.int64), np.empty((3, 0), np.int64), np.empty(0, np.uint8))


class Lineup(NamedTuple):
    """A batch as one `pattern`. The one at index i was moved by `shifts[i]` along x, and has x // `pitch` == i."""

    pattern: Pattern
    pitch: int
    shifts: Array


def _pattern(columns: Array, states: Array) -> Pattern:
    return Pattern(columns.T, states if states.max() > 1 else None)


def starts_of(sizes: Array) -> Array:
    """Where each of some stretches begins, if they lie end to end."""
    starts: Array = np.cumsum(sizes, dtype=np.int64) - sizes
    return starts


def joined_ranges(starts: Array, counts: Array) -> Array:
    """`range(start, start + count)` for each start and count, end to end."""
    joined: Array = (starts - starts_of(counts)).repeat(counts)
    joined += np.arange(len(joined), dtype=np.int64)
    return joined


def hash_columns(*columns: Array) -> Array:
    """A 64-bit hash of each row of up to four integer columns."""
    mixed = np.zeros(columns[0].shape, np.uint64)
    for column, multiplier in zip(columns, _MULTIPLIERS, strict=False):
        mixed += column.astype(np.uint64) * multiplier
    for multiplier in _MULTIPLIERS[1:3]:
        mixed ^= mixed >> np.uint64(31)
        mixed *= multiplier
    return mixed ^ mixed >> np.uint64(29)
