"""Which generation shows on which frame."""

from itertools import pairwise
from math import ceil, floor
from typing import Any, NamedTuple

from bpy.types import FCurve, Scene

from ...engine import LifeError, Pattern, identify
from ...engine.film.pacing import Pace, check_end
from ..blender import compat, keyframes, ownership
from . import Run

_KEYS = "Generation"
_INSTANT = 1e-4  # of a frame or a generation
PACE = "pace"


def loop_start(run: Run) -> int:
    """The earliest generation that looks just as the last does, but for its place."""
    history = run.table.history
    found = identify(history[-1], run.scenario.world)
    if found.kind not in ("still", "oscillator", "glider"):
        raise LifeError("Only a run that ends as one glider, or in still lifes and oscillators, can loop")
    # Ages and trails take a while to become what they will always be.
    settled = max(run.input("Trails") + 1, ceil(run.input("Old Age")))
    first = history.generations
    while first - found.period >= settled and history[first - found.period].shift(found.displacement) == history[first]:
        first -= found.period
    # That generation's own past must repeat too.
    if first - found.period >= settled:
        first += ceil(settled / found.period) * found.period
    if first >= history.generations:
        raise LifeError(f"A loop needs a longer run: try {history.generations + settled + found.period} generations")
    return first


def write_keys(run: Run, timing: Pace) -> None:
    if found := run.modifier:
        keyframes.write(run.object, _KEYS, compat.input_path(found, _KEYS), *timing)


def has_our_keys(run: Run) -> bool:
    """False once the user has edited the run's Generation keys."""
    found = run.modifier
    return bool(found) and keyframes.are_ours(run.object, _KEYS, compat.input_path(found, _KEYS))


def curve(run: Run) -> Any:
    found = run.modifier
    return keyframes.curve(run.object, compat.input_path(found, _KEYS)) if found else None


class _Keys(NamedTuple):
    """The curve that gives the generation. Its time 0 falls on frame `offset`, and each unit takes `scale` frames."""

    fcurve: FCurve
    offset: float = 0.0
    scale: float = 1.0


def _governing_keys(run: Run) -> list[_Keys | None]:
    """All that has a say in the generation. None stands for what only Blender can work out."""
    found, data = run.modifier, run.object.animation_data
    if not found or not data:
        return []
    path = compat.input_path(found, _KEYS)
    if (driver := data.drivers.find(path)) and not driver.mute:
        return [None]
    if (own := curve(run)) and not own.mute and not data.use_tweak_mode:
        return [_Keys(own) if data.action_influence == 1 and data.action_blend_type == "REPLACE" else None]
    strips = [strip for track in data.nla_tracks if data.use_nla and not track.mute for strip in track.strips]
    keyed = [(s, c) for s in strips for c in compat.fcurves_of(s) if c.data_path == path and not (s.mute or c.mute)]
    return [_strip_keys(*pair) for pair in keyed]


def _strip_keys(strip: Any, fcurve: FCurve) -> _Keys | None:
    if strip.repeat != 1 or strip.use_reverse or strip.use_animated_time or strip.use_animated_influence:
        return None
    return _Keys(fcurve, strip.frame_start - strip.action_frame_start * strip.scale, strip.scale)


def is_foreseeable(run: Run) -> bool:
    """Whether the generation on any frame can be told without going there. Not under a driver, or mixed strips."""
    governing = _governing_keys(run)
    return len(governing) < 2 and None not in governing


def _keys(run: Run) -> _Keys | None:
    return next(iter(_governing_keys(run)), None) if is_foreseeable(run) else None


def key_range(run: Run) -> tuple[float, float] | None:
    """The times of the first key and the last."""
    if not (found := _keys(run)):
        return None
    first, last = (found.offset + found.scale * time for time in found.fcurve.range())
    return first, last


def generation_at(run: Run, frame: float) -> float:
    """By the run's keys, whoever made them, or else by what Blender has left in the modifier's input.

    `frame` is in the keys' time, which Time Stretching sets apart from the scene's.
    """
    found = _keys(run)
    value: float = found.fcurve.evaluate((frame - found.offset) / found.scale) if found else run.input(_KEYS)
    return min(max(value, 0), run.table.generations)


def generation_now(run: Run, scene: Scene) -> float:
    return generation_at(run, scene.frame_current_final)


def nearest_generation(run: Run, scene: Scene) -> int:
    """The generation on screen: the one that is counted, exported and started from."""
    return floor(generation_now(run, scene) + 0.5)


def time_of(run: Run, generation: float) -> float:
    """When the run's keys first reach a generation, or else come nearest to it."""
    found = _keys(run)
    return found.offset + found.scale * _first_time(found.fcurve, generation) if found else 1.0


def _first_time(fcurve: FCurve, generation: float) -> float:
    points = [tuple(point.co) for point in fcurve.keyframe_points]
    for (early, before), (late, after) in pairwise(points):
        if before == generation:
            return float(early)
        if min(before, after) < generation < max(before, after):
            return _crossing(fcurve, early, late, generation)
    return float(min(points, key=lambda point: abs(point[1] - generation), default=(1, 0))[0])


def _crossing(fcurve: FCurve, early: float, late: float, generation: float) -> float:
    """By halving, since the user's keys may ease."""
    rising = fcurve.evaluate(early) < generation
    while late - early > _INSTANT / 2:
        middle = (early + late) / 2
        value = fcurve.evaluate(middle)
        reached = value >= generation if rising else value <= generation
        early, late = (early, middle) if reached else (middle, late)
    return late


def stretch(scene: Scene) -> float:
    """The scene's frames for each frame of the keys."""
    return float(scene.render.frame_map_new / scene.render.frame_map_old)


def frame_of(run: Run, generation: float) -> int:
    """The whole frame, in the keys' time, that is nearest to showing a generation."""
    return round(time_of(run, generation))


def go_to(run: Run, scene: Scene, generation: int) -> None:
    """Show a generation: between two frames, if the run skips it."""
    if not is_foreseeable(run):
        _play_to(run, scene, generation)
        return
    time = time_of(run, generation) * stretch(scene)
    scene.frame_set(round(time))
    if abs(generation_now(run, scene) - generation) > _INSTANT:
        whole = floor(time + _INSTANT)
        scene.frame_set(whole, subframe=max(time - whole, 0))


def _play_to(run: Run, scene: Scene, generation: int) -> None:
    """Try the scene's frames in turn, and stay on the nearest."""
    misses = {}
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        misses[frame] = abs(generation_now(run, scene) - generation)
        if misses[frame] <= _INSTANT:
            return
    scene.frame_set(min(misses, key=misses.__getitem__))


def shift_keys(run: Run, start: int) -> None:
    """Move the user's own keys, so that generation 0 falls on a frame."""
    if fcurve := curve(run):
        frames = start - time_of(run, 0)
        check_end(fcurve.range()[1] + frames)
        keyframes.own_action(run.object)
        for point in curve(run).keyframe_points:
            for place in (point.co, point.handle_left, point.handle_right):
                place.x += frames
        curve(run).update()


def shown_generation(run: Run, scene: Scene) -> tuple[int, Pattern]:
    """The generation that is on screen, and its cells."""
    generation = nearest_generation(run, scene)
    return generation, run.table.history[generation]


def record_pace(run: Run) -> None:
    ownership.record(run.object, PACE, (run.settings.start, run.settings.frames))
