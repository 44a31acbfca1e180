"""A rule in a space. It picks the cheapest stepper, and switches as the pattern changes."""

from collections.abc import Generator
from dataclasses import dataclass
from math import inf, prod
from numbers import Integral

import numpy as np

from .errors import BudgetError, LifeError
from .history import History
from .jobs import Job, finish
from .lattices import Array
from .pattern import Pattern
from .rules import Rule
from .spaces import UNBOUNDED, Space
from .steppers.base import Load, Stepper
from .steppers.dense import MAX_BITS, Dense
from .steppers.keys import Keys
from .steppers.tiles import Tiles

CELL_BUDGET = 5_000_000  # lifetimes in a recorded run
POPULATION_BUDGET = 20_000_000  # cells in one generation of `advance`
MAX_GENERATIONS = 10_000_000

STEPPERS: tuple[type[Stepper], ...] = (Keys, Dense, Tiles)
_SLICE = 20e6  # work between two reports of progress, in the steppers' nanoseconds


@dataclass(frozen=True, init=False)
class World:
    rule: Rule
    space: Space

    def __init__(self, rule: Rule, space: Space | None = None) -> None:
        vars(self).update(rule=rule, space=space or UNBOUNDED)
        self.space.check(rule)

    def check(self, pattern: Pattern) -> None:
        """Refuse a pattern that does not belong in this world."""
        lattice = self.rule.lattice
        if pattern.top_state >= self.rule.states:
            raise LifeError(f"Rule {self.rule} has no state {pattern.top_state}, which the pattern uses")
        if pattern and not self.space.holds(np.array(pattern.bounds)).all():
            stray = tuple(pattern.cells[~self.space.holds(pattern.cells)][0].tolist())
            raise LifeError(f"The cell at {stray} lies outside the {self.space}, whose sites count from 0")
        sites = pattern.cells if lattice.even else np.array(pattern.bounds)
        if not lattice.holds(sites).all():
            stray = tuple(pattern.cells[~lattice.holds(pattern.cells)][0].tolist())
            need = "z = 0" if lattice.flat else "an even x + y + z"
            raise LifeError(f"Rule {self.rule} needs cells with {need}, but one is at {stray}")

    def advance(self, pattern: Pattern, generations: int = 1, budget: int = POPULATION_BUDGET) -> Pattern:
        """The pattern after some generations. Growth past `budget` cells raises `BudgetError`.

        A box or torus that fits in memory needs no budget, and has none.
        """
        return finish(self.advancing(pattern, generations, budget))

    def run(self, pattern: Pattern, generations: int, budget: int = CELL_BUDGET) -> History:
        """Every generation. The run ends early, not `complete`, once `budget` cells have lived."""
        return finish(self.running(pattern, generations, budget))

    def advancing(self, pattern: Pattern, generations: int, budget: int = POPULATION_BUDGET) -> Job[Pattern]:
        """`advance` as a job."""
        fits = prod(side or inf for side in self.space.sides) <= MAX_BITS
        return self._evolve(pattern, generations, inf if fits else max(budget, len(pattern)), None)

    def running(self, pattern: Pattern, generations: int, budget: int = CELL_BUDGET) -> Job[History]:
        """`run` as a job."""
        if len(pattern) > budget:
            raise BudgetError(f"The pattern has {len(pattern):,} cells, more than the budget of {budget:,}")
        flips: list[Array] = []
        events = counted = 0
        for done in self._evolve(pattern, generations, inf, flips):
            events += sum(batch.shape[1] for batch in flips[counted:])
            counted = len(flips)
            if events > 2 * budget:  # at least half of them are births, or deaths of the seed
                break
            yield max(done, events / (2 * budget))
        return History.from_flips(pattern, flips, generations, self.rule.states - 2).within(budget)

    def _evolve(self, pattern: Pattern, generations: int, budget: float, flips: list[Array] | None) -> Job[Pattern]:
        if not isinstance(generations, Integral) or not 0 <= generations <= MAX_GENERATIONS:
            raise LifeError(f"Generations must be a whole number from 0 to {MAX_GENERATIONS:,}, not {generations}")
        self.check(pattern)
        start, load = 0, Load.of(pattern)
        while pattern and start < generations:
            kind, cost = self._cheapest(load, generations - start)
            if cost == inf or load.population > budget:
                raise BudgetError(
                    f"By generation {start:,} the pattern has about {load.population:,} cells, "
                    + ("too many for so large a space" if cost == inf else f"past the budget of {budget:,}")
                )
            stepper = kind(pattern, self.rule, self.space, flips is not None)
            del pattern
            for _ in self._leg(stepper, generations - start, start, budget):
                if flips is not None:
                    flips.append(stepper.flips())
                    flips[-1][3] += start
                yield (start + stepper.generation) / generations
            start += stepper.generation
            pattern = stepper.pattern()
            if start < generations:
                load = Load.of(pattern)._replace(busy=stepper.load().busy)
        return pattern

    def _leg(self, stepper: Stepper, generations: int, age: int, budget: float) -> Generator[None, None, None]:
        """Drive a stepper, pausing between slices of work, for as long as it is the right one."""
        work, review_at, review_above = 0.0, 8 + min(age // 4, 248), inf
        while stepper.generation < generations and stepper.step(generations - stepper.generation):
            done = stepper.generation
            review_above = min(review_above, 3 * stepper.cost)
            work += stepper.cost
            if work > _SLICE:
                work = 0.0
                yield
            if generations > done and (done >= review_at or stepper.cost > review_above):
                load = stepper.load()
                kind, cost = self._cheapest(load, generations - done)
                better = kind is not type(stepper) or kind is Dense  # a grid may shrink
                saving = (0.7 * stepper.cost - cost) * (generations - done) - _moving_cost(load)
                if not 0 < load.population <= budget or (better and saving > 0):
                    break
                review_at, review_above = done + 16 + min((age + done) // 2, 496), inf
        yield

    def _cheapest(self, load: Load, generations: int) -> tuple[type[Stepper], float]:
        costs = {kind: kind.estimate(load, self.rule, self.space) for kind in STEPPERS}
        # Laying out bits takes longer than a few generations of a small pattern's keys.
        kind = min(costs, key=lambda kind: costs[kind] * generations + (kind is not Keys) * _moving_cost(load))
        return kind, costs[kind]


def _moving_cost(load: Load) -> float:
    return 600_000 + 60.0 * load.population
