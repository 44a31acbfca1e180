"""What a pattern does as a whole: die, stand, oscillate or travel."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from math import lcm
from numbers import Integral

from ..errors import LifeError
from ..jobs import Job, finish, subtask
from ..lattices import Vector, vector
from ..pattern import Pattern
from ..world import World
from .layers import layers
from .repeats import AT_REST, each_generation, first_repeat_job

LIMIT = 256  # generations to wait for a repeat
MAX_LIMIT = 1_000_000


class Kind(StrEnum):
    EXTINCT = "extinct"
    STILL = "still"
    OSCILLATOR = "oscillator"
    GLIDER = "glider"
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
        if self.period < 2 and not self.speed:
            return "still life" if self.period else str(self.kind)
        return f"period-{self.period} {self.kind}" + (f", {self.speed}" if self.speed else "")


@dataclass(frozen=True)
class Identity(Motion):
    """`settles` is the first generation of the cycle, or the first with no cells."""

    settles: int = 0


def kind_of(period: int, displacement: Vector) -> Kind:
    if any(displacement):
        return Kind.GLIDER
    return Kind.STILL if period == 1 else Kind.OSCILLATOR


def identify(pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None) -> Identity:
    """What the whole pattern is, or becomes, if it dies or repeats within `limit` generations.

    While the cells of `barriers` are all there, they are left out, and taken to be endless.
    """
    return finish(identifying(pattern, world, limit, barriers=barriers))


def identifying(
    pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None
) -> Job[Identity]:
    """`identify` as a job."""
    check_limit(limit)
    stack, identities = layers(pattern, world, barriers), []
    for number, layer in enumerate(stack):
        job = _identify_layer_job(layer.pattern, layer.world, limit)
        identities.append((yield from subtask(job, number / len(stack), (number + 1) / len(stack))))
    return _as_one(identities)


def _as_one(identities: list[Identity]) -> Identity:
    """What some layers are as one pattern. They repeat together only if they travel together."""
    settles = max(one.settles for one in identities)
    lasting = [one for one in identities if one.kind is not Kind.EXTINCT]
    if not lasting:
        return Identity(Kind.EXTINCT, settles=settles)
    if any(one.kind is Kind.UNRESOLVED for one in lasting):
        return Identity(Kind.UNRESOLVED)
    period = lcm(*(one.period for one in lasting))
    moves = {vector(step * period // one.period for step in one.displacement) for one in lasting}
    if len(moves) > 1:
        return Identity(Kind.UNRESOLVED)
    (move,) = moves
    return Identity(kind_of(period, move), period, move, settles)


def _identify_layer_job(pattern: Pattern, world: World, limit: int) -> Job[Identity]:
    repeat = yield from first_repeat_job(each_generation(pattern, world, limit), world, limit + 1)
    if repeat is None:
        return Identity(Kind.UNRESOLVED)
    since, period, displacement = repeat
    return Identity(kind_of(period, displacement) if period else Kind.EXTINCT, period, displacement, since)


def check_limit(limit: int) -> None:
    if not isinstance(limit, Integral) or not 1 <= limit <= MAX_LIMIT:
        raise LifeError(f"The limit is a whole number of generations from 1 to {MAX_LIMIT:,}, not {limit}")
