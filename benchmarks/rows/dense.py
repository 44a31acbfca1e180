"""Crowded space.

Each soup is still changing at its last generation, so none of the work is skipped.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from life3d.engine import Box, Pattern, Rule, Torus, World, soup

from ..baselines import convolve, roll, same_grid
from ..harness import Row, timed, versus


def _against_roll(
    text: str, side: int, space: str, generations: int, gain: float, density: float = 0.2
) -> Iterator[Row]:
    rule = Rule.parse(text)
    axes = 2 if rule.lattice.flat else 3
    sides, margin = (side, side, side if axes == 3 else 1), 12 * (space == "unbounded")
    seed = soup(sides, density, 1, rule.lattice)
    if margin:
        seed = seed.shift(margin, margin, margin * (axes == 3))
    world = World(rule, {"torus": Torus(*sides), "box": Box(*sides), "unbounded": None}[space])
    room = side + 2 * margin + (space == "box")
    grid = seed.grid((0, 0, 0), (room, room, room if axes == 3 else 1)).squeeze()
    work = f"{text}, {side}{'²³'[axes - 2]} {space}, {generations} generations"
    ours = timed(lambda: world.advance(seed, generations))
    rolled, tuned = (timed(partial(roll, grid, rule, generations, space == "box", tuned)) for tuned in (False, True))
    yield versus(work, ours, "roll", rolled, same_grid, gain)
    yield versus("", ours, "tuned roll", tuned, same_grid)


def bench_torus() -> Iterator[Row]:
    from ..compiled import numba

    for text, density in (("4555", 0.2), ("5766", 0.25)):
        rule, seed = Rule.parse(text), soup(256, density, 1)
        advance, grid = World(rule, Torus(256, 256, 256)).advance, seed.grid((0, 0, 0), (256, 256, 256))
        work, ours = f"{text}, 256³ torus, 50 generations", timed(partial(advance, seed, 50))
        rolled = timed(partial(roll, grid, rule, 50))
        yield versus(work, ours, "roll", rolled, same_grid, gain=18)
        numba(grid, rule, 1)
        yield versus("", ours, "tuned roll", timed(partial(roll, grid, rule, 50, tuned=True)), same_grid)
        yield versus("", ours, "numba, one core", timed(partial(numba, grid, rule, 50)), same_grid, gain=2)

    listed = Pattern(np.argwhere(grid))
    yield versus("The same from a list of cells", timed(lambda: advance(listed, 50)), "roll", rolled, same_grid)
    few = timed(lambda: advance(seed, 5))
    yield versus("The same for 5 generations", few, "scipy", timed(lambda: convolve(grid, rule, 5)), same_grid)


def bench_rules() -> Iterator[Row]:
    yield from _against_roll("5766", 128, "torus", 40, 12, density=0.25)
    yield from _against_roll("4555", 500, "torus", 10, 12)
    yield from _against_roll("Clouds", 199, "box", 50, 12, density=0.55)
    yield from _against_roll("4555", 150, "unbounded", 50, 12)
    yield from _against_roll("FCC 3333", 150, "torus", 50, 12)
    yield from _against_roll("Crystal Growth 1", 171, "box", 50, 12, density=0.001)
    yield from _against_roll("Life.110 4544", 131, "torus", 100, 12)
    yield from _against_roll("3D1,4,8,11,13,17,22/5,7,10,14,19", 141, "torus", 50, 12)
    yield from _against_roll("B3/S23", 2000, "torus", 100, 12)


def bench_small() -> Iterator[Row]:
    yield from _against_roll("4555", 64, "torus", 50, 6)
    yield from _against_roll("Architecture", 64, "torus", 200, 6)


def bench_states() -> Iterator[Row]:
    yield from _against_roll("445", 200, "torus", 30, 5, density=0.1)
    yield from _against_roll("Pyroclastic", 200, "box", 30, 5)
