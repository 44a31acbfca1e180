"""Crowded space: one grid of bits, stepped whole."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from math import prod

import numpy as np

from ..bits import LANES, Bits, count_bits, slab_shape
from ..lattices import Array, Vector, vector
from ..packing import unravel
from ..pattern import GridPattern, Pattern
from ..recorder import Recorder
from ..region import Region
from ..rules import Rule
from ..spaces import Space
from .base import BEAT, Load, Stepper
from .kernel import BLOCK_BYTES, Kernel, Plan, depth, living, run, set_bits, step_cost

MAX_BITS = 2**33  # sites times digits of the state; the grid is held three times
THREAD_BYTES = 1 << 17  # less work than this loses by having a thread of its own
MAX_THREADS = 8  # each holds the interpreter's lock for a twentieth of its time
_BURST = 10e6  # work in one call of `step`
_BURST_FLIPS = 1 << 16


def window(low: Vector, high: Vector, rule: Rule, space: Space) -> tuple[Vector, Vector]:
    """Origin and shape of a grid with room to grow. On a torus, an axis that reaches the seam is whole."""
    origin, shape = [0, 0, 0], [1, 1, 1]
    for axis in range(2 if rule.lattice.flat else 3):
        extent = high[axis] - low[axis]
        margin = 24 + extent // 32 if rule.lattice.flat else 6 + extent // 64
        start, stop, side = low[axis] - margin, high[axis] + 1 + margin, space.sides[axis]
        if side and (start < 0 or stop > side):
            start, stop = (0, side) if space.wraps else (max(start, 0), min(stop, side))
        origin[axis], shape[axis] = start, stop - start
    return vector(origin), vector(shape)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Dense(Stepper):
    """`Bits` in a rim of ghosts: every neighbour lies at a fixed distance in memory, and only ghosts need shifts."""

    @staticmethod
    def estimate(load: Load, rule: Rule, space: Space) -> tuple[float, float]:
        shape = window(load.low, load.high, rule, space)[1]
        return 600_000 + 0.6 * prod(shape) * depth(rule), _cost(shape, rule)

    def start(self, pattern: Pattern) -> None:
        rule, space = self.rule, self.space
        self._origin, self._shape = origin, shape = window(*pattern.bounds, rule, space)
        self._whole = [space.wraps and n == side for n, side in zip(shape, space.sides, strict=True)]
        self._walled = [bool(side) and not space.wraps for side in space.sides]
        self.cost = self._bare_cost = _cost(shape, rule)
        self._thickness, height, deep = slab_shape(shape)
        rim = 0 if rule.lattice.flat else 1
        padded = (self._thickness + 2, height + 2, deep + 2 * rim)
        plane, slack = padded[1] * padded[2], padded[2] + 1
        flat = np.zeros((2, depth(rule), prod(padded) + 2 * slack), np.uint8)
        self._grids = [words[:, slack:-slack].reshape(-1, *padded) for words in flat]
        self._inner = [grid[:, 1:-1, 1:-1, rim : rim + deep] for grid in self._grids]
        self._inner[0][...] = pattern.bits(origin, shape, depth(rule)).words
        self._mask = Bits.of(space.sites.grid, origin, shape, 1).words if isinstance(space, Region) else None

        threads = _threads(self._thickness * plane)
        cuts = [slack + plane + self._thickness * plane * k // threads for k in range(threads + 1)]
        kernels = [Kernel(rule, (plane, padded[2], 1)) for _ in range(threads)]
        block = BLOCK_BYTES * min(threads, 2)  # longer calls wait less for the interpreter's lock
        self._plans: list[list[Plan]] = [
            [kernel.plan(source, target, cuts[k], cuts[k + 1], block) for k, kernel in enumerate(kernels)]
            for source, target in (flat, flat[::-1])
        ]
        self._started, self._safe_until = self.generation, self.generation + self._room(*pattern.bounds)
        self._last_beat, self._busy = self._inner[0][0].copy(), prod(shape)

    def _room(self, low: Vector, high: Vector) -> float:
        """For how many generations nothing can leave the grid."""
        room = np.inf
        for axis in range(2 if self.rule.lattice.flat else 3):
            start, stop = self._origin[axis], self._origin[axis] + self._shape[axis]
            if not self._whole[axis]:
                if not (self._walled[axis] and start == 0):
                    room = min(room, low[axis] - start)
                if not (self._walled[axis] and stop == self.space.sides[axis]):
                    room = min(room, stop - 1 - high[axis])
        return room

    def _fits(self) -> bool:
        if self.generation >= self._safe_until:
            bounds = self._bits().bounds()
            self._safe_until = self.generation + (self._room(*bounds) if bounds else np.inf)
        return self.generation < self._safe_until

    def step(self, most: int) -> bool:
        first, flipped = self.generation, 0
        stop = first + min(most, 1 + int(_BURST / self.cost), 8 * BEAT)
        flips: list[tuple[Array, Array]] = []
        helpers = len(self._plans[0]) - 1
        with ThreadPoolExecutor(helpers) if helpers else nullcontext() as pool:
            while self.generation < stop and flipped < _BURST_FLIPS and self._fits():
                self._generate(pool)
                if self.recorder:
                    if not (found := self._flips(self.recorder)):
                        break
                    flips.append(found)
                    flipped += len(found[0])
                self._turn()
        if self.recorder and flips:
            self.recorder.add(self._sites(flips), range(first + 1, self.generation + 1), [len(f) for f, _ in flips])
            self.cost = 1.3 * self._bare_cost + 15 * flipped / len(flips)
        return self._fits()

    def _generate(self, pool: ThreadPoolExecutor | None) -> None:
        """Fill the second grid from the first."""
        self._fill_ghosts(self._grids[0])
        mine, *others = self._plans[0]
        running = [pool.submit(run, plan) for plan in others] if pool else []
        run(mine)
        for future in running:
            future.result()
        if self._whole[0] or self._walled[0]:
            self._clear_beyond()
        if self._mask is not None:
            self._inner[1] &= self._mask

    def _flips(self, recorder: Recorder) -> tuple[Array, Array] | None:
        """The words and lanes in which the two grids differ, if the recorder admits them."""
        changes = (living(self._inner[0]) ^ living(self._inner[1])).ravel()
        if LANES * np.count_nonzero(changes) > recorder.room:  # they may be far too many to list
            return set_bits(changes) if recorder.admits(count_bits(changes)) else None
        found = set_bits(changes)
        return found if recorder.admits(len(found[0])) else None

    def _turn(self) -> None:
        """Make the second grid the present one."""
        for pair in (self._grids, self._inner, self._plans):
            pair.reverse()
        self.generation += 1
        if (self.generation - self._started) % BEAT == 0:
            now = self._inner[0][0].copy()
            self._last_beat ^= now
            self._last_beat, self._busy = now, _about(self._last_beat)

    def _fill_ghosts(self, grid: Array) -> None:
        for axis in range(1, 2 if self.rule.lattice.flat else 3):
            layers = grid[:, 1:-1].swapaxes(0, axis + 1)
            if self._whole[axis]:
                layers[0], layers[-1] = layers[-2], layers[1]
            elif self._walled[axis]:
                layers[0] = layers[-1] = 0
        width, thickness = self._shape[0], self._thickness
        lane, at = divmod(width, thickness)
        if self._whole[0] and lane < LANES:
            grid[:, at + 1] |= (grid[:, 1] & 1) * np.uint8(1 << lane)
        np.add(grid[:, -2], grid[:, -2], out=grid[:, 0])
        np.right_shift(grid[:, 1], 1, out=grid[:, -1])
        if self._whole[0]:
            if lane == LANES:
                grid[:, -1] |= grid[:, 1] * np.uint8(128)
            lane, at = divmod(width - 1, thickness)
            grid[:, 0] |= grid[:, at + 1] >> lane & 1

    def _clear_beyond(self) -> None:
        """The slabs may hold more planes than the grid has. A step can touch the first two."""
        for x in range(self._shape[0], min(self._shape[0] + 2, LANES * self._thickness)):
            lane, at = divmod(x, self._thickness)
            for grid in self._grids:
                grid[:, at + 1] &= np.uint8(255 - (1 << lane))

    def _sites(self, flips: list[tuple[Array, Array]]) -> Array:
        index, lane = map(np.concatenate, zip(*flips, strict=True))
        near = max(map(abs, self._origin)) + max(self._shape) < 2**31
        sites = unravel(index, self._inner[0].shape[1:], np.int32 if near else np.int64)
        sites[0] += lane.astype(sites.dtype) * self._thickness
        sites += np.array(self._origin, sites.dtype)[:, None]
        return sites

    def _bits(self) -> Bits:
        return Bits(self._inner[0].copy(), self._origin)

    def load(self) -> Load:
        bits = self._bits()
        low, high = bits.bounds() or (self._origin, self._origin)
        population = _about(np.bitwise_or.reduce(bits.words))
        return Load(population, min(self._busy, 2 * population), low, high)

    def pattern(self) -> Pattern:
        return GridPattern(self._bits())


def _about(words: Array) -> int:
    """About how many bits are set, from the share of bytes that have any."""
    used = int(np.count_nonzero(words))
    return max(used, int(LANES * words.size * (1 - (1 - used / words.size) ** (1 / LANES))))


def _threads(size: int) -> int:
    return 1 if size < 2 * THREAD_BYTES else min(_cores(), MAX_THREADS, size // THREAD_BYTES)


def _cost(shape: Vector, rule: Rule) -> float:
    size = (shape[0] // LANES + 1) * (shape[1] + 2) * (1 if rule.lattice.flat else shape[2] + 2)
    if LANES * size * depth(rule) > MAX_BITS * 1.1:
        return np.inf
    return 10_000 + step_cost(rule, size / _threads(size) ** 0.7)
