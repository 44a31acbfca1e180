"""Putting a pattern in the middle of a space."""

import numpy as np

from .errors import LifeError
from .lattices import Lattice
from .pattern import Pattern
from .spaces import UNBOUNDED, Space


def shift_to_centre(pattern: Pattern, lattice: Lattice, space: Space | None = None) -> tuple[int, ...]:
    """The shift to the middle of the space, or to the origin, that keeps cells on the lattice."""
    sides = (space or UNBOUNDED).sides
    if any(side and size > side for size, side in zip(pattern.size, sides, strict=True)):
        raise LifeError(f"The pattern is {'x'.join(map(str, pattern.size))}, too large for the {space}")
    corner = [(side - size) // 2 if side else -(size // 2) for size, side in zip(pattern.size, sides, strict=True)]
    if lattice.flat and pattern.size[2] <= 1:
        corner[2] = 0
    shift = np.subtract(corner, pattern.bounds[0], dtype=np.int64)
    if lattice.is_fcc and pattern and (pattern.cells[0] + shift).sum(dtype=np.int64) % 2:
        shift[np.argmax([side - size if side else 1 for size, side in zip(pattern.size, sides, strict=True)])] += 1
    return tuple(shift.tolist())


def centred(pattern: Pattern, lattice: Lattice, space: Space | None = None) -> Pattern:
    return pattern.shift(shift_to_centre(pattern, lattice, space))
