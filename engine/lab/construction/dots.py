"""What a dot can be under a rule, and the collisions that make it and erase it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...analysis.orientations import symmetry_matrices
from ...analysis.species import Species
from ...errors import LifeError
from ...jobs import Job
from ...lattices import Array, Lattice
from ...pattern import Pattern
from ...rules import Rule
from ...world import World
from ..bodies import Body
from ..encounters import Collision, Outcome, colliding
from ..encounters.named_bodies import named_bodies

MAX_PERIOD = 4  # of a dot
MAX_SIDE = 5
_SEARCH = 48, 200  # generations after an impact, and cells gained. A longer or larger collision needs too much room
_REACTIONS = 24  # kept for each dot, the briefest first


@dataclass(frozen=True, eq=False)
class Reaction:
    """A collision that makes or erases one dot. In the collision's own time and place, that dot is `dot`."""

    hit: Collision
    dot: Body

    @cached_property
    def cells(self) -> Array:
        """Rows of generation, x, y and z, from the start until it has settled."""
        return timed_cells(list(self.hit.world.run(self.hit.start, self.hit.settled - 1)), 0)

    @cached_property
    def gliders(self) -> list[Body]:
        return [
            body.later(time).transform(symmetry).shift(offset)
            for _, body, time, symmetry, offset in self.hit.entrants
            if any(body.displacement)
        ]

    @cached_property
    def births_in_flight(self) -> float:
        """Of its gliders together, in a generation."""
        return sum(map(birth_rate, self.gliders))

    def lifetimes(self, start: int) -> float:
        """About how many cells live in it and its gliders' flight, if it starts at this generation."""
        return self.births_in_flight * start + len(self.cells)

    def placings(self, dot: Body) -> list[tuple[Array, Array, int]]:
        """Each matrix, shift and delay that turn this reaction's dot into `dot`."""
        matrices = symmetry_matrices(self.hit.world.rule.lattice)
        turned = self.dot.phases[0].cells @ matrices.swapaxes(1, 2)
        corners, found = turned.min(axis=1), []
        for delay, phase in enumerate(dot.phases):
            if len(phase) == turned.shape[1]:
                shifts = phase.cells.min(axis=0) - corners
                alike = ((turned + shifts[:, None])[:, :, None] == phase.cells).all(axis=3).any(axis=2).all(axis=1)
                found += [(matrices[turn], shifts[turn], delay) for turn in np.flatnonzero(alike)]
        return found


@dataclass(eq=False)
class Dot:
    """A still life or a small oscillator around the origin, turned to look as large as it can from the front."""

    species: Species
    body: Body
    area: float  # sites that it covers, seen from the front
    glider: Pattern
    makers: list[Reaction]
    _erasers: list[Reaction] | None = field(default=None, repr=False)

    @cached_property
    def sites(self) -> Array:
        """Those of all its phases."""
        return Pattern.union(self.body.phases).cells

    @cached_property
    def side(self) -> int:
        return int(np.ptp(self.sites, axis=0).max()) + 1

    def erasers_job(self) -> Job[list[Reaction]]:
        if self._erasers is None:
            hits = yield from colliding(self.glider, self.body.phases[0], World(self.species.rule), *_SEARCH)
            self._erasers = []
            for hit in _briefest([hit for hit in hits if hit.outcome is Outcome.ANNIHILATION]):
                phases = tuple(map(hit.entrants[1].at, range(self.body.period)))
                self._erasers.append(Reaction(hit, Body(phases, (0, 0, 0))))
        return self._erasers


def birth_rate(body: Body) -> float:
    """Cells born in a generation, on average."""
    return sum(len(body.at(time + 1) - body.at(time)) for time in range(body.period)) / body.period


def timed_cells(patterns: list[Pattern], first: int) -> Array:
    """Rows of generation, x, y and z, for patterns that follow one another."""
    times = np.arange(first, first + len(patterns), dtype=np.int64).repeat([len(pattern) for pattern in patterns])
    return np.column_stack([times, np.concatenate([pattern.cells for pattern in patterns])])


_dots_by_rule: dict[Rule, list[Dot]] = {}


def dots_job(rule: Rule) -> Job[list[Dot]]:
    """What two of the rule's smallest gliders can make. If that is nothing, the next glider is tried."""
    gliders = [body.phases[0] for body in named_bodies(rule).values() if any(body.displacement)]
    if not gliders:
        raise LifeError(f"No glider is known under rule {rule}, so there is nothing to build with. Try 5766 or 4555")
    for glider in gliders:
        if not _dots_by_rule.get(rule):
            hits = yield from colliding(glider, glider, World(rule), *_SEARCH)
            _dots_by_rule[rule] = _dots_made_by(hits, glider)
    if not _dots_by_rule[rule]:
        raise LifeError(
            f"Under rule {rule}, no two known gliders collide to leave one still life or small oscillator. "
            "Try 5766 or 4555"
        )
    return _dots_by_rule[rule]


def _dots_made_by(hits: list[Collision], glider: Pattern) -> list[Dot]:
    by_species: dict[Species, list[Collision]] = {}
    for hit in hits:
        if len(hit.relics) == 1 and not hit.gliders:
            by_species.setdefault(hit.relics[0].species, []).append(hit)
    dots = []
    for species, makers in by_species.items():
        if species.period <= MAX_PERIOD and max(Pattern.union(species.phases).size) <= MAX_SIDE:
            body, area = _facing_front(Body(species.phases, (0, 0, 0)), species.rule.lattice)
            dots.append(Dot(species, body, area, glider, [_maker(hit, species.period) for hit in _briefest(makers)]))
    return dots


def _maker(hit: Collision, period: int) -> Reaction:
    made = Body.with_period(hit.result, hit.world, period, (0, 0, 0))
    return Reaction(hit, made.later(-hit.settled))


def _briefest(hits: list[Collision]) -> list[Collision]:
    return sorted(hits, key=lambda hit: (hit.duration, hit.peak))[:_REACTIONS]


def _facing_front(body: Body, lattice: Lattice) -> tuple[Body, float]:
    """Centred, and with the area that it then covers."""
    in_view = [0, 1 if lattice.flat else 2]

    def area(matrix: Array) -> float:
        return (
            sum(len({*map(tuple, (phase.cells @ matrix[in_view].T).tolist())}) for phase in body.phases) / body.period
        )

    areas = [area(matrix) for matrix in symmetry_matrices(lattice)]
    turned = body.transform(lattice.symmetries[areas.index(max(areas))])
    x, y, z = (-((low + high) // 2) for low, high in zip(*Pattern.union(turned.phases).bounds, strict=True))
    return turned.shift((x, y + (x + y + z) % 2 * lattice.is_fcc, z)), max(areas)
