"""A pattern split into objects: the smallest sets of cells that repeat on their own.

An object is judged as it is now. A glider is a glider up to the generation before it hits something.

The search groups the cells in one way after another, the cheapest first, and tries each group on its own: cells
that are near each other, cells that need each other for the next step, and cells that meet when the pattern is run.
The cells of a group that repeats are claimed by its `members`. What is never claimed is unresolved.
"""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ..history import History
from ..jobs import Job, finish, subtask
from ..lattices import Array, Vector
from ..packing import Packing, among, distinct, firsts, group_numbers
from ..pattern import Pattern
from ..spaces import Finite
from ..world import World
from .clusters import SHARING, clusters
from .dependence import dependent_groups
from .groups import Cells, Groups
from .layers import layers
from .members import Member, members_job, members_of
from .recognition import LIMIT, Kind, check_limit, identify
from .repeats import AT_REST, MAX_EFFORT, each_generation
from .species import Species

MAX_SEARCHED = 20_000  # cells in the largest cluster that is searched for the objects inside it
MAX_BLIND_TRIALS = 8  # groups that are tried among a finite space's walls or seams with no sign that they repeat


@dataclass(frozen=True)
class Located:
    """An object where it lies, and the `displacement` in each period of this very one."""

    species: Species
    pattern: Pattern
    displacement: Vector = AT_REST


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
    yield from subtask(search.compact_objects_job(), 0, 0.4)
    yield from subtask(search.loose_objects_job(), 0.4, 0.9)
    yield from subtask(search.merge_oscillators_job(), 0.9, 1)
    return search.objects()


