"""Wide space with patches of action: only the tiles where something is new are stepped.

A window of two tiles a side decides its central tile half a tile's side of generations later.
So each epoch makes a new layer of tiles, staggered by half a side, and two layers alternate.
A window whose tiles are as they were two epochs ago gives the same result again, and sleeps:
still lifes and most oscillators cost nothing.
"""

from itertools import product
from math import prod, sqrt

import numpy as np

from ..lattices import Array, vector
from ..packing import Packing, among, distinct, unravel
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import Space
from .base import Load, Stepper
from .kernel import BLOCK_BYTES, Kernel, Plan, depth, living, run, set_bits

MAX_CELLS = 50_000_000
_NO_FLIPS = np.empty((5, 0), np.int64)


class _Layer:
    """Tiles by key. Slot 0 of `words`, indexed [digit, slot, y, z] with x in the bits, stays empty."""

    def __init__(self, digits: int, shape: tuple[int, ...], dtype: type) -> None:
        self.keys, self.slots = np.array([np.iinfo(np.int64).max]), np.zeros(1, np.intp)
        self.words: Array = np.zeros((digits, 256, *shape), dtype)
        # Rows x, y, z, generation within the epoch and tile key, for the epoch that made this layer.
        self.flips = _NO_FLIPS

    def find(self, keys: Array) -> Array:
        at = np.searchsorted(self.keys, keys)
        slots: Array = self.slots[at] * (self.keys[at] == keys)
        return slots

    def store(self, keys: Array, words: Array) -> Array:
        """Write tiles under sorted keys, and return the keys of those that differ."""
        slots = self.find(keys)
        differs = (self.words.take(slots, axis=1) != words).reshape(len(words), len(keys), -1).any(axis=2).any(axis=0)
        keys, slots = keys[differs], slots[differs]
        if len(new := np.flatnonzero(slots == 0)):
            if len(self.keys) + len(new) > self.words.shape[1]:
                self._make_room(len(new), keys)
                slots = self.find(keys)
            slots[new] = np.arange(len(self.keys), len(self.keys) + len(new))
            merged = np.concatenate([self.keys, keys[new]])
            order = merged.argsort(kind="stable")
            self.keys, self.slots = merged[order], np.concatenate([self.slots, slots[new]])[order]
        self.words[:, slots] = words[:, differs]
        return keys

    def _make_room(self, count: int, keep: Array) -> None:
        """Forget the empty tiles that gliders leave behind, and double what remains."""
        kept = self.occupied() | among(self.keys, keep)
        kept[-1] = False
        used = int(kept.sum())
        words = np.zeros((len(self.words), 2 * (used + count) + 256, *self.words.shape[2:]), self.words.dtype)
        words[:, 1 : used + 1] = self.words[:, self.slots[kept]]
        self.keys = np.append(self.keys[kept], self.keys[-1])
        self.slots, self.words = np.append(np.arange(1, used + 1), 0), words

    def occupied(self) -> Array:
        used = self.words[:, : len(self.keys)]
        return np.take(used.reshape(*used.shape[:2], -1).any(axis=2).any(axis=0), self.slots)


