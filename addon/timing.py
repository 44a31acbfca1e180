"""Which generation shows on which frame."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from ..engine import LifeError, identify
from ..engine.lattices import Array
from . import compat, keys, storage
from .instancing import modifier

LAST_FRAME = 1_048_574  # Blender's limit
_KEYS = "Generation"
_SLOW_MOTION = 1.4  # the extra time that a generation gets at the impact


class Pace(NamedTuple):
    """Keys for straight lines. Each generation falls on a whole frame, if there are frames enough."""

    frames: Array
    generations: Array


def pace(first: int, last: int, start: int, frames: float, impact: int = -1) -> Pace:
    steps = np.arange(first, last)
    lengths = np.full(len(steps), max(1, round(frames)) if frames >= 1 else 1 / round(1 / frames))
    if impact >= 0 and frames >= 1:
        lengths = np.round(lengths * (1 + _SLOW_MOTION * np.exp(-(((steps - impact) / 2.6) ** 2))))
    corners = np.unique([0, *np.flatnonzero(np.diff(lengths)) + 1, len(steps)])
    times = start + np.append(0, np.cumsum(lengths))[corners]
    if times[-1] > LAST_FRAME:
        raise LifeError(f"The run would end past frame {LAST_FRAME:,}. Give each generation fewer frames")
    return Pace(times, first + corners)


def loop_start(run: Any) -> int:
    """The earliest generation that looks just as the last does, but for its place."""
    history = storage.table(run).history
    found = identify(history[-1], storage.scenario(run).world)
    if found.kind not in ("still", "oscillator", "glider"):
        raise LifeError("Only a run that ends as one glider, or in still lifes and oscillators, can loop")
    # Ages and trails take a while to become what they will always be.
    settled = max(modifier.get(run, "Trails") + 1, ceil(modifier.get(run, "Old Age")))
    first = history.generations
    while first - found.period >= settled and history[first - found.period].shift(found.displacement) == history[first]:
        first -= found.period
    # That generation's own past must repeat too.
    if first - found.period >= settled:
        first += ceil(settled / found.period) * found.period
    if first >= history.generations:
        raise LifeError(f"A loop needs a longer run: try {history.generations + settled + found.period} generations")
    return first


def key(run: Any, timing: Pace) -> None:
    if found := modifier.find(run):
        keys.write(run, _KEYS, compat.input_path(found, _KEYS), *timing)


def is_ours(run: Any) -> bool:
    """False once the user has edited the run's Generation keys."""
    found = modifier.find(run)
    return bool(found) and keys.untouched(run, _KEYS, compat.input_path(found, _KEYS))


def curve(run: Any) -> Any:
    found = modifier.find(run)
    return keys.curve(run, compat.input_path(found, _KEYS)) if found else None


def generation_at(run: Any, frame: float) -> float:
    """By the run's keys, whoever made them."""
    fcurve = curve(run)
    value: float = fcurve.evaluate(frame) if fcurve else modifier.get(run, _KEYS)
    return min(max(value, 0), storage.table(run).generations)


def frame_of(run: Any, generation: float) -> int:
    """About when a generation shows, going by straight lines between the run's keys."""
    points = [tuple(point.co) for point in getattr(curve(run), "keyframe_points", ())] or [(1, 0)]
    frames, generations = np.array(points).T
    return round(np.interp(generation, np.maximum.accumulate(generations), frames))
