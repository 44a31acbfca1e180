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

# The 26 directions to a cube's faces, edges and corners. Two gliders' paths that do not cross are apart along one.
_DIRECTIONS = np.array([step for step in product((-1, 0, 1), repeat=3) if any(step)], float).T
_GRADES = np.arange(128, dtype=np.int64)  # into which the sites are divided along each direction
_AROUND = 24  # sites beyond those, that the grades cover too


class Traffic:
    """The boxes so far, from generation 0 on, that are bound for some `sites`."""

    def __init__(self, capacity: int, sites: Array) -> None:
        self._boxes, self._paths = np.empty((11, capacity), float), _Paths(capacity, sites)

    def add(self, boxes: Array, start: int) -> None:
        """Boxes whose generations count from `start`."""
        boxes = boxes.copy()
        boxes[:, :6] -= np.tile(boxes[:, VELOCITY], 2) * start
        boxes[:, FIRST:] = np.maximum(boxes[:, FIRST:] + start, 0)
        self._boxes[:, self._paths.count : self._paths.count + len(boxes)] = boxes.T
        self._paths.add(boxes)

    def first_free(self, choices: Array, earliest: Array, step: int) -> Array:
        """For each choice of boxes, the first start at which it meets nothing: its `earliest`, or whole steps later."""
        boxes = choices.reshape(-1, 11)
        ours, theirs = self._paths.crossing(boxes)
        since, until = _meeting_delays(boxes.T.take(ours, axis=1), self._boxes.take(theirs, axis=1))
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


class _Paths:
    """Finds the boxes whose paths may cross another's, at whatever times.

    For each direction and grade there is a set, as bits, of the boxes that reach that far. A path can cross only those
    that reach its own rear along every direction, so 26 sets are intersected, and no box is looked at.
    """

    def __init__(self, capacity: int, sites: Array) -> None:
        along = sites @ _DIRECTIONS
        self._least, self._scale = along.min(axis=0) - _AROUND, len(_GRADES) / (np.ptp(along, axis=0) + 2 * _AROUND)
        self._reaching = np.zeros((_DIRECTIONS.shape[1], len(_GRADES), capacity // 8 + 1), np.uint8)
        self.count = 0

    def add(self, boxes: Array) -> None:
        for front in self._grades(_swept(boxes)[1]):
            byte, bit = divmod(self.count, 8)
            self._reaching[:, :, byte] |= (front[:, None] >= _GRADES) * np.uint8(128 >> bit)
            self.count += 1

    def crossing(self, boxes: Array) -> tuple[Array, Array]:
        """The pairs of one of these and one that was added."""
        rears, used = self._grades(_swept(boxes)[0]).T, self.count // 8 + 1
        sets = self._reaching[np.arange(len(rears), dtype=np.int64)[:, None], rears, :used]
        bits = np.unpackbits(np.bitwise_and.reduce(sets, axis=0, dtype=np.uint8))
        ours, theirs = np.divmod(np.flatnonzero(bits.view(bool)), 8 * used)
        return ours, theirs

    def _grades(self, reaches: Array) -> Array:
        grades: Array = ((reaches - self._least) * self._scale).clip(0, _GRADES[-1]).astype(np.int64)
        return grades


def _swept(boxes: Array) -> tuple[Array, Array]:
    """[box, direction]: how far each box reaches either way in all its time, with half of the clearance."""
    centres = (boxes[:, LOW] + boxes[:, HIGH]) / 2 @ _DIRECTIONS
    radii = (boxes[:, HIGH] - boxes[:, LOW] + _NEAR) / 2 @ abs(_DIRECTIONS)
    speeds = boxes[:, VELOCITY] @ _DIRECTIONS
    first, last = speeds * boxes[:, FIRST, None], speeds * boxes[:, LAST, None]
    return centres - radii + np.minimum(first, last), centres + radii + np.maximum(first, last)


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
