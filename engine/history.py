"""A run as cell lifetimes, so that its size follows what changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .lattices import Array
from .packing import Packing, firsts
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

    @staticmethod
    def from_flips(seed: Pattern, flips: Sequence[Array], generations: int, decay: int = 0) -> History:
        """Pair up the steppers' flips: at each site, they alternate between birth and death."""
        alive = seed.cells[seed.states == 1].T
        events = np.concatenate([np.vstack([alive, np.zeros(alive.shape[1], np.int64)]), *flips], axis=1)
        packing = Packing(events)
        keys = packing.pack(events)
        del events
        keys.sort()
        new_site = firsts(keys // packing.shape[3])
        index = np.arange(len(keys))
        born = np.flatnonzero((index - np.maximum.accumulate(index * new_site)) & 1 == 0)
        rows = packing.unpack(keys[born])
        survives = np.append(new_site, True)[born + 1]
        deaths = np.where(survives, generations + 1, packing.unpack(keys.take(born + 1, mode="clip"))[3])
        sites, births = rows[:3].copy(), rows[3]
        if seed.top_state > 1:
            decaying = seed.where(seed.states > 1)
            died = 2 - decaying.states.astype(np.int64)
            sites = np.concatenate([decaying.cells.T, sites], axis=1)
            order = np.argsort(Packing(sites).pack(sites), kind="stable")
            sites, births, deaths = sites[:, order], np.append(died, births)[order], np.append(died, deaths)[order]
        return History(sites.T, births.astype(np.int32), deaths.astype(np.int32), generations, decay)

    def within(self, budget: int) -> History:
        """Cut after the last generation by which at most `budget` cells have lived, if need be."""
        if len(self.births) <= budget:
            return self
        last = max(0, int(np.partition(self.births, budget)[budget]) - 1)
        kept = self.births <= last
        deaths = np.minimum(self.deaths[kept], last + 1)
        return History(self.sites[kept], self.births[kept], deaths, last, self.decay, complete=False)

    @cached_property
    def populations(self) -> Array:
        """The number of cells in each generation, decaying ones included."""
        size = len(self)
        arrived = np.bincount(np.maximum(self.births, 0), minlength=size)
        left = np.bincount(np.minimum(self.deaths + self.decay, size), minlength=size)
        return np.cumsum(arrived - left[:size])

    def rows(self, generation: int) -> Array:
        """The indices of the lifetimes present in a generation, in the order of its cells."""
        return np.flatnonzero((self.births <= generation) & (self.deaths > generation - self.decay))

    def __getitem__(self, generation: int) -> Pattern:
        if not -len(self) <= generation < len(self):
            cause = "" if self.complete else ", where it reached its cell budget"
            raise IndexError(f"The run ends at generation {self.generations}{cause}")
        generation %= len(self)
        rows = self.rows(generation)
        states = np.maximum(generation + 2 - self.deaths[rows], 1).astype(np.uint8)
        return Pattern.from_sorted(self.sites[rows], states)

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(len(self)))

    def __len__(self) -> int:
        return self.generations + 1
