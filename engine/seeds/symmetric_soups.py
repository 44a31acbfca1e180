"""Seeded soups with any symmetry group, made by the thousand as `steppers.orbits` holds them."""

from zlib import crc32

import numpy as np

from ..lattices import Array
from ..steppers.orbits import Ball, ball
from ..symmetry_groups import Group

WORD = 64  # soups that share a box and a density
BLOCK = 2**16  # soups that come from one stream of random bits
_DIGITS = 8  # binary ones, in a density
_DENSITIES = (0.15, 0.65)  # under six rules, rare gliders came about as often from all of this range
_LEAST_SIDE = 3


def soup_ball(group: Group, size: int) -> Ball:
    """Soups of this size are cut to it. A box's corners would double the work of stepping it."""
    return ball(group, size // 2 + 1)


def symmetric_soups(group: Group, size: int, density: float | None, seed: int, first: int, count: int) -> Array:
    """[orbit, byte]: at least `count` soups of one block, from the `first`, which is a multiple of `WORD`.

    Each fills a box about the group's centre. Its sides are at most `size`, and vary. So does the density, unless one
    is given.
    """
    spans = np.abs(group.from_centre(soup_ball(group, size).sites)) + 1  # the side of the least box with each site
    orbits = np.flatnonzero((spans <= size).all(axis=1))
    # numpy promises that a bit generator's raw stream, unlike a Generator's, never changes.
    stream = np.random.PCG64([seed, crc32(group.name.encode()), first // BLOCK])
    per_word = 4 + _DIGITS * len(orbits)
    draws = stream.advance(first % BLOCK // WORD * per_word).random_raw((-(-count // WORD), per_word)).T
    chances = (draws[:4] >> np.uint64(11)) / 2.0**53
    least = min(_LEAST_SIDE, size)
    sides = least + (chances[:3] * (size - least + 1)).astype(np.int64)
    sides = sides[np.abs(group.matrices).any(axis=0).argmax(axis=1)]  # equal along axes that the group exchanges
    low, high = _DENSITIES if density is None else (density, density)
    level = np.round((low + (high - low) * chances[3]) * 2**_DIGITS).astype(np.int64)
    # A fair bit ORed in takes a chance p to (1 + p) / 2, and ANDed in to p / 2: so the density is built digit by digit.
    alive = np.zeros((len(orbits), len(level)), np.uint64)
    for digit, fair in enumerate(np.split(draws[4:], _DIGITS)):
        alive = np.where(level >> digit & 1, alive | fair, alive & fair)
    alive[:, level == 2**_DIGITS] = ~np.uint64(0)
    words = np.zeros((orbits.max(initial=0) + 1, len(level)), "<u8")
    words[orbits] = alive * (spans[orbits, :, None] <= sides).all(axis=1)
    return words.view(np.uint8)
