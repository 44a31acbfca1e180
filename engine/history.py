"""A run as cell lifetimes, so that its size follows what changes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import overload

import numpy as np

from .errors import LifeError
from .lattices import Array
from .pattern import Pattern


@dataclass(frozen=True, eq=False)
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

    def within(self, budget: int) -> History:
        """Cut after the last generation by which at most `budget` cells have lived, if need be."""
        if len(self.births) <= budget:
            return self
        last = max(0, int(np.partition(self.births, budget)[budget]) - 1)
        kept = np.flatnonzero(self.births <= last)
        sites, deaths = self.sites.T.take(kept, axis=1).T, np.minimum(self.deaths[kept], last + 1)
        return History(sites, self.births[kept], deaths, last, self.decay, complete=False)

    @cached_property
    def populations(self) -> Array:
        """The number of cells in each generation, decaying ones included."""
        size = len(self)
        arrived = np.bincount(np.maximum(self.births, 0), minlength=size)
        left = np.bincount(np.minimum(self.deaths + self.decay, size), minlength=size)
        return np.cumsum(arrived - left[:size], dtype=np.int64)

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
        return Pattern.from_sorted(self.sites.T.take(rows, axis=1).T, states)

    def __iter__(self) -> Iterator[Pattern]:
        return map(self._at, range(len(self)))

    def __len__(self) -> int:
        return self.generations + 1
