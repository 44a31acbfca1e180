"""Loose cells of many generations, and the batch of patterns that they make once they are labelled."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..batch import Batch, joined_ranges
from ..history import History
from ..lattices import Array
from ..packing import firsts, group_numbers
from ..pattern import Pattern
from ..spaces import Slab, Space
from ..world import World


class Cells(NamedTuple):
    """Cells that are not yet sorted into patterns. `when` is each one's generation.

    Use these to find out which cells belong together, and a `Batch` once that is known. A history lists its cells by
    site, and sorting them into a batch of generations first took 3.6 times as long as listing them.
    """

    columns: Array  # [axis, cell]
    states: Array
    when: Array

    @staticmethod
    def of(*patterns: Pattern) -> Cells:
        """Patterns as generations 0, 1, 2, ..."""
        return Cells(
            np.concatenate([pattern.cells.T for pattern in patterns], axis=1),
            np.concatenate([pattern.states for pattern in patterns]),
            group_numbers([len(pattern) for pattern in patterns]),
        )

    @staticmethod
    def during(history: History, lifetimes: Array, start: int, stop: int) -> tuple[Cells, Array]:
        """A cell for each of the generations [start, stop) that each lifetime is present in, and its lifetime."""
        first = np.maximum(history.births[lifetimes], start)
        end = np.minimum(history.deaths[lifetimes] + history.decay, stop)
        counts = np.maximum(end - first, 0)
        rows, when = lifetimes.repeat(counts), joined_ranges(first, counts)
        states = np.maximum(when + 2 - history.deaths[rows], 1) if history.decay else np.ones(len(rows), np.uint8)
        return Cells(history.sites.T.take(rows, axis=1), states, when), rows

    def take(self, rows: Array) -> Cells:
        return Cells(self.columns.take(rows, axis=1), self.states[rows], self.when[rows])

    def pattern(self) -> Pattern:
        """All of them, whatever their generations."""
        return Pattern(self.columns.T, self.states if self.states.max(initial=1) > 1 else None)


@dataclass(frozen=True, eq=False)
class Groups(Batch):
    """A batch with a pattern for each label of some `Cells`, which remembers where the cells came from.

    `ids` are the labels, in order. Each group's cells are counted from its own corner.
    """

    corners: Array  # [axis, group]
    rows: Array  # for each cell, its row in the `Cells`

    @staticmethod
    def by_label(cells: Cells, labels: Array, world: World) -> Groups:
        """A group that lies across a torus's seam is made whole."""
        rows = labels.argsort(kind="stable")
        labels, columns = labels[rows], cells.columns.take(rows, axis=1)
        starts = np.flatnonzero(firsts(labels))
        sizes = np.diff(starts, append=len(labels))
        if world.space.wraps and _mend_seams(columns, starts, sizes, world.space):
            order = np.lexsort((*columns[::-1], labels))
            rows, columns = rows[order], columns[:, order]
        corners = np.minimum.reduceat(columns, starts, axis=1)
        if isinstance(world.space, Slab):
            corners[2] = 0  # what a group does depends on how near the barriers it is
        if world.rule.lattice.is_fcc:
            corners[0] -= corners.sum(axis=0, dtype=np.int64) & 1  # so that the cells stay on the lattice
        columns -= corners.repeat(sizes, axis=1)
        return Groups(labels[starts], sizes, columns, cells.states[rows], corners, rows)

    @cached_property
    def hashes(self) -> Array:
        """As for any batch, except that between barriers a group at another height has another form."""
        return self._hashes_of(self.columns)

    @property
    def first_rows(self) -> Array:
        """For each group, the row of one of its cells."""
        rows: Array = self.rows[self.starts]
        return rows

    def rows_of(self, group: int) -> Array:
        """The rows of a group's cells, in the order of its pattern's."""
        return self.rows[self.cells_of(group)]

    def per_row(self, values: Array) -> Array:
        """A value for each group as one for each row of the `Cells`."""
        result = np.empty(len(self.rows), values.dtype)
        result[self.rows] = values.repeat(self.sizes)
        return result


def _mend_seams(columns: Array, starts: Array, sizes: Array, torus: Space) -> bool:
    """Move cells in place, so that each group is cut at its widest gap rather than at a seam. True if any moved."""
    group_of_cell, moved = group_numbers(sizes), False
    for column, side in zip(columns, torus.sides, strict=True):
        assert side
        seam_gaps = np.minimum.reduceat(column, starts) + side - np.maximum.reduceat(column, starts)
        # A gap of half the torus or more is the widest already. Sort the other groups' cells along this axis.
        cells = np.flatnonzero((2 * seam_gaps < side)[group_of_cell])
        cells = cells[np.lexsort((column[cells], group_of_cell[cells]))]
        groups = group_of_cell[cells]
        is_first = firsts(groups)
        gap_before = np.where(is_first, seam_gaps[groups], np.diff(column[cells], prepend=0))
        after_widest_gap = cells[np.lexsort((-gap_before, groups))[is_first]]
        cuts = column[after_widest_gap][np.cumsum(is_first, dtype=np.int64) - 1]
        before_cut = cells[column[cells] < cuts]
        column[before_cut] += side
        moved |= len(before_cut) > 0
    return moved
