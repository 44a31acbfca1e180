"""Wide space with patches of action: only the tiles where something is new are stepped.

A window of two tiles a side decides its central tile half a tile's side of generations later.
So each epoch makes a new layer of tiles, staggered by half a side, and two layers alternate.
A window whose tiles are as they were two epochs ago gives the same result again, and sleeps:
still lifes and most oscillators cost nothing.
"""

from itertools import product
from math import prod

import numpy as np

from ..lattices import Array, vector
from ..packing import Packing, among, distinct, unravel
from ..pattern import Pattern
from ..region import Region
from ..rules import Rule
from ..spaces import Space
from .base import Stepper, Workload
from .kernel import BLOCK_BYTES, Kernel, Plan, execute, live_bits, set_bits, state_digits, step_cost
from .tile_layer import TileLayer

MAX_CELLS = 50_000_000
_NO_FLIPS = np.empty((5, 0), np.int64)  # rows x, y, z, generation within the epoch, and the tile's key


class _Windows:
    """A batch of windows, indexed [digit, y, z, window] with x in the bits.

    Each generation leaves a narrower core exact, so its plan skips more of the outer rows.
    """

    def __init__(self, rule: Rule, count: int, work: float) -> None:
        side, flat = _side(rule), rule.lattice.flat
        dtype, deep = (np.uint32, 1) if flat else (np.uint16, 2 * side)
        self.grids: Array = np.zeros((2, state_digits(rule), 2 * side, deep, count), dtype)
        strides = (0, deep * count, 0 if flat else count)
        kernel, words = Kernel(rule, strides, dtype, work), self.grids.reshape(2, state_digits(rule), -1)
        self.plans: list[Plan] = [
            kernel.plan(words[~done & 1], words[done & 1], rim, words.shape[2] - rim, 4 * BLOCK_BYTES)
            for done in range(1, side // 2 + 1)
            for rim in [done * sum(strides)]
        ]
        # Indexed [digit, half of y, half of z, window, y, z], as the tiles arrive.
        self.quarters = (
            self.grids[0].reshape(-1, 2, side, 2 - flat, deep // (2 - flat), count).transpose(0, 1, 3, 5, 2, 4)
        )
        core = slice(side // 2, -side // 2)
        self.cores = self.grids[:, :, core, slice(None) if flat else core]


class Tiles(Stepper):
    @staticmethod
    def estimate(workload: Workload, rule: Rule, space: Space) -> tuple[float, float]:
        side, flat = _side(rule), rule.lattice.flat
        seamless = not space.wraps or not any((length or 0) % side for length in space.sides[: 3 - flat])
        if not seamless or isinstance(space, Region) or workload.population > MAX_CELLS:
            return np.inf, np.inf
        most = prod((high - low) // side + 2 for low, high in list(zip(*workload.bounds, strict=True))[: 3 - flat])
        used, awake = (min(most, cells * (0.5 if flat else 1.2)) for cells in (workload.population, workload.busy / 2))
        # Everything is awake for the first two epochs.
        return 1.5e6 + 100 * workload.population + side * (_cost(used, rule) - _cost(awake, rule)), _cost(awake, rule)

    def start(self, pattern: Pattern, workload: Workload) -> None:
        flat, side = self.rule.lattice.flat, _side(self.rule)
        self._side, self._dtype = side, np.uint32 if flat else np.uint16
        self._sides = np.array([side, side, 1 if flat else side], np.int64)[:, None]
        self._shape = (state_digits(self.rule), side, 1 if flat else side)
        self._layers = [TileLayer(self._shape, self._dtype) for _ in range(2)]
        self._replays = [_NO_FLIPS, _NO_FLIPS]  # the flips of the epoch that made each layer
        self._epochs, self._finished = 0, False
        self._work = self.estimate(workload, self.rule, self.space)[1] * self.remaining
        self._windows: dict[int, _Windows] = {}
        self._batch = 2 * BLOCK_BYTES // _window_bytes(self.rule)
        self._walled = any(self.space.sides) and not self.space.wraps
        self._torus = np.array(self.space.sides, np.int64)[:, None] if self.space.wraps else None

        tiles, (x, y, z) = pattern.cells.T >> side.bit_length() - 1, pattern.cells.T & side - 1
        self._packing = Packing(tiles, (65_536, 4096, 256, 16, 2))
        if self._torus is not None:
            self._packing = Packing(self._torus // self._sides * (0, 1), (1,))
        corners = np.array(list(product((0, 1), (0, 1), (0,) if flat else (0, 1))), np.int64) @ self._packing.strides
        self._corners = [corners[:, None], corners[:, None] - corners[-1]]
        owners = self._packing.pack(tiles)
        keys = distinct(owners)
        words = np.empty((len(keys), *self._shape), self._dtype)
        index = (keys.searchsorted(owners) * side + y) * self._shape[2] + z
        for digit, bits in enumerate(words.swapaxes(0, 1)):
            weights = (pattern.states >> digit & 1).astype(np.int64) << x
            bits[...] = np.bincount(index, weights, bits.size).reshape(bits.shape)
        self._changed = self._seeded = self._layers[0].store(keys, words)

    def step(self) -> bool:
        return self._step_epoch(min(self.remaining, self._side // 2))

    def _step_epoch(self, generations: int) -> bool:
        side, parity = self._side, self._epochs & 1
        source, target = self._layers[parity], self._layers[1 - parity]
        replay = self._replays[1 - parity]
        if generations < side // 2:
            # Nothing may sleep through part of an epoch, nor follow it.
            self._finished, self._changed = True, source.occupied()[0]
            target, replay = TileLayer(self._shape, self._dtype), _NO_FLIPS
        awake = distinct(self._wrapped(self._changed - self._corners[parity]))
        changed = [awake[:0]]
        flips = [replay.compress(~among(replay[4], awake), axis=1)] if replay.size else [replay]
        for start in range(0, len(awake), self._batch):
            keys = awake[start : start + self._batch]
            tiles = source.read(self._wrapped(keys + self._corners[parity]))
            changed.append(target.store(keys, self._step_windows(tiles, keys, generations, flips)))
            if self.recorder and sum(batch.shape[1] for batch in flips) > self.recorder.room:
                break
        self.cost = _cost(len(awake), self.rule)
        if self.recorder:
            count = sum(batch.shape[1] for batch in flips)
            if count > self.recorder.room and generations > 1:
                return self._step_epoch(1)
            if not self.recorder.admits(count):
                return False
            replay = np.concatenate(flips, axis=1)
            replay = self._replays[1 - parity] = replay.take(replay[3].argsort(kind="stable"), axis=1)
            times = range(self.generation + 1, self.generation + generations + 1)
            self.recorder.add(replay[:3].copy(), times, np.bincount(replay[3], minlength=generations).tolist())
        # The first layer was given, not computed, so its windows cannot be assumed to repeat it.
        self._changed = np.concatenate(changed if self._epochs else [*changed, self._seeded])
        self._layers[1 - parity] = target
        self._epochs += 1
        self.generation += generations
        return not self._finished and (self._torus is not None or self._epochs + 2 <= self._packing.reach)

    def _wrapped(self, keys: Array) -> Array:
        if self._torus is None:
            return keys
        tiles = self._packing.unpack(keys.ravel())
        return self._packing.pack(tiles % np.maximum(self._torus // self._sides, 1)).reshape(keys.shape)

    def _step_windows(self, tiles: Array, keys: Array, generations: int, flips: list[Array]) -> Array:
        """The central tile of each window after `generations`. If recording, its births and deaths join `flips`.

        `tiles` is indexed [corner, window, digit, y, z].
        """
        count, side, half = len(keys), self._side, len(tiles) // 2
        grain = 1 << max(3, count.bit_length() - 3)
        size = -(-count // grain) * grain
        windows = self._windows.get(size) or self._windows.setdefault(size, _Windows(self.rule, size, self._work))
        joined = (tiles[:half] | tiles[half:] << side).reshape(2, -1, *tiles.shape[1:])
        windows.quarters[:, :, :, :count] = joined.transpose(3, 0, 1, 2, 4, 5)

        origins = self._origins(keys, self._epochs + 1) if self._walled or self.recorder else keys
        walls = self._walls(origins) if self._walled else None
        cores = windows.cores[..., :count]
        seen = [live_bits(cores[0]).copy()] if self.recorder else []
        for done, plan in enumerate(windows.plans[:generations], 1):
            execute(plan)
            if walls is not None:
                windows.grids[done & 1, ..., :count] &= walls
            if seen:
                seen.append(live_bits(cores[done & 1]).copy())
        if seen:
            stack: Array = np.array(seen, self._dtype)
            index, x = set_bits(((stack[1:] ^ stack[:-1]) >> side // 2 & (1 << side) - 1).ravel())
            when, y, z, tile = unravel(index, stack.shape)
            flips.append(np.vstack([self._sites(origins, tile, x, y, z), when, keys[tile]]))
        centres: Array = cores[generations & 1].transpose(3, 0, 1, 2).copy()
        centres >>= side // 2
        centres &= (1 << side) - 1
        return centres

    def _origins(self, keys: Array, epochs: int) -> Array:
        origins: Array = self._packing.unpack(keys) * self._sides + (epochs & 1) * (self._sides // 2)
        return origins

    def _sites(self, origins: Array, tile: Array, *within: Array) -> Array:
        sites: Array = origins.take(tile, axis=1) + within
        return sites if self._torus is None else sites - self._torus * (sites >= self._torus)

    def _walls(self, origins: Array) -> Array:
        """For each window, the bits that lie inside the space."""
        inside = []
        for origin, (side,), limit in zip(origins, self._sides, self.space.sides, strict=True):
            sites = origin[:, None] + np.arange(-(side // 2), side + side // 2, dtype=np.int64)
            inside.append((sites >= 0) & (sites < limit) if limit else np.ones(sites.shape, bool))
        bits = np.packbits(inside[0], axis=1, bitorder="little").view(self._dtype)
        walls: Array = np.ascontiguousarray((bits * inside[1]).T)[:, None] * np.ascontiguousarray(inside[2].T)
        return walls

    def workload(self) -> Workload:
        keys, words = self._layers[self._epochs & 1].occupied()
        if not len(keys):
            return Workload.of(Pattern())
        origins = self._origins(keys, self._epochs)
        population = int(np.count_nonzero(np.unpackbits(np.bitwise_or.reduce(words, axis=1).view(np.uint8))))
        high = (origins + self._sides - 1).max(axis=1)
        return Workload(population, 8 * len(self._changed), (vector(origins.min(axis=1)), vector(high)))

    def pattern(self) -> Pattern:
        keys, words = self._layers[self._epochs & 1].occupied()
        index, x = set_bits(np.bitwise_or.reduce(words, axis=1).ravel())
        tile, y, z = unravel(index, (len(keys), *self._shape[1:]))
        states = None
        if self.rule.states > 2:
            states = sum((words[tile, digit, y, z] >> x & 1) << digit for digit in range(self._shape[0]))
        return Pattern(self._sites(self._origins(keys, self._epochs), tile, x, y, z).T, states)


def _side(rule: Rule) -> int:
    return 16 if rule.lattice.flat else 8


def _window_bytes(rule: Rule) -> int:
    return (2 * _side(rule)) ** (2 if rule.lattice.flat else 3) // 8


def _cost(windows: float, rule: Rule) -> float:
    return 200_000 / _side(rule) + step_cost(rule, windows * _window_bytes(rule)) * (windows > 0)
