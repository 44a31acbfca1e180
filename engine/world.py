"""A rule in a space, in which patterns are advanced and runs recorded."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, prod
from numbers import Integral

import numpy as np

from .errors import BudgetError, LifeError
from .fates import Explanation, explain
from .history import History
from .jobs import Job, finish, subtask
from .pattern import MAX_COORDINATE, Pattern, check_coordinates, check_pattern
from .region import Region
from .rules import Rule
from .spaces import UNBOUNDED, Space
from .steppers.dense import MAX_BITS
from .steppers.kernel import state_digits
from .steppers.recorder import Recorder
from .steppers.scheduler import Scheduler

CELL_BUDGET = 5_000_000  # lifetimes in a recorded run
POPULATION_BUDGET = 20_000_000  # cells in one generation of `advance`
MAX_GENERATIONS = 10_000_000


@dataclass(frozen=True, init=False)
class World:
    rule: Rule
    space: Space

    def __init__(self, rule: Rule | str, space: Space | str | None = None) -> None:
        """Either may be given as the text that its `parse` takes."""
        rule = rule if isinstance(rule, Rule) else Rule.parse(rule)
        space = UNBOUNDED if space is None else space if isinstance(space, Space) else Space.parse(space)
        vars(self).update(rule=rule, space=space)
        space.check(rule)

    def check(self, pattern: Pattern) -> None:
        """Refuse a pattern that does not belong in this world."""
        check_pattern(pattern)
        lattice = self.rule.lattice
        if pattern.top_state >= self.rule.states:
            raise LifeError(f"Rule {self.rule} has no state {pattern.top_state}, which the pattern uses")
        if pattern and any(self.space.sides):
            extremes = pattern.cells if isinstance(self.space, Region) else np.array(pattern.bounds, np.int64)
            if not self.space.holds(extremes).all():
                stray = tuple(pattern.cells[~self.space.holds(pattern.cells)][0].tolist())
                raise LifeError(f"The cell at {stray} lies outside the {self.space}, whose sites count from 0")
        if (lattice.is_fcc and not pattern.on_fcc_sites) or (
            lattice.flat and any(corner[2] for corner in pattern.bounds)
        ):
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

    def explain(self, pattern: Pattern, site: Sequence[int]) -> Explanation:
        """A site's live neighbours, and what the rule makes of it in the next generation."""
        self.check(pattern)
        return explain(pattern, site, self.rule, self.space)

    def advancing(self, pattern: Pattern, generations: int, budget: int = POPULATION_BUDGET) -> Job[Pattern]:
        """`advance` as a job."""
        self._check_run(pattern, generations)
        fits = prod(side or inf for side in self.space.sides) * state_digits(self.rule) <= MAX_BITS
        far_out = _may_pass_the_edge(pattern, generations)
        scheduler = Scheduler(self.rule, self.space, inf if fits else max(budget, len(pattern)))
        last, _ = yield from scheduler.evolve_job(pattern, int(generations))
        if far_out:
            check_coordinates(last.cells)
        return last

    def running(self, pattern: Pattern, generations: int, budget: int = CELL_BUDGET) -> Job[History]:
        """`run` as a job."""
        self._check_run(pattern, generations)
        check_budget(len(pattern), budget, "Make it smaller, or raise the cell budget")
        recorder = Recorder(pattern, budget, self.rule.states - 2)
        scheduler = Scheduler(self.rule, self.space, recorder=recorder)
        last, reached = yield from subtask(scheduler.evolve_job(pattern, int(generations)), 0, 0.7)
        history = yield from subtask(recorder.history_job(last, reached), 0.7, 1)
        if _may_pass_the_edge(pattern, generations):
            check_coordinates(history.sites)
        return history

    def _check_run(self, pattern: Pattern, generations: int) -> None:
        check_generations(generations)
        self.check(pattern)


def _may_pass_the_edge(pattern: Pattern, generations: int) -> bool:
    """No cell outruns light, which crosses one site a generation."""
    low, high = pattern.bounds
    return max(-min(low), *high) + int(generations) > MAX_COORDINATE


def check_generations(generations: int) -> None:
    if not isinstance(generations, Integral) or not 0 <= generations <= MAX_GENERATIONS:
        raise LifeError(f"Generations must be a whole number from 0 to {MAX_GENERATIONS:,}, not {generations}")


def check_budget(cells: int, budget: float, advice: str = "Make it smaller or less dense") -> None:
    if cells > budget:
        raise BudgetError(f"The pattern has {cells:,} cells, more than the budget of {budget:,}. {advice}")
