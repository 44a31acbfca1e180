"""What every stepper offers to the scheduler that drives it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from ..lattices import Bounds
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import Space
from .recorder import Recorder

COMMON_PERIOD = 8  # generations; most oscillators have a period that divides it


class Workload(NamedTuple):
    """Rough measures of a pattern, from which each stepper predicts its cost."""

    population: int
    busy: int  # sites that differ from `COMMON_PERIOD` before; 0 only if the pattern repeats in twice that time
    bounds: Bounds
    changing: Bounds | None = None  # of the sites that changed in the last generation: exact, if known

    @staticmethod
    def of(pattern: Pattern) -> "Workload":
        return Workload(len(pattern), len(pattern), pattern.bounds)


class Stepper(ABC):
    """Holds a pattern in some layout and moves it on. Costs are in about nanoseconds."""

    cost: float = 0.0  # of a generation as things stand

    def __init__(self, rule: Rule, space: Space, generation: int, goal: int, recorder: Recorder | None) -> None:
        self.rule, self.space, self.recorder = rule, space, recorder
        self.generation, self.goal = generation, goal

    @property
    def remaining(self) -> int:
        return self.goal - self.generation

    @staticmethod
    @abstractmethod
    def estimate(workload: Workload, rule: Rule, space: Space) -> tuple[float, float]:
        """The cost of starting, and the `cost` to expect: infinite if this layout cannot hold the pattern."""

    @abstractmethod
    def start(self, pattern: Pattern, workload: Workload) -> None:
        """Lay out a pattern that is not empty. Its bounds in `workload` are exact."""

    @abstractmethod
    def step(self) -> bool:
        """Move `generation` towards `goal`, for a few milliseconds if possible, and tell the recorder what flips.

        False means that the pattern has outgrown this layout.
        """

    @abstractmethod
    def workload(self) -> Workload: ...

    @abstractmethod
    def pattern(self) -> Pattern: ...
