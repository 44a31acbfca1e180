"""One patch of action in a still pattern, such as a gun between wide barriers: only a grid around it is stepped."""

from math import inf

import numpy as np

from ..bits import Bits
from ..lattices import Array, Vector, vector
from ..pattern import GridPattern, Pattern
from ..rules import Rule
from ..spaces import Space
from .base import Workload
from .dense import Dense, grid_window
from .kernel import state_digits


class Focus(Dense):
    """Change spreads by one site a generation at most. Until it can reach the grid's open faces, they stay fixed."""

    @staticmethod
    def estimate(workload: Workload, rule: Rule, space: Space) -> tuple[float, float]:
        start, whole = Dense.estimate(workload, rule, space)
        if workload.changing is None or whole == inf:
            return inf, inf
        return 2 * start, 1.15 * Dense.estimate(workload._replace(bounds=workload.changing), rule, space)[1]

    def start(self, pattern: Pattern, workload: Workload) -> None:
        assert workload.changing
        super().start(pattern, workload._replace(bounds=workload.changing))
        self.cost *= 1.15
        self._safe_until -= 1
        self._still_pattern, self._whole = pattern, workload
        self._outside = len(pattern) - self._bits().population()
        inside = np.ones(self._shape, np.uint8)
        for axis, end, _ in self._open_faces:
            inside.swapaxes(0, axis)[end] = 0
        free = Pattern.from_grid(inside).bits((0, 0, 0), self._shape, 1).words
        self._mask = free if self._mask is None else free & self._mask
        self._fixed_faces = self._grids[0] & ~free

    def _measure_safe_generations(self) -> float:
        return self._safe_generations(self._changing_bounds()) - 1

    def _compute_next(self) -> None:
        super()._compute_next()
        self._grids[1] |= self._fixed_faces

    def workload(self) -> Workload:
        part = super().workload()
        corners = np.array([*part.bounds, *self._whole.bounds], np.int64)
        bounds = vector(corners.min(axis=0)), vector(corners.max(axis=0))
        return part._replace(population=part.population + self._outside, bounds=bounds)

    def pattern(self) -> Pattern:
        bits, extent = self._bits(), Pattern.from_grid(np.ones(self._shape, bool), self._origin)

        def read(origin: Vector, shape: Vector) -> Array:
            outside = self._still_pattern.grid(origin, shape) * (1 - extent.grid(origin, shape))
            states: Array = outside | bits.grid(origin, shape)
            return states

        return GridPattern(
            Bits.of(read, *grid_window(self.workload().bounds, self.rule, self.space), state_digits(self.rule))
        )