class _Search:
    """Gives each cell an owner, which is an index into `found`, or -1."""

    def __init__(self, pattern: Pattern, world: World, limit: int) -> None:
        self.pattern, self.world, self.limit = pattern, world, limit
        self.cells = Cells.of(pattern)
        self.owners = np.full(len(pattern), -1, np.int64)
        self.doubtful = np.ones(len(pattern), bool)  # no owner yet, or one that may be part of something larger
        self.found: list[Member] = []
        self.corners: list[Array] = []  # from which the sites of each count

    def compact_objects_job(self) -> Job[None]:
        """Find the objects that stand clear of others, then those that are near others but not yet disturbed."""
        for by_dependence in (False, True, False):
            rows = np.flatnonzero(self.doubtful)
            if not len(rows):
                return
            labels = clusters(self.cells.take(rows), SHARING, self.world.space)
            if by_dependence:
                rows = rows[np.bincount(labels)[labels] <= MAX_SEARCHED]
                if not len(rows):
                    return
                labels = dependent_groups(self.cells.take(rows), self.world)
            yield from self._claim_job(rows, labels)

    def merge_oscillators_job(self) -> Job[None]:
        """Try oscillators again with what they come near in other phases: together they may be one."""
        current = ((owner, self.found[owner]) for owner in distinct(self.owners[self.owners >= 0]).tolist())
        resting = [owner for owner, member in current if not any(member.displacement) and not member.species.emits]
        if len(resting) < 2 or all(self.found[owner].species.period == 1 for owner in resting):
            return
        regions = self._regions_of(resting)
        labels = regions[self.owners]
        shares_region = np.bincount(regions + 1)[labels + 1] > 1
        if len(rows := np.flatnonzero((labels >= 0) & shares_region)):
            self.doubtful[:] = False
            self.doubtful[rows] = True
            yield from self._claim_job(rows, labels[rows])
            yield from self.loose_objects_job()

    def _regions_of(self, owners: list[int]) -> Array:
        """By owner, a label shared by those of `owners` that come near in any phases; -1 for others, and for -1."""
        sizes = [len(self.found[owner].sites) for owner in owners]
        sites = np.concatenate([self.found[owner].sites for owner in owners])
        sites += np.array(self.corners, np.int64)[owners].repeat(sizes, axis=0)
        if self.world.space.wraps:
            sites %= np.array(self.world.space.sides, np.int64)
        visited = Cells(sites.T, np.ones(len(sites), np.uint8), np.zeros(len(sites), np.int64))
        object_of_site = group_numbers(sizes)
        regions = np.full(len(self.found) + 1, -1, np.int64)
        owner_of_site = np.array(owners, np.int64)[object_of_site]
        regions[owner_of_site] = clusters(visited, SHARING, self.world.space, joined=object_of_site)
        return regions

    def loose_objects_job(self) -> Job[None]:
        """Find the objects with wide gaps inside, such as shuttles and guns, by seeing which cells meet."""
        for with_gliders in (False, True):
            flying = np.array([any(member.displacement) for member in self.found] + [False], bool)[self.owners]
            if not self.doubtful.any() or (with_gliders and not flying.any()):
                return
            rows = np.flatnonzero(~flying | with_gliders)
            if np.count_nonzero(self.doubtful) > MAX_SEARCHED:
                return
            seed = self._pattern(rows)
            history = yield from self.world.running(seed, self.limit, len(seed) + MAX_EFFORT // 4)
            tried: set[bytes] = set()
            for horizon in (2, 8, 32, self.limit):
                if not self.doubtful.any():
                    return
                labels = _meeting_by(horizon, seed, history, self.world)
                wanted = self._worth_trying(rows, labels)
                yield from self._claim_job(rows[wanted], labels[wanted])
                wanted = self._worth_trying(rows, labels)
                yield from self._claim_in_place_job(rows[wanted], labels[wanted], history, tried)

    def _worth_trying(self, rows: Array, labels: Array) -> Array:
        """For each row, whether its group has a doubtful cell, and is not just one object that is known already."""
        owners = self.owners[rows]
        some_owner = np.empty(labels.max() + 1, np.int64)
        some_owner[labels] = owners
        new = distinct(labels[(owners < 0) | (owners != some_owner[labels])])
        wanted: Array = among(labels, distinct(labels[self.doubtful[rows]])) & among(labels, new)
        return wanted

    def _claim_job(self, rows: Array, labels: Array) -> Job[None]:
        """Try each labelled group of these cells on its own, and give the cells of those that repeat their owners."""
        if not len(rows):
            return
        groups = Groups.by_label(self.cells.take(rows), labels, self.world)
        results = yield from members_job(groups, np.arange(len(groups), dtype=np.int64), self.world, self.limit)
        for group, members in enumerate(results):
            if members and all(self._fits(member, groups.corners[:, group]) for member in members):
                self._assign(rows[groups.rows_of(group)], members, groups.corners[:, group])

    def _fits(self, member: Member, corner: Array) -> bool:
        """Whether the walls or seams leave it to do what it does on its own."""
        space = self.world.space
        if not isinstance(space, Finite):
            return True
        if space.wraps:
            axes = 2 if self.world.rule.lattice.flat else 3
            return bool((np.ptp(member.sites, axis=0) + SHARING < space.sides)[:axes].all())
        # A glider is on its way to a wall, which may be near.
        return bool(space.holds(corner + member.sites).all()) or any(member.displacement)

    def _assign(self, rows: Array, members: tuple[Member, ...], corner: Array | Vector = AT_REST) -> None:
        self.doubtful[rows] = False
        for member in members:
            self.owners[rows[member.cells]] = len(self.found)
            self.found.append(member)
            self.corners.append(np.asarray(corner, np.int64))

    def _claim_in_place_job(self, rows: Array, labels: Array, history: History, tried: set[bytes]) -> Job[None]:
        """Try groups one by one where they lie, if the run shows their cells again or there are few of them."""
        if not len(rows):
            return
        groups = Groups.by_label(self.cells.take(rows), labels, self.world)
        finite = isinstance(self.world.space, Finite)
        for group, period in enumerate(_refill_periods(history, self.cells.take(rows[groups.rows]), groups)):
            own = np.sort(rows[groups.rows_of(group)])
            if own.tobytes() in tried or not (period or (finite and len(groups) <= MAX_BLIND_TRIALS)):
                continue
            tried.add(own.tobytes())
            pattern = self._pattern(own)
            if finite:
                seen = identify(pattern, self.world, max(1, min(self.limit, MAX_EFFORT // len(own))))
                if seen.period and not seen.settles:
                    self._assign(own, members_of(pattern, self.world, seen.period, seen.displacement))
                    continue
            if period and (gun := _gun_species(pattern, self.world, period)):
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


def _meeting_by(horizon: int, seed: Pattern, history: History, world: World) -> Array:
    """A label for each cell of a run's seed, shared by those whose trails come near by generation `horizon`."""
    visited = Pattern(history.sites[history.births <= horizon])
    regions = clusters(Cells.of(visited), SHARING, world.space)
    packing = Packing(visited.cells.T)
    labels: Array = regions[packing.pack(visited.cells.T).searchsorted(packing.pack(seed.cells.T))]
    return labels


def _refill_periods(history: History, cells: Cells, groups: Groups) -> list[int]:
    """For each group, the least period at whose every multiple the run has all its sites occupied, or 0."""
    packing = Packing(history.sites.T)
    sites, keys = packing.pack(history.sites.T), packing.pack(cells.columns)
    order = keys.argsort()
    rows = np.flatnonzero(among(sites, keys[order]))
    group_of_row = group_numbers(groups.sizes)[order[keys[order].searchsorted(sites[rows])]]
    width = len(history) + 1
    arrive, leave = (
        np.bincount(group_of_row * width + np.clip(when, 0, len(history)), minlength=len(groups) * width)
        for when in (history.births[rows], history.deaths[rows] + history.decay)
    )
    whole = (arrive - leave).reshape(-1, width).cumsum(axis=1, dtype=np.int64)[:, :-1] == groups.sizes[:, None]
    periods = np.zeros(len(whole), np.int64)
    for period in reversed(np.flatnonzero(whole.any(axis=0))[1:].tolist()):  # so that the least is written last
        periods[whole[:, : 4 * period : period].all(axis=1)] = period
    return list(periods.tolist())


def _gun_species(pattern: Pattern, world: World, period: int) -> Species | None:
    """The species of a pattern with no gliders in it that comes back every `period` generations with some added."""
    patterns = list(each_generation(pattern, world, 3 * period))
    if len(patterns) <= 3 * period or not (shot := patterns[period] - pattern):
        return None
    stream = shot
    for later in patterns[period::period]:
        if later != pattern | stream:
            return None
        stream = shot | world.advance(stream, period)
    emitted = _gliders_in(shot, world, period)
    if sum(len(glider.pattern) for glider in emitted) < len(shot) or _gliders_in(pattern, world, period):
        return None
    phases = [
        phase - Pattern.union(glider.pattern for glider in _gliders_in(phase, world, period))
        for phase in patterns[period : 2 * period]
    ]
    return Species.of(phases, AT_REST, world.rule, tuple(glider.species for glider in emitted))


def _gliders_in(pattern: Pattern, world: World, limit: int) -> list[Located]:
    search = _Search(pattern, world, limit)
    finish(search.compact_objects_job())
    return [found for found in search.objects() if found.species.kind is Kind.GLIDER]
