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
from ...errors import LifeError
from ...jobs import Job, finish, subtask
from ...lattices import SYMMETRIES, Array, Vector
from ...pattern import Pattern
from ...rules import Rule
from ...spaces import UNBOUNDED
from ...world import World
from ..bodies import Body
from ..settling import Endings, Fate, Relic, check_budget, settling
from ..spreading import spreading
from ..universes import Universes
from .approaches import Approaches, approaching
from .hits import Collision, Entrant, Outcome, angle

PATIENCE = 1000  # generations after the impact
BUDGET = 2000  # cells that a collision may gain
MAX_CELLS = 5000  # of either body
PIECE = 2048  # encounters in one job

_WORTH = {Outcome.TURNED: 30, Outcome.REFLECTED: 30, Outcome.SURVIVING: 12, Outcome.EATEN: 10, Outcome.DEBRIS: 8}


def collisions(
    a: Pattern, b: Pattern, world: World, limit: int = PATIENCE, budget: int = BUDGET, executor: Executor | None = None
) -> list[Collision]:
    """Every distinct encounter of a glider with a glider, oscillator or still life, the most interesting first.

    One that has not settled `limit` generations after its impact, or gains `budget` cells, is unresolved.
    """
    return finish(colliding(a, b, world, limit, budget, executor))


def colliding(
    a: Pattern, b: Pattern, world: World, limit: int = PATIENCE, budget: int = BUDGET, executor: Executor | None = None
) -> Job[list[Collision]]:
    """`collisions` as a job."""
    check_budget(limit, budget)
    if world.space != UNBOUNDED:
        raise LifeError(
            f"Gliders come from far apart, so collisions are searched in unbounded space, not {world.space}"
        )
    first = yield from subtask(_body(a, world, "first"), 0, 0)
    second = yield from subtask(_body(b, world, "second"), 0, 0)
    if not any(first.displacement + second.displacement):
        raise LifeError(f"Neither pattern moves under rule {world.rule}: one of them must be a glider")
    approaches = yield from subtask(approaching(first, second, world.rule), 0, 0.2)
    contents = [census(pattern, world) for pattern in (a, b)]
    pieces = [approaches.rows(slice(start, start + PIECE)) for start in range(0, len(approaches), PIECE)]
    rows: list[_Row | None] = []
    work = partial(_running, world.rule, limit, budget + len(a) + len(b))
    yield from subtask(spreading(work, pieces, rows.extend, executor), 0.2, 1)
    return _ranked(approaches, rows, world, contents)


def _body(pattern: Pattern, world: World, which: str) -> Job[Body]:
    if len(pattern) > MAX_CELLS:
        raise LifeError(f"The {which} pattern has {len(pattern):,} cells. The search takes up to {MAX_CELLS:,}")
    found = yield from identifying(pattern, world)
    if found.period and not found.settles:
        return Body.following(pattern, world, found.period, found.displacement)
    if found.period:
        cause = f"it only becomes a {found.description} at generation {found.settles}"
    else:
        cause = (
            "it is empty"
            if not pattern
            else "it dies"
            if found.settles
            else f"it does not repeat in {LIMIT} generations"
        )
    raise LifeError(f"The {which} pattern is no glider, oscillator or still life under rule {world.rule}: {cause}")


class _Row(NamedTuple):
    """What one encounter did. `lead` generations pass between its start and the last one before its impact."""

    outcome: Outcome
    lead: int
    settled: int
    peak: int
    relics: tuple[Relic, ...]


def _running(rule: Rule, limit: int, budget: int, piece: Approaches) -> Job[list[_Row | None]]:
    """None for a near miss, which ends just as if the two had never touched."""
    endings = yield from settling(Universes.merged(piece.apart()), len(piece), rule, limit, budget, timed=True)
    missed, eaten = _unharmed(piece, endings)
    leads, peaks = piece.leads()
    headings = np.array(rule.lattice.symmetries, np.int64)[piece.turns] @ piece.b.displacement
    columns = endings.fates, leads, endings.settled, np.maximum(peaks, endings.peaks), headings
    rows: list[_Row | None] = []
    for number, (fate, lead, settled, peak, heading) in enumerate(zip(*(c.tolist() for c in columns), strict=True)):
        relics = endings.relics.get(number, ())
        if fate != Fate.SETTLED:
            outcome = Outcome.ANNIHILATION if fate == Fate.DIED else Outcome.UNRESOLVED
        else:
            outcome = Outcome.EATEN if number in eaten else _by_gliders(relics, [piece.a.displacement, heading])
        rows.append(None if number in missed else _Row(outcome, lead, lead + max(settled, 1), peak, relics))
    return rows


def _unharmed(piece: Approaches, endings: Endings) -> tuple[set[int], set[int]]:
    """The rows in which both bodies are where they would have been, and those that leave only the one at rest."""
    finals = Universes.joined(endings.finals)
    if not len(finals):
        return set(), set()
    settled = piece.rows(finals.ids)

    def same(other: Universes) -> Array:
        numbers: Array = finals.ids[(other.shapes == finals.shapes) & (other.low == finals.low).all(axis=0)]
        return numbers

    eaten: set[int] = set()
    for side, body in enumerate((piece.a, piece.b)):
        for phase in () if any(body.displacement) else range(body.period):
            eaten.update(same(settled.apart(phase)[side]).tolist())
    return set(same(Universes.merged(settled.apart(endings.ages[finals.ids]))).tolist()), eaten


def _by_gliders(relics: tuple[Relic, ...], courses: list[Vector]) -> Outcome:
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


def _ranked(
    approaches: Approaches, rows: list[_Row | None], world: World, contents: list[Counter[Species]]
) -> list[Collision]:
    first, second = (_name(species) for species in contents)
    brought = contents[0] + contents[1]
    common: Counter[Species] = Counter()
    for row, ways in zip(rows, approaches.ways.tolist(), strict=True):
        for species in {relic.species for relic in row.relics} if row else ():
            common[species] += ways
    total, symmetries, hits = int(approaches.ways.sum(dtype=np.int64)), world.rule.lattice.symmetries, []
    columns = approaches.a_times, approaches.b_times, approaches.turns, approaches.offsets, approaches.ways
    for row, i, j, turn, offset, ways in zip(rows, *(column.tolist() for column in columns), strict=True):
        if row is None:
            continue
        interest = _WORTH.get(row.outcome, 0) + 2 * log2(row.settled - row.lead) + 2 * log2(row.peak)
        if row.relics:
            new = {relic.species for relic in row.relics} - brought.keys()
            interest += 2 * log2(sum(relic.species.population for relic in row.relics))
            interest += max((log2(total / common[species]) for species in new), default=0)
            interest += 20 * any(species.speed for species in new)
            interest += 10 * max(0, sum(any(relic.displacement) for relic in row.relics) - 1)
        entrants = (
            Entrant(first, approaches.a, i - row.lead, SYMMETRIES[0], (0, 0, 0)),
            Entrant(second, approaches.b, j - row.lead, symmetries[turn], tuple(offset)),
        )
        hits.append(
            Collision(
                world=world,
                entrants=entrants,
                outcome=row.outcome,
                impact=row.lead + 1,
                settled=row.settled,
                peak=row.peak,
                relics=row.relics,
                ways=ways,
                interest=round(interest, 2),
            )
        )
    return sorted(hits, key=lambda hit: -hit.interest)


def _name(contents: Counter[Species]) -> str:
    name = str(next(iter(contents))) if contents.total() == 1 else f"{contents.total()} objects"
    return name[:1].upper() + name[1:]
