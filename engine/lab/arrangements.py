"""A seed's parts as bodies, many times over, with one of them placed differently each time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.clusters import SHARING
from ..batch import Batch, hash_columns
from ..jobs import Job
from ..lattices import Array
from ..pattern import Pattern
from ..steppers.batches import advance_batch
from ..world import World
from .bodies import Body


@dataclass(frozen=True, eq=False)
class Arrangements:
    """In row i, the body at index `moved` starts in `phases[i]`, turned by `matrices[i]` and moved by `offsets[i]`.

    The row stands at its generation `times[i]`, and all the bodies have flown freely until then.
    """

    bodies: tuple[Body, ...]
    moved: int
    phases: Array
    matrices: Array
    offsets: Array
    times: Array

    @staticmethod
    def as_they_lie(bodies: Sequence[Body], time: int) -> Arrangements:
        """One row, in which nothing is moved."""
        phases, offsets = np.zeros(1, np.int64), np.zeros((1, 3), np.int64)
        return Arrangements(tuple(bodies), 0, phases, np.eye(3, dtype=np.int64)[None], offsets, phases + time)

    def __len__(self) -> int:
        return len(self.times)

    def take(self, rows: slice | Array) -> Arrangements:
        columns = self.phases, self.matrices, self.offsets, self.times
        return Arrangements(self.bodies, self.moved, *(column[rows] for column in columns))

    @property
    def courses(self) -> Array:
        """[row, body, axis]: how far each moves in a period."""
        courses = np.tile(np.array([body.displacement for body in self.bodies], np.int64), (len(self), 1, 1))
        courses[:, self.moved] = self.matrices @ self.bodies[self.moved].displacement
        return courses

    def flight_of(self, index: int, later: int | Array = 0) -> Batch:
        """One body `later` generations on, as if it had met nothing. Pattern i is row i."""
        body, times = self.bodies[index], self.times + later
        if index != self.moved:
            return body.during(times)
        return body.during(times + self.phases).turned(self.matrices).shifted(self.offsets)

    def free_flight(self, later: int | Array = 0) -> list[Batch]:
        return [self.flight_of(index, later) for index in range(len(self.bodies))]

    def run_ups(self) -> tuple[Array, Array]:
        """For each row, how many generations ago it started, and its largest population since."""
        moved, peaks = self.bodies[self.moved], np.zeros(len(self), np.int64)
        times = np.arange(self.times.max() + 1, dtype=np.int64)
        of_others = sum(body.populations(times) for body in self.bodies) - moved.populations(times)
        for phase in np.unique(self.phases):
            rows = self.phases == phase
            peaks[rows] = np.maximum.accumulate(of_others + moved.populations(times + phase))[self.times[rows]]
        return self.times, peaks

    def impacts_job(self, world: World, generations: int) -> Job[Array]:
        """For rows at generation 0: when the moved body first affects another, or `generations` + 1 if not by then.

        The other bodies must leave each other alone for that long. A row in which two bodies overlap gets 0.
        """
        impacts = np.where(_overlapping(Batch.overlaid(self.free_flight())), 0, np.int64(generations + 1))
        for time in range(generations):
            within_reach = self._within_reach(time)
            if len(rows := np.flatnonzero((impacts > time) & within_reach.any(axis=1))):
                others = np.flatnonzero(within_reach[rows].any(axis=0)).tolist()
                impacts[rows[self.take(rows)._meets(others, time, world)]] = time + 1
            yield time / generations
        return impacts

    def _meets(self, others: list[int], time: int, world: World) -> Array:
        """For rows at generation 0, whether the step after `time` differs for the moved body's being among these."""
        around = Pattern.union(self.bodies[index].at(time) for index in others)
        copies = Batch.of([around]).take(np.zeros(len(self), np.int64))
        copies = replace(copies, ids=np.arange(len(self), dtype=np.int64))
        together = advance_batch(Batch.overlaid([copies, self.flight_of(self.moved, time)]), world, 1)
        apart = digests(advance_batch(Batch.of([around]), world, 1), 1)
        meets: Array = digests(together, len(self)) != apart + digests(self.flight_of(self.moved, time + 1), len(self))
        return meets

    def _within_reach(self, time: int) -> Array:
        """[row, body]: whether the box around the moved body is within reach of another's."""
        low, high, velocities = np.array([body.envelope for body in self.bodies], float).swapaxes(0, 1)
        centres, reaches = (low + high) / 2 + time * velocities, (high - low) / 2 + SHARING / 2 + 0.01
        own = centres[self.moved] + np.outer(self.phases, velocities[self.moved])
        centre = np.einsum("nij,nj->ni", self.matrices, own) + self.offsets
        reach = abs(self.matrices) @ reaches[self.moved]
        touching: Array = (abs(centre[:, None] - centres) <= reach[:, None] + reaches).all(axis=2)
        touching[:, self.moved] = False
        return touching

    def at(self, times: Array) -> Arrangements:
        return replace(self, times=times)


def digests(batch: Batch, count: int) -> Array:
    """By id, a hash of each pattern where it lies, and 0 for an empty one. Those of patterns laid together add up."""
    sums = np.zeros(count, np.uint64)
    if len(batch):
        sums[batch.ids] = np.add.reduceat(hash_columns(*batch.columns, batch.states), batch.starts, dtype=np.uint64)
    return sums


def lie_within(parts: Batch, wholes: Batch) -> Array:
    """For each pattern of `parts`, whether all its sites are in the pattern of `wholes` at the same index."""
    found = np.isin(_site_hashes(parts), _site_hashes(wholes))
    within: Array = np.logical_and.reduceat(found, parts.starts)
    return within


def _overlapping(batch: Batch) -> Array:
    """For each pattern, whether it lists a site twice."""
    _, which, counts = np.unique(_site_hashes(batch), return_inverse=True, return_counts=True)
    twice: Array = np.logical_or.reduceat(counts[which] > 1, batch.starts)
    return twice


def _site_hashes(batch: Batch) -> Array:
    return hash_columns(*batch.columns, np.arange(len(batch), dtype=np.int64).repeat(batch.sizes))
