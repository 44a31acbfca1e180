"""Which generation shows on which frame."""

from itertools import pairwise
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np

from ..engine import LifeError, identify
from ..engine.lattices import Array
from . import compat, keys, storage
from .instancing import modifier

LAST_FRAME = 1_048_574  # Blender's limit
_KEYS = "Generation"
_INSTANT = 1e-4  # of a frame or a generation
_SLOW_MOTION = 1.4  # the extra time that a generation gets at the impact


class Pace(NamedTuple):
    """Keys for straight lines. Each generation falls on a whole frame, if there are frames enough."""

    frames: Array
    generations: Array


def pace(first: int, last: int, start: int, frames: float, impact: int = -1) -> Pace:
    steps = np.arange(first, last, dtype=np.int64)
    lengths = np.full(len(steps), round(frames) if frames >= 1 else 1 / round(1 / frames), float)
    if impact >= 0 and frames >= 1:
        lengths = np.round(lengths * (1 + _SLOW_MOTION * np.exp(-(((steps - impact) / 2.6) ** 2))))
    corners = np.unique([0, *np.flatnonzero(np.diff(lengths)) + 1, len(steps)])
    times = start + np.append(0, np.cumsum(lengths, dtype=float))[corners]
    _check_end(times[-1])
    return Pace(times, first + corners)


def _check_end(frame: float) -> None:
    if frame > LAST_FRAME:
        raise LifeError(
            f"The run would end past frame {LAST_FRAME:,}. Start it earlier, or give each generation fewer frames"
        )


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
    """By the run's keys, whoever made them. `frame` is in their time, which Time Stretching sets apart."""
    fcurve = curve(run)
    value: float = fcurve.evaluate(frame) if fcurve else modifier.get(run, _KEYS)
    return min(max(value, 0), storage.table(run).generations)


def generation_now(run: Any, scene: Any) -> float:
    """What the modifier shows. Where a driver or the NLA has a say, Blender has left the answer in its input."""
    fcurve, data = curve(run), run.animation_data
    if fcurve and (fcurve.mute or data.drivers.find(fcurve.data_path) or data.nla_tracks):
        return float(min(max(modifier.get(run, _KEYS), 0), storage.table(run).generations))
    return generation_at(run, scene.frame_current_final)


def nearest_generation(run: Any, scene: Any) -> int:
    """The generation on screen: the one that is counted, exported and started from."""
    return floor(generation_now(run, scene) + 0.5)


def time_of(run: Any, generation: float) -> float:
    """When the run's keys first reach a generation, or else come nearest to it."""
    fcurve = curve(run)
    points = [tuple(point.co) for point in fcurve.keyframe_points] if fcurve else []
    for (early, before), (late, after) in pairwise(points):
        if before == generation:
            return float(early)
        if min(before, after) < generation < max(before, after):
            return _crossing(fcurve, early, late, generation)
    return float(min(points, key=lambda point: abs(point[1] - generation), default=(1, 0))[0])


def _crossing(fcurve: Any, early: float, late: float, generation: float) -> float:
    """By halving, since the user's keys may ease."""
    rising = fcurve.evaluate(early) < generation
    while late - early > _INSTANT / 2:
        middle = (early + late) / 2
        value = fcurve.evaluate(middle)
        reached = value >= generation if rising else value <= generation
        early, late = (early, middle) if reached else (middle, late)
    return late


def stretch(scene: Any) -> float:
    """The scene's frames for each frame of the keys."""
    return float(scene.render.frame_map_new / scene.render.frame_map_old)


def frame_of(run: Any, generation: float) -> int:
    """The whole frame, in the keys' time, that is nearest to showing a generation."""
    return round(time_of(run, generation))


def go_to(run: Any, scene: Any, generation: int) -> None:
    """Show a generation: between two frames, if the run skips it."""
    time = time_of(run, generation) * stretch(scene)
    scene.frame_set(round(time))
    if abs(generation_now(run, scene) - generation) > _INSTANT:
        whole = floor(time + _INSTANT)
        scene.frame_set(whole, subframe=max(time - whole, 0))


def shift_keys(run: Any, start: int) -> None:
    """Move the user's own keys, so that generation 0 falls on a frame."""
    if fcurve := curve(run):
        frames = start - time_of(run, 0)
        _check_end(fcurve.range()[1] + frames)
        keys.own_action(run)
        for point in curve(run).keyframe_points:
            for place in (point.co, point.handle_left, point.handle_right):
                place.x += frames
        curve(run).update()
