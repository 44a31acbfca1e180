"""The kinds of thing that a pattern or an object can be, and how each moves."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from numbers import Integral

from ..errors import LifeError
from ..lattices import Vector
from .repeats import AT_REST

LIMIT = 256  # generations to wait for a repeat
MAX_LIMIT = 1_000_000


class Kind(StrEnum):
    EXTINCT = "extinct"
    STILL = "still"
    OSCILLATOR = "oscillator"
    GLIDER = "glider"
    GUN = "gun"  # stays where it is, and fires gliders
    RAKE = "rake"  # travels, and fires gliders
    PUFFER = "puffer"  # travels, and leaves something at rest behind
    REPLICATOR = "replicator"
    SCATTERING = "scattering"  # objects that draw apart for ever, as a methuselah's do in the end
    UNRESOLVED = "unresolved"


@dataclass(frozen=True)
class Motion:
    """Every `period` generations the cells recur, moved by `displacement`. If they never do, `period` is 0."""

    kind: Kind
    period: int = 0
    displacement: Vector = AT_REST

    @property
    def speed(self) -> str:
        """Such as `c/4 diagonal`, where c is one site a generation along an axis. Empty at rest."""
        steps = sorted((abs(step) for step in self.displacement if step), reverse=True)
        if not steps:
            return ""
        if steps[0] != steps[-1]:
            return f"({','.join(map(str, steps))})c/{self.period} oblique"
        sites, generations = Fraction(steps[0], self.period).as_integer_ratio()
        heading = ("orthogonal", "diagonal", "space diagonal")[len(steps) - 1]
        return f"{sites if sites > 1 else ''}c{f'/{generations}' if generations > 1 else ''} {heading}"

    @property
    def description(self) -> str:
        """Such as `period-4 glider, c/4 diagonal`."""
        if self.kind is Kind.STILL or not self.period:
            return "still life" if self.period else str(self.kind)
        return f"period-{self.period} {self.kind}" + (f", {self.speed}" if self.speed else "")


def kind_of(period: int, displacement: Vector) -> Kind:
    if any(displacement):
        return Kind.GLIDER
    return Kind.STILL if period == 1 else Kind.OSCILLATOR


def check_limit(limit: int) -> None:
    if not isinstance(limit, Integral) or not 1 <= limit <= MAX_LIMIT:
        raise LifeError(f"The limit is a whole number of generations from 1 to {MAX_LIMIT:,}, not {limit}")
