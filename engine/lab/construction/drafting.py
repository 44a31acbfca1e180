"""One attempt at a plan: with one dot at one pitch, build and erase each shape in turn."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...errors import BudgetError
from ...jobs import Job, subtask
from ...lattices import Array
from ...pattern import Pattern
from ...world import CELL_BUDGET
from .dots import Dot, birth_rate
from .ordering import peeling_job, turns_of
from .recipes import Recipes
from .timetable import Event, Timetable

RUN_UP = 16  # generations before the first impact
HOLD = 32  # for which a shape stands before its first dot is erased
HANDOVER = 32  # from then until the first dot of the next shape
RESULT_SHOWN = 24  # generations to look at the last shape
_RECENT = 100  # events by which the lifetimes of those to come are guessed


@dataclass(frozen=True, eq=False)
class Request:
    shapes: list[Array]
    order: str
    seed: int
    erase: bool

    @cached_property
    def places(self) -> Array:
        """The distinct points of all the shapes, sorted."""
        return Pattern(np.concatenate(self.shapes)).cells

    @cached_property
    def places_by_shape(self) -> list[Array]:
        numbers = {tuple(place): number for number, place in enumerate(self.places.tolist())}
        return [np.array([numbers[tuple(point)] for point in points.tolist()], np.int64) for points in self.shapes]

    @property
    def erased(self) -> list[Array]:
        return self.shapes if self.erase else self.shapes[:-1]


class Design(NamedTuple):
    dot: Dot
    pitch: int
    makers: Recipes
    erasers: Recipes | None  # None if nothing is to be erased


@dataclass
class Stage:
    """What happens to one shape. Events are listed by the number of their dot."""

    begun: int
    made: dict[int, Event] = field(default_factory=dict)
    erased: dict[int, Event] = field(default_factory=dict)
    whole: int = 0  # the generation from which it stands, with nothing left of the shape before


class Plan(NamedTuple):
    design: Design
    stages: list[Stage]

    @property
    def duration(self) -> int:
        """The longest that a shape takes to build."""
        return max(stage.whole - stage.begun for stage in self.stages)


class StuckError(Exception):
    """The dots are too close for gliders to reach them all."""


class CrowdedError(Exception):
    """Gliders wait too long for their turn."""


def over_budget() -> BudgetError:
    return BudgetError(
        f"These gliders would fly for so long that the run would pass its budget of {CELL_BUDGET:,} cell lifetimes. "
        "Use fewer dots, fewer shapes or fewer generations"
    )


class Draft:
    """Impacts are wanted over `spread` generations for each shape, and may come `patience` generations late."""

    def __init__(self, request: Request, design: Design, spread: int, patience: float) -> None:
        self._request, self._design, self._spread, self._patience = request, design, spread, patience
        self._random = np.random.default_rng(request.seed)
        self._total = sum(map(len, request.shapes + request.erased))
        self._timetable = Timetable(request.places, design.pitch, self._total, self._random)
        self._lifetimes = [0.0]  # a running total, by event
        self._last_end = 0

    def plan_job(self) -> Job[Plan]:
        """Raises `StuckError`, `CrowdedError` or `BudgetError`."""
        request, stages, begun = self._request, [], 0
        for number, (points, places) in enumerate(zip(request.shapes, request.places_by_shape, strict=True)):
            stage, turns = Stage(begun), turns_of(points, request.order, self._random)
            # All at once, dots wait out the spread together. Their turns then only break ties.
            waits = turns if request.order == "together" else turns * max(self._spread, 1)
            first = begun + RUN_UP + (self._spread if request.order == "together" else 0)
            yield from self._make_job(stage, places, first, waits)
            if self._design.erasers and number < len(request.erased):
                yield from self._erase_job(stage, places, waits, self._design.erasers)
            stages.append(stage)
            begun = stage.whole + HOLD + HANDOVER - RUN_UP
        if self._lifetimes[-1] + birth_rate(self._design.dot.body) * self._time_standing(stages) > CELL_BUDGET:
            raise over_budget()
        return Plan(self._design, stages)

    def _time_standing(self, stages: list[Stage]) -> int:
        """Generations, summed over all dots. An oscillator adds lifetimes in each."""
        return sum(
            (stage.erased[dot].end if stage.erased else self._last_end + RESULT_SHOWN) - made.end
            for stage in stages
            for dot, made in stage.made.items()
        )

    def _make_job(self, stage: Stage, places: Array, first: int, waits: Array) -> Job[None]:
        impacts, makers = first + waits.astype(np.int64), self._design.makers
        order = yield from self._peeling_job(places, waits.max() - waits, makers)
        self._timetable.expect(places, impacts)
        for dot in reversed(order):
            stage.made[dot] = self._timetable.make(int(places[dot]), makers, int(impacts[dot]))
            yield self._count(stage.made[dot], int(impacts[dot]))
        stage.whole = self._last_end

    def _erase_job(self, stage: Stage, places: Array, waits: Array, erasers: Recipes) -> Job[None]:
        impacts = stage.whole + HOLD + waits.astype(np.int64)
        for dot in (yield from self._peeling_job(places, waits, erasers)):
            stage.erased[dot] = self._timetable.erase(int(places[dot]), erasers, int(impacts[dot]))
            yield self._count(stage.erased[dot], int(impacts[dot]))

    def _peeling_job(self, places: Array, waits: Array, recipes: Recipes) -> Job[list[int]]:
        order = yield from subtask(peeling_job(places, waits, recipes), self._done, self._done)
        if order is None:
            raise StuckError
        return order

    @property
    def _done(self) -> float:
        return (len(self._lifetimes) - 1) / self._total

    def _count(self, event: Event, wanted: int) -> float:
        """Give up if it is too late, or if the run is on course to pass its budget. Returns the share done."""
        totals = self._lifetimes
        totals.append(totals[-1] + event.recipe.reaction.lifetimes(event.start))
        self._last_end = max(self._last_end, event.end)
        recent = totals[-_RECENT:]
        to_come = (recent[-1] - recent[0]) / (len(recent) - 1) * (self._total + 1 - len(totals))
        if totals[-1] + to_come > CELL_BUDGET:
            raise over_budget()
        if event.end - wanted > self._patience:
            raise CrowdedError
        return self._done
