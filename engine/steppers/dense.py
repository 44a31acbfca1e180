"""Crowded space: one grid of bits, stepped whole."""

from math import inf, prod

import numpy as np

from ..bits import LANES, Bits, count_bits, slab_shape
from ..lattices import Array, Bounds, Vector, vector
from ..pattern import GridPattern, Pattern
from ..region import Region
from ..rules import Rule
from ..spaces import Space
from .base import COMMON_PERIOD, Stepper, Workload
from .flips import Grid
from .ghosts import Ghosts
from .kernel import BLOCK_BYTES, Kernel, Plan, execute, live_bits, state_digits, step_cost
from .recorder import Recorder
from .threads import ThreadGroup, threads_for

MAX_BITS = 2**33  # sites times digits of the state; the grid is held about four times
_WORK_PER_STEP = 10e6  # work in one call of `step`
_FLIPS_PER_STEP = 1 << 16
_FEW_WORDS = 1 << 14  # whose bits are listed in one go; more would not fit in the cache
_LANE_BITS = (1 << np.arange(LANES, dtype=np.uint8))[:, None]


def grid_window(bounds: Bounds, rule: Rule, space: Space) -> tuple[Vector, Vector]:
    """Origin and shape of a grid with room to grow. On a torus, an axis that reaches the seam is whole."""
    origin, shape = [0, 0, 0], [1, 1, 1]
    for axis, (low, high) in enumerate(list(zip(*bounds, strict=True))[: 3 - rule.lattice.flat]):
        margin = 24 + (high - low) // 32 if rule.lattice.flat else 6 + (high - low) // 64
        start, stop, side = low - margin, high + 1 + margin, space.sides[axis]
        if side and (start <= 0 or stop >= side):
            start, stop = (0, side) if space.wraps else (max(start, 0), min(stop, side))
        origin[axis], shape[axis] = start, stop - start
    return vector(origin), vector(shape)


