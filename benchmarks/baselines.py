"""What a good numpy programmer would write instead of Life3D. They share none of its code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:  # inside Blender the package has another name
    from life3d.engine import Pattern, Rule
    from life3d.engine.lattices import Array

_FIELD = 21  # bits of a key for each coordinate


def roll(grid: Array, rule: Rule, generations: int, walled: bool = False, tuned: bool = False) -> Array:
    """Separable `np.roll` on a uint8 torus. If `walled`, the last plane of each axis is kept empty.

    The next state is looked up in a table, or if `tuned`, worked out by comparisons.
    """
    apply = _compare if tuned else _look_up
    for _ in range(generations):
        alive = grid if rule.states == 2 else (grid == 1).view(np.uint8)
        grid = apply(grid, _neighbours(alive, rule), rule)
        for axis in range(grid.ndim) if walled else ():
            grid.swapaxes(0, axis)[-1] = 0
    return grid


def _neighbours(alive: Array, rule: Rule) -> Array:
    def beside(grid: Array, axis: int) -> Array:
        return np.roll(grid, 1, axis) + np.roll(grid, -1, axis)

    if rule.lattice.neighbourhood == "111":
        return reduce(lambda total, axis: total + beside(total, axis), range(alive.ndim), alive) - alive
    x = beside(alive, 0)
    corners, edges, faces = map(int, rule.lattice.neighbourhood)
    xy = beside(x, 1) if corners or edges else x
    either = x + beside(alive, 1) if edges or faces else x
    in_plane = [xy] * edges + [either] * faces
    next_plane = [xy] * corners + [either] * edges + [alive] * faces
    return reduce(np.add, in_plane, beside(reduce(np.add, next_plane), 2))


def _ranges(counts: Iterable[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(sorted(counts)), lambda at: at[1] - at[0]):
        found = [count for _, count in run]
        yield found[0], found[-1]


def _look_up(grid: Array, counts: Array, rule: Rule) -> Array:
    table = _table(rule)
    return table[counts + grid * np.min_scalar_type(len(table) - 1).type(32)]


@cache
def _table(rule: Rule) -> Array:
    return _compare(*np.indices((rule.states, 32), np.uint8), rule).ravel()


def _compare(grid: Array, counts: Array, rule: Rule) -> Array:
    def within(wanted: Iterable[int]) -> Array:
        tests = [counts == low if low == high else (counts >= low) & (counts <= high) for low, high in _ranges(wanted)]
        return reduce(np.logical_or, tests or [np.zeros(counts.shape, bool)])

    lives = ((grid == 1) & within(rule.survive)) | ((grid == 0) & within(rule.birth))
    if rule.states == 2:
        return lives.view(np.uint8)
    ageing = (grid > 0) & (grid < rule.states - 1) & ~lives
    return (grid + np.uint8(1)) * ageing + lives


def convolve(grid: Array, rule: Rule, generations: int) -> Array:
    """`scipy.ndimage.convolve` on a torus, for a rule that counts all 26 neighbours."""
    from scipy import ndimage

    weights = np.ones((3, 3, 3), np.uint8)
    weights[1, 1, 1] = 0
    for _ in range(generations):
        grid = _compare(grid, ndimage.convolve(grid, weights, mode="wrap"), rule)
    return grid


def keys(cells: Array, rule: Rule, generations: int) -> Array:
    """Count sorted packed coordinates, for a two-state rule and cells within a million of the origin."""
    places = 1 << _FIELD * np.arange(2, -1, -1)
    live = np.sort((cells + (1 << _FIELD - 1)) @ places)
    steps = np.array(rule.lattice.offsets) @ places
    table = np.array([[count in wanted for count in range(27)] for wanted in (rule.birth, rule.survive)])
    for _ in range(generations):
        if not len(live):
            break
        sites, counts = np.unique(live[:, None] + steps, return_counts=True)
        alive = live.take(np.searchsorted(live, sites), mode="clip") == sites
        live = sites[table[alive.view(np.uint8), counts]]
    unpacked: Array = live[:, None] // places % (1 << _FIELD) - (1 << _FIELD - 1)
    return unpacked


def same_grid(pattern: Pattern, grid: Array) -> bool:
    grid = np.atleast_3d(grid)
    return len(pattern) == np.count_nonzero(grid) and np.array_equal(pattern.grid((0, 0, 0), grid.shape), grid)


def same_cells(pattern: Pattern, cells: Array) -> bool:
    return np.array_equal(pattern.cells, cells)
