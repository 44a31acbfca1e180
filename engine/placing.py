"""Putting a pattern that came from elsewhere into a world."""

import numpy as np

from .errors import LifeError
from .lattices import Lattice
from .pattern import Pattern
from .rules import Rule
from .spaces import UNBOUNDED, Space
from .world import World


def centring(pattern: Pattern, lattice: Lattice, space: Space | None = None) -> tuple[int, ...]:
    """The shift to the middle of the space, or to the origin, that keeps cells on the lattice."""
    sides = (space or UNBOUNDED).sides
    if any(side and size > side for size, side in zip(pattern.size, sides, strict=True)):
        raise LifeError(f"The pattern is {'x'.join(map(str, pattern.size))}, too large for the {space}")
    corner = [(side - size) // 2 if side else -(size // 2) for size, side in zip(pattern.size, sides, strict=True)]
    shift = np.subtract(corner, pattern.bounds[0])
    if lattice.even and pattern and (pattern.cells[0] + shift).sum() % 2:
        shift[np.argmax([side - size if side else 1 for size, side in zip(pattern.size, sides, strict=True)])] += 1
    return tuple(shift.tolist())


def centred(pattern: Pattern, lattice: Lattice, space: Space | None = None) -> Pattern:
    return pattern.shift(centring(pattern, lattice, space))


def check_world(pattern: Pattern, rule: Rule | None, space: Space | None) -> None:
    """Refuse a pattern that cannot run under its own rule, if it has one."""
    if rule:
        World(rule, space).check(pattern)
