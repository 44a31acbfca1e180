"""A pattern split into objects: the smallest sets of cells that repeat on their own.

An object is judged as it is now. A glider is a glider up to the generation before it hits something.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..history import History
from ..jobs import Job, finish, subtask
from ..lattices import Array, Vector, vector
from ..packing import Packing, among, distinct, firsts, group_numbers
from ..pattern import Pattern
from ..spaces import Finite
from ..world import World
from .clusters import SHARING, Cells, Shapes, bonds, clusters
from .layers import layers
from .recognition import AT_REST, EFFORT, LIMIT, Kind, alone, check_limit, generations, identify, recurrences
from .species import Species

CROWD = 20_000  # cells in the largest cluster that is searched for the objects inside it
MEMORY = 200_000  # shapes remembered for each world
TRIALS = 8  # groups that are tried among a finite space's walls or seams with no sign that they repeat


@dataclass(frozen=True)
class Located:
    """An object where it lies, and the `displacement` in each period of this very one."""

    species: Species
    pattern: Pattern
    displacement: Vector = AT_REST


class Member(NamedTuple):
    """An object within a shape: which of the shape's cells it has, and the `sites` of all its phases."""

    species: Species
    displacement: Vector
    cells: Array
    sites: Array


def census(pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None) -> Counter[Species]:
    """How many objects there are of each species with a period up to `limit`."""
    return Counter(found.species for found in split(pattern, world, limit, barriers=barriers))


def split(pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None) -> list[Located]:
    """The objects of a pattern. Each cell is in exactly one.

    While the cells of `barriers` are all there, they are left out, and each object is judged in its own layer.
    """
    return finish(splitting(pattern, world, limit, barriers=barriers))


def splitting(
    pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None
) -> Job[list[Located]]:
    """`split` as a job."""
    check_limit(limit)
    objects: list[Located] = []
    for layer in layers(pattern, world, barriers):
        found = yield from _split_layer_job(layer.pattern, layer.world, limit)
        if layer.floor:
            found = [replace(one, pattern=one.pattern.shift(0, 0, layer.floor)) for one in found]
        objects += found
    return objects


def _split_layer_job(pattern: Pattern, world: World, limit: int) -> Job[list[Located]]:
    world.check(pattern)
    search = _Search(pattern, world, limit)
    yield from subtask(search.apart(), 0, 0.4)
    yield from subtask(search.together(), 0.4, 0.9)
    yield from subtask(search.hassled(), 0.9, 1)
    return search.objects()


@lru_cache(maxsize=16)
def _memory(world: World, limit: int) -> dict[int, tuple[Member, ...]]:
    """The objects in each shape that has been tried, by its hash; none if it does not recur."""
    return {}


def members(shapes: Shapes, groups: Array, world: World, limit: int) -> Job[list[tuple[Member, ...]]]:
    """The objects in each of some shapes, each `alone`; none in one that does not recur."""
    world = alone(world)
    memory, hashes = _memory(world, limit), shapes.hashes[groups].tolist()
    results = {shape: memory.get(shape) for shape in hashes}
    new = {shape: group for shape, group in zip(hashes, groups.tolist(), strict=True) if results[shape] is None}
    if new:
        periods = yield from recurrences(shapes, np.array(list(new.values()), np.int64), world, limit)
        if len(memory) > MEMORY:
            memory.clear()
        for (shape, group), period in zip(new.items(), periods.tolist(), strict=True):
            results[shape] = memory[shape] = _separate(shapes.pattern(group), world, period) if period else ()
            if period:
                yield 1.0
    return [results[shape] or () for shape in hashes]


