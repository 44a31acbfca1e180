"""A history as the rows of a mesh, in chunks of time, so that a frame reads only its own chunk.

A row is a lifetime while it keeps one kind, within one chunk: it serves the generations from
`since` up to `until`. So exactly one row speaks for a lifetime at any time, even after its death.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..analysis.spans import Spans
from ..errors import LifeError
from ..history import History, running_count
from ..lattices import Array, Vector, vector
from ..packing import blocks, firsts, narrowed
from ..pattern import Pattern
from ..spaces import Space
from ..world import World
from .burial import burial
from .chunks import Chunk, chunks
from .marks import Mark

MAX_REACH = 2**23  # from the run's origin; beyond it, Blender's floats cannot tell half a site
FOREVER = 2**30
CHUNK_ROWS = 4096  # that a generation may always read
HUGE_ROWS = 5_000_000  # a run is huge if one generation reads more


class Header(IntEnum):
    """Places in the `index` column. Vectors take three, and each generation two: its first row and its end."""

    LAST = 0  # generation
    DECAY = 1
    IS_FCC = 2  # 1 on the FCC lattice
    NEIGHBOURS = 3  # bit 9(z + 1) + 3(y + 1) + x + 1 is set for each neighbour's offset
    BONDS = 4  # the same, for one of each opposite pair of touching cells
    MOST_NEIGHBOURS = 5  # the neighbour count at the end of the colour ramp
    LOW = 6  # around the bulk of the cells
    HIGH = 9
    WRAP_LOW = 12  # a torus's sites, or far more than the run's
    WRAP_HIGH = 15
    ENTRIES = 18


@dataclass(frozen=True, eq=False)
class Table:
    """`site` is float32 sites less `origin`, and `part` and `tint` are float32; all other columns are int32.

    `was` is 0, or 1 more than the kind that the cell had until `since`. `parent` is 0 for a cell of the seed, or 1
    more than the place, as in `Header.NEIGHBOURS`, of the parent that it buds from. `buried_since` and `buried_until`
    are those of `burial`, and are all zeros unless the run is huge.
    """

    origin: Vector
    site: Array
    lifetime: Array
    birth: Array
    death: Array
    since: Array
    until: Array
    kind: Array
    was: Array
    part: Array
    tint: Array
    parent: Array
    buried_since: Array
    buried_until: Array
    index: Array
    marks: tuple[Mark, ...] = ()

    @property
    def generations(self) -> int:
        return int(self.index[Header.LAST])

    @property
    def is_huge(self) -> bool:
        return bool(np.diff(self.index[Header.ENTRIES :].reshape(-1, 2)).max() > HUGE_ROWS)

    def with_mark(self, mark: Mark) -> Table:
        marked = replace(self, marks=(*self.marks, mark))
        vars(marked)["history"] = self.history
        return marked

    def rows(self, generation: int) -> Array:
        """The row of each cell of a generation, found without reading the rest of the run."""
        start, stop = self.index[Header.ENTRIES + 2 * generation :][:2]
        ends = np.minimum(self.until[start:stop], self.death[start:stop] + self.index[Header.DECAY])
        rows: Array = start + np.flatnonzero(ends > generation)
        return rows

    def cells(self, generation: int) -> Pattern:
        """A generation, read from its own chunk of the run."""
        return self.cells_in(self.rows(generation), generation)

    def cells_in(self, rows: Array, generation: int) -> Pattern:
        """Those of some of a generation's `rows`."""
        states = np.maximum(generation + 2 - self.death[rows], 1)
        return Pattern(self.site[rows].astype(np.int64) + self.origin, states if (states > 1).any() else None)

    @cached_property
    def kinds(self) -> list[int]:
        """Each `Behaviour` that occurs anywhere in the run."""
        kinds: list[int] = np.flatnonzero(np.bincount(self.kind)).tolist()
        return kinds

    @cached_property
    def history(self) -> History:
        return _HistoryOfRows(self)


