"""Which generation shows on which frame."""

from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from bpy.types import FCurve, NlaStrip, Scene

from ...engine import LifeError, Pattern
from ...engine.film import pacing
from ...engine.film.pacing import Pace, check_end
from ..blender import compat, keyframes, ownership
from ..blender.context import required
from ..blender.updates import without_updates
from . import Run

_GENERATION = "Generation"
_FADE, _FADE_FRAMES = "Fade", 16
_INSTANT = 1e-4  # of a frame or a generation
_PACE = "pace"
_NUMBERS = ("start", "frames", "slow_motion", "hold_start", "hold_end", "duration")  # as `_PACE` records them
TEMPO = ("frames", "slow_motion", "direction", "hold_start", "hold_end", "duration")  # settings, and hints


def loop_start(run: Run) -> int:
    """The earliest generation that looks just as the last does, but for its place."""
    settled = max(run.input("Trails") + 1, ceil(run.input("Old Age")))
    return pacing.loop_start(run.table.history, run.scenario.world, settled)


def impact(run: Run) -> int:
    """The generation of the run's collision, or -1 if it has none."""
    hinted = run.scenario.view.impact
    return hinted if hinted is not None and hinted <= run.table.generations else -1


def paced(run: Run, last: int, impact: int, loop_start: int | None = None) -> Pace:
    """The keyframes that the run's settings ask for. It refuses those that cannot be."""
    return pacing.pace(loop_start or 0, last, run.settings.start, run.settings, impact, loop_start is not None)


def write_keyframes(run: Run, timing: Pace) -> None:
    if found := run.modifier:
        keyframes.write(run.object, _GENERATION, compat.input_path(found, _GENERATION), *timing)


def write_fade(run: Run, loop: Pace | None) -> None:
    """Key the run to appear as a loop begins and to vanish as it ends; or with no loop, take those keys away."""
    if not run.has_input(_FADE):
        return
    path = compat.input_path(required(run.modifier), _FADE)
    if not keyframes.are_ours(run.object, _FADE, path):
        return
    if loop:
        first, last = loop.frames[[0, -1]]
        length = min(_FADE_FRAMES, (last - first) / 4)
        frames = np.array([first, first + length, last - length, last], float)
        keyframes.write(run.object, _FADE, path, frames, np.array([1, 0, 0, 1], float), smooth=True)
    elif keyframes.remove(run.object, _FADE, path):
        run.set_inputs({_FADE: 0.0})


def has_our_keyframes(run: Run) -> bool:
    """False once the user has edited the run's Generation keyframes."""
    found = run.modifier
    return found is not None and keyframes.are_ours(run.object, _GENERATION, compat.input_path(found, _GENERATION))


def curve(run: Run) -> FCurve | None:
    found = run.modifier
    return keyframes.curve(run.object, compat.input_path(found, _GENERATION)) if found else None


class _Clock(NamedTuple):
    """The curve that gives the generation. Its time 0 falls on frame `offset`, and each unit takes `scale` frames."""

    fcurve: FCurve
    offset: float = 0.0
    scale: float = 1.0


def _clocks(run: Run) -> list[_Clock | None]:
    """All that has a say in the generation: nothing, if it stands still. None is what only Blender can work out."""
    found, data = run.modifier, run.object.animation_data
    if not found or not data:
        return []
    path = compat.input_path(found, _GENERATION)
    if (driver := data.drivers.find(path)) and not driver.mute:
        return [None]
    if (own := curve(run)) and not own.mute and not data.use_tweak_mode:
        return [_Clock(own) if data.action_influence == 1 and data.action_blend_type == "REPLACE" else None]
    strips = [strip for track in data.nla_tracks if data.use_nla and not track.mute for strip in track.strips]
    return [
        _strip_clock(strip, fcurve)
        for strip in strips
        for fcurve in compat.fcurves(strip)
        if fcurve.data_path == path and not strip.mute and not fcurve.mute
    ]


def _strip_clock(strip: NlaStrip, fcurve: FCurve) -> _Clock | None:
    if strip.repeat != 1 or strip.use_reverse or strip.use_animated_time or strip.use_animated_influence:
        return None
    return _Clock(fcurve, strip.frame_start - strip.action_frame_start * strip.scale, strip.scale)


def is_foreseeable(run: Run) -> bool:
    """Whether the generation on any frame can be told without going there. Not under a driver, or mixed strips."""
    governing = _clocks(run)
    return len(governing) < 2 and None not in governing


