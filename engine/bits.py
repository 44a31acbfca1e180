"""A block of sites at a bit each, laid out as the dense stepper wants it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .lattices import Array, Bounds, Vector, vector
from .packing import unravel

LANES = 8
_CHUNK = 1 << 18  # bytes worked on at a time, so that temporaries stay in the cache


class Bits(NamedTuple):
    """The block is cut along x into eight slabs that share its bytes.

    Digit d of the state at `origin + (x, y, z)` is bit x // thickness of `words[d, x % thickness, y, z]`.
    """

    words: Array
    origin: Vector

    @staticmethod
    def of(read: Callable[[Vector, Vector], Array], origin: Vector, shape: Vector, digits: int) -> Bits:
        """From a function that, like `grid`, gives the uint8 states in a window."""
        bits = Bits(np.zeros((digits, *slab_shape(shape)), np.uint8), origin)
        for x, lane, words in bits._pieces(0, shape[0]):
            states = read((origin[0] + x, origin[1], origin[2]), words.shape[1:])
            for digit, plane in enumerate(words):
                plane |= (_bit_of(states, digit) if digits > 1 else states) * np.uint8(1 << lane)
        return bits

    def _pieces(self, start: int, stop: int) -> Iterator[tuple[int, int, Array]]:
        """(x, lane, words) for groups of the planes from `start` to `stop`, each within one slab."""
        _, thickness, height, depth = self.words.shape
        while start < stop:
            lane, at = divmod(start, thickness)
            count = min(stop - start, thickness - at, 1 + _CHUNK // (height * depth))
            yield start, lane, self.words[:, at : at + count]
            start += count

    def grid(self, origin: Sequence[int], shape: Sequence[int]) -> Array:
        """The states in a window, as uint8 indexed [x, y, z]."""
        _, thickness, height, depth = self.words.shape
        offset = [int(a) - b for a, b in zip(origin, self.origin, strict=True)]
        start = [max(at, 0) for at in offset]
        stop = [
            min(at + n, side) for at, n, side in zip(offset, shape, (LANES * thickness, height, depth), strict=True)
        ]
        grid = np.zeros(shape, np.uint8)
        if all(a < b for a, b in zip(start, stop, strict=True)):
            window = grid[tuple(slice(a - at, b - at) for a, b, at in zip(start, stop, offset, strict=True))]
            for x, lane, words in self._pieces(start[0], stop[0]):
                states = _states(words, lane)[:, start[1] : stop[1], start[2] : stop[2]]
                window[x - start[0] :][: len(states)] = states
        return grid

    def cells(self) -> tuple[Array, Array]:
        """The sorted (n, 3) cells, and their states."""
        words = self.words.reshape(len(self.words), -1)
        found = np.flatnonzero(self._occupied() != 0)
        sites, words = unravel(found, self.words.shape[1:]), words.take(found, axis=1)
        sites += np.array(self.origin, np.int64)[:, None]
        population, done = Bits(words, self.origin).population(), 0
        columns, states = np.empty((3, population), np.int64), np.empty(population, np.uint8)
        for lane in range(LANES):
            in_lane = _states(words, lane)
            kept = np.flatnonzero(in_lane != 0)
            rows, done = slice(done, done + len(kept)), done + len(kept)
            for source, target in zip([*sites, in_lane], [*columns, states], strict=True):
                source.take(kept, out=target[rows], mode="clip")  # the default mode would copy
            sites[0] += self.words.shape[1]
        return columns.T, states

    def _occupied(self) -> Array:
        occupied: Array = self.words[0] if len(self.words) == 1 else np.bitwise_or.reduce(self.words)
        return occupied

    def population(self) -> int:
        return count_bits(self._occupied())

    def top_state(self) -> int:
        lanes = range(LANES) if len(self.words) > 1 else ()
        return max([1, *(int(_states(self.words, lane).max()) for lane in lanes)])

    def bounds(self) -> Bounds | None:
        """None if there are no cells."""
        words = self._occupied()
        by_plane = np.bitwise_or.reduce(words, axis=(1, 2))
        if not by_plane.any():
            return None
        shadow = np.bitwise_or.reduce(words)
        lines = np.unpackbits(by_plane[None], axis=0, bitorder="little"), shadow.max(axis=1), shadow.max(axis=0)
        low, high = np.array([np.flatnonzero(line)[[0, -1]] for line in lines], np.int64).T + self.origin
        return vector(low), vector(high)

    def on_fcc_sites(self) -> bool:
        """Whether every cell has an even x + y + z."""
        _, thickness, height, depth = self.words.shape
        x = np.arange(LANES * thickness, dtype=np.int64).reshape(LANES, thickness, 1, 1) + sum(self.origin) % 2
        y, z = np.indices((height, depth), np.int64, sparse=True)
        odd_yz = (y + z & 1).astype(np.uint8) * np.uint8(255)
        return not (self._occupied() & (np.packbits(x & 1, axis=0, bitorder="little")[0] ^ odd_yz)).any()


def slab_shape(shape: Vector) -> Vector:
    return -(-shape[0] // LANES), shape[1], shape[2]


def count_bits(words: Array) -> int:
    """How many bits are set in an array of bytes. `np.bitwise_count` came with numpy 2."""
    flat = words.ravel()
    chunks = (flat[start : start + _CHUNK] for start in range(0, len(flat), _CHUNK))
    return sum(int(np.count_nonzero(chunk & np.uint8(1 << bit))) for chunk in chunks for bit in range(LANES))


def _bit_of(words: Array, bit: int) -> Array:
    ones: Array = (words & np.uint8(1 << bit) != 0).view(np.uint8)
    return ones


def _states(words: Array, lane: int) -> Array:
    states = _bit_of(words[0], lane)
    for digit in range(1, len(words)):
        states |= _bit_of(words[digit], lane) * np.uint8(1 << digit)
    return states
