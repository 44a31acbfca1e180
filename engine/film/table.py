"""A history as the rows of a mesh, in chunks of time, so that a frame reads only its own chunk.

A row is a lifetime while it keeps one kind, within one chunk: it serves the generations from
`since` up to `until`. So exactly one row speaks for a lifetime at any time, even after its death.

Within a chunk, the rows that are carried over from the chunk before come first, and the rest follow in order of
`since`. So a generation reads from the start of its chunk up to the last row that has begun, and the index holds
those two places. A new chunk starts when most of the rows that a generation would read have ended.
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
from ..history import History
from ..lattices import Array, Vector, vector
from ..packing import firsts
from ..pattern import Pattern
from ..spaces import Space
from ..world import World
from .marks import Mark

MAX_REACH = 2**23  # from the run's origin; beyond it, Blender's floats cannot tell half a site
FOREVER = 2**30
CHUNK_ROWS = 4096  # that a generation may always read
_ROWS_PER_CELL = 4  # that it may read otherwise, for each one that it shows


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
    more than the place, as in `Header.NEIGHBOURS`, of the parent that it buds from.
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
    index: Array
    marks: tuple[Mark, ...] = ()

    @property
    def generations(self) -> int:
        return int(self.index[Header.LAST])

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
        rows = self.rows(generation)
        states = np.maximum(generation + 2 - self.death[rows], 1)
        return Pattern(self.site[rows].astype(np.int64) + self.origin, states if (states > 1).any() else None)

    @cached_property
    def kinds(self) -> list[int]:
        """Each `Behaviour` that occurs anywhere in the run."""
        kinds: list[int] = np.flatnonzero(np.bincount(self.kind)).tolist()
        return kinds

    @cached_property
    def history(self) -> History:
        rows = np.empty(self.lifetime.max(initial=-1) + 1, np.intp)
        rows[self.lifetime] = np.arange(len(self.lifetime), dtype=np.int64)
        sites = self.site.take(rows, axis=0).astype(np.int64) + self.origin
        return History(sites, self.birth[rows], self.death[rows], self.generations, int(self.index[Header.DECAY]))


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
    sites = _local_sites(history, origin)
    final = spans.until == history.deaths.take(spans.lifetime)
    since = np.maximum(spans.since, 0)
    # A cell is still shrinking on the way to the generation in which it is gone.
    stop = spans.until + final * np.int32(history.decay + 1)
    row_spans, starts, stops, entries = _chunks(since, stop, len(history))
    lifetime = spans.lifetime.take(row_spans)
    death, until = history.deaths.take(lifetime), stop.take(row_spans)
    # A row that is carried over ends with its chunk. A lifetime's last row never ends.
    carried = until > stops
    np.putmask(until, until > death, FOREVER)
    np.copyto(until, stops, where=carried)
    row_since, zeros = np.maximum(since.take(row_spans), starts, dtype=np.int32), np.zeros(len(lifetime), np.int32)
    part: Array = zeros.view(np.float32)
    tint = part
    was = parent = zeros
    if len(spans.lifetime) > len(history.births):
        was = _earlier_kinds(spans).take(row_spans) * (row_since == since.take(row_spans))
    if shading:
        steps = shading.parent_steps.astype(np.int32)
        places = (steps @ np.array([1, 3, 9], np.int32) + 14) * steps.any(axis=1)
        part, tint, parent = (values.take(lifetime) for values in (shading.parts, shading.tints, places))
    table = Table(
        origin=origin,
        site=sites.take(lifetime, axis=0),
        lifetime=lifetime.astype(np.int32, copy=False),
        birth=history.births.take(lifetime),
        death=death,
        since=row_since,
        until=until.astype(np.int32, copy=False),
        kind=spans.kind.take(row_spans).astype(np.int32),
        was=was,
        part=part,
        tint=tint,
        parent=parent,
        index=np.concatenate([_header(history, world, origin, sites), entries]).astype(np.int32),
        marks=tuple(mark._replace(place=mark.place - origin) for mark in marks),
    )
    vars(table)["history"] = history  # spares `Table.history` its work
    return table


def _earlier_kinds(spans: Spans) -> Array:
    """For each span, 1 more than the kind of the lifetime's span before it, or 0 for its first."""
    earlier: Array = (np.roll(spans.kind, 1).astype(np.int32) + 1) * ~firsts(spans.lifetime)
    return earlier


