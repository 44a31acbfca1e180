"""A numba stepper for Bays's rules on a torus, with inner loops that LLVM vectorises."""

import numpy as np
from numba import njit, uint8

from life3d.engine import Rule
from life3d.engine.lattices import Array


def numba(grid: Array, rule: Rule, generations: int) -> Array:
    ends = np.array([end(counts) for counts in (rule.survive, rule.birth) for end in (min, max)], np.uint8)
    grid, spare = grid.copy(), np.empty_like(grid)
    for _ in range(generations):
        _step(grid, spare, ends)
        grid, spare = spare, grid
    return grid


@njit
def _add(a: Array, b: Array, c: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = uint8(a[i] + b[i] + c[i])


@njit
def _apply(alive: Array, totals: Array, ends: Array, out: Array) -> None:
    survive_from, survive_span = uint8(ends[0] + 1), uint8(ends[1] - ends[0])
    birth_from, birth_span = ends[2], uint8(ends[3] - ends[2])
    for i in range(len(out)):
        stays, born = uint8(totals[i] - survive_from) <= survive_span, uint8(totals[i] - birth_from) <= birth_span
        out[i] = stays if alive[i] else born


@njit
def _step(grid: Array, out: Array, ends: Array) -> None:
    """A plane at a time, as one long row. The two ends of each true row are then put right."""
    width, height, depth = grid.shape
    planes, results = grid.reshape(width, -1), out.reshape(width, -1)
    padded, sums = np.empty((height + 2) * depth, uint8), np.zeros(height * depth + 2, uint8)
    middle, totals = sums[1:-1], padded[depth:-depth]
    for x in range(width):
        _add(planes[x - 1], planes[x], planes[(x + 1) % width], totals)
        for z in range(depth):
            padded[z], padded[z - depth] = totals[z - depth], totals[z]
        _add(padded, totals, padded[2 * depth :], middle)
        _add(sums, middle, sums[2:], totals)
        for first in range(0, len(totals), depth):
            last = first + depth - 1
            totals[first] = middle[last] + middle[first] + middle[first + 1]
            totals[last] = middle[last - 1] + middle[last] + middle[first]
        _apply(planes[x], totals, ends, results[x])
