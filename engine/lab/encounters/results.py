"""What came of each of many encounters that were run together, and how interesting that is."""

from collections import Counter
from collections.abc import Sequence
from math import lcm, log2
from typing import NamedTuple, Protocol, Self

import numpy as np

from ...analysis.recognition import LIMIT
from ...analysis.species import Species
from ...batch import Batch
from ...lattices import Array, Vector
from ..bodies import Body
from ..relics import Relic
from ..settling import Endings, Fate
from .hits import Outcome, angle

_INTEREST_OF_OUTCOME = {
    Outcome.TURNED: 30,
    Outcome.REFLECTED: 30,
    Outcome.SURVIVING: 12,
    Outcome.EATEN: 10,
    Outcome.DEBRIS: 8,
}


class Encounters(Protocol):
    """Each row is the same bodies, placed in another way, in the last generation before they affect each other."""

    @property
    def bodies(self) -> Sequence[Body]: ...

    @property
    def courses(self) -> Array:
        """[row, body, axis]: how far each moves in a period."""

    def take(self, rows: slice | Array) -> Self: ...

    def free_flight(self, later: int | Array = 0) -> Sequence[Batch]:
        """Each body `later` generations on, as if it had met nothing. Pattern i of each batch is row i."""

    def run_ups(self) -> tuple[Array, Array]:
        """For each row, how many generations ago it started, and its largest population since."""


class Result(NamedTuple):
    """What one encounter did. It takes `run_up` generations from its start to the last one before its impact."""

    outcome: Outcome
    run_up: int
    settled: int
    peak: int
    relics: tuple[Relic, ...]
    is_miss: bool  # it ends just as if the bodies had never touched


def results_of(encounters: Encounters, endings: Endings) -> list[Result]:
    """From the endings of a timed run of every row."""
    missed, eaten = _missed_and_eaten(encounters, endings)
    run_ups, peaks = encounters.run_ups()
    columns = endings.fates, run_ups, endings.settled, np.maximum(peaks, endings.peaks), encounters.courses
    results = []
    for number, (fate, run_up, settled, peak, courses) in enumerate(zip(*(c.tolist() for c in columns), strict=True)):
        relics = endings.relics.get(number, ())
        if fate == Fate.DIED:
            outcome = Outcome.ANNIHILATION
        elif fate != Fate.SETTLED:
            outcome = Outcome.UNRESOLVED
        elif number in eaten:
            outcome = Outcome.EATEN
        else:
            outcome = _outcome_by_gliders(relics, courses)
        results.append(Result(outcome, run_up, run_up + max(settled, 1), peak, relics, number in missed))
    return results


def _missed_and_eaten(encounters: Encounters, endings: Endings) -> tuple[set[int], set[int]]:
    """The rows in which all bodies are where they would have been, and those that leave only the ones at rest."""
    finals = Batch.joined(endings.finals)
    if not len(finals):
        return set(), set()
    settled = encounters.take(finals.ids)

    def ending_as(bodies: Sequence[Batch]) -> set[int]:
        other = Batch.overlaid(bodies)
        same = (other.hashes == finals.hashes) & (other.low == finals.low).all(axis=0)
        return set(finals.ids[same].tolist())

    missed = ending_as(settled.free_flight(endings.ages[finals.ids]))
    periods = {at: body.period for at, body in enumerate(encounters.bodies) if not any(body.displacement)}
    eaten: set[int] = set()
    for phase in range(min(lcm(*periods.values()), LIMIT)) if periods else ():
        bodies = settled.free_flight(phase)
        eaten |= ending_as([bodies[at] for at in periods])
    return missed, eaten


def _outcome_by_gliders(relics: tuple[Relic, ...], courses: list[Vector]) -> Outcome:
    angles = [
        {angle(relic.displacement, course) for course in courses if any(course)}
        for relic in relics
        if any(relic.displacement)
    ]
    if not angles:
        return Outcome.DEBRIS
    if not any(angles):  # no glider came in
        return Outcome.SURVIVING
    if any(not between & {0, 180} for between in angles):
        return Outcome.TURNED
    return Outcome.SURVIVING if all(0 in between for between in angles) else Outcome.REFLECTED


def interests(results: Sequence[Result], ways: Sequence[int], brought: Counter[Species]) -> list[float]:
    """A score for each result, which stands for so many `ways` to meet. `brought` is what went into them."""
    ways_to_leave: Counter[Species] = Counter()
    for result, count in zip(results, ways, strict=True):
        for species in () if result.is_miss else {relic.species for relic in result.relics}:
            ways_to_leave[species] += count
    total = sum(ways)
    return [0.0 if result.is_miss else _interest(result, brought, ways_to_leave, total) for result in results]


def _interest(result: Result, brought: Counter[Species], ways_to_leave: Counter[Species], total: int) -> float:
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
