"""Crowded space: one grid, cut along x into eight slabs that share its bytes, a bit each."""

import os
from concurrent.futures import ThreadPoolExecutor
from math import prod

import numpy as np

from ..lattices import Array, Vector, vector
from ..packing import unravel
from ..pattern import GridPattern, Pattern
from ..rules import Rule
from ..spaces import Space
from .base import Load, Stepper
from .kernel import BLOCK_BYTES, Kernel, Plan, depth, living, run, set_bits

LANES = 8
MAX_BITS = 2**33  # sites times digits of the state; the grid is held twice
THREAD_BYTES = 1 << 19  # less work than this loses by having a thread of its own


def window(low: Vector, high: Vector, rule: Rule, space: Space) -> tuple[Vector, Vector]:
    """Origin and shape of a grid with room to grow. On a torus, an axis that reaches the seam is whole."""
    origin, shape = [0, 0, 0], [1, 1, 1]
    for axis in range(2 if rule.lattice.flat else 3):
        margin = 5 + (high[axis] - low[axis]) // 16
        start, stop, side = low[axis] - margin, high[axis] + 1 + margin, space.sides[axis]
        if side and (start < 0 or stop > side):
            start, stop = (0, side) if space.wraps else (max(start, 0), min(stop, side))
        origin[axis], shape[axis] = start, stop - start
    return vector(origin), vector(shape)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Dense(Stepper):
    """Site (x, y, z) is bit x // thickness of byte [x % thickness, y, z], inside a rim of ghosts.

    So every neighbour lies at a fixed distance in memory, and only the ghosts need shifts.
    """

    @staticmethod
    def estimate(load: Load, rule: Rule, space: Space) -> float:
        return _cost(window(load.low, load.high, rule, space)[1], rule)

    def start(self, pattern: Pattern) -> None:
        rule = self.rule
        self._origin, self._shape = window(*pattern.bounds, rule, self.space)
        self._whole = [self.space.wraps and n == side for n, side in zip(self._shape, self.space.sides, strict=True)]
        self._walled = [bool(side) and not self.space.wraps for side in self.space.sides]
        self.cost = self._base_cost = _cost(self._shape, rule)
        width, height, deep = self._shape
        self._thickness = thickness = -(-width // LANES)
        rim = 0 if rule.lattice.flat else 1
        padded = (thickness + 2, height + 2, deep + 2 * rim)
        plane, slack = padded[1] * padded[2], padded[2] + 1
        flat = np.zeros((2, depth(rule), prod(padded) + 2 * slack), np.uint8)
        self._grids = [words[:, slack:-slack].reshape(-1, *padded) for words in flat]
        self._inner = [grid[:, 1:-1, 1:-1, rim : rim + deep] for grid in self._grids]

        words = np.zeros(self._inner[0].shape, np.uint8)
        for lane in range(LANES):
            x, y, z = self._origin
            states = pattern.grid((x + lane * thickness, y, z), words.shape[1:])
            for digit, bits in enumerate(words):
                bits |= (states >> digit & 1 if len(words) > 1 else states) * np.uint8(1 << lane)
        self._inner[0][...] = words

        threads = max(1, min(_cores(), thickness * plane // THREAD_BYTES))
        cuts = np.linspace(slack + plane, slack + plane * (thickness + 1), threads + 1).astype(int).tolist()
        kernels = [Kernel(rule, (plane, padded[2], 1)) for _ in range(threads)]
        block = BLOCK_BYTES * min(threads, 2)  # longer calls wait less for the interpreter's lock
        self._plans: list[list[Plan]] = [
            [kernel.plan(source, target, cuts[k], cuts[k + 1], block) for k, kernel in enumerate(kernels)]
            for source, target in (flat, flat[::-1])
        ]
        self._safe_until = self._room(*pattern.bounds)
        self._flips: list[tuple[Array, Array]] = []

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

    def step(self, most: int) -> bool:
        if self.generation >= self._safe_until:
            load = self._extent()
            self._safe_until = self.generation + (self._room(*load) if load else np.inf)
            if self._safe_until < self.generation + 2:
                return False
        now, later = self.generation & 1, ~self.generation & 1
        self._fill_ghosts(self._grids[now])
        first, *others = self._plans[now]
        if others:
            with ThreadPoolExecutor(len(others)) as pool:
                running = [pool.submit(run, plan) for plan in others]
                run(first)
            for future in running:
                future.result()
        else:
            run(first)
        if self._whole[0] or self._walled[0]:
            self._clear_beyond(self._grids[now])
            self._clear_beyond(self._grids[later])
        if self.recording:
            self._flips.append(set_bits((living(self._inner[now]) ^ living(self._inner[later])).ravel()))
            self.cost = 1.3 * self._base_cost + 20 * len(self._flips[-1][0])
        self.generation += 1
        return True

    def _fill_ghosts(self, grid: Array) -> None:
        for axis in range(1, 2 if self.rule.lattice.flat else 3):
            layers = grid.swapaxes(0, axis + 1)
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

    def _clear_beyond(self, grid: Array) -> None:
        """The slabs may hold more planes than the grid has. A step can touch the first two."""
        for x in range(self._shape[0], min(self._shape[0] + 2, LANES * self._thickness)):
            lane, at = divmod(x, self._thickness)
            grid[:, at + 1] &= np.uint8(255 - (1 << lane))

    def _extent(self) -> tuple[Vector, Vector] | None:
        words = self._inner[self.generation & 1]
        shadow = np.bitwise_or.reduce(words, axis=(0, 1))
        at, lane = set_bits(np.bitwise_or.reduce(words.swapaxes(0, 1).reshape(self._thickness, -1), axis=1))
        if not len(at):
            return None
        used = lane * self._thickness + at, *np.nonzero(shadow)
        low = vector(line.min() + start for line, start in zip(used, self._origin, strict=True))
        return low, vector(line.max() + start for line, start in zip(used, self._origin, strict=True))

    def flips(self) -> Array:
        flips, self._flips = self._flips or [(np.empty(0, int), np.empty(0, int))], []
        index, lane = map(np.concatenate, zip(*flips, strict=True))
        sites = unravel(index, self._inner[0].shape[1:])
        sites[0] += lane * self._thickness
        sites += np.array(self._origin)[:, None]
        when = np.arange(self.generation - len(flips), self.generation) + 1
        return np.vstack([sites, when.repeat([len(found) for found, _ in flips])])

    def load(self) -> Load:
        now, before = self._inner[self.generation & 1], self._inner[~self.generation & 1]
        low, high = self._extent() or (self._origin, self._origin)
        return Load(_cells(np.bitwise_or.reduce(now)), _cells(now[0] ^ before[0]), low, high)

    def pattern(self) -> Pattern:
        words = self._inner[self.generation & 1].copy()

        def slab(lane: int) -> Array:
            states: Array = words[0] >> lane & 1
            for digit in range(1, len(words)):
                states |= (words[digit] >> lane & 1) << digit
            return states

        return GridPattern(map(slab, range(LANES)), self._origin, self.rule.states - 1)


def _cells(words: Array) -> int:
    """About how many bits are set, from the share of bytes that have any."""
    used = int(np.count_nonzero(words))
    return max(used, int(LANES * words.size * (1 - (1 - used / words.size) ** (1 / LANES))))


def _cost(shape: Vector, rule: Rule) -> float:
    bits = (shape[0] + LANES) * (shape[1] + 2) * (1 if rule.lattice.flat else shape[2] + 2) * depth(rule)
    return (0.6 if rule.lattice.flat else 1) * (35_000 + 0.25 * bits) if bits <= MAX_BITS else np.inf
