"""A rule in a space. It picks the cheapest stepper, and switches as the pattern changes."""

from collections.abc import Generator
from dataclasses import dataclass
from math import inf, prod
from numbers import Integral

import numpy as np

from .errors import BudgetError, LifeError
from .history import History
from .jobs import Job, finish, subtask
from .pattern import MAX_COORDINATE, Pattern, check_coordinates, check_pattern
from .region import Region
from .rules import Rule
from .spaces import UNBOUNDED, Space
from .steppers.base import BEAT, Load, Stepper
from .steppers.dense import MAX_BITS, Dense
from .steppers.focus import Focus
from .steppers.kernel import depth
from .steppers.keys import Keys
from .steppers.recorder import Recorder
from .steppers.tiles import Tiles

CELL_BUDGET = 5_000_000  # lifetimes in a recorded run
POPULATION_BUDGET = 20_000_000  # cells in one generation of `advance`
MAX_GENERATIONS = 10_000_000

STEPPERS: tuple[type[Stepper], ...] = (Keys, Dense, Focus, Tiles)
_SLICE = 20e6  # work between two reports of progress, in the steppers' nanoseconds
_FLIP = 20  # the work of recording a birth or death
_REVIEW = 1e6  # the least work between two looks for a better stepper
_HORIZON = 200  # generations for which a pattern is taken to stay as it is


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

    def advancing(self, pattern: Pattern, generations: int, budget: int = POPULATION_BUDGET) -> Job[Pattern]:
        """`advance` as a job."""
        self._check_run(pattern, generations)
        fits = prod(side or inf for side in self.space.sides) * depth(self.rule) <= MAX_BITS
        far_out = _may_pass_the_edge(pattern, generations)
        last, _ = yield from self._evolve(pattern, generations, inf if fits else max(budget, len(pattern)), None)
        if far_out:
            check_coordinates(last.cells)
        return last

    def running(self, pattern: Pattern, generations: int, budget: int = CELL_BUDGET) -> Job[History]:
        """`run` as a job."""
        self._check_run(pattern, generations)
        check_budget(len(pattern), budget)
        recorder = Recorder(pattern, budget, self.rule.states - 2)
        last, reached = yield from subtask(self._evolve(pattern, generations, inf, recorder), 0, 0.7)
        history = yield from subtask(recorder.finishing(last, reached), 0.7, 1)
        if _may_pass_the_edge(pattern, generations):
            check_coordinates(history.sites)
        return history

    def _check_run(self, pattern: Pattern, generations: int) -> None:
        check_generations(generations)
        self.check(pattern)

    def _evolve(
        self, pattern: Pattern, goal: int, budget: float, recorder: Recorder | None
    ) -> Job[tuple[Pattern, int]]:
        """The last pattern and its generation, which is `goal` unless the recorder fills."""
        generation, goal, load = 0, int(goal), Load.of(pattern)
        while generation < goal and pattern:
            load = load._replace(population=len(pattern), bounds=pattern.bounds)
            kind, cost = self._cheapest(load, goal - generation)
            if cost == inf or load.population > budget:
                raise BudgetError(
                    f"By generation {generation:,} the pattern has {load.population:,} cells, "
                    + ("too many for so large a space" if cost == inf else f"past the budget of {budget:,}")
                )
            stepper = kind(self.rule, self.space, generation, goal, recorder)
            stepper.start(pattern, load)
            del pattern
            for _ in self._leg(stepper, budget):
                yield max(stepper.generation / goal, recorder.used if recorder else 0)
            pattern, generation = stepper.pattern(), stepper.generation
            if recorder and recorder.is_over(pattern):
                return pattern, generation
            if generation < goal:
                load = stepper.load()
            del stepper
        return pattern, goal

    def _leg(self, stepper: Stepper, budget: float) -> Generator[None, None, None]:
        """Drive a stepper, pausing between slices of work, for as long as it is the right one."""
        work = paused_at = reviewed_at = 0.0
        recorder, reviewed_cost, before = stepper.recorder, inf, stepper.generation
        while stepper.step() and stepper.remaining and not (recorder and recorder.full):
            work += stepper.cost * (stepper.generation - before)
            reviewed_cost, before = min(reviewed_cost, stepper.cost), stepper.generation
            if (spent := work + (_FLIP * recorder.flips if recorder else 0)) > paused_at + _SLICE:
                paused_at = spent
                yield
            if work - reviewed_at >= max(_REVIEW, BEAT * stepper.cost, work / 8) or stepper.cost > 3 * reviewed_cost:
                load = stepper.load()
                if not 0 < load.population <= (recorder.room if recorder else budget):
                    break
                if not load.busy and not recorder:
                    stepper.generation += (stepper.remaining - 1) // (2 * BEAT) * 2 * BEAT  # it only repeats itself
                    before = stepper.generation
                kind, cost = self._cheapest(load, stepper.remaining)
                # A new grid may be smaller. Any other layout would come out the same.
                if (issubclass(kind, Dense) or kind is not type(stepper)) and cost < 0.75 * stepper.cost:
                    break
                reviewed_at, reviewed_cost = work, stepper.cost
        yield

    def _cheapest(self, load: Load, generations: int) -> tuple[type[Stepper], float]:
        """The best stepper, and its cost per generation with starting included."""
        costs: dict[type[Stepper], float] = {}
        for kind in STEPPERS:
            start, each = kind.estimate(load, self.rule, self.space)
            costs[kind] = each + start / min(generations, _HORIZON)
        return min(costs.items(), key=lambda item: item[1])


def _may_pass_the_edge(pattern: Pattern, generations: int) -> bool:
    """No cell outruns light, which crosses one site a generation."""
    low, high = pattern.bounds
    return max(-min(low), *high) + int(generations) > MAX_COORDINATE


def check_generations(generations: int) -> None:
    if not isinstance(generations, Integral) or not 0 <= generations <= MAX_GENERATIONS:
        raise LifeError(f"Generations must be a whole number from 0 to {MAX_GENERATIONS:,}, not {generations}")


def check_budget(cells: int, budget: float) -> None:
    if cells > budget:
        raise BudgetError(f"The pattern has {cells:,} cells, more than the budget of {budget:,}")
