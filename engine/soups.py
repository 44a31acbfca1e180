"""Seeded random starting patterns."""

from collections.abc import Sequence
from math import prod

import numpy as np

from .errors import LifeError
from .lattices import CUBIC, Lattice
from .pattern import Pattern

MAX_SITES = 2**27


def soup(size: int | Sequence[int], density: float = 0.2, seed: int = 0, lattice: Lattice = CUBIC) -> Pattern:
    """Each site of a block at the origin, alive with probability `density`."""
    sides = [size] * 3 if isinstance(size, int) else list(size)
    if lattice.flat:
        sides[2:] = [1]
    if len(sides) != 3 or min(sides) < 1 or prod(sides) > MAX_SITES:
        raise LifeError(f"A soup has three sides of 1 or more, and at most {MAX_SITES:,} sites")
    if not 0 <= density <= 1 or seed < 0:
        raise LifeError("A soup's density is from 0 to 1, and its seed is 0 or more")
    # numpy promises that a bit generator's raw stream, unlike a Generator's, never changes.
    draws = np.random.PCG64(seed).random_raw(-(-prod(sides) // 2)).view(np.uint32)
    grid = draws[: prod(sides)].reshape(sides) < density * 2**32
    if lattice.even:
        x, y, z = (axis % 2 == 1 for axis in np.ogrid[: sides[0], : sides[1], : sides[2]])
        grid &= (x ^ y) == z
    return Pattern.from_grid(grid)
