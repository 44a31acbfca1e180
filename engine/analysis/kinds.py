"""What every cell of a run belongs to in every generation: a still life, an oscillator, a glider, or the action.

Each generation falls into pieces of touching cells. A piece gets its behaviour from the first of these that applies:

1. It is part of a glider that is whole in this generation and in the one before or after.
2. With whatever is near it, it has a shape that recurs alone.
3. It is seen in the same place at regular intervals, as the parts of a gun are.
4. The whole seed comes back within the run.

Two kinds of place are not looked at cell by cell, so that the work follows what changes. Where nothing
changes, all is still. In a large turmoil, all is active, except around objects that show in every eighth generation.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import product
from typing import NamedTuple

import numpy as np

from ..history import History
from ..jobs import Job, finish, subtask
from ..lattices import Array
from ..packing import Packing, among, distinct, firsts
from ..pattern import Pattern
from ..spaces import BARRIER_RULE, Slab, Space
from ..world import World
from .clusters import SHARING, TOUCHING, Cells, Shapes, clusters, ranges
from .objects import members
from .recognition import Motion, alone
from .sightings import Flight, Pieces, flight, flying, intervals, recurrence
from .spans import Spans
from .species import nameable

LARGEST = 2000  # cells in a shape that is tried alone
LARGEST_IN_TURMOIL = 100
LONGEST = 32  # period of a shape that is tried alone
STRIDE = 8  # generations in a window, at least
WINDOW = 64  # and at most
SHORTEST = 4  # generations left for the last window; in fewer, a speck cannot be seen to keep coming back
BIRTHS = 24_000  # in a window; with more than that in the shortest, it is a turmoil
CELLS = 200_000  # in all the generations of a window, likewise
BLOCK = 4  # the side of the blocks that places are made of


class Behaviour(IntEnum):
    ACTIVE = 0
    STILL = 1
    PERIOD_2 = 2
    PERIOD_3 = 3
    PERIOD_4_TO_7 = 4
    PERIOD_8_UP = 5
    GLIDER = 6
    BARRIER = 7


_BY_PERIOD = np.array([0, 1, 2, 3, 4, 4, 4, 4, 5], np.int8)


def behaviour_of(motion: Motion) -> Behaviour:
    return Behaviour.GLIDER if any(motion.displacement) else Behaviour(_BY_PERIOD[min(motion.period, 8)])


def classify(history: History, world: World, barriers: Pattern | None = None) -> Spans:
    """The behaviour of every lifetime. The cells of `barriers` are a class of their own, and are not in the way."""
    return finish(classifying(history, world, barriers))


def classifying(history: History, world: World, barriers: Pattern | None = None) -> Job[Spans]:
    """`classify` as a job."""
    walls = lifetimes_of(barriers or Pattern(), history)
    marks = [_spans(walls, history.births[walls], history.deaths[walls], Behaviour.BARRIER)]
    sight = _Sight(history, world, bool(barriers))
    looks: list[_Look] = []
    resting, rested_since = np.empty(0, np.int64), np.zeros(len(history.births), np.int32)
    for start, stop, lifetimes, turmoil in _windows(history, walls):
        quiet = sight.quiet(lifetimes, start, stop)
        rests = lifetimes[quiet]
        woken = resting[~np.isin(resting, rests)]
        marks.append(_spans(woken, rested_since[woken], start, Behaviour.STILL))
        rested_since[rests[~np.isin(rests, resting)]] = start
        resting, lifetimes = rests, lifetimes[~quiet] if len(rests) else lifetimes
        place = None
        if turmoil or len(lifetimes) * STRIDE > 2 * CELLS:
            place = yield from subtask(
                sight.search(lifetimes, start, stop), *(0.9 * g / len(history) for g in (start, stop))
            )
        if look := sight.look(lifetimes, start, stop, place):
            looks.append(look)
        yield 0.9 * stop / len(history)
    marks.append(_spans(resting, rested_since[resting], len(history), Behaviour.STILL))

    if looks:
        pieces = Pieces.joined([look.pieces for look in looks])
        kinds = np.concatenate([look.kinds for look in looks])
        kinds = np.where(kinds, kinds, _BY_PERIOD.take(intervals(pieces, history.generations), mode="clip"))
        yield 0.93
        kinds[flying(pieces, list(sight.flights.values()), world.space)] = Behaviour.GLIDER
        for look in looks:
            own, kinds = kinds[look.piece], kinds[len(look.kinds) :]
            marks.append(_runs(look.lifetimes, look.pieces.when[look.piece], own))
        yield 0.96
    spans = _tiled(history, Spans(*map(np.concatenate, zip(*marks, strict=True))))
    if not spans.kind.all() and (whole := behaviour_of(recurrence(history))):
        spans.kind[(spans.kind == Behaviour.ACTIVE) | (whole == Behaviour.GLIDER)] = whole
    return spans


def lifetimes_of(barriers: Pattern, history: History) -> Array:
    """The rows of a history that are these cells of its seed."""
    if not barriers:
        return np.empty(0, np.int64)
    seeded = np.flatnonzero(history.births == 0)
    sites = history.sites[seeded].T
    packing = Packing(np.hstack([sites, barriers.cells.T]))
    found: Array = seeded[among(packing.pack(sites), packing.pack(barriers.cells.T))]
    return found


def _windows(history: History, walls: Array) -> Iterator[tuple[int, int, Array, bool]]:
    """Generations [start, stop), the lifetimes in them or in generation `stop`, and whether it is a turmoil."""
    end = len(history)
    births = np.maximum(history.births, 0).astype(np.min_scalar_type(end))
    births[walls] = end
    order = births.argsort(kind="stable")
    born = np.cumsum(np.bincount(births, minlength=end)[:end], dtype=np.int64)
    start, lifetimes = 0, order[: born[0]]
    while start < end:
        affordable = int(born.searchsorted(born[start] + BIRTHS, "right"))
        lifetimes = lifetimes[history.deaths[lifetimes] + history.decay >= start]
        length = min(affordable - start, CELLS // (len(lifetimes) + 1), WINDOW)
        stop = min(start + max(length, STRIDE), end)
        if end - stop < SHORTEST and affordable == end:
            stop = end
        lifetimes = np.append(lifetimes, order[born[start] : born[min(stop, end - 1)]])
        yield start, stop, lifetimes, affordable < stop
        start = stop


class _Place:
    """The blocks that hold some points, and those next to them. A hashed table, so it may have a few more."""

    SIZE = 1 << 20

    def __init__(self, points: Array, space: Space, flat: bool) -> None:
        self.space, self.table = space, np.zeros(self.SIZE, bool)
        blocks = self.blocks(points, space)
        keys = self.keys(blocks)
        blocks = blocks[:, np.unique(keys, return_index=True)[1]]
        steps = np.array(list(product((-1, 0, 1), (-1, 0, 1), (0,) if flat else (-1, 0, 1))), np.int64)
        around = (blocks[:, :, None] + steps.T[:, None]).reshape(3, -1)
        if space.wraps:
            around %= np.maximum(np.array(space.sides, np.int64) // BLOCK, 1)[:, None]
        self.table[self.keys(around)] = True

    @staticmethod
    def blocks(points: Array, space: Space) -> Array:
        if not space.wraps:
            return points // BLOCK
        sides = np.array(space.sides, np.int64)[:, None]
        scaled: Array = points % sides * np.maximum(sides // BLOCK, 1) // sides
        return scaled

    @staticmethod
    def keys(blocks: Array) -> Array:
        keys: Array = (blocks[0] * 648_071 + blocks[1] * 10_301 + blocks[2]) & (_Place.SIZE - 1)
        return keys

    def holds(self, points: Array) -> Array:
        return self.table.take(self.keys(self.blocks(points, self.space)))


class _Look(NamedTuple):
    """The pieces of a window with their `kinds` so far, and the lifetime and `piece` of each of its cells."""

    pieces: Pieces
    kinds: Array
    lifetimes: Array
    piece: Array


class _Sight:
    """Looks at one window of a run after another, and learns the shapes in it."""

    def __init__(self, history: History, world: World, barriers: bool) -> None:
        self.history, self.world, self.flat = history, world, world.rule.lattice.flat
        self.trials = [alone(world)]
        if barriers and world.rule == BARRIER_RULE:
            self.trials.append(World(BARRIER_RULE, Slab(4)))
        self.seen: set[int] = set()
        self.verdicts: dict[int, int] = {}
        self.flights: dict[Pattern, Flight] = {}
        self.sighted: dict[int, Array] = {}
        self.keys = np.empty(len(history.births), np.int32)
        for first in range(0, len(self.keys), 30_000):
            sites = history.sites.T[:, first : first + 30_000]
            self.keys[first : first + 30_000] = _Place.keys(_Place.blocks(sites, world.space))

    def quiet(self, lifetimes: Array, start: int, stop: int) -> Array:
        """For each lifetime, whether nothing changes near it from the generation before `start` to `stop`."""
        history = self.history
        lasting: Array = (history.births[lifetimes] < max(start, 1)) & (
            history.deaths[lifetimes] > min(stop, history.generations)
        )
        # With few that last, it is quicker to look at them. Without a step, nothing is known to last.
        if 10 * np.count_nonzero(lasting) < len(lifetimes) or not history.generations:
            return np.zeros(len(lifetimes), bool)
        changing = _Place(history.sites.T[:, lifetimes[~lasting]], self.world.space, self.flat)
        return lasting & ~changing.table[self.keys[lifetimes]]

    def search(self, lifetimes: Array, start: int, stop: int) -> Job[_Place]:
        """Where the objects are in the generations at the two ends."""
        if not self.sighted:
            # Looks are few here, so a glider must be known the first time that it shows.
            self._objects(np.flatnonzero(self.history.deaths >= len(self.history)), self.history.generations)
            room = self.trials[0].space
            if library := [cells for cells in nameable(self.world.rule).values() if room.holds(cells.cells).all()]:
                cells = Cells.of(*library)
                self._try(Shapes(cells, cells.when, self.trials[0]), np.arange(len(library), dtype=np.int64))
        before, self.sighted = self.sighted, {}
        for end in (start, min(stop, self.history.generations)):
            yield (end - start) / (stop - start) / 2
            self.sighted[end] = before[end] if end in before else self._objects(lifetimes, end)
        yield 1.0
        return _Place(np.hstack(list(self.sighted.values())), self.world.space, self.flat)

    def _objects(self, lifetimes: Array, generation: int) -> Array:
        """The sites of the objects in one generation, with room for the gliders among them to fly."""
        history = self.history
        lifetimes = lifetimes[history.births[lifetimes] <= generation]
        lifetimes = np.sort(lifetimes[history.deaths[lifetimes] > generation - history.decay])
        cells, _ = Cells.during(history, lifetimes, generation, generation + 1)
        labels = clusters(cells, TOUCHING, self.world.space)
        small = np.flatnonzero(np.bincount(labels)[labels] <= LARGEST_IN_TURMOIL)
        if not len(small):
            return cells.columns[:, :0]
        cells = cells.take(small)
        kinds = self._judge(cells, labels[small])
        paths = cells.columns[:, kinds == Behaviour.GLIDER, None] + self._corners(STRIDE - 2)
        return np.hstack([cells.columns[:, kinds > 0], paths.reshape(3, -1)])

    def _corners(self, reach: int) -> Array:
        """Steps to the corners of a cube, to add to points indexed [axis, point, 1]."""
        ends = (-reach, reach)
        return np.array(list(product(ends, ends, (0,) if self.flat else ends)), np.int64).T[:, None]

    def look(self, lifetimes: Array, start: int, stop: int, place: _Place | None) -> _Look | None:
        """The pieces of a window: all of them, or those in a `place`."""
        if place:
            lifetimes = lifetimes[place.table[self.keys[lifetimes]]]
        cells, rows = Cells.during(self.history, np.sort(lifetimes), start, stop)
        if not len(rows):
            return None
        labels = clusters(cells, TOUCHING, self.world.space)
        if place:
            # A piece at the edge of the place may be cut from a larger one.
            inside = place.holds((cells.columns[:, :, None] + self._corners(TOUCHING)).reshape(3, -1))
            cut = np.bincount(labels, ~inside.reshape(len(rows), -1).all(axis=1))
            kept = np.flatnonzero(cut[labels] == 0)
            cells, rows, labels = cells.take(kept), rows[kept], labels[kept]
            if not len(rows):
                return None
        shapes = Shapes(cells, labels, self.world)
        kinds = self._judge(cells, labels)[shapes.rows[shapes.starts]]
        piece = shapes.spread(np.arange(len(kinds), dtype=np.int64))
        return _Look(Pieces.of(shapes, cells), kinds, rows.astype(np.int32), piece)

    def _judge(self, cells: Cells, pieces: Array) -> Array:
        """For each cell, what it and the cells near it do alone. A shape is tried when it is seen again."""
        shapes = Shapes(cells, clusters(cells, SHARING, self.world.space, pieces), self.world)
        hashes, groups, which, counts = np.unique(shapes.hashes, True, True, True)
        at_an_end = np.isin(cells.when[shapes.rows[shapes.starts]], (0, self.history.generations))
        due = (counts > 1) | at_an_end[groups]
        listed = hashes.tolist()
        fresh = np.array([shape not in self.verdicts for shape in listed], bool)
        due = (due | [shape in self.seen for shape in listed]) & fresh & (shapes.sizes[groups] <= LARGEST)
        self.seen.update(listed)
        self.verdicts.update(dict.fromkeys(hashes[due].tolist(), Behaviour.ACTIVE))
        self._try(shapes, groups[due])
        return shapes.spread(np.array([self.verdicts.get(shape, 0) for shape in listed], np.int8)[which])

    def _try(self, shapes: Shapes, groups: Array) -> None:
        for world in self.trials:
            if world is not self.trials[0]:
                groups = groups[np.maximum.reduceat(shapes.columns[2], shapes.starts)[groups] == 1]
            results = finish(members(shapes, groups, world, LONGEST))
            for group, found in zip(groups.tolist(), results, strict=True):
                kinds = {behaviour_of(member.species) for member in found}
                if Behaviour.GLIDER in kinds:
                    for member in found:
                        # Between barriers, a glider cannot be turned on its side.
                        level = isinstance(world.space, Slab)
                        glider = shapes.pattern(group, member.cells) if level else member.species.pattern
                        self.flights[glider] = flight(glider, member.species.period, world, self.trials[0])
                        self.verdicts.update(dict.fromkeys(self.flights[glider].poses.tolist(), Behaviour.GLIDER))
                if len(kinds) == 1:
                    self.verdicts[int(shapes.hashes[group])] = kinds.pop()
            groups = groups[[not found for found in results]] if len(groups) else groups


def _spans(lifetimes: Array, since: Array, until: Array | int, kind: Behaviour) -> Spans:
    return Spans(lifetimes, since, np.broadcast_to(until, len(since)), np.full(len(since), kind, np.int8))


def _runs(lifetimes: Array, when: Array, kinds: Array) -> Spans:
    """Cells, sorted by lifetime and generation, as the spans of those that are not active."""
    starts = np.flatnonzero(firsts(lifetimes) | firsts(kinds) | firsts(when - np.arange(len(when), dtype=np.int64)))
    lengths, kept = np.diff(starts, append=len(when)), kinds[starts] > 0
    starts = starts[kept]
    return Spans(lifetimes[starts], when[starts], when[starts] + lengths[kept], kinds[starts])


def _tiled(history: History, marks: Spans) -> Spans:
    """Spans that do not overlap, with the gaps between them active and with equal neighbours joined."""
    lifetimes, width = marks.lifetime.astype(np.int64), len(history) + 1
    marked = distinct(lifetimes)
    # Where each span starts, and where the action takes over unless another starts there.
    edges = np.concatenate(
        [
            (marked * width + history.births[marked]) * 8,
            (lifetimes * width + marks.until) * 8,
            (lifetimes * width + marks.since) * 8 + marks.kind,
        ]
    )
    edges.sort()
    edges = edges[np.roll(firsts(edges >> 3), -1)]
    (owners, since), kinds = np.divmod(edges >> 3, width), edges & 7
    kept = (firsts(owners) | firsts(kinds)) & (since < history.deaths[owners]) & (since >= 0)
    owners, since, kinds = owners[kept], since[kept], kinds[kept]

    counts = (history.births < history.deaths).astype(np.int32)
    counts[marked] = np.bincount(marked.searchsorted(owners), minlength=len(marked))
    lifetime = np.arange(len(counts), dtype=np.int32).repeat(counts)
    spans = Spans(lifetime, history.births[lifetime], history.deaths[lifetime], np.zeros(len(lifetime), np.int8))
    rows = ranges(lifetime.searchsorted(marked.astype(np.int32)), counts[marked])
    spans.since[rows], spans.kind[rows] = since, kinds
    later = rows[~firsts(owners)]
    spans.until[later - 1] = spans.since[later]
    return spans
