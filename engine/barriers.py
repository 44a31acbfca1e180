"""Bays's time-space barriers for rule 5766, as real cells.

A barrier is a plane tiled by a 3 x 3 square with an empty centre. Each of its cells has seven
neighbours and each site beside it eight or more, so it stands, and nothing is born next to it.
"""

import numpy as np

from .errors import LifeError
from .pattern import Pattern

MAX_SIDE = 2000
MAX_LAYERS = 100
RIM = 7  # life must stay this far inside a finite barrier's outline

# One corner of the rim, counted inward from the outside: the sheet's own plane, then the plane
# on either side of it. The last three rows and columns repeat along an edge.
_CORNER = """
......##. .........
.....#... ......###
.....#... .....#..#
.....#### .........
......### .........
.###..##. ..#......
#..###### .#.......
#..###### .#.......
...##.##. .##......
"""


def sheet(width: int, height: int, z: int = 0) -> Pattern:
    """A piece of endless barrier. It stands on a torus whose sides are multiples of 3."""
    _check_sides(width, height)
    x, y = np.indices((width, height), np.int64, sparse=True)
    return Pattern.from_grid((x % 3 != 1) | (y % 3 != 1), (0, 0, z))


def barrier(width: int, height: int, z: int = 0) -> Pattern:
    """A finite barrier in planes z - 1 to z + 1, held by a rim. Each side is 14, 17, 20, ..."""
    _check_sides(width, height)
    for side in (width, height):
        if side != valid_side(side):
            raise LifeError(f"A barrier's side is 14, 17, 20, ...: the next after {side} is {valid_side(side)}")
    rows = np.array([[mark == "#" for mark in row] for row in _CORNER.split()], bool)
    corner = np.stack([rows[1::2].T, rows[::2].T, rows[1::2].T], axis=2)
    lines = (np.arange(side, dtype=np.int64) for side in (width, height))
    inward = [np.minimum(line, line[::-1]) for line in lines]
    x, y = (np.where(depth < 6, depth, 6 + depth % 3) for depth in inward)
    return Pattern.from_grid(corner[np.ix_(x, y)], (0, 0, z - 1))


def sandwich(width: int, height: int, gap: int = 4, layers: int = 1) -> Pattern:
    """Two finite barriers with `gap` planes between them. Life may use planes 0 to gap - 3.

    Each further layer adds a barrier, and room for life `gap + 1` planes higher.
    """
    if gap < 4:
        raise LifeError(f"Finite barriers need a gap of 4 planes or more, not {gap}")
    if not 1 <= layers <= MAX_LAYERS or (layers + 1) * width * height > 2 * MAX_SIDE**2:
        raise LifeError(
            f"A stack has 1 to {MAX_LAYERS} layers, and barriers of {2 * MAX_SIDE**2:,} sites in all at most"
        )
    lowest = barrier(width, height, -2)
    return Pattern.union(lowest.shift(0, 0, level * (gap + 1)) for level in range(layers + 1))


def lift(flat: Pattern) -> Pattern:
    """Bays's expansion of a 2D pattern: its cells in the planes z = 0 and z = 1."""
    if flat.cells[:, 2].any() or flat.top_state > 1:
        raise LifeError("Only a two-state pattern in the plane z = 0 can be lifted")
    return flat | flat.shift(0, 0, 1)


def project(pattern: Pattern) -> Pattern | None:
    """The 2D pattern of which this is the expansion, at any height; None if there is none."""
    level = pattern.shift(0, 0, -pattern.bounds[0][2])
    flat = level.where(level.cells[:, 2] == 0)
    return flat if flat | flat.shift(0, 0, 1) == level else None


def valid_side(least: int) -> int:
    """The shortest side of a finite barrier that is `least` or more."""
    return max(14, least + (2 - least) % 3)


def _check_sides(*sides: int) -> None:
    if not all(1 <= side <= MAX_SIDE for side in sides):
        raise LifeError(f"A barrier's sides are at most {MAX_SIDE:,} cells")
