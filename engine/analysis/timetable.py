"""Where some objects are in any generation, past or to come, if each goes on as it does now."""

from collections.abc import Callable, Sequence
from math import lcm

import numpy as np

from ..batch import Batch, starts_of
from ..lattices import Array
from ..packing import group_numbers
from ..pattern import Pattern
from ..world import World
from .clusters import SHARING
from .groups import Cells
from .members import Placed
from .motion import LIMIT

MAX_JOINT_PERIOD = LIMIT**2  # of near neighbours that are run to see whether they clash


class Timetable:
    """Generation 0 is now. There must be at least one object."""

    def __init__(self, objects: Sequence[Placed], world: World) -> None:
        self._objects, self._world = objects, world
        self._periods = np.array([len(one.member.phases) for one in objects], np.int64)
        self._displacements = np.array([one.member.displacement for one in objects], np.int64)
        corners = np.array([one.corner for one in objects], np.int64).repeat(self._periods, axis=0)
        self._phases = Batch.of([phase for one in objects for phase in one.member.phases]).shifted(corners)

    def during(self, generations: Array) -> tuple[Cells, Array]:
        """The cells of all the objects in these generations, and the index of each cell's object."""
        owners, when = np.tile(np.arange(len(self._periods), dtype=np.int64), len(generations)), generations
        when = when.repeat(len(self._periods))
        laps, phases = np.divmod(when, self._periods[owners])
        chosen = self._phases.take(starts_of(self._periods)[owners] + phases)
        columns = chosen.shifted(laps[:, None] * self._displacements[owners]).columns
        if self._world.space.wraps:
            columns %= np.array(self._world.space.sides, np.int64)[:, None]
        return Cells(columns, chosen.states, when.repeat(chosen.sizes)), owners.repeat(chosen.sizes)

    def at(self, generation: int) -> Pattern:
        return self.during(np.array([generation], np.int64))[0].pattern()

    def have_parted(self) -> bool:
        """Whether it is sure that none of the objects will ever affect another."""
        velocities = self._displacements / self._periods[:, None]
        starts, owners = starts_of(self._periods), group_numbers(self._periods)
        travel = (np.arange(len(owners), dtype=np.int64) - starts[owners])[:, None] * velocities[owners]
        low = self._phases.low.T - self._phases.low.min(axis=1) - travel  # from a near corner, to be exact as floats
        high = low + self._phases.sides.T - 1
        pairs = approaching_boxes(np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts), velocities)

        def cells_of(indices: list[int], generation: int) -> Pattern:
            return Timetable([self._objects[index] for index in indices], self._world).at(generation)

        return never_clash(pairs, velocities, self._periods.tolist(), cells_of, self._world)


def never_clash(
    pairs: Array,
    velocities: Array,
    periods: Sequence[int],
    cells_of: Callable[[list[int], int], Pattern],
    world: World,
) -> bool:
    """Whether it is sure that the `approaching_boxes` of some objects leave each other alone.

    `cells_of` gives the cells that some of the objects would have in a generation, if undisturbed.
    """
    if (velocities[pairs[:, 0]] != velocities[pairs[:, 1]]).any():
        return False
    # Near neighbours that keep their distance may still clash in some later phase.
    if not (neighbours := sorted(set(pairs.ravel().tolist()))):
        return True
    period = lcm(*(periods[index] for index in neighbours))
    return period <= MAX_JOINT_PERIOD and world.advance(cells_of(neighbours, 0), period) == cells_of(neighbours, period)


def approaching_boxes(low: Array, high: Array, velocities: Array) -> Array:
    """Rows (i, j) for the evenly gliding boxes whose cells may yet share a neighbour. All three are [box, axis]."""
    indices, pairs = np.arange(len(low), dtype=np.int64), []
    for rows in np.array_split(indices[:, None], 1 + len(low) ** 2 // 100_000):
        closing = velocities[rows] - velocities
        # On each axis two boxes are near while closing * time lies between these two.
        least, most = low - high[rows] - SHARING - 0.01, high - low[rows] + SHARING + 0.01
        ends = np.array([least, most], float) / np.where(closing == 0, 1e-30, closing)
        first, last = np.maximum(ends.min(axis=0).max(axis=2), 0), ends.max(axis=0).min(axis=2)
        i, j = np.nonzero((first <= last) & (rows < indices))
        pairs.append(np.column_stack([rows[i, 0], j]))
    return np.concatenate(pairs)
