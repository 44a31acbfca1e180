"""Cells grouped by nearness, and the shapes of the groups, for many generations at once."""

from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from ..history import History
from ..lattices import Array
from ..packing import Packing, firsts, group_numbers
from ..pattern import Pattern
from ..spaces import Slab, Space
from ..world import World

TOUCHING = 1
SHARING = 2  # cells further apart than this have no neighbour in common

_ODD = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F], np.uint64)


class Cells(NamedTuple):
    """Cells of one generation or of many. `columns` has a row for each of x, y and z."""

    columns: Array
    states: Array
    when: Array

    @staticmethod
    def of(*frames: Pattern) -> "Cells":
        """Patterns as generations 0, 1, 2, ..."""
        return Cells(
            np.concatenate([frame.cells.T for frame in frames], axis=1),
            np.concatenate([frame.states for frame in frames]),
            group_numbers([len(frame) for frame in frames]),
        )

    @staticmethod
    def during(history: History, lifetimes: Array, start: int, stop: int) -> tuple["Cells", Array]:
        """A cell for each of the generations [start, stop) that each lifetime is present in, and its lifetime."""
        first = np.maximum(history.births[lifetimes], start)
        counts = np.maximum(np.minimum(history.deaths[lifetimes] + history.decay, stop) - first, 0)
        rows, when = lifetimes.repeat(counts), ranges(first, counts)
        states = np.maximum(when + 2 - history.deaths[rows], 1) if history.decay else np.ones(len(rows), np.uint8)
        return Cells(history.sites.T.take(rows, axis=1), states, when), rows

    def take(self, rows: Array) -> "Cells":
        return Cells(self.columns.take(rows, axis=1), self.states[rows], self.when[rows])


def ranges(starts: Array, counts: Array) -> Array:
    """The runs of `counts` consecutive integers from `starts`, end to end."""
    joined: Array = (starts - np.cumsum(counts, dtype=np.int64) + counts).repeat(counts)
    joined += np.arange(len(joined), dtype=np.int64)
    return joined


def connected_components(count: int, a: Array, b: Array) -> Array:
    """Labels 0, 1, 2, ... for `count` things, equal where the links from `a` to `b` join them."""
    parents = np.arange(count, dtype=np.int64)
    downward = True
    while len(apart := np.flatnonzero(a != b)):
        a, b = a[apart], b[apart]
        low, high = np.minimum(a, b), np.maximum(a, b)
        # Hooking one way only would take a round for each arm of a star.
        moved, onto = (high, low) if downward else (low, high)
        parents[moved] = onto
        downward = not downward
        while not np.array_equal(grandparents := parents[parents], parents):
            parents = grandparents
        a, b = parents[a], parents[b]
    labels: Array = (np.cumsum(parents == np.arange(count, dtype=np.int64), dtype=np.int64) - 1)[parents]
    return labels


