"""The user's objects that a run stands in for. They are hidden for as long as the run is in a scene.

One that a run hands over to is hidden by drivers that run no script. Those leave the object's action and keys alone.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import floor
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import FCurve, Object, ViewLayer

from ...engine import LifeError
from ..blender import keyframes
from ..blender.context import required
from ..blender.tags import tags
from ..blender.translations import pgettext_rpt

_HIDDEN_FOR, _STANDS_IN = "life3d_hidden_for", "life3d_stands_in"  # one token, since a pointer would keep the run
_WAS_RENDERED = "life3d_was_rendered"
_DRIVEN = "life3d_driven"  # the expression that the drivers were last given
_EXPRESSION = "frame"
_JUST_AFTER = 0.125  # frames; a keyframe can tell that from a whole one, however late
_VISIBILITY = ("hide_render", "hide_viewport")


def check_hideable(original: Object) -> None:
    if not original.is_editable:
        text = pgettext_rpt('"{name}" is linked from another file, and cannot be hidden')
        raise LifeError(text.format(name=original.name))
    if _DRIVEN not in tags(original) and _drivers(original):
        raise LifeError(pgettext_rpt('"{name}" has a driver of its own on its visibility').format(name=original.name))


def hide(original: Object, run: Object, view_layer: ViewLayer) -> None:
    if _HIDDEN_FOR not in tags(original):
        original[_HIDDEN_FOR] = uuid4().hex
    run[_STANDS_IN] = original[_HIDDEN_FOR]
    if _DRIVEN not in tags(original):
        original[_WAS_RENDERED] = tags(original).get(_WAS_RENDERED) or not original.hide_render
        original.hide_set(True, view_layer=view_layer)
        original.hide_render = True


def originals(run: Object) -> list[Object]:
    """What a run stands in for: its parent, or one object and its duplicates, or nothing."""
    return [block for block in _hidden() if _stands_in(run, block)] if _STANDS_IN in tags(run) else []


def _stands_in(run: Object, original: Object) -> bool:
    """Copies have the same token. Those in another scene go their own way, and so does a parent with its run."""
    if run[_STANDS_IN] != original[_HIDDEN_FOR] or set(run.users_scene).isdisjoint(original.users_scene):
        return False
    return run.parent == original or not (run.parent and tags(run.parent).get(_HIDDEN_FOR) == run[_STANDS_IN])


def show_between(original: Object, spans: Sequence[tuple[float, float]]) -> None:
    """Let a hidden object be seen after the first frame of each span and before its last. Either may be infinite."""
    is_keyed = any(keyframes.curve(original, path) for path in _VISIBILITY)  # those keys would show it
    steps, drivers = _hiding_steps(spans) if spans or is_keyed else [], _drivers(original)
    if any(required(each.driver).expression != tags(original).get(_DRIVEN) for each in drivers):
        return
    written = [point.co[:] for each in drivers[:1] for point in each.keyframe_points]
    if steps == written and bool(steps) == (_DRIVEN in tags(original)):
        return
    if steps:
        original[_DRIVEN] = _EXPRESSION
        for path in _VISIBILITY:
            _drive(original, path, steps)
    else:
        _remove_drivers(original)
    _hide_in_layers(original, not steps)
    original.hide_render = True


def _hiding_steps(spans: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Frames, as keyframes hold them, each with whether the object is hidden from then on."""
    shown = np.array([(first + _JUST_AFTER, last) for first, last in spans], np.float32).reshape(-1, 2)
    edges = np.unique(shown[np.isfinite(shown)]).tolist() or [0.0]
    frames = [float(floor(edges[0]) - 1), *edges]
    return [(frame, float(not any(first <= frame < last for first, last in shown))) for frame in frames]


def _drive(original: Object, path: str, steps: list[tuple[float, float]]) -> None:
    """The driver's curve holds the steps, since an expression would be cut off after a few."""
    fcurve = original.driver_add(path)
    assert isinstance(fcurve, FCurve)
    required(fcurve.driver).expression, fcurve.extrapolation = _EXPRESSION, "CONSTANT"
    for modifier in fcurve.modifiers[:]:
        fcurve.modifiers.remove(modifier)
    fcurve.keyframe_points.clear()
    fcurve.keyframe_points.add(len(steps))
    for point, step in zip(fcurve.keyframe_points, steps, strict=True):
        point.co, point.interpolation = step, "CONSTANT"
    fcurve.update()


@contextmanager
def evaluated(blocks: Sequence[Object]) -> Iterator[None]:
    """Meanwhile, our drivers disable none of these, so that Blender works out their geometry."""
    driven = [block for block in blocks if _DRIVEN in tags(block) and block.hide_viewport]
    drivers = [fcurve for block in driven for fcurve in _drivers(block) if not fcurve.mute]
    for fcurve in drivers:
        fcurve.mute = True
    for block in driven:
        block.hide_viewport = False
    try:
        yield
    finally:
        for fcurve in drivers:
            fcurve.mute = False
        for block in driven:
            block.hide_viewport = True


def release(run: Object) -> None:
    """A copy of a run that goes to another scene stands in for nothing there."""
    tags(run).pop(_STANDS_IN, None)


def show_abandoned() -> None:
    hidden = _hidden()
    runs = [run for run in bpy.data.objects if _STANDS_IN in tags(run)] if hidden else []
    for original in hidden:
        if not any(_stands_in(run, original) for run in runs):
            del original[_HIDDEN_FOR]
            _remove_drivers(original)
            if tags(original).pop(_WAS_RENDERED, False):
                original.hide_render = False
            _hide_in_layers(original, False)


def _hidden() -> list[Object]:
    return [original for original in bpy.data.objects if _HIDDEN_FOR in tags(original) and original.is_editable]


def _drivers(original: Object) -> list[FCurve]:
    data = original.animation_data
    return [fcurve for fcurve in data.drivers if fcurve.data_path in _VISIBILITY] if data else []


def _remove_drivers(original: Object) -> None:
    if tags(original).pop(_DRIVEN, None) is None:
        return
    for path in _VISIBILITY:
        original.driver_remove(path)
    original.hide_viewport, original.hide_render = False, True
    if (data := original.animation_data) and not (data.action or data.drivers or data.nla_tracks):
        original.animation_data_clear()


def _hide_in_layers(original: Object, hidden: bool) -> None:
    for layer in (layer for scene in original.users_scene for layer in scene.view_layers):
        if layer.objects.get(original.name) == original:
            original.hide_set(hidden, view_layer=layer)
