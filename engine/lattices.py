"""Lattices as data: which sites exist, which are neighbours, and what leaves both unchanged."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import LifeError

MAX_STATES = 256  # of a site, the empty one included: a state is one byte

Array: TypeAlias = NDArray[Any]
Vector: TypeAlias = tuple[int, int, int]
Bounds: TypeAlias = tuple[Vector, Vector]  # the least and greatest coordinate on each axis
Symmetry: TypeAlias = tuple[Vector, Vector, Vector]  # the rows of a signed permutation matrix


def vector(values: Any) -> Vector:
    """Three integers of any type as plain ones."""
    x, y, z = values
    return int(x), int(y), int(z)


# The identity comes first.
SYMMETRIES: tuple[Symmetry, ...] = tuple(
    (vector(rows[0]), vector(rows[1]), vector(rows[2]))
    for axes in permutations(range(3))
    for signs in product((1, -1), repeat=3)
    for rows in [np.eye(3)[list(axes)] * np.array(signs, np.int64)[:, None]]
)


@dataclass(frozen=True)
class Lattice:
    """`neighbourhood` is Bays's three digits, which switch on corners, edges and faces."""

    name: str
    neighbourhood: str = "111"

    @property
    def flat(self) -> bool:
        """Only the plane z = 0 exists."""
        return self.name == "square"

    @property
    def is_fcc(self) -> bool:
        """Only sites with even x + y + z exist."""
        return self.name == "fcc"

    @cached_property
    def offsets(self) -> tuple[Vector, ...]:
        return tuple(
            vector(step)
            for step in product((-1, 0, 1), (-1, 0, 1), (0,) if self.flat else (-1, 0, 1))
            if any(step) and self.neighbourhood[step.count(0)] == "1"
        )

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        return tuple(s for s in SYMMETRIES if not self.flat or s[2] == (0, 0, 1))

    def holds(self, cells: Array) -> Array:
        """For each row of an (n, 3) array, whether it is a site."""
        x, y, z = cells.T
        on_site: Array = (z if self.flat else (x + y + z) & self.is_fcc) == 0
        return on_site


def cubic(neighbourhood: str = "111") -> Lattice:
    """The cubic lattice of Bays's Life.001 to Life.111."""
    if neighbourhood not in {f"{n:03b}" for n in range(1, 8)}:
        raise LifeError(f"Life.{neighbourhood} is no neighbourhood: use Life.001 to Life.111")
    return Lattice("cubic", neighbourhood)


CUBIC = cubic()
FCC = Lattice("fcc", "010")
SQUARE = Lattice("square")
