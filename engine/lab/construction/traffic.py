"""Keeping gliders and their collisions out of each other's way.

Each is held in a *box* that moves evenly for a time. A box is a row of eleven numbers: its low corner and its high
corner at generation 0, its velocity, and its first and last generation. Two boxes *meet* if they ever come near
enough to share a neighbour. The delays of one at which it meets another form one interval, which is found exactly.
"""

from itertools import product

import numpy as np

from ...analysis.clusters import SHARING
from ...lattices import Array

LOW, HIGH, VELOCITY, FIRST, LAST = slice(0, 3), slice(3, 6), slice(6, 9), 9, 10
LONG_AGO = -100_000
_NEAR = SHARING + 0.05  # the excess outweighs rounding, and `_CREEP` over any run
_CREEP = 1e-7  # sites a generation, in place of no relative motion, so that it can be divided by
_PAIRS_OF_CONDITIONS = np.triu_indices(5, 1)

# The 13 directions to a cube's faces, edges and corners. Two gliders' paths that do not cross are apart along one.
_DIRECTIONS = np.array([step for step in product((-1, 0, 1), repeat=3) if step > (0, 0, 0)], float).T


class Traffic:
    """The boxes so far, from generation 0 on."""

    def __init__(self, capacity: int) -> None:
        self._boxes = np.empty((11, capacity), float)
        self._least, self._most = np.empty((2, _DIRECTIONS.shape[1], capacity), np.float32)
        self._count = 0

    def add(self, boxes: Array, start: int) -> None:
        """Boxes whose generations count from `start`."""
        boxes = boxes.copy()
        boxes[:, :6] -= np.tile(boxes[:, VELOCITY], 2) * start
        boxes[:, FIRST:] = np.maximum(boxes[:, FIRST:] + start, 0)
        columns = slice(self._count, self._count + len(boxes))
        self._boxes[:, columns] = boxes.T
        self._least[:, columns], self._most[:, columns] = _swept(boxes)
        self._count += len(boxes)

    def first_free(self, choices: Array, earliest: Array, step: int) -> Array:
        """For each choice of boxes, the first start at which it meets nothing: its `earliest`, or whole steps later."""
        boxes = choices.reshape(-1, 11)
        ours, theirs = self._crossing(boxes)
        since, until = _meeting_delays(boxes.T[:, ours], self._boxes[:, theirs])
        choice = ours // choices.shape[1]
        since = np.ceil((since - earliest[choice]) / step).clip(0)
        until = np.floor((until - earliest[choice]) / step) + 1
        met = since < until
        width = int(until[met].max(initial=0)) + 1
        begun, ended = (
            np.bincount(choice[met] * width + ends[met].astype(np.int64), minlength=len(choices) * width)
            for ends in (since, until)
        )
        meetings = (begun - ended).reshape(-1, width).cumsum(axis=1, dtype=np.int64)
        starts: Array = earliest + step * meetings.argmin(axis=1)
        return starts

    def _crossing(self, boxes: Array) -> tuple[Array, Array]:
        """The pairs of one of these and one of ours whose paths may cross, at whatever times."""
        least, most = (ends[:, :, None] for ends in _swept(boxes))
        overlap = (least <= self._most[:, None, : self._count]).all(axis=0)
        overlap &= (most >= self._least[:, None, : self._count]).all(axis=0)
        ours, theirs = np.divmod(np.flatnonzero(overlap), max(self._count, 1))
        return ours, theirs


def _swept(boxes: Array) -> tuple[Array, Array]:
    """[direction, box]: how far each box reaches either way in all its time, with half of the clearance."""
    centres = (boxes[:, LOW] + boxes[:, HIGH]) / 2 @ _DIRECTIONS
    radii = (boxes[:, HIGH] - boxes[:, LOW] + _NEAR) / 2 @ abs(_DIRECTIONS)
    speeds = boxes[:, VELOCITY] @ _DIRECTIONS
    first, last = speeds * boxes[:, FIRST, None], speeds * boxes[:, LAST, None]
    least, most = centres - radii + np.minimum(first, last), centres + radii + np.maximum(first, last)
    return least.T.astype(np.float32, order="C"), most.T.astype(np.float32, order="C")


def _meeting_delays(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """For pairs of boxes as columns, the least and greatest delay of ours at which the two meet.

    Five conditions each hold our box's own time between two limits that move with the delay: that the two are near on
    each axis, and that each exists. They meet at a delay if no lower limit then lies above an upper one.
    """
    closing = ours[VELOCITY] - theirs[VELOCITY]
    closing[closing == 0] = _CREEP
    one, other = (theirs[LOW] - ours[HIGH] - _NEAR) / closing, (theirs[HIGH] - ours[LOW] + _NEAR) / closing
    lower = np.vstack([np.minimum(one, other), ours[FIRST] - 0.01, theirs[FIRST] - 0.01])
    upper = np.vstack([np.maximum(one, other), ours[LAST] + 0.01, theirs[LAST] + 0.01])
    slopes = np.vstack([theirs[VELOCITY] / closing, np.zeros(ours.shape[1]), -np.ones(ours.shape[1])])
    i, j = _PAIRS_OF_CONDITIONS
    rates = slopes[i] - slopes[j]
    rates[rates == 0] = _CREEP**2
    one, other = (lower[j] - upper[i]) / rates, (upper[j] - lower[i]) / rates
    return np.minimum(one, other).max(axis=0), np.maximum(one, other).min(axis=0)
