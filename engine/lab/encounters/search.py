"""Run every encounter, say what came of each, and rank them."""

from collections import Counter
from concurrent.futures import Executor
from functools import partial
from math import log2
from typing import NamedTuple

import numpy as np

from ...analysis.objects import census
from ...analysis.recognition import LIMIT, identifying
from ...analysis.species import Species
from ...batch import Batch
from ...errors import LifeError
from ...jobs import Job, finish, subtask
from ...lattices import SYMMETRIES, Vector
from ...pattern import Pattern
from ...rules import Rule
from ...spaces import UNBOUNDED
from ...world import World
from ..bodies import Body
from ..parallel import parallel_job
from ..relics import Relic
from ..settling import Endings, Fate, check_search_limits, settle_job
from .approaches import Approaches, approaches_job
from .hits import Collision, Entrant, Outcome, angle

DEFAULT_LIMIT = 1000  # generations after the impact
BUDGET = 2000  # cells that a collision may gain
MAX_CELLS = 5000  # of either body
PORTION = 2048  # encounters in one job

_INTEREST_OF_OUTCOME = {
    Outcome.TURNED: 30,
    Outcome.REFLECTED: 30,
    Outcome.SURVIVING: 12,
    Outcome.EATEN: 10,
    Outcome.DEBRIS: 8,
}


def collisions(
    a: Pattern,
    b: Pattern,
    world: World,
    limit: int = DEFAULT_LIMIT,
    budget: int = BUDGET,
    executor: Executor | None = None,
) -> list[Collision]:
    """Every distinct encounter of a glider with a glider, oscillator or still life, the most interesting first.

    One that has not settled `limit` generations after its impact, or gains `budget` cells, is unresolved.
    """
    return finish(colliding(a, b, world, limit, budget, executor))


def colliding(
    a: Pattern,
    b: Pattern,
    world: World,
    limit: int = DEFAULT_LIMIT,
    budget: int = BUDGET,
    executor: Executor | None = None,
) -> Job[list[Collision]]:
    """`collisions` as a job."""
    check_search_limits(limit, budget)
    if world.space != UNBOUNDED:
        raise LifeError(
            f"Gliders come from far apart, so collisions are searched in unbounded space, not {world.space}"
        )
    first = yield from subtask(_body_job(a, world, "first"), 0, 0)
    second = yield from subtask(_body_job(b, world, "second"), 0, 0)
    if not any(first.displacement + second.displacement):
        raise LifeError(f"Neither pattern moves under rule {world.rule}: one of them must be a glider")
    approaches = yield from subtask(approaches_job(first, second, world.rule), 0, 0.2)
    contents = [census(pattern, world) for pattern in (a, b)]
    portions = [approaches.take(slice(start, start + PORTION)) for start in range(0, len(approaches), PORTION)]
    results: list[_Result | None] = []
    work = partial(_results_job, world.rule, limit, budget + len(a) + len(b))
    yield from subtask(parallel_job(work, portions, results.extend, executor), 0.2, 1)
    return _ranked_collisions(approaches, results, world, contents)


def _body_job(pattern: Pattern, world: World, which: str) -> Job[Body]:
    if len(pattern) > MAX_CELLS:
        raise LifeError(f"The {which} pattern has {len(pattern):,} cells. The search takes up to {MAX_CELLS:,}")
    found = yield from identifying(pattern, world)
    if found.period and not found.settles:
        return Body.with_period(pattern, world, found.period, found.displacement)
    if found.period:
        cause = f"it only becomes a {found.description} at generation {found.settles}"
    elif not pattern:
        cause = "it is empty"
    elif found.settles:
        cause = "it dies"
    else:
        cause = f"it does not repeat in {LIMIT} generations"
    raise LifeError(f"The {which} pattern is no glider, oscillator or still life under rule {world.rule}: {cause}")


class _Result(NamedTuple):
    """What one encounter did. It takes `run_up` generations from its start to the last one before its impact."""

    outcome: Outcome
    run_up: int
    settled: int
    peak: int
    relics: tuple[Relic, ...]


