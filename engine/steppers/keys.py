"""Few cells, anywhere: sort every cell's neighbours, and count the repeats."""

import numpy as np

from ..lattices import Array
from ..packing import Packing, among, firsts
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import Space
from .base import Load, Stepper

MAX_CELLS = 4_000_000  # each takes about a kilobyte while it is stepped


class Keys(Stepper):
    @staticmethod
    def estimate(load: Load, rule: Rule, space: Space) -> float:
        return _cost(load.population, rule, space) if load.population <= MAX_CELLS else np.inf

    def start(self, pattern: Pattern) -> None:
        rule, columns = self.rule, pattern.cells.T
        self._bounded = any(self.space.sides)
        if self.space.wraps:
            self._packing = Packing(np.array([(0, (side or 1) - 1) for side in self.space.sides]))
        else:
            self._packing = Packing(columns, (4096, 256, 16, 1))
        # A site's key is even. The odd key above it marks that the site itself is alive.
        keys = 2 * self._packing.pack(columns)
        self._live = keys[pattern.states == 1]
        self._decaying, self._stages = keys[pattern.states > 1], pattern.states[pattern.states > 1]
        self._steps = np.append(2 * np.array(rule.lattice.offsets) @ self._packing.strides, 1)[:, None]
        # Indexed by twice the length of a site's run of keys, plus one if it is alive.
        self._lives = np.zeros(2 * len(self._steps) + 2, bool)
        self._lives[[2 * n for n in rule.birth] + [2 * n + 3 for n in rule.survive]] = True
        self._before = self._live
        self._flips: list[Array] = []

    def _neighbours(self) -> Array:
        if not self.space.wraps:
            return np.ravel(self._live + self._steps)
        columns = self._packing.unpack(self._live >> 1)
        around = [
            (column + np.array([[-1], [0], [1]])) % side * (2 * stride)
            for column, side, stride in zip(columns, self._packing.shape, self._packing.strides, strict=True)
        ]
        x, y, z = np.array(self.rule.lattice.offsets).T + 1
        return np.append(around[0][x] + around[1][y] + around[2][z], self._live + 1)

    def step(self, most: int) -> bool:
        if self.generation == self._packing.reach and not self.space.wraps:
            return False
        keys = self._neighbours()
        keys.sort()
        ends = np.append(firsts(keys >> 1), True).nonzero()[0]
        last = keys[ends[1:] - 1]
        alive = last & 1
        sites = last - alive
        lives = self._lives[2 * (ends[1:] - ends[:-1]) + alive]
        if self._bounded and not self.space.wraps:
            lives[lives] = self.space.holds(self._packing.unpack(sites[lives] >> 1).T)
        if self.rule.states > 2:
            lives &= ~among(sites, self._decaying)
            self._decay(sites[alive > lives])
        if self.recording:
            self._flips.append(sites[lives != alive])
        self._before, self._live = self._live, sites[lives]
        self.generation += 1
        self.cost = _cost(len(self._live), self.rule, self.space)
        return True

    def _decay(self, dying: Array) -> None:
        lingers = self._stages < self.rule.states - 1
        keys = np.append(self._decaying[lingers], dying)
        stages = np.append(self._stages[lingers] + 1, np.full(len(dying), 2, np.uint8))
        order = np.argsort(keys, kind="stable")
        self._decaying, self._stages = keys[order], stages[order]

    def flips(self) -> Array:
        flips, self._flips = self._flips, []
        when = np.arange(self.generation - len(flips), self.generation) + 1
        sites = self._packing.unpack(np.concatenate([*flips, self._live[:0]]) >> 1)
        return np.vstack([sites, when.repeat([len(keys) for keys in flips])])

    def load(self) -> Load:
        kept = int(among(self._live, self._before).sum())
        return Load.of(self.pattern())._replace(busy=len(self._live) + len(self._before) - 2 * kept)

    def pattern(self) -> Pattern:
        if not len(self._decaying):
            return Pattern.from_sorted(self._packing.unpack(self._live >> 1).T)
        states = np.append(np.ones(len(self._live), np.uint8), self._stages)
        return Pattern(self._packing.unpack(np.append(self._live, self._decaying) >> 1).T, states)


def _cost(population: int, rule: Rule, space: Space) -> float:
    overhead = 12_000 if space.sides[2] is None else 40_000
    return overhead + 18.0 * population * (len(rule.lattice.offsets) + 1)