class Dense(Stepper):
    """`Bits` in a rim of ghosts, so that every neighbour lies at a fixed distance in memory.

    There are two such grids. Each list below holds something for the present one, then for the other.
    """

    @staticmethod
    def estimate(workload: Workload, rule: Rule, space: Space) -> tuple[float, float]:
        shape = grid_window(workload.bounds, rule, space)[1]
        return 500_000 + 0.6 * prod(shape) * state_digits(rule), _cost(shape, rule)

    def start(self, pattern: Pattern, workload: Workload) -> None:
        rule, space = self.rule, self.space
        self._origin, self._shape = origin, shape = grid_window(workload.bounds, rule, space)
        self.cost = _cost(shape, rule)
        self._open_faces = _open_faces(origin, shape, rule, space)
        thickness, height, deep = slab_shape(shape)
        rim = 0 if rule.lattice.flat else 1
        padded = (thickness + 2, height + 2, deep + 2 * rim)
        plane, slack = padded[1] * padded[2], padded[2] + 1
        flat = np.zeros((2, state_digits(rule), prod(padded) + 2 * slack), np.uint8)
        grids = [words[:, slack:-slack].reshape(-1, *padded) for words in flat]
        self._ghosts = [Ghosts.around(grid, shape, space) for grid in grids]
        self._grids = [grid[:, 1:-1, 1:-1, rim : rim + deep] for grid in grids]
        self._grids[0][...] = pattern.bits(origin, shape, state_digits(rule)).words
        self._mask = Bits.of(space.sites.grid, origin, shape, 1).words if isinstance(space, Region) else None

        self._plans = self._make_plans(flat, padded, slack)
        self._threads = ThreadGroup(step_cost(rule, thickness * plane) / 1e9)
        self._started, self._safe_until = self.generation, self.generation + self._safe_generations(workload.bounds)
        self._checkpoint, self._busy = self._grids[0].copy(), workload.busy

    def _make_plans(self, flat: Array, padded: Vector, slack: int) -> list[list[Plan]]:
        """For each of the two grids, a plan for each thread. The grids start `slack` words into `flat`."""
        rule, thickness, plane = self.rule, padded[0] - 2, padded[1] * padded[2]
        threads = threads_for(thickness * plane)
        cuts = [slack + plane + thickness * plane * k // threads for k in range(threads + 1)]
        kernels = [Kernel(rule, (plane, padded[2], 1), work=self.cost * self.remaining) for _ in range(threads)]
        block = BLOCK_BYTES * min(threads, 2)  # longer calls wait less for the interpreter's lock
        return [
            [kernel.plan(source, target, cuts[k], cuts[k + 1], block) for k, kernel in enumerate(kernels)]
            for source, target in (flat, flat[::-1])
        ]

    def _safe_generations(self, bounds: Bounds | None) -> float:
        """For how many generations nothing that spreads from `bounds` can leave the grid."""
        gaps = (abs(bounds[end][axis] - face) for axis, end, face in self._open_faces) if bounds else ()
        return min(gaps, default=inf)

    def _fits(self) -> bool:
        if self.generation >= self._safe_until:
            self._safe_until = self.generation + self._measure_safe_generations()
        return self.generation < self._safe_until

    def _measure_safe_generations(self) -> float:
        return self._safe_generations(self._bits().bounds())

    def step(self) -> bool:
        first, flipped = self.generation, 0
        stop = first + min(
            self.remaining, 1 + int(_WORK_PER_STEP / self.cost), max(COMMON_PERIOD, first - self._started)
        )
        flips: list[Array] = []
        with self._threads:
            while self.generation < stop and flipped < _FLIPS_PER_STEP and self._fits():
                self._compute_next()
                if self.recorder:
                    if (found := self._flips(self.recorder, flipped)) is None:
                        break
                    flips.append(found)
                    flipped += len(found)
                self._swap_grids()
        if self.recorder and flips:
            times, grid = range(first + 1, self.generation + 1), Grid(self._origin, self._shape)
            self.recorder.add(np.concatenate(flips) if flips[1:] else flips[0], times, list(map(len, flips)), grid)
        return self._fits()

    def _compute_next(self) -> None:
        """Fill the other grid from the present one."""
        execute(self._ghosts[0].fill)
        self._threads.execute(self._plans[0])
        execute(self._ghosts[0].tidy + self._ghosts[1].tidy)
        if self._mask is not None:
            self._grids[1] &= self._mask

    def _flips(self, recorder: Recorder, pending: int) -> Array | None:
        """The numbers of the sites at which the two grids differ, if the recorder admits them after `pending` more."""
        changes = (live_bits(self._grids[0]) ^ live_bits(self._grids[1])).ravel()
        may_not_fit = LANES * len(changes) > recorder.room and LANES * np.count_nonzero(changes) > recorder.room
        if may_not_fit:  # they may be far too many to list
            return _site_numbers(changes) if recorder.admits(pending + count_bits(changes)) else None
        found = _site_numbers(changes)
        return found if recorder.admits(pending + len(found)) else None

    def _swap_grids(self) -> None:
        """Make the other grid the present one."""
        self._ghosts.reverse()
        self._grids.reverse()
        self._plans.reverse()
        self.generation += 1
        if (self.generation - self._started) % COMMON_PERIOD == 0:
            self._checkpoint ^= self._grids[0]
            self._busy = _estimate_population(self._checkpoint)
            self._checkpoint[...] = self._grids[0]

    def _bits(self) -> Bits:
        return Bits(self._grids[0].copy(), self._origin)

    def _changing_bounds(self) -> Bounds | None:
        return Bits(self._grids[0] ^ self._grids[1], self._origin).bounds()

    def workload(self) -> Workload:
        middle = vector(start + length // 2 for start, length in zip(self._origin, self._shape, strict=True))
        bits, nowhere = self._bits(), (middle, middle)
        return Workload(
            _estimate_population(bits.words), self._busy, bits.bounds() or nowhere, self._changing_bounds() or nowhere
        )

    def pattern(self) -> Pattern:
        return GridPattern(self._bits())


def _site_numbers(words: Array) -> Array:
    """Of the bits that are set in the flat words of a `Bits`, in order."""
    used, dtype = (words != 0).nonzero()[0], np.int32 if LANES * len(words) < 2**31 else np.int64
    bits, numbers = words.take(used), used.astype(dtype)
    starts = np.arange(0, LANES * len(words), len(words), dtype=dtype)[:, None]
    if len(used) < _FEW_WORDS:
        return np.compress((bits & _LANE_BITS != 0).ravel(), numbers + starts)
    lanes = zip(_LANE_BITS, starts, strict=True)
    return np.concatenate([numbers.compress(bits & lane != 0) + start for lane, start in lanes])


def _open_faces(origin: Vector, shape: Vector, rule: Rule, space: Space) -> list[tuple[int, int, int]]:
    """The faces through which cells could leave, as (axis, 0 or -1, coordinate). The others are walls or seams."""
    return [
        (axis, end, origin[axis] - end * (shape[axis] - 1))
        for axis, side in enumerate(space.sides[: 3 - rule.lattice.flat])
        for end in (0, -1)
        if not side or (origin[axis] + shape[axis] < side if end else origin[axis] > 0)
    ]


def _estimate_population(digits: Array) -> int:
    """About how many sites have a digit set, from the share of bytes that have any."""
    words = digits[0] if len(digits) == 1 else np.bitwise_or.reduce(digits)
    used = int(np.count_nonzero(words))
    return max(used, int(LANES * words.size * (1 - (1 - used / words.size) ** (1 / LANES))))


def _cost(shape: Vector, rule: Rule) -> float:
    if prod(shape) * state_digits(rule) > MAX_BITS:
        return inf
    size = slab_shape(shape)[0] * (shape[1] + 2) * (1 if rule.lattice.flat else shape[2] + 2)
    return float(8000 + step_cost(rule, size / threads_for(size) ** 0.7))
