"""One collision: how it starts, what comes of it, and how to show it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from math import atan2, ceil, degrees, hypot
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

import numpy as np

from ...analysis.censuses import Census
from ...display.tables import ShownList, Table, counted
from ...hints import ViewHints
from ...lattices import Symmetry, Vector, vector
from ...pattern import Pattern
from ...scenario import Part, Scenario
from ...world import World
from ..bodies import Body
from ..relics import Relic

RUN_UP_SITES = 4  # sites that the faster body travels before a film's impact, unless the two need longer to be apart
GETAWAY_SITES = 5  # sites that a glider travels after the collision has settled
DEBRIS_SHOWN = 10  # generations to look at the debris
UNRESOLVED_SHOWN = 120  # generations after the impact


class Outcome(StrEnum):
    """From the rarest to the commonest, as a rule."""

    TURNED = "turned"  # a glider leaves on a new course
    REFLECTED = "reflected"  # a glider goes back the way that one came
    SURVIVING = "surviving"  # gliders leave only on courses that they came on
    EATEN = "eaten"  # the glider is gone, and what it hit is whole and in its place
    DEBRIS = "debris"
    UNRESOLVED = "unresolved"
    ANNIHILATION = "annihilation"


class Entrant(NamedTuple):
    """One of those that collide. At the start it is `body` at `time`, turned by `symmetry` and moved by `offset`."""

    name: str
    body: Body
    time: int
    symmetry: Symmetry
    offset: Vector

    def __repr__(self) -> str:
        return f"<Entrant {self.name} at {self.at(0).bounds[0]}, moves {self.displacement}>"

    @property
    def displacement(self) -> Vector:
        return vector(np.array(self.symmetry, np.int64) @ self.body.displacement)

    @property
    def placed(self) -> Body:
        """Its free flight from the start."""
        return self.body.later(self.time).transform(self.symmetry).shift(self.offset)

    def at(self, generation: int) -> Pattern:
        """Where it would be, before the start or after it, if it met nothing."""
        return _in_free_flight([self], generation)


def _in_free_flight(entrants: Iterable[Entrant], generation: int) -> Pattern:
    """Sorted only once, since a caller may want the starts of thousands of collisions."""
    cells, states = [], []
    for _, body, time, symmetry, offset in entrants:
        laps, phase = divmod(time + generation, body.period)
        moved = body.phases[phase].cells + np.array(body.displacement, np.int64) * laps
        cells.append(moved @ np.array(symmetry, np.int64).T + offset)
        states.append(body.phases[phase].states)
    decay = np.concatenate(states)
    return Pattern(np.concatenate(cells), decay if decay.max() > 1 else None)


@dataclass(frozen=True, kw_only=True, repr=False)
class Collision:
    """Generations count from `start`, where the entrants are still apart.

    `impact` is the first that differs from their free flight. From `settled` on there are only the
    `relics`, and they never meet. If the outcome is unresolved, it is where the search gave up.
    `ways` encounters are this one turned or mirrored, or with two alike exchanged.
    """

    world: World
    entrants: tuple[Entrant, ...]
    outcome: Outcome
    impact: int
    settled: int
    peak: int
    relics: tuple[Relic, ...]
    ways: int
    interest: float = 0.0

    def __repr__(self) -> str:
        return f"<Collision, {self.label}: lasts {self.duration:,}, peak {self.peak:,}, leaves {self.leaves}>"

    @cached_property
    def start(self) -> Pattern:
        return _in_free_flight(self.entrants, 0)

    @cached_property
    def result(self) -> Pattern:
        return Pattern() if self.outcome is Outcome.ANNIHILATION else self.world.advance(self.start, self.settled)

    @property
    def duration(self) -> int:
        return self.settled - self.impact

    @property
    def census(self) -> Census:
        return Census(relic.species for relic in self.relics)

    @property
    def gliders(self) -> list[Vector]:
        """How far each glider that leaves moves in a period."""
        return sorted(relic.displacement for relic in self.relics if any(relic.displacement))

    @property
    def turn(self) -> int:
        """The widest angle under 180 degrees between a glider that leaves and the nearest course that one came on."""
        courses = [entrant.displacement for entrant in self.entrants if any(entrant.body.displacement)]
        angles = (min((angle(leaving, course) for course in courses), default=0) for leaving in self.gliders)
        return max((degrees % 180 for degrees in angles), default=0)

    @property
    def leaves(self) -> str:
        """Such as `glider + 2 x block`."""
        if not self.relics:
            return "nothing" if self.outcome is Outcome.ANNIHILATION else "not settled"
        counts = sorted(self.census.items(), key=lambda item: (not item[0].speed, -item[0].population, item[0].code))
        return " + ".join(f"{count} x {species}" if count > 1 else str(species) for species, count in counts)

    @property
    def label(self) -> str:
        return f"{self.outcome} {self.turn}\u00b0" if self.outcome is Outcome.TURNED else str(self.outcome)

    @property
    def summary(self) -> str:
        """Such as `Turned 90\u00b0: Glider + Block`."""
        if self.outcome is Outcome.EATEN:
            return f"Eaten by {self.leaves}"
        return f"{self.label.capitalize()}: {self.leaves}" if self.relics else self.label.capitalize()

    @property
    def generations(self) -> int:
        """From `start`, enough to see what is left."""
        if self.outcome is Outcome.UNRESOLVED:
            return min(self.settled, self.impact + UNRESOLVED_SHOWN)
        paces = [_pace(relic.species.period, relic.displacement) for relic in self.relics if any(relic.displacement)]
        return self.settled + max(
            DEBRIS_SHOWN if self.relics else DEBRIS_SHOWN // 2, ceil(GETAWAY_SITES * max(paces, default=0))
        )

    def scenario(self) -> Scenario:
        """The collision as a film: a run-up, the impact, and time to see what is left."""
        pace = min(_pace(entrant.body.period, entrant.body.displacement) for entrant in self.entrants)
        return self._scenario_from(max(0, ceil(RUN_UP_SITES * pace) - self.impact))

    def _scenario_from(self, back: int) -> Scenario:
        """It begins `back` generations before `start`."""
        if self.outcome is Outcome.UNRESOLVED:
            story = f"They meet at generation {back + self.impact}, and have not settled {self.duration} later."
        else:
            story = f"They meet at generation {back + self.impact}. Left after {self.duration} more: {self.leaves}."
        names = [entrant.name for entrant in self.entrants]
        title = listed(names)
        if len(set(names)) < len(names) <= len(ascii_uppercase):
            names = [f"{name} {letter}" for name, letter in zip(names, ascii_uppercase, strict=False)]
        return Scenario(
            parts=tuple(Part(name, entrant.at(-back)) for name, entrant in zip(names, self.entrants, strict=True)),
            world=self.world,
            generations=back + self.generations,
            title=title,
            story=story,
            credit="Found by Life3D's collision search",
            view=ViewHints(impact=back + self.impact),
        )


Hit = TypeVar("Hit", bound=Collision)


class Collisions(ShownList[Hit]):
    def _table(self) -> Table:
        rows = ((at, hit.label, hit.duration, hit.peak, hit.leaves) for at, hit in enumerate(self))
        return Table(counted(len(self), "collision"), ("Index", "Outcome", "Lasts", "Peak", "Leaves"), rows, len(self))


class CollisionGroups(ShownList[list[Hit]]):
    def _table(self) -> Table:
        rows = ((at, len(hits), hits[0].label, hits[0].leaves) for at, hits in enumerate(self) if hits)
        title = f"{counted(len(self), 'ending')} of {counted(sum(map(len, self)), 'collision')}"
        return Table(title, ("Index", "Collisions", "Outcome", "Leaves"), rows, len(self))


# What collisions can be sorted by, largest first.
ORDERS: dict[str, Callable[[Collision], float]] = {
    "interest": lambda hit: hit.interest,
    "duration": lambda hit: hit.duration,
    "peak": lambda hit: hit.peak,
    "debris": lambda hit: sum(relic.species.population for relic in hit.relics),
}


def _pace(period: int, displacement: Vector) -> float:
    """Generations to travel one site."""
    return period / max(map(abs, displacement)) if any(displacement) else np.inf


def listed(names: Sequence[str]) -> str:
    """Such as `A, B and C`."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def angle(a: Vector, b: Vector) -> int:
    """In whole degrees."""
    across = hypot(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])
    return round(degrees(atan2(across, a[0] * b[0] + a[1] * b[1] + a[2] * b[2])))


def grouped(hits: Iterable[Hit]) -> list[list[Hit]]:
    """Collisions that end alike, in the order in which they first come."""
    groups: dict[object, list[Hit]] = {}
    for hit in hits:
        groups.setdefault((hit.label, frozenset(hit.census.items())), Collisions()).append(hit)
    return CollisionGroups(groups.values())
