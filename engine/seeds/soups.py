"""Seeded random starting patterns."""

from collections.abc import Sequence
from math import inf, prod
from numbers import Real

import numpy as np

from ..errors import LifeError, is_whole
from ..jobs import Job, finish
from ..lattices import CUBIC, Array, Lattice
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import Box
from ..world import World, check_budget

MAX_SITES = 2**27
MAX_STIRRING = 1000
DENSITY = 0.2
SPARKS = 40 / 70**3  # the density that Bays stirred

# Name: what it mirrors.
MIRRORS = {
    "none": "No symmetry",
    "x": "Left and right mirror each other",
    "diagonal": "The plane x = y is a mirror",
    "xy": "Two mirrors, across x and y",
    "xyz": "Three mirrors, one across each axis",
    "all": "Every symmetry of the lattice",
}


def soup(
    size: int | Sequence[int],
    density: float | None = None,
    seed: int = 0,
    lattice: Lattice = CUBIC,
    symmetry: str = "none",
    stirring: int = 0,
) -> Pattern:
    """Each site of a block at the origin, alive with probability `density`, and mirrored as `symmetry` says.

    `stirring` is Bays's way to a soup: that many generations of rule 4512 within the block. Without
    a `density`, a fifth of the sites are alive or, for stirring, 40 in 343,000 but at least three.
    """
    return finish(soup_job(size, density, seed, lattice, symmetry, stirring))


def soup_job(
    size: int | Sequence[int],
    density: float | None,
    seed: int,
    lattice: Lattice,
    symmetry: str,
    stirring: int,
    budget: float = inf,
) -> Job[Pattern]:
    """`soup` as a job. More cells than `budget` are refused before they are listed."""
    grid = soup_grid(size, density, seed, lattice, symmetry, stirring)
    check_budget(int(np.count_nonzero(grid)), inf if stirring else budget)
    pattern = Pattern.from_grid(grid)
    if stirring:
        pattern = yield from World(Rule((4, 5), (1, 2), lattice), Box(*grid.shape)).advancing(pattern, stirring)
    return pattern


def soup_grid(
    size: int | Sequence[int],
    density: float | None,
    seed: int,
    lattice: Lattice,
    symmetry: str = "none",
    stirring: int = 0,
) -> Array:
    """A soup before it is stirred, as a grid."""
    if not isinstance(lattice, Lattice):
        raise LifeError(f"A soup's lattice is CUBIC, FCC, SQUARE or a rule's `lattice`, not {lattice!r:.40}")
    sides = list(size) if isinstance(size, Sequence | np.ndarray) else [size] * 3
    if lattice.flat:
        sides[2:] = [1]
    if len(sides) != 3 or not all(is_whole(side, 1, MAX_SITES) for side in sides) or prod(map(int, sides)) > MAX_SITES:
        raise LifeError(f"A soup has three sides of 1 or more, and at most {MAX_SITES:,} sites")
    if density is not None and (isinstance(density, bool) or not (isinstance(density, Real) and 0 <= density <= 1)):
        raise LifeError(f"A soup's density is from 0 to 1, not {density}")
    if not is_whole(seed, 0, 2**128):
        raise LifeError(f"A soup's seed is a whole number, 0 or more, not {seed}")
    if not is_whole(stirring, 0, MAX_STIRRING):
        raise LifeError(f"A soup is stirred for 0 to {MAX_STIRRING:,} generations, not {stirring}")
    # numpy promises that a bit generator's raw stream, unlike a Generator's, never changes.
    raw = np.random.PCG64(seed).random_raw(-(-prod(sides) // 2)).view(np.uint32)
    draws = symmetrised(raw[: prod(sides)].reshape(sides), symmetry, lattice)
    sites: Array = np.ones(1, bool)
    if lattice.is_fcc:
        x, y, z = (np.arange(side, dtype=np.int64) % 2 == 1 for side in draws.shape)
        sites = (x[:, None, None] ^ y[:, None]) == z
    if density is None and stirring:
        values = draws[np.broadcast_to(sites, draws.shape)]
        last = min(max(3, round(SPARKS * draws.size)), len(values)) - 1
        grid = draws <= np.partition(values, last)[last]
    else:
        grid = draws < (DENSITY if density is None else density) * 2**32
    alive: Array = grid & sites if lattice.is_fcc else grid
    return alive


def symmetrised(grid: Array, symmetry: str, lattice: Lattice) -> Array:
    """An array whose last three axes are x, y and z, made symmetric by copying one part over the others.

    A diagonal mirror cuts its sides to the shortest. On FCC, a mirror across an axis cuts an even side by one.
    """
    if not isinstance(symmetry, str) or symmetry not in MIRRORS:
        raise LifeError(f'A soup has no symmetry "{symmetry}". Choose from {", ".join(MIRRORS)}')
    if symmetry == "none":
        return grid
    sides = list(grid.shape[-3:])
    swapped = {"diagonal": 2, "all": 2 if lattice.flat else 3}.get(symmetry, 0)
    flipped = {"diagonal": 0, "all": 3}.get(symmetry, len(symmetry))
    sides[:swapped] = [min(sides[:swapped], default=0)] * swapped
    lengths = [side - (lattice.is_fcc and axis < flipped and side % 2 == 0) for axis, side in enumerate(sides)]
    lines = [np.arange(length, dtype=np.int64) for length in lengths]
    x, y, z = np.ix_(*(np.minimum(line, line[::-1]) if axis < flipped else line for axis, line in enumerate(lines)))
    if swapped:
        x, y = np.minimum(x, y), np.maximum(x, y)
    if swapped < 3:
        return grid[..., x, y, z]
    # Plane by plane, since each index would be as large as the whole soup.
    planes = [grid[..., np.minimum(x, k), np.clip(k, x, y), np.maximum(y, k)] for k in z.ravel()]
    return np.concatenate(planes, axis=-1)


def lively_density(rule: Rule) -> float:
    """The density at which the average site has just enough neighbours for a birth. Most rules live there."""
    return min(rule.birth, default=1) / len(rule.lattice.offsets)
