"""What a brush leaves: a dab of soup, or a glider that heads one way."""

from functools import lru_cache

import numpy as np

from ..lattices import Array, Lattice, Vector
from ..pattern import Pattern

MAX_RADIUS = 20
_MIXERS = (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)  # large odd numbers, as in SplitMix64


@lru_cache(maxsize=4)
def _ball(radius: int, lattice: Lattice) -> Array:
    """The steps to the sites within a radius. On a flat lattice they make a disc."""
    reach = np.array([radius, radius, 0 if lattice.flat else radius], np.int64)
    steps: Array = np.indices(tuple(2 * reach + 1), np.int64).reshape(3, -1).T - reach
    ball: Array = steps[lattice.holds(steps) & ((steps**2).sum(axis=1, dtype=np.int64) <= radius * (radius + 1))]
    return ball


def dab(centre: Vector, radius: int, lattice: Lattice, density: float = 1, seed: int = 0) -> Pattern:
    """A share of the sites around one. The seed and the site alone decide which, so overlapping dabs get no denser."""
    sites = _ball(radius, lattice) + np.array(centre, np.int64)
    mixed = np.full(len(sites), seed, np.uint64)
    for column, mixer in zip(sites.T, _MIXERS, strict=True):
        mixed = (mixed + column.astype(np.uint64)) * np.uint64(mixer)
        mixed ^= mixed >> np.uint64(31)
    draws = (mixed * np.uint64(_MIXERS[0])) >> np.uint64(32)
    return Pattern(sites[draws < density * 2**32])


def aimed(glider: Pattern, displacement: Vector, lattice: Lattice, way: Array) -> tuple[Pattern, Array]:
    """The glider turned to head as nearly along `way` as it can, and its displacement then."""
    turns = np.array(lattice.symmetries, np.int64)
    headings = turns @ np.array(displacement, np.int64)
    best = int((headings @ way).argmax())
    return glider.transform(lattice.symmetries[best]), headings[best]


def centred_on(pattern: Pattern, site: Vector, lattice: Lattice) -> Pattern:
    """As nearly as the lattice allows."""
    step = np.array(site, np.int64) - np.array(pattern.bounds, np.int64).sum(axis=0, dtype=np.int64) // 2
    step[0] += not lattice.holds(step[None])[0]
    return pattern.shift(step)