def _local_sites(history: History, origin: Vector) -> Array:
    sites = np.empty((len(history.births), 3), np.float32)
    for axis in range(3):
        np.subtract(history.sites[:, axis], origin[axis], out=sites[:, axis], casting="unsafe")
    if max(sites.max(initial=0), -sites.min(initial=0)) > MAX_REACH:
        raise LifeError(f"Blender can show cells up to {MAX_REACH:,} sites from a run's centre, and these lie further")
    return sites


class _Chunks(NamedTuple):
    spans: Array  # for each row, the span that it is a piece of
    starts: Array  # for each row, its chunk's first generation
    stops: Array  # and the next chunk's
    entries: Array  # for each generation, its first row and the end of its rows


def _chunks(since: Array, stop: Array, length: int) -> _Chunks:
    """Cut `length` generations into chunks. Each span gets a row in every chunk that it reaches into."""
    # numpy sorts 16-bit integers by radix, in linear time.
    order = np.argsort(since.astype(np.uint16) if length < 2**16 else since, kind="stable")
    begun = np.cumsum(np.bincount(since, minlength=length), dtype=np.int64)
    ended = np.cumsum(np.bincount(np.minimum(stop, length), minlength=length), dtype=np.int64)[:length]
    most_rows, begun_by = np.maximum(_ROWS_PER_CELL * (begun - ended), CHUNK_ROWS).tolist(), begun.tolist()
    entries = np.empty((length, 2), np.int64)
    chunks, edges, carried = [], [0], order[:0]
    first_row = taken = 0  # of the chunk that is being filled, and how many of `order` earlier chunks took
    for generation in range(1, length + 1):
        if generation < length and len(carried) + begun_by[generation] - taken <= most_rows[generation]:
            continue
        served = slice(edges[-1], generation)
        entries[served, 0], entries[served, 1] = first_row, first_row + len(carried) + begun[served] - taken
        chunk = np.concatenate([carried, order[taken : begun_by[generation - 1]]])
        chunks.append(chunk)
        edges.append(generation)
        carried, first_row, taken = chunk[stop[chunk] > generation], first_row + len(chunk), begun_by[generation - 1]
    sizes, bounds = [len(chunk) for chunk in chunks], np.array(edges, np.int32)
    return _Chunks(np.concatenate(chunks), bounds[:-1].repeat(sizes), bounds[1:].repeat(sizes), entries.ravel())


def _header(history: History, world: World, origin: Vector, sites: Array) -> list[int]:
    """The values of `Header`, in its order."""
    rule, offsets = world.rule, world.rule.lattice.offsets
    touching = [step for step in offsets if not all(step)] or offsets
    masks = _offset_bits(offsets), _offset_bits(step for step in touching if step > (0, 0, 0))
    most_neighbours = min(len(offsets), 2 * max(rule.survive | rule.birth, default=1) or 1)
    numbers = history.generations, history.decay, rule.lattice.is_fcc, *masks, most_neighbours
    return [*numbers, *_bulk_corners(sites), *_wrap_corners(world.space, origin)]


def _offset_bits(offsets: Iterable[Vector]) -> int:
    return sum(1 << 9 * (z + 1) + 3 * (y + 1) + x + 1 for x, y, z in offsets)


def _bulk_corners(sites: Array) -> list[int]:
    """Of a box that leaves out the outermost two-hundredth of the sites on each side."""
    sample = sites[:: 1 + len(sites) // 20_000] if len(sites) else np.zeros((1, 3))
    low, high = np.percentile(sample, (0.5, 99.5), axis=0, method="nearest")
    return [*vector(low), *vector(high)]


def _wrap_corners(space: Space, origin: Vector) -> list[int]:
    if not space.wraps:
        return [-2 * MAX_REACH] * 3 + [2 * MAX_REACH] * 3
    return [-at for at in origin] + [(side or 0) - at for side, at in zip(space.sides, origin, strict=True)]
