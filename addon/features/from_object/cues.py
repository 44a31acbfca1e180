"""When an effect's cells show, and when its object does. Both follow the run's Generation keys, whoever made those.

The cells come and go by keys on the modifier's Fade. Effects on one object take turns: each gives way to the next that
starts after it has ended.
"""

from itertools import groupby
from math import ceil, inf
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene

from ....engine.seeds.reveals import Passage
from ...blender import compat, keyframes
from ...blender.context import required
from ...blender.tags import tags
from ...blender.updates import updates_are_off
from ...run import Run, hidden_objects, timing
from ...ui.state import WindowState

_GROWS, _FADING, _HANDS_OVER = "life3d_effect_grows", "life3d_effect_fading", "life3d_hands_over"
_FADE, _KEYS = "Fade", "effect fade"
_HAND_OVER_FRAMES = 12  # for which the cells shrink away from the object
_FAR = 1e9  # frames; stands for infinity where that cannot be interpolated

Span = tuple[float, float]


class _Absence(NamedTuple):
    """Frames by which the cells start to go, are gone, start to come back, and are back."""

    going: float
    gone: float
    coming: float
    back: float


def mark(run: Run, passage: Passage, hands_over: bool) -> None:
    run.object[_GROWS], run.object[_FADING], run.object[_HANDS_OVER] = passage.grows, passage.fading, hands_over


def is_effect(block: Object) -> bool:
    return _GROWS in tags(block) and Run.of(block) is not None


def effects_on(shape: Object) -> list[Run]:
    return [Run(child) for child in shape.children if is_effect(child) and child.users_scene]


def cue_all() -> None:
    """It writes only what has changed."""
    by_shape: dict[Object, list[Run]] = {}
    for run in Run.among(filter(is_effect, bpy.data.objects)):
        if run.object.users_scene and run.object.is_editable and run.has_input(_FADE) and _keys(run):
            shapes = hidden_objects.originals(run.object) or [run.object.parent or run.object]
            by_shape.setdefault(shapes[0], []).append(run)
    for runs in by_shape.values():
        shown = [span for run in runs for span in _cue(run, _turn(run, runs))]
        for original in {original for run in runs for original in hidden_objects.originals(run.object)}:
            hidden_objects.show_between(original, sorted(shown))


def _keys(run: Run) -> list[tuple[float, float]]:
    curve = timing.curve(run)
    return [(point.co.x, point.co.y) for point in curve.keyframe_points] if curve else []


def _turn(run: Run, runs: list[Run]) -> Span:
    """From the first frame on which a run has the object to itself, until the first on which it has not."""
    ranges = [(keys[0][0], keys[-1][0]) for keys in map(_keys, runs)]
    start, end = ranges.pop(runs.index(run))
    follows = any(last <= start for _, last in ranges)
    return start if follows else -inf, min((first for first, _ in ranges if first >= end), default=inf)


def _rests(run: Run, at_end: bool) -> list[Span]:
    """The times for which a run stands at its last generation, or at its seed."""
    keys = _keys(run)
    keys = [(-inf, keys[0][1]), *keys, (inf, keys[-1][1])]
    last = run.scenario.generations
    stretches = groupby(keys, lambda key: key[1] >= last if at_end else key[1] <= 0)
    return [(each[0][0], each[-1][0]) for each in (list(stretch) for rests, stretch in stretches if rests)]


def _moving_frames(run: Run) -> float:
    """About how long the run takes to play one way."""
    early, late = (timing.time_of(run, run.scenario.generations * share) for share in (0.25, 0.75))
    return round(2 * abs(late - early), 2)


def _cue(run: Run, turn: Span) -> list[Span]:
    """Key the cells. Returns the times between which the object shows."""
    grows, (start, stop) = bool(run.object[_GROWS]), turn
    absences = [_Absence(-inf, -inf, start - 1, start), _Absence(stop - 1, stop, inf, inf)]
    if frames := ceil(run.object[_FADING] * _moving_frames(run)):
        absences += [_Absence(first - frames, first, last, last + frames) for first, last in _rests(run, not grows)]
    hands_over = run.object[_HANDS_OVER] and hidden_objects.originals(run.object)
    whole = _rests(run, at_end=grows) if hands_over else []
    for first, last in whole:
        shrinking = min(_HAND_OVER_FRAMES, (last - max(first, start - 1)) / 2, (min(last, stop) - first) / 2)
        absences.append(_Absence(first, first + shrinking, last - shrinking, last))
    _write_fade(run, [absence for absence in absences if absence.going < absence.back])
    return [(max(first, start - 1), min(last, stop)) for first, last in whole if first < last]


def _write_fade(run: Run, absences: list[_Absence]) -> None:
    path = compat.input_path(required(run.modifier), _FADE)
    if not keyframes.are_ours(run.object, _KEYS, path):
        return
    corners = np.array(absences, float).reshape(-1, 4).clip(-_FAR, _FAR)
    frames = np.unique(corners[np.abs(corners) < _FAR])
    if not len(frames):
        if keyframes.remove(run.object, _KEYS, path):
            run.set_inputs({_FADE: 0.0})
        return
    fades = np.max([np.interp(frames, absence, (0, 1, 1, 0)) for absence in corners], axis=0)
    curve = keyframes.curve(run.object, path)
    written = np.array([point.co[:] for point in curve.keyframe_points] if curve else [], np.float32)
    if not np.array_equal(written, np.column_stack([frames, fades]).astype(np.float32)):
        keyframes.write(run.object, _KEYS, path, frames, fades, smooth=True)


class _LastCued(WindowState):
    objects: int = -1  # in the scene


def _on_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.mode != "VIEWPORT" or updates_are_off.get():
        return
    if depsgraph.id_type_updated("ACTION") or len(scene.objects) != _LastCued.get().objects:
        _LastCued.get().objects = len(scene.objects)
        cue_all()


HANDLERS = {"depsgraph_update_post": _on_update}
