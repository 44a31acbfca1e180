"""Which generation falls on which frame."""

from math import ceil
from typing import NamedTuple

import numpy as np

from ..analysis.recognition import identify
from ..errors import LifeError
from ..history import History
from ..lattices import Array
from ..world import World

LAST_FRAME = 1_048_574  # Blender's limit
_SLOW_MOTION = 1.4  # the extra time that a generation gets at the impact
_SLOW_GENERATIONS = 2.6  # to either side of it, by which the extra time has fallen to about a third


class Pace(NamedTuple):
    """Keyframes, to be joined by straight lines. Each generation falls on a whole frame, if there are frames enough."""

    frames: Array
    generations: Array


def pace(first: int, last: int, start: int, frames: float, impact: int = -1) -> Pace:
    """From generation `first` at frame `start` to generation `last`, with `frames` for each, and slower at `impact`."""
    steps = np.arange(first, last, dtype=np.int64)
    lengths = np.full(len(steps), round(frames) if frames >= 1 else 1 / round(1 / frames), float)
    if impact >= 0 and frames >= 1:
        lengths = np.round(lengths * (1 + _SLOW_MOTION * np.exp(-(((steps - impact) / _SLOW_GENERATIONS) ** 2))))
    corners = np.unique([0, *np.flatnonzero(np.diff(lengths)) + 1, len(steps)])
    times = start + np.append(0, np.cumsum(lengths, dtype=float))[corners]
    check_end(times[-1])
    return Pace(times, first + corners)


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
