"""Picks the cheapest stepper for a pattern, and switches as the pattern changes.

Each stepper predicts its cost from a few measures of the pattern. The cheapest is driven until the pattern outgrows
it, or a review finds one that is clearly cheaper. Then the pattern is listed, and laid out anew.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from ..errors import BudgetError
from ..jobs import Job
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import Space
from .base import COMMON_PERIOD, Stepper, Workload
from .dense import Dense
from .focus import Focus
from .keys import Keys
from .recorder import Recorder
from .tiles import Tiles

STEPPERS: tuple[type[Stepper], ...] = (Keys, Dense, Focus, Tiles)

# Work is counted in the steppers' nanoseconds.
_WORK_BETWEEN_PAUSES = 20e6
_WORK_BETWEEN_REVIEWS = 1e6  # at least
_WORK_OF_A_FLIP = 20  # to record a birth or death
_HORIZON = 200  # generations for which a pattern is taken to stay as it is


@dataclass(frozen=True)
class Scheduler:
    """`budget` is the most cells that a generation may have. A `recorder` has a budget of its own."""

    rule: Rule
    space: Space
    budget: float = inf
    recorder: Recorder | None = None

    def evolve_job(self, pattern: Pattern, goal: int) -> Job[tuple[Pattern, int]]:
        """The last pattern and its generation, which is `goal` unless the recorder fills."""
        generation, workload, recorder = 0, Workload.of(pattern), self.recorder
        while generation < goal and pattern:
            workload = workload._replace(population=len(pattern), bounds=pattern.bounds)
            stepper = self._new_stepper(workload, generation, goal)
            stepper.start(pattern, workload)
            del pattern  # a pattern and a layout can each take gigabytes
            for _ in self._drive(stepper):
                yield max(stepper.generation / goal, recorder.share_used if recorder else 0)
            pattern, generation = stepper.pattern(), stepper.generation
            if recorder and recorder.is_over(pattern):
                return pattern, generation
            if generation < goal:
                workload = stepper.workload()
            del stepper
        return pattern, goal

    def _new_stepper(self, workload: Workload, generation: int, goal: int) -> Stepper:
        cheapest, cost = self._cheapest(workload, goal - generation)
        if cost == inf or workload.population > self.budget:
            cause = "too many for so large a space" if cost == inf else f"past the budget of {self.budget:,}"
            raise BudgetError(f"By generation {generation:,} the pattern has {workload.population:,} cells, {cause}")
        return cheapest(self.rule, self.space, generation, goal, self.recorder)

    def _drive(self, stepper: Stepper) -> Iterator[None]:
        """Step, pausing between slices of work, for as long as this is the right stepper."""
        work = paused_at = reviewed_at = 0.0
        recorder, least_cost, before = self.recorder, inf, stepper.generation
        while stepper.step() and stepper.remaining and not (recorder and recorder.full):
            work += stepper.cost * (stepper.generation - before)
            least_cost = min(least_cost, stepper.cost)  # since the last review
            all_work = work + (_WORK_OF_A_FLIP * recorder.flips if recorder else 0)
            if all_work > paused_at + _WORK_BETWEEN_PAUSES:
                paused_at = all_work
                yield
            review_is_due = work - reviewed_at >= max(_WORK_BETWEEN_REVIEWS, COMMON_PERIOD * stepper.cost, work / 8)
            if review_is_due or stepper.cost > 3 * least_cost:
                if not self._review(stepper):
                    break
                reviewed_at, least_cost = work, stepper.cost
            before = stepper.generation
        yield

    def _review(self, stepper: Stepper) -> bool:
        """Whether to go on with this stepper. A pattern that only repeats itself is moved close to the goal."""
        workload = stepper.workload()
        if not 0 < workload.population <= (self.recorder.room if self.recorder else self.budget):
            return False
        if not workload.busy and not self.recorder:
            period = 2 * COMMON_PERIOD
            stepper.generation += (stepper.remaining - 1) // period * period
        cheapest, cost = self._cheapest(workload, stepper.remaining)
        # A new grid may be smaller. Any other layout would come out the same.
        would_differ = issubclass(cheapest, Dense) or cheapest is not type(stepper)
        return not (would_differ and cost < 0.75 * stepper.cost)

    def _cheapest(self, workload: Workload, generations: int) -> tuple[type[Stepper], float]:
        """The best stepper, and its cost per generation with starting included."""
        costs: dict[type[Stepper], float] = {}
        for candidate in STEPPERS:
            start, each = candidate.estimate(workload, self.rule, self.space)
            costs[candidate] = each + start / min(generations, _HORIZON)
        return min(costs.items(), key=lambda item: item[1])
