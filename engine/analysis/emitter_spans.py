"""The cells of a run that belong to a gun, rake or puffer.

Comparing generations finds the parts of a gun only after three periods, and those of a puffer never. So a census is
taken of the seed and of the middle of the run, and each emitter in it is followed for as long as it stays whole. A
census is slow beside the rest of `classify`, so it waits for a sign: a growing run, in which the largest cluster of
the seed or of the action comes back.
"""

import numpy as np

from ..history import History
from ..jobs import Job
from ..lattices import Array
from ..world import World
from .clusters import SHARING, clusters
from .groups import Cells
from .members import Placed
from .motion import LIMIT
from .objects import search_job
from .recurrence import Lookup
from .sightings import SPECK
from .spans import Spans
from .timetable import Timetable

MAX_ACTIVE = 3000  # cells in a generation that is looked at
MAX_BIRTHS = 30_000  # after that generation, among which the cluster is looked for
GROWING = 3  # periods in which a young emitter may lack some cells


def emitter_cells_job(history: History, world: World, spans: Spans, active: Array) -> Job[Array]:
    """[lifetime, generation or period, cell], in order, for the emitters' cells among the spans that are `active`."""
    last, populations, found = history.generations, history.populations, []
    has_grown = populations[last // 2 :].max() > populations[0]
    if has_grown and (active & (spans.until > last // 2)).any():
        for generation in sorted({0, last // 2}):
            present = (spans.since <= generation) & (spans.until > generation)
            lifetimes = spans.lifetime[present & active if generation else present]
            if period := _period_of_largest(history, world, lifetimes, generation):
                search = yield from search_job(history[generation], world, max(LIMIT, 3 * period))
                if emitters := [one for one in search.placed() if one.member.species.emits]:
                    lookup = Lookup(history, world.space)
                    found += [_cells_while_whole(one, generation, lookup, world) for one in emitters]
    if not found:
        return np.empty((3, 0), np.int64)
    cells = np.hstack(found)
    keys, once = np.unique(cells[0] * len(history) + cells[1], return_index=True)
    span_of_cell = (spans.lifetime.astype(np.int64) * len(history) + spans.since).searchsorted(keys, "right") - 1
    is_alive = cells[1, once] < history.deaths[cells[0, once]]
    return cells[:, once[active[span_of_cell] & is_alive]]


def _period_of_largest(history: History, world: World, lifetimes: Array, generation: int) -> int:
    """With which the largest cluster of some cells comes back in the run, or 0."""
    if not SPECK < len(lifetimes) <= MAX_ACTIVE:
        return 0
    cells, _ = Cells.during(history, lifetimes, generation, generation + 1)
    labels = clusters(cells, SHARING, world.space)
    largest = cells._replace(when=cells.when - generation).take(np.flatnonzero(labels == np.bincount(labels).argmax()))
    if len(largest.when) <= SPECK:
        return 0
    repeats = Lookup(_from(history, generation), world.space).recurrences(largest)
    return max((repeat.period for repeat in repeats), default=0)


def _from(history: History, generation: int) -> History:
    """The run with this generation as its seed, for as long as `MAX_BIRTHS` allows."""
    rows = np.flatnonzero(history.deaths + history.decay > generation)
    births, deaths = history.births[rows] - generation, history.deaths[rows] - generation
    later = History(history.sites.T[:, rows].T, births, deaths, history.generations - generation, history.decay)
    return later.within(np.count_nonzero(births <= 0) + MAX_BIRTHS)


def _cells_while_whole(emitter: Placed, seen_in: int, lookup: Lookup, world: World) -> Array:
    """[lifetime, generation or period, cell]. One that was seen young is given time to grow."""
    generations = np.arange(len(lookup.history), dtype=np.int64)
    cells, _ = Timetable([emitter], world).during(generations - seen_in)
    when = cells.when + seen_in
    lifetimes = lookup.rows(cells._replace(when=when))
    broken = np.bincount(when, weights=lifetimes < 0) > 0
    period = len(emitter.member.phases)
    grown = seen_in + (GROWING * period if broken[seen_in : seen_in + period].any() else 0)
    first = generations[:seen_in][broken[:seen_in]].max(initial=-1) + 1
    end = generations[grown:][broken[grown:]].min(initial=len(generations))
    rows = np.flatnonzero((lifetimes >= 0) & (when >= first) & (when < end))
    return np.array([lifetimes[rows], when[rows], np.full(len(rows), period, np.int64)], np.int64)