class Tiles(Stepper):
    @staticmethod
    def estimate(load: Load, rule: Rule, space: Space) -> float:
        if space.wraps or load.population > MAX_CELLS:
            return np.inf
        side = _side(rule)
        windows = prod((high - low) // side + 2 for low, high in zip(load.low, load.high, strict=True))
        return _cost(min(windows, load.busy // (4 if rule.lattice.flat else 2)), rule)

    def start(self, pattern: Pattern) -> None:
        flat, side = self.rule.lattice.flat, _side(self.rule)
        self._sides = np.array([side, side, 1 if flat else side])
        self._epoch, self._dtype = side // 2, np.uint32 if flat else np.uint16
        self._window = (2 * side, 1 if flat else 2 * side)
        self._centre = np.s_[..., side // 2 : -side // 2, slice(None) if flat else slice(side // 2, -side // 2)]
        self._layers = [_Layer(depth(self.rule), tuple(self._sides[1:]), self._dtype) for _ in range(2)]
        self._epochs = 0

        tiles, (x, y, z) = np.divmod(pattern.cells.T, self._sides[:, None])
        self._packing = Packing(tiles, (4096, 256, 16, 2))
        self._corners = np.array(list(product((0, 1), (0, 1), (0,) if flat else (0, 1)))) @ self._packing.strides
        owners = self._packing.pack(tiles)
        keys = distinct(owners)
        words = np.empty((depth(self.rule), len(keys), *self._sides[1:]), self._dtype)
        index = (np.searchsorted(keys, owners) * side + y) * self._sides[2] + z
        for digit, bits in enumerate(words):
            weights = (pattern.states >> digit & 1).astype(np.int64) << x
            bits[...] = np.bincount(index, weights, bits.size).reshape(bits.shape)
        self._changed = self._seeded = self._layers[0].store(keys, words)

        self._kernel = Kernel(self.rule, (0, self._window[1], 1), self._dtype)
        self._batch = 2 * BLOCK_BYTES // (prod(self._window) * np.dtype(self._dtype).itemsize)
        self._slack = 64
        self._buffers = np.zeros((2, depth(self.rule), self._batch * prod(self._window) + 2 * self._slack), self._dtype)
        self._plans: dict[int, list[Plan]] = {}
        self._flips: list[Array] = []
        self._finished = False

    def step(self, most: int) -> bool:
        if self._finished or self._epochs + 2 > self._packing.reach:
            return False
        parity, generations = self._epochs & 1, min(most, self._epoch)
        source, target = self._layers[parity], self._layers[1 - parity]
        if generations < self._epoch:
            # Nothing may sleep through part of an epoch, nor follow it.
            self._finished, self._changed = True, source.keys[source.occupied()]
            target = self._layers[1 - parity] = _Layer(len(source.words), source.words.shape[2:], self._dtype)
        corners = self._corners - parity * self._corners[-1]
        awake = distinct(self._changed[:, None] - corners)
        changed, flips = [awake[:0]], [target.flips.compress(~among(target.flips[4], awake), axis=1)]
        for start in range(0, len(awake), self._batch):
            keys = awake[start : start + self._batch]
            words = self._evolve(source, keys, corners, generations, flips)
            changed.append(target.store(keys, words))
        self._changed = np.concatenate(changed)
        if self._epochs == 0:
            # The first layer was given, not computed, so its windows cannot be assumed to repeat it.
            self._changed = np.append(self._changed, self._seeded)
        self.cost = _cost(len(awake), self.rule)
        if self.recording:
            target.flips = np.concatenate(flips, axis=1)
            self._flips.append(target.flips[:4] + np.array([[0], [0], [0], [self.generation]]))
            self.cost += 20 * target.flips.shape[1] / generations
        self._epochs += 1
        self.generation += generations
        return True

    def _evolve(self, source: _Layer, keys: Array, corners: Array, generations: int, flips: list[Array]) -> Array:
        """The central tile of each window after `generations`. Its births and deaths join `flips`."""
        count, (side, _, deep) = len(keys), self._sides.tolist()
        span = slice(self._slack, self._slack + count * prod(self._window))
        windows = self._buffers[:, :, span].reshape(2, -1, count, *self._window)
        tiles = source.words.take(source.find(corners[:, None] + keys), axis=1)
        half = len(corners) // 2
        joined = tiles[:, :half] | tiles[:, half:] << side
        quarters = windows[0].reshape(-1, count, 2, side, half // 2, deep)
        quarters[...] = joined.reshape(-1, 2, half // 2, count, side, deep).transpose(0, 3, 1, 4, 2, 5)

        walled = any(self.space.sides)
        origins = self._origins(keys, self._epochs + 1) if walled or self.recording else keys
        walls = self._walls(origins) if walled else None
        plans = self._plans_for(count)
        seen = [living(windows[0][self._centre]).copy()] if self.recording else []
        for generation in range(generations):
            run(plans[generation & 1])
            result = windows[~generation & 1]
            if walls is not None:
                result &= walls
            if self.recording:
                seen.append(living(result[self._centre]).copy())
        mask = self._dtype((1 << side) - 1)
        if self.recording:
            stack = np.array(seen)
            index, x = set_bits(((stack[1:] ^ stack[:-1]) >> side // 2 & mask).ravel())
            when, tile, y, z = unravel(index, (generations, count, side, deep))
            found = np.array([x, y, z, when + 1, keys[tile]])
            found[:3] += origins.take(tile, axis=1)
            flips.append(found)
        centres: Array = windows[generations & 1][self._centre] >> side // 2 & mask
        return centres

    def _plans_for(self, count: int) -> list[Plan]:
        grain = 1 << max(2, count.bit_length() - 3)
        size = min(-(-count // grain) * grain, self._batch)
        if size not in self._plans:
            start, stop = self._slack, self._slack + size * prod(self._window)
            pairs = self._buffers, self._buffers[::-1]
            self._plans[size] = [self._kernel.plan(source, target, start, stop) for source, target in pairs]
        return self._plans[size]

    def _origins(self, keys: Array, epochs: int) -> Array:
        origins: Array = self._packing.unpack(keys) * self._sides[:, None] + (epochs & 1) * (self._sides // 2)[:, None]
        return origins

    def _walls(self, origins: Array) -> Array:
        """For each window, the bits that lie inside the space."""
        inside = []
        for origin, side, length, limit in zip(
            origins, self._sides, (self._window[0], *self._window), self.space.sides, strict=True
        ):
            sites = origin[:, None] - side // 2 + np.arange(length)
            inside.append((sites >= 0) & (sites < limit) if limit else np.ones(sites.shape, bool))
        bits = np.packbits(inside[0], axis=1, bitorder="little").view(self._dtype)
        walls: Array = (bits * inside[1])[:, :, None] * inside[2][:, None, :]
        return walls

    def flips(self) -> Array:
        flips, self._flips = self._flips, []
        return np.concatenate([*flips, _NO_FLIPS[:4]], axis=1)

    def _occupied(self) -> tuple[Array, Array]:
        layer = self._layers[self._epochs & 1]
        occupied = layer.occupied()
        return self._origins(layer.keys[occupied], self._epochs), layer.words.take(layer.slots[occupied], axis=1)

    def load(self) -> Load:
        origins, words = self._occupied()
        if not origins.size:
            return Load.of(Pattern())
        population = int(np.count_nonzero(np.unpackbits(np.bitwise_or.reduce(words).view(np.uint8))))
        return Load(population, population, vector(origins.min(axis=1)), vector(origins.max(axis=1) + self._sides - 1))

    def pattern(self) -> Pattern:
        origins, words = self._occupied()
        index, x = set_bits(np.bitwise_or.reduce(words).ravel())
        tile, y, z = unravel(index, words.shape[1:])
        states = None
        if len(words) > 1:
            states = sum((bits.ravel()[index] >> x & 1) << digit for digit, bits in enumerate(words))
        return Pattern((origins.take(tile, axis=1) + np.array([x, y, z])).T, states)


def _side(rule: Rule) -> int:
    return 16 if rule.lattice.flat else 8


def _cost(windows: int, rule: Rule) -> float:
    return (30_000 + 200 * windows if rule.lattice.flat else 55_000 + 1400 * windows) * sqrt(depth(rule))
