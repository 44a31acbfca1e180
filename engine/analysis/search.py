"""The search for the smallest sets of cells that repeat on their own.

It groups the cells in one way after another, the cheapest first, and tries each group on its own: cells that are near
each other, cells that need each other for the next step, and cells that meet when the pattern is run. The cells of a
group that repeats are claimed by its `members`.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..history import History
from ..jobs import Job
from ..lattices import Array, Vector
from ..packing import Packing, among, distinct, group_numbers
from ..pattern import Pattern
from ..spaces import Finite
from ..world import World
from .clusters import SHARING, clusters
from .dependence import dependent_groups
from .groups import Cells, Groups
from .members import Member, Placed, members_of, trials_job
from .motion import Kind
from .recurrence import refill_periods
from .repeats import AT_REST, MAX_EFFORT, each_generation, first_repeat, may_come_back

MAX_SEARCHED = 20_000  # cells in the largest cluster that is searched for the objects inside it
MAX_BLIND_TRIALS = 8  # groups that are tried among a finite space's walls or seams with no sign that they repeat


class Search:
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
        at_rest = (Kind.STILL, Kind.OSCILLATOR)
        resting = [owner for owner in self._current_owners() if self.found[owner].species.kind in at_rest]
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

    def loose_objects_job(
        self, horizons: Sequence[int] = (), first: Callable[[Array, History], Job[None]] | None = None
    ) -> Job[None]:
        """Find the objects with wide gaps inside, such as shuttles, by seeing which cells meet by each horizon.

        `first` may claim cells before the second horizon. It is given the rows that were run, and their run.
        """
        horizons = horizons or (2, 8, 32, self.limit)
        for with_gliders in (False, True):
            flying = np.array([any(member.displacement) for member in self.found] + [False], bool)[self.owners]
            if not self.doubtful.any() or (with_gliders and not flying.any()):
                return
            rows = np.flatnonzero(~flying | with_gliders)
            if np.count_nonzero(self.doubtful) > MAX_SEARCHED:
                return
            seed = self.pattern_of(rows)
            history = yield from self.world.running(seed, min(horizons[-1], self.limit), len(seed) + MAX_EFFORT // 4)
            tried: set[bytes] = set()
            for horizon in horizons:
                if first and horizon == horizons[1] and self.doubtful.any():
                    yield from first(rows, history)
                if not self.doubtful.any():
                    return
                labels = meeting_by(horizon, seed, history, self.world)
                wanted = self._worth_trying(rows, labels)
                yield from self._claim_job(rows[wanted], labels[wanted])
                if isinstance(self.world.space, Finite):
                    wanted = self._worth_trying(rows, labels)
                    yield from self._claim_in_place_job(rows[wanted], labels[wanted], history, tried)
                if horizon >= history.births.max():  # a later one would join no more
                    break

    def _worth_trying(self, rows: Array, labels: Array) -> Array:
        """For each row, whether its group has a doubtful cell, and is not just one object that is known already."""
        owners = self.owners[rows]
        some_owner = np.empty(labels.max() + 1, np.int64)
        some_owner[labels] = owners
        new = distinct(labels[(owners < 0) | (owners != some_owner[labels])])
        wanted: Array = among(labels, distinct(labels[self.doubtful[rows]])) & among(labels, new)
        return wanted

    def _claim_job(self, rows: Array, labels: Array, seek_sparks: bool = True) -> Job[None]:
        """Try each labelled group of these cells on its own, and give the cells of those that repeat their owners."""
        if not len(rows):
            return
        groups = Groups.by_label(self.cells.take(rows), labels, self.world)
        trials = yield from trials_job(groups, np.arange(len(groups), dtype=np.int64), self.world, self.limit)
        sparkling = []
        for group, (members, with_sparks) in enumerate(trials):
            if members and all(self.fits(member, groups.corners[:, group]) for member in members):
                self._assign(rows[groups.rows_of(group)], members, groups.corners[:, group])
            elif with_sparks and seek_sparks:
                sparkling.append(with_sparks.shift(groups.corners[:, group]))
        if sparkling:
            cells = Cells.of(*sparkling)
            rows = self.rows_of(cells)
            complete = np.bincount(cells.when, weights=(rows < 0) | ~self.doubtful[rows])[cells.when] == 0
            rows, once = np.unique(rows[complete], return_index=True)
            yield from self._claim_job(rows, cells.when[complete][once], seek_sparks=False)

    def rows_of(self, cells: Cells) -> Array:
        """For each of these cells, its row in the pattern, or -1."""
        space = self.world.space
        columns = cells.columns % np.array(space.sides, np.int64)[:, None] if space.wraps else cells.columns
        packing = Packing.of_all([self.cells.columns, columns])
        keys, wanted = packing.pack(self.cells.columns), packing.pack(columns)
        rows = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.where((keys[rows] == wanted) & (self.cells.states[rows] == cells.states), rows, -1)

    def take_over(self, rows: Array, placed: Placed) -> None:
        """Give cells to an object, whoever has them. What is left of their former objects is doubtful again."""
        robbed = among(self.owners, distinct(self.owners[rows])) & (self.owners >= 0)
        self.owners[robbed], self.doubtful[robbed] = -1, True
        self.owners[rows], self.doubtful[rows] = len(self.found), False
        self.found.append(placed.member)
        self.corners.append(placed.corner)

    def fits(self, member: Member, corner: Array) -> bool:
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
        """Try groups one by one among walls or seams, if the run shows their cells again or there are few of them."""
        if not len(rows):
            return
        groups = Groups.by_label(self.cells.take(rows), labels, self.world)
        for group, period in enumerate(refill_periods(history, self.cells.take(rows[groups.rows]), groups)):
            own = np.sort(rows[groups.rows_of(group)])
            if own.tobytes() in tried or not (period or len(groups) <= MAX_BLIND_TRIALS):
                continue
            tried.add(own.tobytes())
            pattern, limit = self.pattern_of(own), max(1, min(self.limit, MAX_EFFORT // len(own)))
            if period or may_come_back(pattern, self.world, limit):
                seen = first_repeat(each_generation(pattern, self.world, limit), self.world)
                if seen and seen.period and not seen.since:
                    self._assign(own, members_of(pattern, self.world, seen.period, seen.displacement))
            yield 1.0

    def pattern_of(self, rows: Array) -> Pattern:
        return Pattern.from_sorted(self.pattern.cells[rows], self.pattern.states[rows])

    def placed(self) -> list[Placed]:
        """The objects that have been found."""
        return [Placed(self.found[owner], self.corners[owner]) for owner in self._current_owners()]

    def _current_owners(self) -> list[int]:
        return list(distinct(self.owners[self.owners >= 0]).tolist())


def meeting_by(horizon: int, seed: Pattern, history: History, world: World) -> Array:
    """A label for each cell of a run's seed, shared by those whose trails come near by generation `horizon`."""
    visited = Pattern(history.sites[history.births <= horizon])
    regions = clusters(Cells.of(visited), SHARING, world.space)
    packing = Packing(visited.cells.T)
    labels: Array = regions[packing.pack(visited.cells.T).searchsorted(packing.pack(seed.cells.T))]
    return labels
