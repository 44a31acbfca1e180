"""A numba stepper for Bays's rules on a torus, with inner loops that LLVM vectorises."""

import numpy as np
from numba import njit, uint8

from life3d.engine import Rule
from life3d.engine.lattices import Array


def numba(grid: Array, rule: Rule, generations: int) -> Array:
    ends = np.array([end(counts) for counts in (rule.survive, rule.birth) for end in (min, max)], np.uint8)
    grid, spare = grid.copy(), np.empty_like(grid)
    for _ in range(generations):
        _step(grid, spare, *ends)
        grid, spare = spare, grid
    return grid


@njit
def _add(a: Array, b: Array, c: Array, out: Array) -> None:
    for i in range(len(out)):
        out[i] = uint8(a[i] + b[i] + c[i])


@njit
def _step(grid: Array, out: Array, survive_low: int, survive_high: int, birth_low: int, birth_high: int) -> None:
    width, height, depth = grid.shape
    plane, line, totals = np.empty((height, depth), uint8), np.empty(depth + 2, uint8), np.empty(depth, uint8)
    inner, after = line[1:-1], line[2:]
    survive_from, survive_span = uint8(survive_low + 1), uint8(survive_high - survive_low)
    birth_span = uint8(birth_high - birth_low)
    for x in range(width):
        _add(grid[x - 1].ravel(), grid[x].ravel(), grid[(x + 1) % width].ravel(), plane.ravel())
        for y in range(height):
            _add(plane[y - 1], plane[y], plane[(y + 1) % height], inner)
            line[0], line[-1] = line[-2], line[1]
            _add(line, inner, after, totals)
            before, result = grid[x, y], out[x, y]
            for z in range(depth):
                stays, born = (
                    uint8(totals[z] - survive_from) <= survive_span,
                    uint8(totals[z] - birth_low) <= birth_span,
                )
                result[z] = stays if before[z] else born