def clusters(cells: Cells, reach: int, space: Space, joined: Array | None = None) -> Array:
    """Labels that join cells of one generation within `reach` on every axis, and those that `joined` does."""
    labels = np.arange(len(cells.when), dtype=np.int64) if joined is None else joined
    if not len(labels):
        return labels
    points, owners = np.vstack([cells.when, cells.columns]), labels
    for axis, side in enumerate(space.sides if space.wraps else (), 1):
        near = np.flatnonzero(points[axis] < reach * (side != 1))
        images = points[:, near]
        images[axis] += side
        points, owners = np.hstack([points, images]), np.append(owners, owners[near])
    packing = Packing(points, (reach,))
    keys = packing.pack(points)
    order = keys.argsort(kind="stable")
    keys, owners = keys[order], owners[order]

    # Lines of cells along the last axis that has any extent. Each cell links to the next in its own line, and to
    # the first in reach in each later line. What that misses lies further along, and links back.
    flat = packing.shape[3] == 2 * reach + 1
    *across, along = packing.strides[1:3] if flat else packing.strides[1:]
    lines = np.array(list(product(range(-reach, reach + 1), repeat=len(across))), np.int64) @ across
    starts = np.where(lines == 0, along, lines - reach * along)[:, None]
    spans = np.where(lines > 0, 2 * reach, reach - 1).astype(np.int64)[:, None] * along
    padded, volume = np.append(keys, np.iinfo(np.int64).max), prod(packing.shape)
    # In a crowd, a table of how many cells come before each site is quicker than searching.
    table = None
    if volume < 200 * len(keys) > 200_000:
        table = np.arange(len(keys) + 1, dtype=np.int32).repeat(np.diff(keys, prepend=-1, append=volume))
    a, b = [], []
    batch = max(1, 20_000 // len(keys))
    for first in range(0, len(lines), batch):
        wanted = keys + starts[first : first + batch]
        found = keys.searchsorted(wanted) if table is None else table.take(wanted)
        hits = np.flatnonzero(padded.take(found) - wanted <= spans[first : first + batch])
        a.append(owners.take(hits % len(keys) if batch > 1 else hits))
        b.append(owners.take(found.take(hits)))
    merged: Array = connected_components(int(labels.max()) + 1, np.concatenate(a), np.concatenate(b))[labels]
    return merged


def scramble(*columns: Array) -> Array:
    """A 64-bit hash of up to four integer columns."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for column, odd in zip(columns, _ODD, strict=False):
        mixed += column.astype(np.uint64) * odd
    for odd in _ODD[1:3]:
        mixed ^= mixed >> np.uint64(31)
        mixed *= odd
    return mixed ^ mixed >> np.uint64(29)


class Shapes:
    """Each labelled group of cells as a corner and a shape. `hashes` are equal where shapes are.

    Groups come in the order of their labels. One that lies across a torus's seam is made whole.
    """

    def __init__(self, cells: Cells, labels: Array, world: World) -> None:
        self.rows = labels.argsort(kind="stable")
        labels, columns = labels[self.rows], cells.columns.take(self.rows, axis=1)
        self.starts = np.flatnonzero(firsts(labels))
        self.labels, self.sizes = labels[self.starts], np.diff(self.starts, append=len(labels))
        if world.space.wraps and self._unwrap(columns, world.space):
            order = np.lexsort((*columns[::-1], labels))
            self.rows, columns = self.rows[order], columns[:, order]
        self.corners = np.minimum.reduceat(columns, self.starts, axis=1)
        if isinstance(world.space, Slab):
            self.corners[2] = 0
        if world.rule.lattice.is_fcc:
            self.corners[0] -= self.corners.sum(axis=0, dtype=np.int64) & 1
        self.columns, self.states = columns - self.corners.repeat(self.sizes, axis=1), cells.states[self.rows]
        self.hashes: Array = np.add.reduceat(scramble(*self.columns, self.states), self.starts, dtype=np.uint64)

    def _unwrap(self, columns: Array, space: Space) -> bool:
        """Cut each group that lies on both sides of a seam at its widest gap instead."""
        groups, moved = group_numbers(self.sizes), False
        for column, side in zip(columns, space.sides, strict=True):
            assert side
            seam = np.minimum.reduceat(column, self.starts) + side - np.maximum.reduceat(column, self.starts)
            rows = np.flatnonzero((2 * seam < side)[groups])
            rows = rows[np.lexsort((column[rows], groups[rows]))]
            owners, heads = groups[rows], firsts(groups[rows])
            gaps = np.where(heads, seam[owners], np.diff(column[rows], prepend=0))
            cuts = column[rows[np.lexsort((-gaps, owners))[heads]]]
            before = rows[column[rows] < cuts[np.cumsum(heads, dtype=np.int64) - 1]]
            column[before] += side
            moved |= bool(len(before))
        return moved

    def members(self, group: int) -> Array:
        """The rows of a group's cells, in the order of its pattern's."""
        return self.rows[self.starts[group] : self.starts[group] + self.sizes[group]]

    def pattern(self, group: int, some: Array | slice = slice(None)) -> Pattern:
        """A group's cells, or `some` of them, counted from its corner."""
        rows = np.arange(self.starts[group], self.starts[group] + self.sizes[group], dtype=np.int64)[some]
        return Pattern(self.columns[:, rows].T, self.states[rows] if self.states[rows].max() > 1 else None)

    def spread(self, values: Array) -> Array:
        """A value for each group as one for each cell."""
        spread = np.empty(len(self.rows), values.dtype)
        spread[self.rows] = values.repeat(self.sizes)
        return spread

    def cells(self, groups: Array) -> Cells:
        """The cells of some groups, each counted from its corner. `when` is the place in `groups`."""
        sizes = self.sizes[groups]
        rows = ranges(self.starts[groups], sizes)
        return Cells(self.columns.take(rows, axis=1), self.states[rows], group_numbers(sizes))


def bonds(cells: Cells, world: World, links: tuple[Array, Array] | None = None) -> Array:
    """Labels for the smallest groups that take their next step alone exactly as they do together.

    Given several generations, a cell also joins those it came from, and `links` join more.
    """
    offsets = np.array([(0, 0, 0), *world.rule.lattice.offsets], np.int64)
    count, width = len(cells.when), len(offsets)
    around = (cells.columns[:, :, None] + offsets.T[:, None, :]).reshape(3, -1)
    if world.space.wraps:
        around %= np.array(world.space.sides, np.int64)[:, None]
    points = np.vstack([cells.when.repeat(width), around])
    packing = Packing(points, (1,))
    keys = packing.pack(points)
    own = keys[::width]
    # A decaying cell only occupies its own site.
    felt = ((cells.states == 1)[:, None] | ~offsets.any(axis=1)).ravel() & world.space.holds(around.T)
    entries = np.flatnonzero(felt)
    entries = entries[keys[entries].argsort(kind="stable")]
    heads = firsts(keys[entries])
    site, source, sites = np.cumsum(heads, dtype=np.int64) - 1, entries // width, keys[entries[heads]]
    leader = source[heads]

    fertile = np.zeros(width + 1, bool)
    fertile[list(world.rule.birth)] = True
    contested = fertile[np.minimum(np.bincount(site), width)]
    contested[sites.searchsorted(own)] = True
    parents = np.minimum(sites.searchsorted(own - packing.strides[0]), len(sites) - 1)
    heirs = np.flatnonzero(sites[parents] == own - packing.strides[0])
    a, b = links or (heirs[:0], heirs[:0])
    a, b = np.append(a, heirs), np.append(b, leader[parents[heirs]])
    labels, fresh = np.arange(count, dtype=np.int64), contested
    while True:
        joins = np.flatnonzero(fresh[site])
        a, b = np.append(a, source[joins]), np.append(b, leader[site[joins]])
        labels = connected_components(int(labels.max()) + 1, labels[a], labels[b])[labels]
        # A group is not free if, alone, it would cause a birth that its neighbours now crowd out.
        rest = np.flatnonzero(~contested[site])
        shares = np.sort(site[rest] * count + labels[source[rest]])
        starts = np.flatnonzero(firsts(shares))
        fresh = np.zeros(len(sites), bool)
        fresh[shares[starts[fertile[np.minimum(np.diff(starts, append=len(shares)), width)]]] // count] = True
        if not fresh.any():
            return labels
        contested, a, b = contested | fresh, a[:0], b[:0]
