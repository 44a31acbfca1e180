"""The objects of a run that get a label: what each is called, when it is there, and where.

A census of every generation would take too long. So the first and the last are counted, then the middle one, and so on
by halves, and each object that a census finds is followed both ways in time, and left out of later censuses. Its
ends are therefore exact, though an object that comes and goes between two censuses is missed.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from ..analysis.clusters import SHARING, clusters
from ..analysis.groups import Cells
from ..analysis.kinds import MAX_PERIOD, Behaviour
from ..analysis.objects import Located, splitting
from ..analysis.recognition import LIMIT
from ..analysis.species import Species
from ..jobs import Job, subtask
from ..lattices import Array
from ..pattern import Pattern
from ..scenario import Scenario
from ..spaces import Space
from .flights import Flight, Follower
from .table import Table

MAX_LABELS = 200
MAX_CELLS = 20_000  # barriers aside; a fuller generation gets no census
_HALVINGS = 5  # so there are at most 33 censuses
_EFFORT = 10_000  # cells in all censuses together, after which no more are taken
_FEW_CELLS = 1000  # only so many are watched for long periods, which takes about a second
_RESTING_OF_A_SPECIES = 24  # in one census
_SHORTEST = 4  # generations; a label that came and went in fewer could not be read
_RECOVERY = 4  # generations; an object that is whole again within so many, as an eater is, keeps its label
_FASTEST_GUN, _MOST_PIECES = 14, 12  # its period, and the pieces that are tried as its eater

_Census: TypeAlias = Callable[[Pattern], Job[list[Located]]]


class Stay(NamedTuple):
    """From generation `first` to `last`, an object's middle is at `start + velocity * generation`."""

    first: int
    last: int
    start: Array


class Label(NamedTuple):
    """One object. It has several `stays` if it comes back after a while, or crosses a torus's seam."""

    key: str  # its species and its path, which are the same in a longer or shorter run
    species: Species
    velocity: Array
    reach: Array
    stays: tuple[Stay, ...]

    @property
    def name(self) -> str:
        """The census's, or else what it does, such as "Period-4 oscillator"."""
        name = self.species.name or self.species.description.partition(",")[0]
        return name[0].upper() + name[1:]


def labels_job(scenario: Scenario, table: Table) -> Job[list[Label]]:
    """The most telling first: one of each species before a second of any, and guns and gliders before what rests."""
    world, generations, effort = scenario.world, list(_by_halves(table.generations)), 0
    follower, flights = None, list[Flight]()
    for done, generation in enumerate(generations):
        is_end = generation in (0, table.generations)
        if effort > _EFFORT and not is_end:
            break
        if not (cells := _unexplained(scenario, table, generation, flights, is_end)):
            continue
        begun, ended = done / len(generations), (done + 1) / len(generations)
        limit = LIMIT if is_end and len(cells) <= _FEW_CELLS else MAX_PERIOD
        standing = scenario.barriers & table.cells(generation)
        census = partial(_census_job, scenario, standing, limit)
        objects = yield from subtask(census(cells), begun, ended)
        if is_end:
            objects = yield from subtask(_with_guns_job(objects, census, world.space), ended, ended)
        effort += len(cells)
        for found in _worth_following(objects):
            follower = follower or Follower(table.history, world)
            if flight := (yield from subtask(follower.flight_job(found, generation), ended, ended)):
                flights.append(flight)
    shortest = min(_SHORTEST, table.generations + 1)
    lasting = [flight for flight in flights if flight.last - flight.first + 1 >= shortest]
    return _ranked(_labels(lasting, world.space))[:MAX_LABELS]


def _unexplained(scenario: Scenario, table: Table, generation: int, flights: list[Flight], is_end: bool) -> Pattern:
    """The cells that are worth a census. Between the run's ends, those that it knows to be active are not."""
    rows = table.rows(generation)
    if np.count_nonzero(table.kind[rows] != Behaviour.BARRIER) > MAX_CELLS:
        return Pattern()
    known = [each.cells(generation, scenario.world.space) for each in flights if each.first <= generation <= each.last]
    if not is_end and set(table.kinds) - {Behaviour.ACTIVE, Behaviour.BARRIER}:
        known.append(table.site[rows[table.kind[rows] == Behaviour.ACTIVE]].astype(np.int64) + table.origin)
    return table.cells(generation) - Pattern(np.vstack([scenario.barriers.cells, *known]))


