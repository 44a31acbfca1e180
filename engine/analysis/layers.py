"""A pattern among barrier cells, taken apart into the layers that the barriers keep from each other."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..pattern import Pattern
from ..spaces import BARRIER_RULE, Slab
from ..world import World


class Layer(NamedTuple):
    """Cells, and the world that they behave as if they were in. That world's z = 0 lies at `floor`."""

    pattern: Pattern
    world: World
    floor: int = 0


def layers(pattern: Pattern, world: World, barriers: Pattern | None) -> list[Layer]:
    """The cells between each two barriers, then those outside. Broken barriers hold nothing, and count as cells."""
    if not barriers or world != World(BARRIER_RULE) or not barriers <= pattern:
        return [Layer(pattern, world)]
    levels, counts = np.unique(barriers.cells[:, 2], return_counts=True)
    sheets = levels[2 * counts > counts.max()].tolist()  # the other planes hold only rims
    rest, found = pattern - barriers, []
    (left, front, _), (right, back, _) = barriers.bounds
    for below, above in pairwise(sheets):
        floor, ceiling = below + 2, above - 2  # nothing is born in the plane beside a barrier
        inside = ((left, front, floor) <= rest.cells) & (rest.cells <= (right, back, ceiling))
        if cells := rest.where(np.all(inside, axis=1)):
            rest -= cells
            found.append(Layer(cells.shift(0, 0, -floor), World(BARRIER_RULE, Slab(above - below - 1)), floor))
    return [*found, Layer(rest, world)]
