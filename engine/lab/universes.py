"""Many separate patterns in unbounded space, held and stepped together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from ..analysis.clusters import ranges, scramble
from ..lattices import Array, Vector, vector
from ..packing import firsts, group_numbers, unravel
from ..pattern import Pattern
from ..rules import Rule
from ..steppers.lanes import LANES, Lanes
from ..world import World

# Costs in about nanoseconds: a site of a lane, and a cell's neighbour among sorted keys, for one
# generation; and laying out one set of lanes.
_SITE_COST, _KEY_COST, _LAYOUT_COST = 0.25, 18.0, 600_000
_FIRST_MARGIN = 2


@dataclass(frozen=True, eq=False)
class Universes:
    """Universe `ids[i]` holds the next `sizes[i]` of the cells. Empty universes are left out."""

    ids: Array
    sizes: Array
    columns: Array  # one row an axis
    states: Array

    @staticmethod
    def of(owners: Array, columns: Array, states: Array) -> Universes:
        """From each cell's universe. The cells of one universe must be consecutive."""
        starts = np.flatnonzero(firsts(owners))
        return Universes(owners[starts], np.diff(starts, append=len(owners)), columns, states)

    @staticmethod
    def listing(patterns: Sequence[Pattern]) -> Universes:
        """Numbered from 0."""
        owners = group_numbers([len(pattern) for pattern in patterns])
        cells = np.concatenate([pattern.cells for pattern in patterns])
        return Universes.of(owners, cells.T, np.concatenate([pattern.states for pattern in patterns]))

    @staticmethod
    def joined(parts: Sequence[Universes]) -> Universes:
        if len(parts) == 1:
            return parts[0]
        fields = zip(*((part.ids, part.sizes, part.columns, part.states) for part in [_NONE, *parts]), strict=True)
        return Universes(*(np.concatenate(field, axis=-1) for field in fields))

    @staticmethod
    def merged(layers: Sequence[Universes]) -> Universes:
        """Each universe with the cells that it has in every layer. The layers list the same universes."""
        count = len(layers[0])
        order = np.arange(len(layers) * count, dtype=np.int64).reshape(-1, count).T.ravel()
        stacked = Universes.joined(layers).take(order)
        sizes = np.stack([part.sizes for part in layers]).sum(axis=0, dtype=np.int64)
        return Universes(layers[0].ids, sizes, stacked.columns, stacked.states)

    @cached_property
    def starts(self) -> Array:
        starts: Array = np.cumsum(self.sizes, dtype=np.int64) - self.sizes
        return starts

    @cached_property
    def low(self) -> Array:
        """The least corner of each universe's bounding box, one row an axis."""
        return np.minimum.reduceat(self.columns, self.starts, axis=1)

    @cached_property
    def sides(self) -> Array:
        sides: Array = np.maximum.reduceat(self.columns, self.starts, axis=1) - self.low + 1
        return sides

    @cached_property
    def shapes(self) -> Array:
        """A 64-bit hash of each universe that does not depend on where its cells are as a whole."""
        mixed = scramble(*(self.columns - self.low.repeat(self.sizes, axis=1)), self.states)
        return np.add.reduceat(mixed, self.starts, dtype=np.uint64)

    def take(self, which: Array) -> Universes:
        """The universes at these indices, or those for which a boolean array is true."""
        if which.dtype == bool and which.all():
            return self
        sizes = self.sizes[which]
        rows = ranges(self.starts[which], sizes)
        return Universes(self.ids[which], sizes, self.columns.take(rows, axis=1), self.states[rows])

    def turned(self, matrices: Array) -> Universes:
        """By one symmetry, or by one for each universe."""
        if matrices.ndim == 2:
            columns = matrices @ self.columns
        else:
            columns = np.einsum("nij,jn->in", matrices.repeat(self.sizes, axis=0), self.columns)
        return Universes(self.ids, self.sizes, columns, self.states)

    def shifted(self, offsets: Array) -> Universes:
        """By one row of `offsets` each."""
        return Universes(self.ids, self.sizes, self.columns + offsets.T.repeat(self.sizes, axis=1), self.states)

    def lined_up(self, reach: int) -> tuple[Pattern, int, Array]:
        """(pattern, pitch, shifts): the i-th is moved by `shifts[i]` along x, and keeps within `reach` to
        the i-th stretch of `pitch` sites, clear of the others."""
        pitch = int(self.sides[0].max()) + 2 * reach + 4
        shifts = (np.arange(len(self), dtype=np.int64) * pitch + reach + 2 - self.low[0]) & -2  # even, for FCC
        columns = self.shifted(np.outer(shifts, (1, 0, 0))).columns
        return Pattern(columns.T, self.states if self.states.max() > 1 else None), pitch, shifts

    def pattern(self, index: int) -> Pattern:
        rows = slice(self.starts[index], self.starts[index] + self.sizes[index])
        states = self.states[rows]
        return Pattern(self.columns[:, rows].T, states if states.max() > 1 else None)

    def __len__(self) -> int:
        return len(self.ids)

    def advance(self, rule: Rule, generations: int, trace: bool = False) -> list[Universes]:
        """The universes after the last generation, or with `trace` after each. Their order may change."""
        frames: list[list[Universes]] = [[] for _ in range(generations if trace else 1)]
        waiting, margin = self, _FIRST_MARGIN
        while len(waiting):
            margin, spills = min(margin, generations), []
            for chosen, shape in _crowds(waiting, rule, margin, generations):
                crowd = waiting if len(chosen) == len(waiting) else waiting.take(chosen)
                if shape:
                    stepped, spilled = _in_lanes(crowd, rule, shape, margin, generations, trace)
                    spills.append(crowd.take(spilled))
                else:
                    stepped = _in_a_row(crowd, rule, generations, trace)
                for frame, part in zip(frames, stepped, strict=True):
                    frame.append(part)
            waiting, margin = Universes.joined(spills), 2 * margin
        return [Universes.joined(frame) for frame in frames]


