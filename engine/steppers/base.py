"""What every stepper offers to the world that drives it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from ..lattices import Array, Vector
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import Space


class Load(NamedTuple):
    """Rough measures of a pattern, from which each stepper predicts its cost."""

    population: int
    busy: int  # cells that change in a generation
    low: Vector
    high: Vector

    @staticmethod
    def of(pattern: Pattern) -> "Load":
        return Load(len(pattern), len(pattern), *pattern.bounds)


class Stepper(ABC):
    """Holds a pattern in some layout and moves it on."""

    cost: float = 0.0  # of a generation as things stand, in about nanoseconds

    def __init__(self, pattern: Pattern, rule: Rule, space: Space, recording: bool) -> None:
        self.rule, self.space, self.recording = rule, space, recording
        self.generation = 0
        self.start(pattern)

    @staticmethod
    @abstractmethod
    def estimate(load: Load, rule: Rule, space: Space) -> float:
        """The `cost` to expect; infinite if this layout cannot hold the pattern."""

    @abstractmethod
    def start(self, pattern: Pattern) -> None:
        """Lay out a pattern that is not empty."""

    @abstractmethod
    def step(self, most: int) -> bool:
        """Add 1 to `most` to `generation`, or return False if the pattern has outgrown the layout."""

    @abstractmethod
    def flips(self) -> Array:
        """Rows x, y, z and generation of each birth and death since the last call, if recording."""

    @abstractmethod
    def load(self) -> Load: ...

    @abstractmethod
    def pattern(self) -> Pattern: ...
