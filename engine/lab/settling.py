"""Run a batch of small patterns until each has died, settled for good, or used up its budget.

All the patterns are stepped together from one checkpoint to the next. At each checkpoint a pattern may be retired:

- It has no cells, or more than its budget.
- It has a form that it had at an earlier checkpoint, so it repeats as a whole. Its objects are named at the very
  end, together with all the others like it.
- Its population is steady. Gliders that leave other things behind never repeat as a whole, but their population
  does. It is split into objects, and has settled if they all repeat and will never meet.

To bound the memory, once the patterns that have reached a checkpoint have `MAX_HELD` cells, the others are set aside
until those have ended.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from enum import IntEnum
from numbers import Integral

import numpy as np

from ..analysis.recognition import check_limit
from ..analysis.repeats import Checkpoints
from ..batch import Batch
from ..errors import LifeError
from ..jobs import Job, subtask
from ..lattices import Array
from ..rules import Rule
from ..steppers.batches import advance_batch, trace_batch
from ..world import World
from .relics import PlacedBody, Relic, bodies_if_parted, relics_job, split_batch_job
from .timeline import Timeline

MAX_BUDGET = 1_000_000
MAX_HELD = 1_000_000  # cells that go on together from a checkpoint
_MAX_STEPPED = 4_000_000  # cells that one portion may come to
_YOUNGEST = 3  # generations that light takes from the middle of a small soup to its edge

# Generations between checkpoints: (before this age, so many). Multiples of 12 catch periods 1 to 4 and 6 at once.
# With 6 throughout, Conway's soups took 60% longer; with 48 throughout, those of 4555 took 75% longer.
_STRIDES = ((12, 6), (96, 12), (384, 24))
_LAST_STRIDE = 48
_STEADY_CHECKPOINTS = 3  # with the same population, before a pattern is split into objects
_RETRY_AGE = 1.3  # if that fails, it is not split again until it is this many times as old

# Work is counted in sites stepped for one generation. These only decide how often progress is reported.
_WORK_PER_REPORT = 160e6
_WORK_TO_LIST_CELL = 400
_MARGINS = 8  # sites that the stepper adds to a pattern's side, as a rule


class Fate(IntEnum):
    DIED = 0
    SETTLED = 1  # only still lifes, oscillators and gliders, none of which will ever meet
    GREW = 2
    UNSETTLED = 3


@dataclass
class Endings:
    """What became of each pattern, by its id."""

    fates: Array
    ages: Array  # the checkpoint at which each fate was seen
    relics: dict[int, tuple[Relic, ...]] = field(default_factory=dict)  # of those that settled
    finals: list[Batch] = field(default_factory=list)  # those that settled, as they were at their ages
    # Only if the run was timed:
    settled: Array = field(default_factory=lambda: np.empty(0, np.int64))  # the very generation of each fate
    peaks: Array = field(default_factory=lambda: np.empty(0, np.int64))  # the largest populations


def check_search_limits(limit: int, budget: int) -> None:
    check_limit(limit)
    if not isinstance(budget, Integral) or not 1 <= budget <= MAX_BUDGET:
        raise LifeError(f"The budget is a whole number of cells from 1 to {MAX_BUDGET:,}, not {budget}")


def settle_job(start: Batch, count: int, rule: Rule, limit: int, budget: int, timed: bool = False) -> Job[Endings]:
    """Follow the patterns with ids 0 to `count` - 1 for up to `limit` generations, and up to `budget` cells each.

    Those that `start` leaves out are empty. A `timed` run looks at every generation, and is slower.
    """
    settler = _Settler(start, count, rule, limit, budget, timed)
    progress = 0.0
    while settler.has_next():
        waiting = len(settler.live) + sum(len(batch) for batch, _, _ in settler.set_aside)
        by_age = 0 if settler.set_aside else settler.age / limit
        progress = max(progress, 0.9 * by_age, 0.9 * (1 - waiting / count))
        yield from subtask(settler.step_job(), progress, progress)
        yield from subtask(settler.retire_job(), progress, progress)
    return (yield from subtask(settler.endings_job(), 0.9, 1))


class _Settler:
    """`live` are the patterns whose fate is still open, all at generation `age`."""

    def __init__(self, start: Batch, count: int, rule: Rule, limit: int, budget: int, timed: bool) -> None:
        self.live, self.age = start, 0
        self.world, self.limit, self.budget = World(rule), limit, budget
        # The stepper drops a pattern that dies, so that is the fate of any that is given no other.
        self.endings = Endings(np.full(count, Fate.DIED, np.int8), np.zeros(count, np.int64))
        self.checkpoints = Checkpoints(start)
        self.timeline = Timeline(start) if timed else None
        self.next_split = np.zeros(count, np.int64)  # by id, the least age at which to split it
        self.repeating: list[Batch] = []  # retired because they repeat as a whole
        self.parted: dict[int, list[PlacedBody]] = {}  # by id, retired because their objects never meet
        self.set_aside: list[tuple[Batch, int, Checkpoints]] = []  # with their age

    def has_next(self) -> bool:
        """Whether there are patterns to step. Once the live ones have ended, some that were set aside take over."""
        if self.age >= self.limit or not len(self.live):
            self.endings.fates[self.live.ids] = Fate.UNSETTLED
            if not self.set_aside:
                return False
            self.live, self.age, self.checkpoints = self.set_aside.pop()
        return True

    def step_job(self) -> Job[None]:
        """Go to the next checkpoint, and drop the patterns that die or outgrow their budget."""
        stride = next((stride for before, stride in _STRIDES if self.age < before), _LAST_STRIDE)
        steps = min(stride, self.limit - self.age)
        self.endings.ages[self.live.ids] = self.age + steps
        survivors: list[Batch] = []
        portions = step_portions(self.live, self.age, steps, listings=steps if self.timeline else 1)
        for portion in portions:
            if sum(len(batch.states) for batch in survivors) > MAX_HELD:
                self.set_aside.append((Batch.joined([portion, *portions]), self.age, copy(self.checkpoints)))
                break
            stepped = self._advance(portion, steps)
            too_large = stepped.sizes > self.budget
            self.endings.fates[stepped.ids[too_large]] = Fate.GREW
            survivors.append(stepped.take(~too_large))
            yield 0.0
        self.live, self.age = Batch.joined(survivors), self.age + steps
        self.checkpoints.add(self.live)

    def _advance(self, batch: Batch, steps: int) -> Batch:
        if not self.timeline:
            return advance_batch(batch, self.world, steps)
        trace = trace_batch(batch, self.world, steps)
        for generation, later in enumerate(trace, start=self.age + 1):
            self.timeline.add(later, generation)
        return trace[-1]

    def retire_job(self) -> Job[None]:
        """Take out the patterns that are seen to have settled at this checkpoint."""
        retired = self.checkpoints.repeated()
        self.repeating.append(self.live.take(retired))
        steady = np.flatnonzero(self._is_worth_splitting() & ~retired)
        if len(steady):
            retired[steady] = yield from self._note_parted_job(self.live.take(steady))
        self.live = self.live.take(~retired)

    def _is_worth_splitting(self) -> Array:
        """For each live pattern, whether its population suggests that it has settled."""
        populations = self.checkpoints.populations
        as_now: Array = populations == populations[-1]
        if self.age == self.limit:  # the last chance, so any earlier match will do
            return np.asarray(as_now[:-1].any(axis=0), bool)
        if len(populations) <= _STEADY_CHECKPOINTS:
            return np.zeros(len(self.live), bool)
        worth_it: Array = as_now[-_STEADY_CHECKPOINTS:].all(axis=0) & (self.next_split[self.live.ids] <= self.age)
        return worth_it

    def _note_parted_job(self, batch: Batch) -> Job[Array]:
        """For each pattern, whether it is objects that will never meet. Those that are get their ending."""
        self.next_split[batch.ids] = self.age * _RETRY_AGE
        objects_of_each = yield from split_batch_job(batch, self.world)
        has_parted = np.zeros(len(batch), bool)
        for index, (number, objects) in enumerate(zip(batch.ids.tolist(), objects_of_each, strict=True)):
            if bodies := bodies_if_parted(objects, self.world):
                has_parted[index], self.parted[number] = True, bodies
                self.endings.relics[number] = tuple(Relic(one.species, one.displacement) for one in objects)
            yield 0.0
        self.endings.finals.append(batch.take(has_parted))
        return has_parted

    def endings_job(self) -> Job[Endings]:
        """Name the objects of the patterns that repeat, and give every pattern its fate."""
        endings, repeating = self.endings, Batch.joined(self.repeating)
        relics_of_each = yield from relics_job(repeating, self.world)
        # The census may fail on a pattern that repeats, if its period is very long.
        resolved = np.array([all(relic.species.period for relic in relics) for relics in relics_of_each], bool)
        for number, relics, is_resolved in zip(repeating.ids.tolist(), relics_of_each, resolved, strict=True):
            if is_resolved:
                endings.relics[number] = relics
        endings.finals.append(repeating.take(resolved))
        endings.fates[repeating.ids[~resolved]] = Fate.UNSETTLED
        endings.fates[list(endings.relics)] = Fate.SETTLED
        if self.timeline:
            self._add_times(self.timeline)
        return endings

    def _add_times(self, timeline: Timeline) -> None:
        endings = self.endings
        lives = timeline.lives(len(endings.fates))
        endings.peaks = lives.peaks
        endings.settled = np.where(endings.fates == Fate.DIED, lives.lengths, endings.ages)
        for number in endings.relics:
            bodies = self.parted.get(number)
            endings.settled[number] = lives.parted_since(number, bodies) if bodies else lives.repeats_since(number)


def step_portions(batch: Batch, age: int, steps: int, listings: int = 1) -> Iterator[Batch]:
    """The batch in portions that each take about `_WORK_PER_REPORT` to step, and to list so many times.

    They are smaller if their cells could pass `_MAX_STEPPED`, should they all grow as fast as light.
    """
    in_one_window = (batch.sides + float(_MARGINS)).prod(axis=0, dtype=float)
    if_scattered = (1 + _MARGINS) ** 3 * batch.sizes
    costs = steps * np.minimum(in_one_window, if_scattered) + listings * _WORK_TO_LIST_CELL * batch.sizes
    growth = (1 + steps / (age + _YOUNGEST)) ** 3
    work = np.cumsum(np.maximum(costs, growth * batch.sizes * _WORK_PER_REPORT / _MAX_STEPPED), dtype=float)
    count = int(work[-1] // _WORK_PER_REPORT) + 1
    if count == 1:
        yield batch
        return
    cuts = np.unique(np.searchsorted(work, np.linspace(0, work[-1], count + 1)[1:-1]))
    for indices in np.split(np.arange(len(batch), dtype=np.int64), cuts):
        if len(indices):
            yield batch.take(indices)
