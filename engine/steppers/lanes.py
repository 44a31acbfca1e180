"""Many small universes at once: each bit of a word belongs to a universe of its own."""

from math import prod

import numpy as np

from ..lattices import Array, Vector
from ..rules import Rule
from .kernel import Kernel, execute, state_digits

LANES = 8  # numpy's vector loops move bytes as fast as longer words, and fewer bits stand idle
_BITS = np.arange(LANES, dtype=np.uint8)[:, None]


class Lanes:
    """`count` windows of one shape. Window u is bit u // groups of the bytes of grid u % groups.

    A window is exact for as long as its outermost sites were empty before each step. Those for
    which that failed are marked in `spilled`, and hold nonsense that cannot reach the others.
    """

    def __init__(self, rule: Rule, shape: Vector, count: int, sites: Array, states: Array) -> None:
        """`sites` are flat indices into [window, x, y, z], in the order of their windows."""
        self._count, self._groups = count, -(-count // LANES)
        walls = np.full(shape, 255, np.uint8)
        walls[1:-1, 1:-1, slice(None) if rule.lattice.flat else slice(1, -1)] = 0
        self._walls = walls.ravel()
        strides = (shape[1] * shape[2], shape[2], 1)
        size, slack = self._groups * prod(shape), sum(strides)
        flat = np.zeros((2, state_digits(rule), size + 2 * slack), np.uint8)
        self._words = flat[:, :, slack:-slack]
        self._grids = [words.reshape(-1, self._groups, prod(shape)) for words in self._words]
        cuts = np.searchsorted(sites, np.arange(LANES + 1, dtype=np.int64) * size)
        for lane in range(LANES):
            rows = slice(cuts[lane], cuts[lane + 1])
            at = sites[rows] - lane * size
            for digit, words in enumerate(self._words[0]):
                words[at] |= (states[rows] >> digit & 1) << lane
        kernel = Kernel(rule, strides)
        self._plans = [kernel.plan(source, target, slack, slack + size) for source, target in (flat, flat[::-1])]
        self._spills = np.zeros(self._groups, np.uint8)
        self._now = 0

    def step(self, walls_empty: bool = False) -> None:
        """`walls_empty` saves looking, where the caller knows that nothing can have got that far."""
        if not walls_empty:
            grid = self._grids[self._now]
            touched = np.bitwise_or.reduce(grid & self._walls, axis=(0, 2))
            grid[:, np.flatnonzero(touched)] &= ~self._walls
            self._spills |= touched
        execute(self._plans[self._now])
        self._now ^= 1

    @property
    def spilled(self) -> Array:
        return np.unpackbits(self._spills[None], axis=0, bitorder="little").ravel()[: self._count].view(bool)

    def cells(self) -> tuple[Array, Array]:
        """Sorted sites and their states, in the form that the constructor takes."""
        words = self._words[self._now]
        used = np.flatnonzero((words[0] if len(words) == 1 else np.bitwise_or.reduce(words)) != 0)
        states = np.zeros((LANES, len(used)), np.uint8)
        for digit, bits in enumerate(words):
            states |= (bits[used] >> _BITS & 1) << digit
        found = np.flatnonzero(states != 0)
        return (used + np.arange(LANES, dtype=np.int64)[:, None] * words.shape[1]).ravel()[found], states.ravel()[found]
