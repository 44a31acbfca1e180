"""Few cells, anywhere: sort every cell's neighbours, and count the repeats."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..lattices import Array
from ..packing import Packing, among
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import Space
from .base import COMMON_PERIOD, Stepper, Workload

MAX_CELLS = 4_000_000  # each takes about a kilobyte while it is stepped
_WORK_PER_STEP = 1e6  # work in one call of `step`
_ONE = np.array(1, np.int64)  # numpy takes twice as long to start on a plain integer


class _Checkpoint(NamedTuple):
    live: Array
    decaying: Array
    decay_states: Array


class Keys(Stepper):
    """Each live cell lists the keys of its neighbours. Once sorted, a site's key repeats as often as it has some."""

    @staticmethod
    def estimate(workload: Workload, rule: Rule, space: Space) -> tuple[float, float]:
        cost = _cost(workload.population, rule, space) if workload.population <= MAX_CELLS else np.inf
        return 60_000 + 30 * workload.population, cost

    def start(self, pattern: Pattern, workload: Workload) -> None:
        columns, wraps = pattern.cells.T, self.space.wraps
        self._walled = any(self.space.sides) and not wraps
        if wraps:
            self._packing = Packing(np.array([(0, (side or 1) - 1) for side in self.space.sides], np.int64))
        else:
            self._packing = Packing(columns, (65_536, 4096, 256, 16, 1))
        self._safe_until = np.inf if wraps else self.generation + self._packing.reach
        # A site's key is even. The odd key above it marks that the site itself is alive.
        keys = 2 * self._packing.pack(columns)
        alive = pattern.states == 1
        self._live, self._decaying, self._decay_states = keys[alive], keys[~alive], pattern.states[~alive]
        self._offsets, self._lives = _tables(self.rule)
        self._steps = np.append(self._offsets @ self._packing.strides * 2, 1)[:, None]
        self._checkpoints = [self._checkpoint()._replace(live=self._live[:0]), self._checkpoint()]
        self._started = self.generation

    def _neighbours(self) -> Array:
        if not self.space.wraps:
            return (self._live + self._steps).ravel()  # type: ignore[no-any-return]
        sides, strides = np.array([self._packing.shape, self._packing.strides], np.int64)[:, :, None, None]
        around = self._packing.unpack(self._live >> 1)[:, None] + np.array([[-1], [0], [1]], np.int64)
        around += sides * ((around < 0).view(np.int8) - (around == sides))
        around *= 2 * strides
        x, y, z = self._offsets.T + 1
        return np.append(around[0, x] + around[1, y] + around[2, z], self._live + 1)

    def step(self) -> bool:
        first, work = self.generation, 0.0
        stop = min(self.goal, self._safe_until)
        flips: list[Array] = []
        self._pending = 0  # flips that the recorder has not been given yet
        while self.generation < stop and work < _WORK_PER_STEP and self._compute_next(flips):
            self.generation += 1
            if (self.generation - self._started) % COMMON_PERIOD == 0:
                self._checkpoints = [self._checkpoints[1], self._checkpoint()]
            self.cost = _cost(len(self._live), self.rule, self.space)
            work += self.cost
        if self.recorder and flips:
            sites = self._packing.unpack(np.concatenate(flips) >> 1)
            self.recorder.add(sites, range(first + 1, self.generation + 1), [len(keys) for keys in flips])
        return self.generation < self._safe_until

    def _compute_next(self, flips: list[Array]) -> bool:
        """Move on by a generation, unless the recorder refuses its flips."""
        keys = self._neighbours()
        keys.sort(kind="stable")  # it merges the sorted stretches, one for each offset
        # The last key of each site tells whether it is alive, and the distance to the site before how many it has.
        ends = np.empty(len(keys), bool)
        np.greater(keys[1:] ^ keys[:-1], _ONE, ends[:-1])
        ends[-1:] = True
        at = ends.nonzero()[0]
        last = keys[at]
        alive = last & _ONE
        at += at
        index = at + alive
        index[1:] -= at[:-1]
        index[:1] += 2
        lives = self._lives[index]
        sites = last - alive
        if self._walled:
            lives[lives] = self.space.holds(self._packing.unpack(sites[lives] >> 1).T)
        if self.rule.states > 2:
            lives &= ~among(sites, self._decaying)
        if self.recorder:
            flipped = sites[lives != alive]
            if not self.recorder.admits(len(flipped) + self._pending):
                return False
            flips.append(flipped)
            self._pending += len(flipped)
        if self.rule.states > 2:
            self._decay(sites[alive > lives])
        self._live = sites[lives]
        return True

    def _decay(self, dying: Array) -> None:
        lingers = self._decay_states < self.rule.states - 1
        keys = np.append(self._decaying[lingers], dying)
        states = np.append(self._decay_states[lingers] + 1, np.full(len(dying), 2, np.uint8))
        order = np.argsort(keys, kind="stable")
        self._decaying, self._decay_states = keys[order], states[order]

    def _checkpoint(self) -> _Checkpoint:
        return _Checkpoint(self._live, self._decaying, self._decay_states)

    def workload(self) -> Workload:
        before, after = self._checkpoints
        changed = len(before.live) + len(after.live) - 2 * int(np.count_nonzero(among(after.live, before.live)))
        decays_alike = all(map(np.array_equal, before[1:], after[1:]))
        return Workload.of(self.pattern())._replace(busy=max(changed, not decays_alike))

    def pattern(self) -> Pattern:
        if not len(self._decaying):
            return Pattern.from_sorted(self._packing.unpack(self._live >> 1).T)
        states = np.append(np.ones(len(self._live), np.uint8), self._decay_states)
        return Pattern(self._packing.unpack(np.append(self._live, self._decaying) >> 1).T, states)


@lru_cache(maxsize=64)
def _tables(rule: Rule) -> tuple[Array, Array]:
    """The offsets, and whether a site lives, by twice the number of its keys, plus one if it is alive."""
    lives = np.zeros(2 * len(rule.lattice.offsets) + 4, bool)
    lives[[2 * n for n in rule.birth] + [2 * n + 3 for n in rule.survive]] = True
    return np.array(rule.lattice.offsets, np.int64), lives


def _cost(population: int, rule: Rule, space: Space) -> float:
    overhead = 10_000 if space.sides[2] is None else 40_000
    return overhead + 14.0 * population * (len(rule.lattice.offsets) + 1)