def _separate(pattern: Pattern, world: World, period: int, moved: Vector | None = None) -> tuple[Member, ...]:
    """The independent objects in a pattern that recurs after `period` generations."""
    frames = list(generations(pattern, world, period))
    moved = moved or vector(frames[-1].cells[0] - pattern.cells[0])
    cells, count, travel = Cells.of(*frames), len(pattern), np.array(moved, np.int64)
    if count * period > EFFORT // 10 or (world.space.wraps and any(moved)):
        labels = np.zeros(len(cells.when), np.int64)
    else:
        labels = bonds(cells, world, (np.arange(count, dtype=np.int64), np.arange(-count, 0, dtype=np.int64)))
    found = []
    for label in distinct(labels):
        own = cells.take(np.flatnonzero(labels == label))
        whole = Shapes(own, np.zeros_like(own.when), world)  # so that a seam cuts every phase at one place
        phases = Shapes(Cells(whole.columns, whole.states, own.when[whole.rows]), own.when[whole.rows], alone(world))
        if any(moved):
            phases = Shapes(own, own.when, world)
        # A part may repeat sooner than the whole does.
        step = next(
            t
            for t in range(1, period + 1)
            if t == period
            or (
                phases.hashes[t] == phases.hashes[0]
                and vector((phases.corners[:, t] - phases.corners[:, 0]) * period) == vector(travel * t)
            )
        )
        shift = vector(travel * step // period)
        cycle = [phases.pattern(t).shift(phases.corners[:, t]) for t in range(step)]
        rows = np.flatnonzero(labels[:count] == label)
        found.append(Member(Species.of(cycle, shift, world.rule), shift, rows, Pattern(own.columns.T).cells))
    return tuple(found)


class _Search:
    """Gives each cell an owner, which is an index into `found`, or -1."""

    def __init__(self, pattern: Pattern, world: World, limit: int) -> None:
        self.pattern, self.world, self.limit = pattern, world, limit
        self.cells = Cells.of(pattern)
        self.owners = np.full(len(pattern), -1, np.int64)
        self.doubts = np.ones(len(pattern), bool)  # no owner yet, or one that may be part of something larger
        self.found: list[Member] = []
        self.corners: list[Array] = []  # from which the sites of each count

    def apart(self) -> Job[None]:
        """Find the objects that stand clear of others, then those that are near others but not yet disturbed."""
        for bonded in (False, True, False):
            rows = np.flatnonzero(self.doubts)
            if not len(rows):
                return
            labels = clusters(self.cells.take(rows), SHARING, self.world.space)
            if bonded:
                rows = rows[np.bincount(labels)[labels] <= CROWD]
                if not len(rows):
                    return
                labels = bonds(self.cells.take(rows), self.world)
            yield from self._claim(rows, labels)

    def hassled(self) -> Job[None]:
        """Try oscillators again with what they come near in other phases: together they may be one."""
        current = ((owner, self.found[owner]) for owner in distinct(self.owners[self.owners >= 0]).tolist())
        resting = [owner for owner, member in current if not any(member.displacement) and not member.species.emits]
        if len(resting) < 2 or all(self.found[owner].species.period == 1 for owner in resting):
            return
        sizes = [len(self.found[owner].sites) for owner in resting]
        sites = np.concatenate([self.found[owner].sites for owner in resting])
        sites += np.array(self.corners, np.int64)[resting].repeat(sizes, axis=0)
        if self.world.space.wraps:
            sites %= np.array(self.world.space.sides, np.int64)
        which = group_numbers(sizes)
        regions = np.full(len(self.found) + 1, -1, np.int64)
        owners = np.array(resting, np.int64)[which]
        regions[owners] = clusters(Cells(sites.T, which, 0 * which), SHARING, self.world.space, which)
        labels = regions[self.owners]
        if len(rows := np.flatnonzero((labels >= 0) & (np.bincount(regions + 1)[labels + 1] > 1))):
            self.doubts[:] = False
            self.doubts[rows] = True
            yield from self._claim(rows, labels[rows])
            yield from self.together()

    def together(self) -> Job[None]:
        """Find the objects with wide gaps inside, such as shuttles and guns, by seeing which cells meet."""
        for with_gliders in (False, True):
            flying = np.array([any(member.displacement) for member in self.found] + [False], bool)[self.owners]
            if not self.doubts.any() or (with_gliders and not flying.any()):
                return
            rows = np.flatnonzero(~flying | with_gliders)
            if np.count_nonzero(self.doubts) > CROWD:
                return
            seed = self._pattern(rows)
            history = yield from self.world.running(seed, self.limit, len(seed) + EFFORT // 4)
            tried: set[bytes] = set()
            for horizon in (2, 8, 32, self.limit):
                if not self.doubts.any():
                    return
                early = history.births <= horizon
                visited = Pattern(history.sites[early])
                regions = clusters(Cells.of(visited), SHARING, self.world.space)
                packing = Packing(visited.cells.T)
                labels = regions[packing.pack(visited.cells.T).searchsorted(packing.pack(seed.cells.T))]
                wanted = self._wanted(rows, labels)
                yield from self._claim(rows[wanted], labels[wanted])
                wanted = self._wanted(rows, labels)
                yield from self._claim_in_place(rows[wanted], labels[wanted], history, tried)

    def _wanted(self, rows: Array, labels: Array) -> Array:
        """For each row, whether its group has a doubt in it, and is more than one object that is known already."""
        owners = self.owners[rows]
        sample = np.empty(labels.max() + 1, np.int64)
        sample[labels] = owners
        new = distinct(labels[(owners < 0) | (owners != sample[labels])])
        wanted: Array = among(labels, distinct(labels[self.doubts[rows]])) & among(labels, new)
        return wanted

    def _claim(self, rows: Array, labels: Array) -> Job[None]:
        if not len(rows):
            return
        shapes = Shapes(self.cells.take(rows), labels, self.world)
        results = yield from members(shapes, np.arange(len(shapes.sizes), dtype=np.int64), self.world, self.limit)
        for group, result in enumerate(results):
            if result and all(self._fits(member, shapes.corners[:, group]) for member in result):
                self._assign(rows[shapes.members(group)], result, shapes.corners[:, group])

    def _fits(self, member: Member, corner: Array) -> bool:
        """Whether the walls or seams leave it to do what it does alone."""
        space = self.world.space
        if not isinstance(space, Finite):
            return True
        if space.wraps:
            axes = 2 if self.world.rule.lattice.flat else 3
            return bool((np.ptp(member.sites, axis=0) + SHARING < space.sides)[:axes].all())
        # A glider is on its way to a wall, which may be near.
        return bool(space.holds(corner + member.sites).all()) or any(member.displacement)

    def _assign(self, rows: Array, result: tuple[Member, ...], corner: Array | Vector = AT_REST) -> None:
        self.doubts[rows] = False
        for member in result:
            self.owners[rows[member.cells]] = len(self.found)
            self.found.append(member)
            self.corners.append(np.asarray(corner, np.int64))

    def _claim_in_place(self, rows: Array, labels: Array, history: History, tried: set[bytes]) -> Job[None]:
        """Try groups one by one where they lie, if the run shows their cells again or there are few of them."""
        if not len(rows):
            return
        shapes = Shapes(self.cells.take(rows), labels, self.world)
        finite = isinstance(self.world.space, Finite)
        for group, returns in enumerate(_returns(history, self.cells.take(rows[shapes.rows]), shapes)):
            own = np.sort(rows[shapes.members(group)])
            if own.tobytes() in tried or not (returns or (finite and len(shapes.sizes) <= TRIALS)):
                continue
            tried.add(own.tobytes())
            pattern = self._pattern(own)
            if finite:
                seen = identify(pattern, self.world, max(1, min(self.limit, EFFORT // len(own))))
                if seen.period and not seen.settles:
                    self._assign(own, _separate(pattern, self.world, seen.period, seen.displacement))
                    continue
            if returns and (gun := _gun(pattern, self.world, returns)):
                self._assign(own, (Member(gun, AT_REST, np.arange(len(own), dtype=np.int64), pattern.cells),))
            yield 1.0

    def _pattern(self, rows: Array) -> Pattern:
        return Pattern.from_sorted(self.pattern.cells[rows], self.pattern.states[rows])

    def objects(self) -> list[Located]:
        if len(rows := np.flatnonzero(self.owners < 0)):
            self.owners[rows] = len(self.found) + clusters(self.cells.take(rows), SHARING, self.world.space)
        order = self.owners.argsort(kind="stable")
        starts = np.flatnonzero(firsts(self.owners[order])).tolist()
        located = []
        for start, stop in zip(starts, [*starts[1:], len(order)], strict=False):
            owner, pattern = self.owners[order[start]], self._pattern(order[start:stop])
            if owner < len(self.found):
                located.append(Located(self.found[owner].species, pattern, self.found[owner].displacement))
            else:
                located.append(Located(Species.unresolved(stop - start, self.world.rule), pattern))
        return located


def _returns(history: History, cells: Cells, shapes: Shapes) -> list[int]:
    """For each shape, the least period at whose every multiple the run has all its sites occupied, or 0."""
    packing = Packing(history.sites.T)
    sites, keys = packing.pack(history.sites.T), packing.pack(cells.columns)
    order = keys.argsort()
    rows = np.flatnonzero(among(sites, keys[order]))
    groups = group_numbers(shapes.sizes)[order[keys[order].searchsorted(sites[rows])]]
    width = len(history) + 1
    arrive, leave = (
        np.bincount(groups * width + np.clip(when, 0, len(history)), minlength=len(shapes.sizes) * width)
        for when in (history.births[rows], history.deaths[rows] + history.decay)
    )
    whole = (arrive - leave).reshape(-1, width).cumsum(axis=1, dtype=np.int64)[:, :-1] == shapes.sizes[:, None]
    periods = np.zeros(len(whole), np.int64)
    for period in np.flatnonzero(whole.any(axis=0))[:0:-1].tolist():
        periods[whole[:, : 4 * period : period].all(axis=1)] = period
    return list(periods.tolist())


def _gun(pattern: Pattern, world: World, period: int) -> Species | None:
    """The species of a pattern with no gliders in it that comes back every `period` generations with some added."""
    frames = list(generations(pattern, world, 3 * period))
    if len(frames) <= 3 * period or not (shot := frames[period] - pattern):
        return None
    stream = shot
    for later in frames[period::period]:
        if later != pattern | stream:
            return None
        stream = shot | world.advance(stream, period)
    emitted = _gliders(shot, world, period)
    if sum(len(glider.pattern) for glider in emitted) < len(shot) or _gliders(pattern, world, period):
        return None
    phases = [
        frame - Pattern.union(glider.pattern for glider in _gliders(frame, world, period))
        for frame in frames[period : 2 * period]
    ]
    return Species.of(phases, AT_REST, world.rule, tuple(glider.species for glider in emitted))


def _gliders(pattern: Pattern, world: World, limit: int) -> list[Located]:
    search = _Search(pattern, world, limit)
    finish(search.apart())
    return [found for found in search.objects() if found.species.kind is Kind.GLIDER]
