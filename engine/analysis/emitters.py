"""Guns, rakes and puffers: objects that repeat, once what they have let go is taken away.

A candidate is run alone for some periods. The objects at the end that do not keep pace with it are its *output*. Each
is followed back to the generation in which it came free, and taken out of the run from then on. What remains must
repeat. That cycle is the emitter with all its sparks and unfinished output, and is the same whichever phase was given
and however young it was.
"""

from functools import cache

import numpy as np

from ..history import History
from ..jobs import Job
from ..lattices import Array, vector
from ..packing import distinct
from ..pattern import Pattern
from ..world import World
from .clusters import SHARING, clusters
from .dependence import dependent_groups
from .groups import Cells
from .members import Member, Placed, independent_parts
from .motion import LIMIT
from .recurrence import LAPS, Lookup
from .repeats import MAX_EFFORT, Repeat
from .search import Search
from .species import Species
from .timetable import Timetable

FIRST_LAPS = 4  # periods: one to start up, two to compare, and one for the output to get clear
_EFFORT_PER_GENERATION = 9000  # of the period: cells times generations in a run that is taken apart
_MUCH_SMOKE = 300  # cells
MAX_PARTS = 4  # independent ones of a cycle that are tried


def emitter_job(pattern: Pattern, world: World, repeat: Repeat, limit: int) -> Job[Member | None]:
    """The emitter that a pattern is the most of, if it repeats like this or at a multiple.

    `world` has no walls. Smoke may take up to `limit` generations to clear.
    """
    laps, most_left = FIRST_LAPS, MAX_EFFORT
    effort = min(MAX_EFFORT, _EFFORT_PER_GENERATION * max(repeat.period, 50))
    while laps * repeat.period <= limit + 2 * FIRST_LAPS * repeat.period:
        history = yield from world.running(pattern, laps * repeat.period, MAX_EFFORT)
        if not history.complete or history.populations.sum(dtype=np.int64) > effort:
            return None
        lookup = Lookup(history, world.space)
        if history.populations[-1] <= len(pattern) or not _keeps_coming_back(pattern, lookup, repeat):
            return None
        output = yield from _output_job(history[-1], world, repeat)
        left = int(history.populations[-1]) - sum(len(one.member.cells) for one in output)
        if left > most_left:  # what is not output keeps growing, so it is no smoke
            return None
        most_left = max(3 * left // 2, _MUCH_SMOKE)
        multiples = [
            Repeat(0, times * repeat.period, vector(times * step for step in repeat.displacement))
            for times in range(1, min(laps // FIRST_LAPS, limit // repeat.period) + 1)
        ]
        if output and (likely := _likely_repeats(history, Timetable(output, world), multiples)):
            rest, since = _without_output(lookup, output, world)
            for longer in likely:
                if found := _steady_cycle(rest, output, since, world, longer):
                    return (yield from _least_emitter_job(*found, world, longer, limit))
        laps *= 2
        yield 1.0
    return None


def comes_back(pattern: Pattern, world: World, repeat: Repeat) -> bool:
    """Whether a pattern on its own keeps bringing back all its cells, whatever it adds."""
    history = world.run(pattern, LAPS * repeat.period, MAX_EFFORT)
    return history.complete and _keeps_coming_back(pattern, Lookup(history, world.space), repeat)


def _keeps_coming_back(pattern: Pattern, lookup: Lookup, repeat: Repeat) -> bool:
    moves = np.array(repeat.displacement, np.int64)[:, None]
    return bool(lookup.come_back(Cells.of(pattern), repeat.period, moves).all())


def _output_job(pattern: Pattern, world: World, repeat: Repeat) -> Job[list[Placed]]:
    search = Search(pattern, world, LIMIT // 4)
    yield from search.compact_objects_job()
    yield from search.loose_objects_job(horizons=(2, 4, 8))
    return [one for one in search.placed() if not _keeps_pace(one.member, repeat)]


def _keeps_pace(member: Member, repeat: Repeat) -> bool:
    steps = zip(member.displacement, repeat.displacement, strict=True)
    return all(own * repeat.period == other * member.species.period for own, other in steps)


def _likely_repeats(history: History, output: Timetable, repeats: list[Repeat]) -> list[Repeat]:
    """Those with which, in some lap, all that cannot be output comes back. Taking a run apart is far slower."""
    whole = cache(history.__getitem__)
    surely_own = cache(lambda generation: whole(generation) - output.at(generation - history.generations))
    return [
        repeat
        for repeat in repeats
        if any(
            surely_own(start).shift(repeat.displacement) <= whole(start + repeat.period)
            for start in reversed(range(repeat.period, len(history) - 2 * repeat.period, repeat.period))
        )
    ]


def _steady_cycle(
    rest: Cells, output: list[Placed], since: Array, world: World, repeat: Repeat
) -> tuple[list[Pattern], tuple[Species, ...]] | None:
    """The phases without the output, the first again at the end, as from generation 0; and one period's output."""
    sizes, period = np.bincount(rest.when, minlength=1), repeat.period
    last = len(sizes) - 1  # an emitter always has cells

    def remains(generation: int, laps_back: int) -> Pattern:
        cells = rest.take(np.flatnonzero(rest.when == generation))
        return cells.pattern().shift([-laps_back * step for step in repeat.displacement])

    for lap in reversed(range(1, last // period - 1)):
        start = lap * period
        freed = np.flatnonzero((since > start) & (since <= start + period))
        steady = np.array_equal(sizes[start : start + period], sizes[start + period : start + 2 * period])
        if not (len(freed) and sizes[start] and steady and remains(start, lap) == remains(start + period, lap + 1)):
            continue
        # The proof: on its own, it makes itself and that output and nothing else.
        shot = Timetable([output[index] for index in freed], world).at(start + period - last)
        if world.advance(remains(start, 0), period) == remains(start + period, 0) | shot:
            emits = sorted((output[index].member.species for index in freed), key=lambda species: species.code)
            return [remains(generation, lap) for generation in range(start, start + period + 1)], tuple(emits)
    return None


def _without_output(lookup: Lookup, output: list[Placed], world: World) -> tuple[Cells, Array]:
    """The cells of a run that belong to no free object of its output, and the generation in which each came free."""
    history = lookup.history
    last = history.generations
    expected, owners = Timetable(output, world).during(np.arange(-last, 1, dtype=np.int64))
    expected = expected._replace(when=expected.when + last)
    lifetimes = lookup.rows(expected)
    since = np.zeros(len(output), np.int64)
    np.maximum.at(since, owners[lifetimes < 0], expected.when[lifetimes < 0] + 1)

    cells, lifetime_of_cell = Cells.during(history, np.arange(len(history.births), dtype=np.int64), 0, last + 1)
    whole = np.flatnonzero(expected.when >= since[owners])
    keys = lifetime_of_cell * len(history) + cells.when
    owner_of_cell = np.full(len(keys), -1, np.int64)
    owner_of_cell[keys.searchsorted(lifetimes[whole] * len(history) + expected.when[whole])] = owners[whole]
    held = _rows_that_others_need(cells, owner_of_cell >= 0, world)
    np.maximum.at(since, owner_of_cell[held], cells.when[held] + 1)
    return cells.take(np.flatnonzero((owner_of_cell < 0) | (cells.when < since[owner_of_cell]))), since


def _rows_that_others_need(cells: Cells, is_output: Array, world: World) -> Array:
    """The cells of the output that cannot take their next step apart from the other cells."""

    def mixed(labels: Array, rows: Array) -> Array:
        share = np.bincount(labels, weights=is_output[rows]) / np.bincount(labels)
        chosen: Array = rows[((share > 0) & (share < 1))[labels]]
        return chosen

    rows = mixed(clusters(cells, SHARING, world.space), np.arange(len(is_output), dtype=np.int64))
    if len(rows):
        near = cells.take(rows)
        rows = mixed(dependent_groups(near._replace(when=2 * near.when), world), rows)  # each generation apart
    held: Array = rows[is_output[rows]]
    return held


def _least_emitter_job(
    cycle: list[Pattern], emits: tuple[Species, ...], world: World, repeat: Repeat, limit: int
) -> Job[Member | None]:
    """A cycle may hold bystanders that keep pace, or a second emitter. Then its parts are tried on their own."""
    labels = independent_parts(cycle, world)[: len(cycle[0])]
    if len(distinct(labels)) == 1:
        return Member.whole(
            Species.of(cycle[:-1], repeat.displacement, world.rule, emits), repeat.displacement, cycle[:-1]
        )
    sizes = np.bincount(labels)
    for label in np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MAX_PARTS)]:
        if found := (yield from emitter_job(cycle[0].where(labels == label), world, repeat, limit)):
            return found
    return None
