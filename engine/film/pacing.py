"""Which generation falls on which frame."""

from math import ceil
from typing import NamedTuple, Protocol

import numpy as np

from ..analysis.recognition import identify
from ..errors import LifeError
from ..history import History
from ..lattices import Array
from ..world import World

LAST_FRAME = 1_048_574  # Blender's limit
_SLOW_GENERATIONS = 2.6  # to either side of the impact, by which the extra time has fallen to about a third


class Pace(NamedTuple):
    """Keyframes, to be joined by straight lines."""

    frames: Array
    generations: Array


class Tempo(Protocol):
    """As a view has it, and a run's settings."""

    @property
    def frames(self) -> float: ...
    @property
    def slow_motion(self) -> float: ...
    @property
    def direction(self) -> str: ...
    @property
    def hold_start(self) -> int: ...
    @property
    def hold_end(self) -> int: ...
    @property
    def duration(self) -> int: ...


def pace(first: int, last: int, start: int, tempo: Tempo, impact: int = -1, loops: bool = False) -> Pace:
    """From generation `first` at frame `start` to generation `last`, and slower at `impact`.

    Each generation falls on a whole frame, if there are frames enough and the tempo has no `duration`.
    A film that `loops` has its last keyframe one frame after that duration.
    """
    times, generations = _forward(first, last, tempo, impact)
    turned = times[-1] - times[::-1], generations[::-1]
    ways = {"forward": [(times, generations)], "reverse": [turned], "ping-pong": [(times, generations), turned]}
    legs, holds = ways[tempo.direction], tempo.hold_start + tempo.hold_end
    scale = 1.0
    if tempo.duration:
        moving = tempo.duration - holds - (not loops and len(legs) == 1)
        if moving < len(legs):
            raise LifeError(f"{tempo.duration:,} frames are too few for the run and its holds")
        scale = moving / len(legs) / (times[-1] or 1)
    keyframes, now = {float(start): legs[0][1][0]}, float(start + tempo.hold_start)
    for (leg_times, leg_generations), hold in zip(legs, (tempo.hold_end, 0), strict=False):
        keyframes.update(zip(np.round(now + leg_times * scale, 6).tolist(), leg_generations, strict=True))
        now = max(keyframes) + hold
        keyframes[now] = leg_generations[-1]
    check_end(now)
    return Pace(np.array(list(keyframes), float), np.array(list(keyframes.values()), np.int64))


def _forward(first: int, last: int, tempo: Tempo, impact: int) -> Pace:
    """From frame 0."""
    steps, frames = np.arange(first, last, dtype=np.int64), tempo.frames
    lengths = np.full(len(steps), round(frames) if frames >= 1 else 1 / round(1 / frames), float)
    if impact >= 0 and frames >= 1:
        nearness = np.exp(-(((steps - impact) / _SLOW_GENERATIONS) ** 2))
        lengths = np.round(lengths * (1 + (tempo.slow_motion - 1) * nearness))
    corners = np.unique([0, *np.flatnonzero(np.diff(lengths)) + 1, len(steps)])
    return Pace(np.append(0, np.cumsum(lengths, dtype=float))[corners], first + corners)


def check_end(frame: float) -> None:
    if frame > LAST_FRAME:
        raise LifeError(
            f"The run would end past frame {LAST_FRAME:,}. Start it earlier, or give each generation fewer frames"
        )


def loop_start(history: History, world: World, settled: int) -> int:
    """The earliest generation that looks just as the last does, but for its place.

    `settled` is how many generations ages and trails take to become what they will always be.
    """
    found = identify(history[-1], world)
    if found.kind not in ("still", "oscillator", "glider"):
        raise LifeError("Only a run that ends as one glider, or in still lifes and oscillators, can loop")
    first = history.generations
    while first - found.period >= settled and history[first - found.period].shift(found.displacement) == history[first]:
        first -= found.period
    # That generation's own past must repeat too.
    if first - found.period >= settled:
        first += ceil(settled / found.period) * found.period
    if first >= history.generations:
        raise LifeError(f"A loop needs a longer run: try {history.generations + settled + found.period} generations")
    return first