class _HistoryOfRows(History):
    """It gathers each array only when asked. A huge run's take gigabytes, and most callers want only populations."""

    _table: Table

    def __init__(self, table: Table, complete: bool = True) -> None:
        decay, copy = int(table.index[Header.DECAY]), replace(table)  # or the two would keep each other alive
        vars(self).update(_table=copy, generations=table.generations, decay=decay, complete=complete)

    @cached_property
    def _rows(self) -> Array:
        """One for each lifetime."""
        lifetime = self._table.lifetime
        rows = np.empty(lifetime.max(initial=-1) + 1, np.int32)
        rows[lifetime] = np.arange(len(lifetime), dtype=np.int32)
        return rows

    @cached_property
    def sites(self) -> Array:
        return self.sites_of(np.arange(len(self._rows), dtype=np.int64))

    def sites_of(self, rows: Array) -> Array:
        sites: Array = self._table.site.take(self._rows.take(rows), axis=0).astype(np.int64)
        sites += np.array(self._table.origin, np.int64)
        return sites

    @cached_property
    def births(self) -> Array:
        return self._table.birth.take(self._rows)

    @cached_property
    def deaths(self) -> Array:
        return self._table.death.take(self._rows)

    @cached_property
    def populations(self) -> Array:
        table = self._table
        ends = np.minimum(table.until, table.death + np.int32(self.decay))
        np.maximum(ends, table.since, out=ends)
        populations: Array = running_count(table.since, len(self)) - running_count(ends, len(self))
        return populations


class Shading(NamedTuple):
    """For each lifetime."""

    parts: Array
    tints: Array
    parent_steps: Array


def tabulate(
    history: History,
    world: World,
    origin: Vector,
    spans: Spans,
    shading: Shading | None = None,
    marks: Iterable[Mark] = (),
) -> Table:
    """`spans` give every lifetime its kinds, in order. The places of `marks` are sites."""
    rows = _rows(history, spans)
    lifetime, zeros = rows.lifetime, np.zeros(len(rows.lifetime), np.int32)
    part: Array = zeros.view(np.float32)
    tint = part
    was = parent = zeros
    if len(spans.lifetime) > len(history.births):
        was = _earlier_kinds(spans).take(rows.span) * (rows.since == np.maximum(spans.since.take(rows.span), 0))
    if shading:
        steps = shading.parent_steps.astype(np.int32)
        places = (steps @ np.array([1, 3, 9], np.int32) + 14) * steps.any(axis=1)
        part, tint, parent = (values.take(lifetime) for values in (shading.parts, shading.tints, places))
    table = Table(
        origin=origin,
        site=_local_sites(history, origin, lifetime),
        lifetime=lifetime,
        birth=narrowed(history.births).take(lifetime).astype(np.int32),
        death=rows.death,
        since=rows.since,
        until=rows.until,
        kind=spans.kind.take(rows.span).astype(np.int32) if spans.kind.any() else zeros,
        was=was,
        part=part,
        tint=tint,
        parent=parent,
        buried_since=zeros,
        buried_until=zeros,
        index=np.concatenate([_header(history, world, origin), rows.entries]).astype(np.int32),
        marks=tuple(mark._replace(place=mark.place - origin) for mark in marks),
    )
    if table.is_huge and (buried := burial(history, world.rule.lattice, spans)):
        table = replace(table, buried_since=buried.since.take(lifetime), buried_until=buried.until.take(lifetime))
    vars(table)["history"] = _HistoryOfRows(table, history.complete) if table.is_huge else history
    return table


class _Rows(NamedTuple):
    span: Array  # that each row is a piece of
    lifetime: Array
    death: Array
    since: Array
    until: Array
    entries: Array  # for each generation, its first row and the end of its rows


