"""A run as cell lifetimes, so that its size follows what changes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import overload

import numpy as np

from .display.tables import counted
from .errors import LifeError
from .lattices import Array
from .packing import Packing, blocks
from .pattern import Pattern


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Lifetime i is alive at `sites[i]` from generation `births[i]` up to, not in, `deaths[i]`.

    Lifetimes are sorted by site, then by birth. One that outlives the run dies at
    `generations + 1`. Under a multi-state rule a cell stays for `decay` generations after its
    death; one that was already decaying in the seed has its birth and death at or before 0.
    `complete` is false if the cell budget ended the run early.
    """

    sites: Array
    births: Array
    deaths: Array
    generations: int
    decay: int = 0
    complete: bool = True

    def __repr__(self) -> str:
        first, most, last = map(int, (self.populations[0], self.populations.max(), self.populations[-1]))
        length = counted(self.generations, "generation") + ("" if self.complete else ", up to its cell budget")
        return f"<History of {length}: {counted(first, 'cell')} at first, {most:,} at most, {last:,} at last>"

    def _repr_svg_(self) -> str:
        """For Jupyter."""
        from .display.svg import history_svg  # which most programs never need

        return history_svg(self)

    def within(self, budget: int) -> History:
        """Cut after the last generation by which at most `budget` cells have lived, if need be."""
        if len(self.births) <= budget:
            return self
        last = max(0, int(np.partition(self.births, budget)[budget]) - 1)
        kept = np.flatnonzero(self.births <= last)
        sites, deaths = self.sites_of(kept), np.minimum(self.deaths[kept], last + 1)
        return History(sites, self.births[kept], deaths, last, self.decay, complete=False)

    @cached_property
    def populations(self) -> Array:
        """The number of cells in each generation, decaying ones included."""
        arrived = running_count(np.maximum(self.births, 0), len(self))
        populations: Array = arrived - running_count(self.deaths + self.decay, len(self))
        return populations

    def sites_of(self, rows: Array) -> Array:
        """Those of some lifetimes."""
        return self.sites.T.take(rows, axis=1).T

    def rows(self, generation: int) -> Array:
        """The indices of the lifetimes present in a generation, in the order of its cells."""
        return np.flatnonzero((self.births <= generation) & (self.deaths > generation - self.decay))

    @overload
    def __getitem__(self, generation: int) -> Pattern: ...

    @overload
    def __getitem__(self, generation: slice) -> list[Pattern]: ...

    def __getitem__(self, generation: int | slice) -> Pattern | list[Pattern]:
        """One generation, or a list of them for a slice."""
        if isinstance(generation, slice):
            return [self._at(number) for number in range(len(self))[generation]]
        if not isinstance(generation, Integral):
            raise LifeError(f"A generation is a whole number, not {generation!r}")
        return self._at(int(generation))

    def _at(self, generation: int) -> Pattern:
        if not -len(self) <= generation < len(self):
            cause = "" if self.complete else ", where it reached its cell budget"
            raise IndexError(f"The run ends at generation {self.generations}{cause}")
        generation %= len(self)
        rows = self.rows(generation)
        states = np.maximum(generation + 2 - self.deaths[rows], 1).astype(np.uint8)
        return Pattern.from_sorted(self.sites_of(rows), states)

    def __iter__(self) -> Iterator[Pattern]:
        return map(self._at, range(len(self)))

    def __len__(self) -> int:
        return self.generations + 1


class PackedHistory(History):
    """It holds its sites as keys, and lists them all, at 24 bytes each, only when asked."""

    _packing: Packing
    _keys: Array

    @staticmethod
    def of(packing: Packing, keys: Array, **fields: Array | int) -> History:
        """`fields` are all those of a history but its sites."""
        history = PackedHistory.__new__(PackedHistory)
        vars(history).update(fields, _packing=packing, _keys=keys)
        return history

    @cached_property
    def sites(self) -> Array:
        return self._unpacked(self._keys)

    def sites_of(self, rows: Array) -> Array:
        return super().sites_of(rows) if "sites" in vars(self) else self._unpacked(self._keys.take(rows))

    def _unpacked(self, keys: Array) -> Array:
        columns = np.empty((3, len(keys)), np.int64)
        for block in blocks(len(keys)):
            self._packing.unpack(keys[block], out=columns[:, block])
        return columns.T


def running_count(times: Array, length: int) -> Array:
    """For each of `length` generations, how many of the times are no later. None may be negative."""
    counts = np.zeros(length, np.int64)
    for block in blocks(len(times), max(length, 1 << 16)):
        counts += np.bincount(times[block], minlength=length)[:length]
    return counts.cumsum(dtype=np.int64)
