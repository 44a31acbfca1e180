"""Tiles of bits, found by their keys."""

from typing import Any

import numpy as np

from ..lattices import Array
from ..packing import among


class TileLayer:
    """Tile `keys[i]` is `words[slots[i]]`. Slot 0 stays empty, and stands for every tile that is not here."""

    def __init__(self, shape: tuple[int, ...], dtype: Any) -> None:
        self._keys, self._slots = np.array([np.iinfo(np.int64).max], np.int64), np.zeros(1, np.intp)
        self._words: Array = np.zeros((256, *shape), dtype)

    def _find(self, keys: Array) -> Array:
        at = self._keys.searchsorted(keys)
        slots: Array = self._slots[at] * (self._keys[at] == keys)
        return slots

    def read(self, keys: Array) -> Array:
        return self._words.take(self._find(keys), axis=0)

    def store(self, keys: Array, words: Array) -> Array:
        """Write tiles under sorted keys, and return the keys of those that differ."""
        slots = self._find(keys)
        differing = _has_bits(self._words.take(slots, axis=0) ^ words).nonzero()[0]
        keys, slots = keys[differing], slots[differing]
        if len(new := (slots == 0).nonzero()[0]):
            if len(self._keys) + len(new) > len(self._words):
                self._make_room(len(new), keys)
                slots = self._find(keys)
            slots[new] = added = np.arange(len(self._keys), len(self._keys) + len(new), dtype=np.int64)
            merged = np.concatenate([self._keys, keys[new]])
            order = merged.argsort(kind="stable")
            self._keys, self._slots = merged[order], np.concatenate([self._slots, added])[order]
        self._words[slots] = words.take(differing, axis=0)
        return keys

    def _make_room(self, count: int, keep: Array) -> None:
        """Forget the empty tiles that gliders leave behind, and double what remains."""
        kept = self._in_use() | among(self._keys, keep)
        used = int(np.count_nonzero(kept))
        words = np.zeros((2 * (used + count) + 256, *self._words.shape[1:]), self._words.dtype)
        words[1 : used + 1] = self._words[self._slots[kept]]
        self._keys = np.append(self._keys[kept], self._keys[-1])
        self._slots, self._words = np.append(np.arange(1, used + 1, dtype=np.int64), 0), words

    def _in_use(self) -> Array:
        return _has_bits(self._words[: len(self._keys)]).take(self._slots)

    def occupied(self) -> tuple[Array, Array]:
        """The keys and words of the tiles that are not empty."""
        used = self._in_use()
        return self._keys[used], self._words.take(self._slots[used], axis=0)


def _has_bits(tiles: Array) -> Array:
    """For each tile, whether it has a bit set. numpy reduces short rows slowly, so eight flags are read as one word."""
    flags = (tiles.reshape(len(tiles), -1).view(np.uint64) != 0).view(np.uint64)
    found: Array = (flags[:, 0] if flags.shape[1] == 1 else np.bitwise_or.reduce(flags.T.copy())) != 0
    return found