def _results_job(rule: Rule, limit: int, budget: int, portion: Approaches) -> Job[list[_Result | None]]:
    """None for a near miss, which ends just as if the two had never touched."""
    starts = Batch.overlaid(portion.free_flight())
    endings = yield from settle_job(starts, len(portion), rule, limit, budget, timed=True)
    missed, eaten = _missed_and_eaten(portion, endings)
    run_ups, peaks = portion.run_ups()
    headings = portion.matrices @ portion.b.displacement
    columns = endings.fates, run_ups, endings.settled, np.maximum(peaks, endings.peaks), headings
    results: list[_Result | None] = []
    for number, (fate, run_up, settled, peak, heading) in enumerate(zip(*(c.tolist() for c in columns), strict=True)):
        relics = endings.relics.get(number, ())
        if fate == Fate.DIED:
            outcome = Outcome.ANNIHILATION
        elif fate != Fate.SETTLED:
            outcome = Outcome.UNRESOLVED
        elif number in eaten:
            outcome = Outcome.EATEN
        else:
            outcome = _outcome_by_gliders(relics, [portion.a.displacement, heading])
        results.append(None if number in missed else _Result(outcome, run_up, run_up + max(settled, 1), peak, relics))
    return results


def _missed_and_eaten(portion: Approaches, endings: Endings) -> tuple[set[int], set[int]]:
    """The rows in which both bodies are where they would have been, and those that leave only the one at rest."""
    finals = Batch.joined(endings.finals)
    if not len(finals):
        return set(), set()
    settled = portion.take(finals.ids)

    def ending_as(other: Batch) -> set[int]:
        same = (other.hashes == finals.hashes) & (other.low == finals.low).all(axis=0)
        return set(finals.ids[same].tolist())

    missed = ending_as(Batch.overlaid(settled.free_flight(endings.ages[finals.ids])))
    eaten: set[int] = set()
    for side, body in enumerate((portion.a, portion.b)):
        if not any(body.displacement):
            for phase in range(body.period):
                eaten |= ending_as(settled.free_flight(phase)[side])
    return missed, eaten


def _outcome_by_gliders(relics: tuple[Relic, ...], courses: list[Vector]) -> Outcome:
    angles = [
        {angle(relic.displacement, course) for course in courses if any(course)}
        for relic in relics
        if any(relic.displacement)
    ]
    if not angles:
        return Outcome.DEBRIS
    if any(not between & {0, 180} for between in angles):
        return Outcome.TURNED
    return Outcome.SURVIVING if all(0 in between for between in angles) else Outcome.REFLECTED


def _ranked_collisions(
    approaches: Approaches, results: list[_Result | None], world: World, contents: list[Counter[Species]]
) -> list[Collision]:
    first, second = (_entrant_name(species) for species in contents)
    brought = contents[0] + contents[1]
    ways_to_leave: Counter[Species] = Counter()
    for result, ways in zip(results, approaches.ways.tolist(), strict=True):
        for species in {relic.species for relic in result.relics} if result else ():
            ways_to_leave[species] += ways
    total, symmetries, hits = int(approaches.ways.sum(dtype=np.int64)), world.rule.lattice.symmetries, []
    columns = approaches.a_phases, approaches.b_phases, approaches.turns, approaches.offsets, approaches.ways
    for result, a_phase, b_phase, turn, offset, ways in zip(
        results, *(column.tolist() for column in columns), strict=True
    ):
        if result is None:
            continue
        entrants = (
            Entrant(first, approaches.a, a_phase - result.run_up, SYMMETRIES[0], (0, 0, 0)),
            Entrant(second, approaches.b, b_phase - result.run_up, symmetries[turn], tuple(offset)),
        )
        hits.append(
            Collision(
                world=world,
                entrants=entrants,
                outcome=result.outcome,
                impact=result.run_up + 1,
                settled=result.settled,
                peak=result.peak,
                relics=result.relics,
                ways=ways,
                interest=_interest(result, brought, ways_to_leave, total),
            )
        )
    return sorted(hits, key=lambda hit: -hit.interest)


def _interest(result: _Result, brought: Counter[Species], ways_to_leave: Counter[Species], total: int) -> float:
    """Long, large and rare collisions score most. Of `total` encounters, `ways_to_leave` leave each species."""
    interest = (
        _INTEREST_OF_OUTCOME.get(result.outcome, 0) + 2 * log2(result.settled - result.run_up) + 2 * log2(result.peak)
    )
    if result.relics:
        new = {relic.species for relic in result.relics} - brought.keys()
        interest += 2 * log2(sum(relic.species.population for relic in result.relics))
        interest += max((log2(total / ways_to_leave[species]) for species in new), default=0)
        interest += 20 if any(species.speed for species in new) else 0
        interest += 10 * max(0, sum(any(relic.displacement) for relic in result.relics) - 1)
    return round(interest, 2)


def _entrant_name(contents: Counter[Species]) -> str:
    name = str(next(iter(contents))) if contents.total() == 1 else f"{contents.total()} objects"
    return name[:1].upper() + name[1:]