def _rows(history: History, spans: Spans) -> _Rows:
    """Looking a value up for each row is what takes time, and a run whose spans are its lifetimes needs few."""
    are_lifetimes = len(spans.lifetime) == len(history.births) and (spans.lifetime[1:] > spans.lifetime[:-1]).all()
    final = are_lifetimes or spans.until == history.deaths.take(spans.lifetime)
    lingering = np.int32(history.decay + 1)  # a cell is still shrinking on the way to the generation that lacks it
    found = chunks(np.maximum(spans.since, 0), spans.until + final * lingering, len(history), CHUNK_ROWS)
    span = np.concatenate([chunk.spans for chunk in found], dtype=np.int32)
    stop = np.concatenate([chunk.stops for chunk in found], dtype=np.int32)
    lifetime = span if are_lifetimes else spans.lifetime.take(span).astype(np.int32)
    death = stop - lingering if are_lifetimes else history.deaths.take(lifetime)
    for chunk in found:
        _end_rows(stop[chunk.rows], death[chunk.rows], chunk)
    first_rows = np.array([chunk.rows.start for chunk in found], np.int64).repeat([len(c.begun) for c in found])
    ends = first_rows + np.concatenate([chunk.begun for chunk in found])
    since = np.arange(len(history), dtype=np.int32).repeat(np.diff(ends, prepend=0))
    return _Rows(span, lifetime, death, since, stop, np.column_stack([first_rows, ends]).ravel())


def _end_rows(stop: Array, death: Array, chunk: Chunk) -> None:
    """Turn `stop` into `until`. A row that is carried over ends with its chunk. A lifetime's last row never ends."""
    end = chunk.generations.stop
    for block in blocks(len(stop)):
        until = stop[block]
        is_last = (until > death[block]) & (until <= end)
        np.maximum(np.minimum(until, end), is_last * np.int32(FOREVER), out=until)


def _earlier_kinds(spans: Spans) -> Array:
    """For each span, 1 more than the kind of the lifetime's span before it, or 0 for its first."""
    earlier: Array = (np.roll(spans.kind, 1).astype(np.int32) + 1) * ~firsts(spans.lifetime)
    return earlier


def _local_sites(history: History, origin: Vector, lifetimes: Array) -> Array:
    sites = np.empty((len(lifetimes), 3), np.float32)
    for block in blocks(len(lifetimes), 1 << 14):
        for axis, column in enumerate(history.sites_of(lifetimes[block]).T):
            np.subtract(column, origin[axis], out=sites[block, axis], casting="unsafe")
        if max(sites[block].max(), -sites[block].min()) > MAX_REACH:
            raise LifeError(
                f"Blender can show cells up to {MAX_REACH:,} sites from a run's centre, and these lie further"
            )
    return sites


def _header(history: History, world: World, origin: Vector) -> list[int]:
    """The values of `Header`, in its order."""
    rule, offsets = world.rule, world.rule.lattice.offsets
    touching = [step for step in offsets if not all(step)] or offsets
    masks = _offset_bits(offsets), _offset_bits(step for step in touching if step > (0, 0, 0))
    most_neighbours = min(len(offsets), 2 * max(rule.survive | rule.birth, default=1) or 1)
    numbers = history.generations, history.decay, rule.lattice.is_fcc, *masks, most_neighbours
    return [*numbers, *_bulk_corners(history, origin), *_wrap_corners(world.space, origin)]


def _offset_bits(offsets: Iterable[Vector]) -> int:
    return sum(1 << 9 * (z + 1) + 3 * (y + 1) + x + 1 for x, y, z in offsets)


def _bulk_corners(history: History, origin: Vector) -> list[int]:
    """Of a box that leaves out the outermost two-hundredth of the sites on each side."""
    count = len(history.births)
    lifetimes = np.arange(0, count, 1 + count // 20_000, dtype=np.int64)
    sample = _local_sites(history, origin, lifetimes) if count else np.zeros((1, 3))
    low, high = np.percentile(sample, (0.5, 99.5), axis=0, method="nearest")
    return [*vector(low), *vector(high)]


def _wrap_corners(space: Space, origin: Vector) -> list[int]:
    if not space.wraps:
        return [-2 * MAX_REACH] * 3 + [2 * MAX_REACH] * 3
    return [-at for at in origin] + [(side or 0) - at for side, at in zip(space.sides, origin, strict=True)]
