"""One patch of action in a still pattern, such as a gun between wide barriers: only a grid around it is stepped."""

from math import inf

import numpy as np

from ..bits import Bits
from ..lattices import Array, Vector, vector
from ..pattern import GridPattern, Pattern
from ..rules import Rule
from ..spaces import Space
from .base import Load
from .dense import Dense, window
from .kernel import depth


class Focus(Dense):
    """Change spreads by one site a generation at most. Until it can reach the grid's open faces, they are held."""

    @staticmethod
    def estimate(load: Load, rule: Rule, space: Space) -> tuple[float, float]:
        start, whole = Dense.estimate(load, rule, space)
        if load.stirring is None or whole == inf:
            return inf, inf
        return 2 * start, 1.15 * Dense.estimate(load._replace(bounds=load.stirring), rule, space)[1]

    def start(self, pattern: Pattern, load: Load) -> None:
        assert load.stirring
        super().start(pattern, load._replace(bounds=load.stirring))
        self.cost *= 1.15
        self._safe_until -= 1
        self._scenery, self._whole = pattern, load
        self._outside = len(pattern) - self._bits().population()
        inside = np.ones(self._shape, np.uint8)
        for axis, end, _ in self._open:
            inside.swapaxes(0, axis)[end] = 0
        free = Pattern.from_grid(inside).bits((0, 0, 0), self._shape, 1).words
        self._mask = free if self._mask is None else free & self._mask
        self._held = self._inner[0] & ~free

    def _measure_room(self) -> float:
        return self._room(self._stirring()) - 1

    def _generate(self) -> None:
        super()._generate()
        self._inner[1] |= self._held

    def load(self) -> Load:
        part = super().load()
        corners = np.array([*part.bounds, *self._whole.bounds], np.int64)
        bounds = vector(corners.min(axis=0)), vector(corners.max(axis=0))
        return part._replace(population=part.population + self._outside, bounds=bounds)

    def pattern(self) -> Pattern:
        bits, extent = self._bits(), Pattern.from_grid(np.ones(self._shape, bool), self._origin)

        def read(origin: Vector, shape: Vector) -> Array:
            states: Array = self._scenery.grid(origin, shape) * (1 - extent.grid(origin, shape)) | bits.grid(
                origin, shape
            )
            return states

        return GridPattern(Bits.of(read, *window(self.load().bounds, self.rule, self.space), depth(self.rule)))