def _clock(run: Run) -> _Clock | None:
    return next(iter(_clocks(run)), None) if is_foreseeable(run) else None


def keyframe_range(run: Run) -> tuple[float, float] | None:
    """The times of the first keyframe and the last."""
    if not (found := _clock(run)):
        return None
    first, last = (found.offset + found.scale * time for time in found.fcurve.range()[:])
    return first, last


def generation_at(run: Run, frame: float) -> float:
    """By the run's keyframes, whoever made them, or else by what Blender has left in the modifier's input.

    `frame` is in the keyframes' time, which Time Stretching sets apart from the scene's.
    """
    found = _clock(run)
    value: float = found.fcurve.evaluate((frame - found.offset) / found.scale) if found else run.input(_GENERATION)
    return min(max(value, 0), run.table.generations)


def generation_now(run: Run, scene: Scene) -> float:
    return generation_at(run, scene.frame_current_final)


def nearest_generation(run: Run, scene: Scene) -> int:
    """The generation on screen: the one that is counted, exported and started from."""
    return floor(generation_now(run, scene) + 0.5)


def time_of(run: Run, generation: float) -> float:
    """When the run's keyframes first reach a generation, or else come nearest to it."""
    found = _clock(run)
    return found.offset + found.scale * _first_time(found.fcurve, generation) if found else 1.0


def _first_time(fcurve: FCurve, generation: float) -> float:
    points = [point.co[:] for point in fcurve.keyframe_points]
    for (early, before), (late, after) in pairwise(points):
        if before == generation:
            return float(early)
        if min(before, after) < generation < max(before, after):
            return _crossing(fcurve, early, late, generation)
    return float(min(points, key=lambda point: abs(point[1] - generation), default=(1, 0))[0])


def _crossing(fcurve: FCurve, early: float, late: float, generation: float) -> float:
    """By halving, since the user's keyframes may ease."""
    rising = fcurve.evaluate(early) < generation
    while late - early > _INSTANT / 2:
        middle = (early + late) / 2
        value = fcurve.evaluate(middle)
        reached = value >= generation if rising else value <= generation
        early, late = (early, middle) if reached else (middle, late)
    return late


def stretch(scene: Scene) -> float:
    """The scene's frames for each frame of the keyframes."""
    return float(scene.render.frame_map_new / scene.render.frame_map_old)


def frame_of(run: Run, generation: float) -> int:
    """The whole frame, in the keyframes' time, that is nearest to showing a generation."""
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


def shift_keyframes(run: Run, start: int) -> None:
    """Move the user's own keyframes, so that generation 0 falls on a frame."""
    if fcurve := curve(run):
        _move_keyframes(run, fcurve, 1, start - time_of(run, 0))


def stretch_keyframes(run: Run, first: int, last: int) -> None:
    """Make the user's own keyframes reach from one frame to another."""
    early, late = (fcurve := required(curve(run))).range()[:]
    if early == late or first == last:
        raise LifeError("Fitting needs keys on two frames or more, and a range of two frames or more")
    scale = (last - first) / (late - early)
    _move_keyframes(run, fcurve, scale, first - early * scale)


def _move_keyframes(run: Run, fcurve: FCurve, scale: float, shift: float) -> None:
    check_end(fcurve.range()[1] * scale + shift)
    keyframes.own_action(run.object)
    fcurve = required(curve(run))  # the action may be a copy now
    for point in fcurve.keyframe_points:
        for place in (point.co, point.handle_left, point.handle_right):
            place.x = place.x * scale + shift
    fcurve.update()


def shown_generation(run: Run, scene: Scene) -> tuple[int, Pattern]:
    """The generation that is on screen, and its cells."""
    generation = nearest_generation(run, scene)
    return generation, run.table.history[generation]


def record_tempo(run: Run) -> None:
    """The settings that the keyframes were last written from."""
    ownership.record(run.object, _PACE, [getattr(run.settings, name) for name in _NUMBERS])
    ownership.record(run.object, "direction", run.settings.direction)


def restore_tempo(run: Run) -> None:
    with without_updates():
        for name, value in zip(_NUMBERS, ownership.recorded(run.object, _PACE) or (), strict=False):
            setattr(run.settings, name, type(getattr(run.settings, name))(value))
        run.settings.direction = ownership.recorded(run.object, "direction") or "forward"


def has_other_start(run: Run) -> bool:
    recorded = ownership.recorded(run.object, _PACE)
    return bool(recorded) and recorded[0] != run.settings.start