def _census_job(scenario: Scenario, standing: Pattern, limit: int, cells: Pattern) -> Job[list[Located]]:
    return splitting(cells | standing, scenario.world, limit, barriers=scenario.barriers)


def _with_guns_job(objects: list[Located], census: _Census, space: Space) -> Job[list[Located]]:
    """A gun with an eater for its gliders is one oscillator without a name. Take the slowest such apart."""
    unnamed = [found for found in objects if not (found.species.name or found.species.emits or any(found.displacement))]
    whole = max(unnamed, key=lambda found: found.species.period, default=None)
    if whole and whole.species.period >= _FASTEST_GUN:
        numbers = clusters(Cells.of(whole.pattern), SHARING, space)
        for number in range(min(int(numbers.max()) + 1, _MOST_PIECES)):
            eater = yield from census(piece := whole.pattern.where(numbers == number))
            if all(found.species.period == 1 for found in eater):
                rest = yield from census(whole.pattern - piece)
                if any(found.species.emits for found in rest):
                    return [*(found for found in objects if found is not whole), *eater, *rest]
    return objects


def _by_halves(last: int) -> Iterator[int]:
    shares = (part / 2**halving for halving in range(_HALVINGS + 1) for part in range(2**halving + 1))
    return iter(dict.fromkeys(round(last * share) for share in shares))


def _worth_following(objects: list[Located]) -> Iterator[Located]:
    """Of a common species, those nearest to the middle of all, where a camera is likely to look."""
    middle, counts = np.mean([found.pattern.cells[0] for found in objects] or [0], axis=0), Counter[Species]()
    for found in sorted(objects, key=lambda found: float(np.linalg.norm(found.pattern.cells[0] - middle))):
        counts[found.species] += 1
        most = MAX_LABELS if any(found.displacement) else _RESTING_OF_A_SPECIES
        if found.species.period and counts[found.species] <= most:
            yield found


def _labels(flights: list[Flight], space: Space) -> list[Label]:
    by_key = defaultdict[str, list[Flight]](list)
    for flight in sorted(flights, key=lambda flight: flight.first):
        start = flight.course.start.round(3) % space.sides if space.wraps else flight.course.start
        path = (f"{round(number, 3) + 0:.12g}" for number in (*start.tolist(), *flight.course.velocity.tolist()))
        same = by_key[" ".join([flight.species.code, *path])]
        if same and flight.first - same[-1].last - 1 <= _RECOVERY:
            same[-1] = same[-1]._replace(last=max(flight.last, same[-1].last))
        else:
            same.append(flight)
    return [
        Label(
            key,
            one.species,
            one.course.velocity,
            one.course.cycle.reach,
            tuple(stay for each in same for stay in _stays(each, space)),
        )
        for key, same in by_key.items()
        for one in same[:1]
    ]


def _stays(flight: Flight, space: Space) -> list[Stay]:
    if not space.wraps:
        return [Stay(flight.first, flight.last, flight.course.start)]
    generations, sides = np.arange(flight.first, flight.last + 1, dtype=np.int64), np.array(space.sides, np.int64)
    laps = (flight.course.start + np.outer(generations, flight.course.velocity) + 0.5) // sides
    edges = [0, *(np.flatnonzero(np.diff(laps, axis=0).any(axis=1)) + 1).tolist(), len(laps)]
    return [
        Stay(flight.first + begin, flight.first + end - 1, flight.course.start - laps[begin] * sides)
        for begin, end in pairwise(edges)
    ]


def _ranked(labels: list[Label]) -> list[Label]:
    def interest(label: Label) -> tuple[int, ...]:
        """Among gliders the newest leads, since the old ones of a stream are far from the action."""
        species, moves = label.species, bool(label.velocity.any())
        newest = label.stays[0].first * moves
        length = sum(stay.last - stay.first + 1 for stay in label.stays)
        return bool(species.emits), moves, newest, species.period > 1, length, bool(species.name)

    counts, turns = Counter[Species](), list[tuple[int, int, Label]]()
    for label in sorted(labels, key=interest, reverse=True):
        turns.append((counts[label.species], len(turns), label))
        counts[label.species] += 1
    return [label for *_, label in sorted(turns)]