_NONE = Universes(np.empty(0, np.int64), np.empty(0, np.int64), np.empty((3, 0), np.int64), np.empty(0, np.uint8))


def _crowds(all_: Universes, rule: Rule, margin: int, generations: int) -> Iterator[tuple[Array, Vector | None]]:
    """Indices of universes of like size with the window that holds each; None for those too sparse for one."""
    windows = all_.sides + 2 * margin * np.array([[1], [1], [not rule.lattice.flat]], np.int64)
    key_costs = _KEY_COST * len(rule.lattice.offsets) * all_.sizes
    grades = np.ceil(np.log(windows.max(axis=0)) / np.log(1.2))
    loose = _SITE_COST * windows.prod(axis=0, dtype=float) > key_costs + 1000
    crowds: list[tuple[Array, Vector]] = []
    for grade in np.unique(grades[~loose])[::-1]:
        chosen = np.flatnonzero((grades == grade) & ~loose)
        shape = vector(windows[:, chosen].max(axis=1))
        if crowds:
            larger, room = crowds[-1]
            both = vector(np.maximum(shape, room))
            waste = len(chosen) * (prod(both) - prod(shape)) + len(larger) * (prod(both) - prod(room))
            if _SITE_COST * waste * generations < _LAYOUT_COST:
                chosen, shape = np.sort(np.append(crowds.pop()[0], chosen)), both
        crowds.append((chosen, shape))
    for chosen, shape in crowds:
        lane_cost = _SITE_COST * prod(shape) * (len(chosen) + LANES) + _LAYOUT_COST / generations
        if lane_cost < key_costs[chosen].sum(dtype=float):
            yield chosen, shape
        else:
            loose[chosen] = True
    if loose.any():
        yield np.flatnonzero(loose), None


def _in_lanes(
    crowd: Universes, rule: Rule, shape: Vector, margin: int, generations: int, trace: bool
) -> tuple[list[Universes], Array]:
    """The frames of the universes that stayed inside their windows, and which did not."""
    origins = crowd.low - (np.array(shape, np.int64)[:, None] - crowd.sides) // 2
    strides = np.array([shape[1] * shape[2], shape[2], 1], np.int64)
    bases = np.arange(len(crowd), dtype=np.int64) * prod(shape) - strides @ origins
    lanes = Lanes(rule, shape, len(crowd), strides @ crowd.columns + bases.repeat(crowd.sizes), crowd.states)
    seen = []
    for done in range(generations):
        lanes.step(walls_empty=done < margin)
        if trace or done + 1 == generations:
            seen.append(lanes.cells())
    spilled, frames = lanes.spilled, []
    for sites, states in seen:
        if spilled.any():
            kept = ~spilled[sites // prod(shape)]
            sites, states = sites[kept], states[kept]
        rows = unravel(sites, (len(crowd), *shape))
        found = Universes.of(rows[0], rows[1:], states)
        rows[1:] += origins[:, found.ids].repeat(found.sizes, axis=1)
        frames.append(Universes(crowd.ids[found.ids], found.sizes, rows[1:], states))
    return frames, spilled


def _in_a_row(crowd: Universes, rule: Rule, generations: int, trace: bool) -> list[Universes]:
    """Step them as one pattern."""
    (row, pitch, shifts), world, frames = crowd.lined_up(generations), World(rule), []
    for later in list(world.run(row, generations))[1:] if trace else [world.advance(row, generations)]:
        columns = later.cells.T.copy()
        places = columns[0] // pitch
        columns[0] -= shifts[places]
        frames.append(Universes.of(crowd.ids[places], columns, later.states))
    return frames
