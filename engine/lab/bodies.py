"""A still life, oscillator or glider through all of time, before generation 0 as well as after."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile, tee
from typing import NamedTuple

import numpy as np

from ..analysis.recognition import LIMIT
from ..analysis.repeats import each_generation, first_repeat, largest_swing
from ..analysis.timetable import approaching_boxes
from ..batch import Batch
from ..lattices import Array, Symmetry, Vector, vector
from ..pattern import Pattern
from ..world import World


class Envelope(NamedTuple):
    """A box that holds every phase of a body while it glides evenly: its corners at generation 0, and its velocity."""

    low: Array
    high: Array
    velocity: Array


@dataclass(frozen=True)
class Body:
    """Generation g is `phases[g % period]`, moved by `displacement` for each whole period."""

    phases: tuple[Pattern, ...]
    displacement: Vector

    @staticmethod
    def of(pattern: Pattern, world: World) -> Body | None:
        """None unless the pattern itself recurs within `LIMIT` generations, without growing far meanwhile."""
        max_population = largest_swing(len(pattern))
        generations = takewhile(lambda later: len(later) <= max_population, each_generation(pattern, world, LIMIT))
        searched, phases = tee(generations)
        repeat = first_repeat(searched, World(world.rule))  # a body takes no account of walls or seams
        if repeat is None or repeat.since or not repeat.period:
            return None
        return Body(tuple(islice(phases, repeat.period)), repeat.displacement)

    @staticmethod
    def with_period(pattern: Pattern, world: World, period: int, displacement: Vector) -> Body:
        """For a pattern that is known to recur."""
        return Body(tuple(world.run(pattern, period - 1)) if period > 1 else (pattern,), displacement)

    @property
    def period(self) -> int:
        return len(self.phases)

    @cached_property
    def batch(self) -> Batch:
        """The phases."""
        return Batch.of(self.phases)

    @cached_property
    def envelope(self) -> Envelope:
        velocity = np.divide(self.displacement, self.period)
        bounds = np.array([phase.bounds for phase in self.phases], np.int64)
        corners = bounds - np.outer(range(self.period), velocity)[:, None]
        return Envelope(corners.min(axis=(0, 1)), corners.max(axis=(0, 1)), velocity)

    def at(self, generation: int) -> Pattern:
        laps, phase = divmod(generation, self.period)
        return self.phases[phase].shift([laps * step for step in self.displacement])

    def during(self, times: Array, offset: Array | int = 0) -> Batch:
        """Pattern i is the body at generation `times[i]`, moved by `offset`."""
        laps, phases = np.divmod(times, self.period)
        chosen = self.batch.take(phases).shifted(np.outer(laps, self.displacement) + offset)
        return Batch(np.arange(len(laps), dtype=np.int64), chosen.sizes, chosen.columns, chosen.states)

    def populations(self, times: Array) -> Array:
        populations: Array = self.batch.sizes[times % self.period]
        return populations

    def sides(self, times: Array) -> Array:
        """[time, axis]: the sides of its bounding box."""
        sides: Array = self.batch.sides.T[times % self.period]
        return sides

    def doubled_centres(self, times: Array) -> Array:
        """[time, axis]: twice the centre of its bounding box, which makes it a whole number."""
        laps, phases = np.divmod(times, self.period)
        centres: Array = (2 * self.batch.low + self.batch.sides - 1).T[phases] + 2 * np.outer(laps, self.displacement)
        return centres

    def later(self, generation: int) -> Body:
        """The same body, with its clock set so that this generation becomes generation 0."""
        return Body(tuple(self.at(generation + phase) for phase in range(self.period)), self.displacement)

    def shift(self, by: Vector) -> Body:
        return Body(tuple(phase.shift(by) for phase in self.phases), self.displacement)

    def transform(self, symmetry: Symmetry) -> Body:
        heading = vector(np.array(symmetry, np.int64) @ self.displacement)
        return Body(tuple(phase.transform(symmetry) for phase in self.phases), heading)


def approaching_pairs(bodies: Sequence[Body], offsets: Array) -> Array:
    """Rows (i, j) for the bodies, each moved by its offset, that may yet share a neighbour. No others ever will."""
    low, high, velocities = np.array([body.envelope for body in bodies], float).swapaxes(0, 1)
    return approaching_boxes(low + offsets, high + offsets, velocities)
