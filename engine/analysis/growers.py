"""Finding *growers* among the cells that a search has left: guns, rakes, puffers and replicators.

A grower brings back all its cells, in place or further on. So a cluster of doubtful cells is looked for in the run of
the whole pattern. If it keeps coming back, it is tried alone with the cells that it meets and that come back with it.
A grower that is found takes every cell of its present phase, however far off its sparks and smoke are.
"""

from functools import lru_cache

import numpy as np

from ..history import History
from ..jobs import Job
from ..lattices import Array
from ..pattern import Pattern
from ..world import World
from .clusters import SHARING, TOUCHING, clusters
from .emitters import comes_back, emitter_job
from .groups import Cells, Groups
from .members import Member, Placed
from .motion import Kind
from .recurrence import Lookup, refill_periods
from .repeats import AT_REST, MAX_EFFORT, Repeat, without_walls
from .replicators import replication
from .search import Search, meeting_by
from .sightings import SPECK
from .species import Species

# These keep the census of a soup quick. Failures are counted apart for clusters that do and do not come back in place.
MAX_FAILED_FORMS = 3
MAX_WASTED = 10_000  # cells times generations of one period, in trials that failed


def claim_growers_job(search: Search, rows: Array, history: History) -> Job[None]:
    """`history` is the run of these rows of the search's pattern."""
    if 2 * history.births.max() <= history.generations:  # all has died or come to rest
        return
    doubtful = np.flatnonzero(search.doubtful)
    cells = search.cells.take(doubtful)
    groups = Groups.by_label(cells, clusters(cells, SHARING, search.world.space), search.world)
    if groups.sizes.max() <= SPECK:
        return
    refills = refill_periods(history, cells.take(groups.rows), groups)
    # Short periods come first, or two guns whose streams meet would be taken for one.
    order = np.lexsort((-groups.sizes, refills))
    order = order[groups.sizes[order] > SPECK]
    finder = _Finder(search, rows, history)
    for in_place in (True, False):
        failed: set[int] = set()
        for group in order[(refills[order] > 0) == in_place].tolist():
            own, form = doubtful[groups.rows_of(group)], int(groups.hashes[group])
            if len(failed) == MAX_FAILED_FORMS:
                break
            is_due = form not in failed and search.doubtful[own].all()
            if is_due and not (yield from finder.claim_job(own)):
                failed.add(form)


class _Finder:
    def __init__(self, search: Search, rows: Array, history: History) -> None:
        self._search, self._rows, self._world = search, rows, without_walls(search.world)
        self._lookup = Lookup(history, search.world.space)
        self._meetings: dict[int, Array] = {}  # by horizon
        self._tried: dict[tuple[Pattern, Repeat], Member | None] = {}
        self._wasted = 0

    def claim_job(self, cluster: Array) -> Job[bool]:
        """Whether the cells in these rows led to a grower."""
        for repeat in self._lookup.recurrences(self._search.cells.take(cluster)):
            placed = yield from self._try_job(cluster, repeat)
            if placed and placed.member.species.kind is Kind.REPLICATOR:  # several are one too, with a longer period
                pattern, corner = self._alone(cluster)
                single = yield from _replicator_job(pattern, self._world, repeat.period)
                placed = Placed(single, corner) if single else placed
            elif placed and placed.member.species.period > repeat.period:  # the cluster alone leaves the phase open
                placed = yield from self._try_job(cluster, _repeat_of(placed.member))
            if placed and self._take(placed):
                return True
        yield 1.0
        return False

    def _try_job(self, cluster: Array, repeat: Repeat) -> Job[Placed | None]:
        pattern, corner = self._alone(self._companions(cluster, repeat))
        if (pattern, repeat) not in self._tried:
            if self._wasted > MAX_WASTED:
                return None
            self._tried[pattern, repeat] = yield from _grower_job(pattern, self._world, repeat, self._search.limit)
            self._wasted += 0 if self._tried[pattern, repeat] else len(pattern) * repeat.period
        grower = self._tried[pattern, repeat]
        return Placed(grower, corner) if grower else None

    def _companions(self, cluster: Array, repeat: Repeat) -> Array:
        """The rows of the cells that meet the cluster within a period, in pieces that come back as it does."""
        search, history = self._search, self._lookup.history
        if repeat.period not in self._meetings:
            self._meetings[repeat.period] = meeting_by(repeat.period, history[0], history, search.world)
        labels = self._meetings[repeat.period]
        taken = np.array([_is_grower(member) for member in search.found] + [False], bool)[search.owners[self._rows]]
        rows = self._rows[(labels == labels[self._rows.searchsorted(cluster[0])]) & ~taken]
        cells = search.cells.take(rows)
        back = self._lookup.come_back(cells, repeat.period, np.array(repeat.displacement, np.int64)[:, None])
        pieces = clusters(cells, TOUCHING, search.world.space)
        return np.union1d(rows[np.bincount(pieces, weights=~back)[pieces] == 0], cluster)

    def _alone(self, rows: Array) -> tuple[Pattern, Array]:
        """Cells as a pattern that no seam cuts, and the corner from which it counts."""
        cells = self._search.cells.take(rows)
        whole = Groups.by_label(cells, cells.when, self._search.world)
        return whole.pattern(0), whole.corners[:, 0]

    def _take(self, placed: Placed) -> bool:
        """A young grower lacks some of its cells. Those that it has must be enough."""
        search, (grower, corner) = self._search, placed
        whole = grower.phases[0]
        rows = search.rows_of(Cells.of(whole.shift(corner)))
        present = rows >= 0
        if not (present.any() and search.doubtful[rows[present]].any() and search.fits(grower, corner)):
            return False
        if not present.all() and not comes_back(whole.where(present), self._world, _repeat_of(grower)):
            return False
        search.take_over(rows[present], placed)
        return True


def _repeat_of(member: Member) -> Repeat:
    return Repeat(0, member.species.period, member.displacement)


def _is_grower(member: Member) -> bool:
    return bool(member.species.emits) or member.species.kind is Kind.REPLICATOR


def _grower_job(pattern: Pattern, world: World, repeat: Repeat, limit: int) -> Job[Member | None]:
    """The answer is remembered, since a run that is simulated again asks the same."""
    memory = _memory(pattern, world, repeat)
    if limit not in memory:
        memory[limit] = yield from _trial_job(pattern, world, repeat, limit)
    return memory[limit]


@lru_cache(maxsize=64)
def _memory(_pattern: Pattern, _world: World, _repeat: Repeat) -> dict[int, Member | None]:
    """By limit."""
    return {}


def _trial_job(pattern: Pattern, world: World, repeat: Repeat, limit: int) -> Job[Member | None]:
    later = yield from world.advancing(pattern, repeat.period)
    ahead = pattern.shift(repeat.displacement)
    if later == ahead or later & ahead != ahead:
        return None
    if len(later) % len(pattern) == 0 and (found := (yield from _replicator_job(pattern, world, repeat.period))):
        return found
    return (yield from emitter_job(pattern, world, repeat, limit))


def _replicator_job(pattern: Pattern, world: World, longest_period: int) -> Job[Member | None]:
    history = yield from world.running(pattern, 4 * longest_period, MAX_EFFORT)
    if copying := replication(pattern, world, history.populations):
        return Member.whole(Species.replicator(pattern, copying.period, world.rule), AT_REST, [pattern])
    return None
