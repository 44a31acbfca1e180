"""What a pattern does as a whole: die, stand, oscillate or travel."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from hashlib import blake2b
from math import lcm
from numbers import Integral

import numpy as np

from ..errors import BudgetError, LifeError
from ..jobs import Job, finish, subtask
from ..lattices import Array, Vector, vector
from ..pattern import Pattern
from ..spaces import Box, Slab
from ..world import World
from .clusters import Cells, Shapes
from .layers import layers

LIMIT = 256  # generations to wait for a repeat
MAX_LIMIT = 1_000_000
GROWTH = 100_000  # cells that a pattern may gain, beyond doubling, before it is given up
EFFORT = 1_000_000  # cells times generations spent on one shape of a batch
AT_REST = (0, 0, 0)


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
    return Kind.GLIDER if any(displacement) else Kind.STILL if period == 1 else Kind.OSCILLATOR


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
    seen: dict[bytes, tuple[int, Array]] = {}
    for generation, frame in enumerate(generations(pattern, world, limit)):
        if not frame:
            return Identity(Kind.EXTINCT, settles=generation)
        corner, shape = _outline(frame, world)
        if shape in seen:
            since, origin = seen[shape]
            period, moved = generation - since, corner - origin
            if world.space.wraps:
                sides = np.array(world.space.sides, np.int64)
                moved = (moved + sides // 2) % sides - sides // 2
            if _lasts(frame, world, period, vector(moved)):
                return Identity(kind_of(period, vector(moved)), period, vector(moved), since)
            # It was the walls that moved it, so only a return to this very place counts.
            shape += corner.tobytes()
            if shape in seen:
                return Identity(Kind.OSCILLATOR, generation - seen[shape][0], AT_REST, seen[shape][0])
        seen[shape] = generation, corner
        yield generation / (limit + 1)
    return Identity(Kind.UNRESOLVED)


def check_limit(limit: int) -> None:
    if not isinstance(limit, Integral) or not 1 <= limit <= MAX_LIMIT:
        raise LifeError(f"The limit is a whole number of generations from 1 to {MAX_LIMIT:,}, not {limit}")


def generations(pattern: Pattern, world: World, limit: int) -> Iterator[Pattern]:
    """Generations 0 to `limit`, computed as they are asked for. They end early if the pattern explodes."""
    world.check(pattern)
    yield pattern
    done, most = 0, 2 * len(pattern) + GROWTH
    while done < limit and len(pattern) <= most:
        count = min(limit - done, 4 + done, 32, 20_000 // (len(pattern) + 1))
        try:
            frames = list(world.run(pattern, count))[1:] if count > 1 else [world.advance(pattern)]
        except BudgetError:
            return
        yield from frames
        done, pattern = done + len(frames), frames[-1]


def _outline(frame: Pattern, world: World) -> tuple[Array, bytes]:
    """Where a pattern is, and a digest of it that is the same wherever it is."""
    if world.space.wraps:
        whole = Shapes(Cells.of(frame), np.zeros(len(frame), np.int8), world)
        return whole.corners[:, 0], whole.hashes.tobytes()
    return frame.cells[0], blake2b((frame.cells - frame.cells[0]).tobytes() + frame.states.tobytes()).digest()[:16]


def _lasts(frame: Pattern, world: World, period: int, moved: Vector) -> bool:
    """A move towards or away from a wall makes a glider only of what would do the same without walls."""
    along_walled_axis = any(step and side for step, side in zip(moved, world.space.sides, strict=True))
    if not isinstance(world.space, Box | Slab) or not along_walled_axis:
        return True
    ahead = frame.shift(moved)
    return any(place.advance(frame, period) == ahead for place in (World(world.rule), world))


def alone(world: World) -> World:
    """Where an object of this world is tried on its own: with no walls or seams, but between the same barriers."""
    return world if isinstance(world.space, Slab) else World(world.rule)


def recurrences(shapes: Shapes, groups: Array, world: World, limit: int) -> Job[Array]:
    """For some of the shapes, each `alone`, the generations that it takes to recur, or 0. All run at once.

    A shape is given up once its population is far from what it was, or it has used up its `EFFORT`.
    """
    world = alone(world)
    cells, sizes, hashes = shapes.cells(groups), shapes.sizes[groups], shapes.hashes[groups]
    periods = np.zeros(len(groups), np.int64)
    margin = limit + 2 + limit % 2
    widths = (np.maximum.reduceat(cells.columns[0], np.cumsum(sizes, dtype=np.int64) - sizes) | 1) + 1
    ends = np.cumsum(widths + 2 * margin, dtype=np.int64)
    cells.columns[0] += np.append(0, ends)[cells.when] + margin
    pattern, done = Pattern(cells.columns.T, cells.states if world.rule.states > 2 else None), 0
    while pattern and done < limit:
        count = min(limit - done, 4 + 2 * done, 64, 1 + 100_000 // len(pattern))
        history = world.run(pattern, count, budget=4 * len(pattern) + EFFORT)
        if not history.generations:
            break
        later, _ = Cells.during(history, np.arange(len(history.births), dtype=np.int64), 1, len(history))
        if not len(later.when):
            break
        frames = Shapes(later, ends.searchsorted(later.columns[0], "right") * len(history) + later.when, world)
        owner, when = np.divmod(frames.labels, len(history))
        again = np.flatnonzero(frames.hashes == hashes[owner])
        found, first = np.unique(owner[again], return_index=True)
        periods[found] = done + when[again[first]]
        done += history.generations

        pattern = history[-1]
        owners = ends.searchsorted(pattern.cells[:, 0], "right")
        now = np.bincount(owners, minlength=len(groups))
        hopeful = (periods == 0) & (now <= 4 * sizes + 100) & (sizes <= 4 * now + 100) & (sizes * done < EFFORT)
        # One that has come to rest as another shape will never be its old self.
        last = np.flatnonzero(when == history.generations)
        final = np.zeros(len(groups), np.uint64)
        final[owner[last]] = frames.hashes[last]
        hopeful[owner[(frames.hashes == final[owner]) & (when < history.generations)]] = False
        pattern = pattern.where(hopeful[owners])
        yield done / limit
    return periods
