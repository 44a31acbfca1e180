"""The points that a caller asks for, checked and laid on the rule's lattice."""

from collections.abc import Iterable

import numpy as np

from ...errors import LifeError
from ...lattices import Array, Lattice, vector
from ...pattern import Pattern

MAX_DOTS = 3000  # in all the shapes together
MAX_SIDES = (1000, 250, 250)  # of the box around them, in dots, the longest first
MAX_DISTANCE = 1_000_000  # of a point from the origin, on any axis
_ROWS = "A shape is rows of three integers, x, y and z: one row for each dot"


def checked_shapes(shapes: Iterable[Array], lattice: Lattice) -> list[Array]:
    """Each as an (n, 3) array in its own order. On a flat lattice, upright shapes are laid down."""
    given = list(shapes)
    try:
        count = sum(map(len, given))
    except TypeError:
        raise LifeError(_ROWS) from None
    if count > MAX_DOTS:
        raise LifeError(f"Gliders can build up to {MAX_DOTS:,} dots in one run, not {count:,}")
    if not given or not all(map(len, given)):
        raise LifeError("There is nothing to build: each shape needs at least one dot")
    checked = [_checked_points(points) for points in given]
    sides = np.ptp(np.concatenate(checked), axis=0) + 1
    if (np.sort(sides)[::-1] > MAX_SIDES).any():
        most, found = (" x ".join(f"{side:,}" for side in box) for box in (MAX_SIDES, sides))
        raise LifeError(f"The dots must fit in a box of {most}, whichever way round, but they span {found}")
    if not lattice.flat:
        return checked
    if sides[1] > 1 and sides[2] > 1:
        raise LifeError("A 2D rule can build only flat shapes. Choose a 3D rule, such as 5766, for a solid one")
    upward = 2 if sides[2] > 1 else 1
    return [points[:, [0, upward, 2]] * (1, 1, 0) for points in checked]


def _checked_points(points: Array) -> Array:
    distinct, array = len(Pattern(points)), np.array(list(points), np.int64)  # the first refuses what is no number
    if array.shape[1] != 3:
        raise LifeError(_ROWS)
    if distinct < len(array):
        rows, counts = np.unique(array, axis=0, return_counts=True)
        raise LifeError(f"The point {vector(rows[counts.argmax()])} is given twice, but can hold only one dot")
    if abs(array).max() > MAX_DISTANCE:
        raise LifeError(f"The dots must lie within {MAX_DISTANCE:,} of the origin")
    return array
