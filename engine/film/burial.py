"""When each cell lies so deep within solid cells that it need not be drawn.

A site is buried while every site of the cube around it holds a cell. Each site counts with its last lifetime, so that
this is from the latest birth in the cube until the earliest end, and the cost does not follow the generations.

No depth hides a cell from every ray, since the slits between cubes run straight through a solid. Of the rays from a
camera that faces a block squarely, 0.26% end deeper than 8 layers, and 0.11% deeper than 16.
"""

from math import prod
from typing import NamedTuple

import numpy as np

from ..analysis.kinds import Behaviour
from ..analysis.spans import Spans
from ..history import History
from ..lattices import Array, Lattice
from ..packing import Packing, blocks, firsts

DEPTH = 8  # layers of cubes that cover a buried one. Along an axis, a fifth layer still shows through their slits
_MOST_SITES = 8  # of the bounding box, for each lifetime; a run that is more scattered is not looked at


class Burial(NamedTuple):
    """For each lifetime, the generations from `since` up to, not in, `until`. Both are 0 if there are none."""

    since: Array
    until: Array


def burial(history: History, lattice: Lattice, spans: Spans) -> Burial | None:
    """None if no cell is ever buried. Only the cubic lattice fills space, and a barrier's cells are drawn small."""
    if lattice.is_fcc or lattice.flat or (spans.kind == Behaviour.BARRIER).any():
        return None
    count = len(history.births)

    def columns(block: slice) -> Array:
        return history.sites_of(np.arange(block.start, block.stop, dtype=np.int64)).T

    corners = [(part.min(axis=1), part.max(axis=1)) for part in map(columns, blocks(count))]
    packing = Packing(np.concatenate(corners).T)
    if prod(packing.shape) > _MOST_SITES * count or min(packing.shape) <= 2 * DEPTH:
        return None
    begins, ends = np.zeros((2, prod(packing.shape)), np.min_scalar_type(len(history)))
    for block in blocks(count):
        keys = packing.pack(columns(block))
        lasts = np.roll(firsts(keys), -1).nonzero()[0]
        begins[keys[lasts]] = np.maximum(history.births[block][lasts], 0)
        ends[keys[lasts]] = np.minimum(history.deaths[block][lasts] + history.decay, len(history))
    since = _over_cubes(np.maximum, begins.reshape(packing.shape))
    until = _over_cubes(np.minimum, ends.reshape(packing.shape))
    if not (is_buried := since < until).any():
        return None
    grids = [np.pad(times * is_buried, DEPTH).ravel() for times in (since, until)]
    found = Burial(*np.empty((2, count), np.int32))
    for block in blocks(count):
        keys = packing.pack(columns(block))
        found.since[block], found.until[block] = (grid.take(keys) for grid in grids)
    return found


def _over_cubes(extreme: np.ufunc, grid: Array) -> Array:
    """The extreme of each cube that lies within the grid. Each pass doubles the width that is covered."""
    for axis in range(3):
        grid, width = grid.swapaxes(0, axis), 1
        while step := min(width, 2 * DEPTH + 1 - width):
            grid, width = extreme(grid[:-step], grid[step:]), width + step
        grid = grid.swapaxes(0, axis)
    return grid
