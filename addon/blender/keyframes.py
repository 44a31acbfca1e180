"""Keyframes that we may write again, until the user has changed them."""

from zlib import crc32

import numpy as np
from bpy.types import FCurve, Object

from ...engine.lattices import Array
from . import compat, ownership
from .context import required
from .objects import is_shared


def curve(block: Object, path: str, index: int = 0) -> FCurve | None:
    curves = compat.fcurves(block.animation_data)
    return next((fcurve for fcurve in curves if (fcurve.data_path, fcurve.array_index) == (path, index)), None)


def write(
    block: Object, name: str, path: str, frames: Array, values: Array, index: int = -1, smooth: bool = False
) -> None:
    """Replace one property's keyframes. `name` identifies it to `are_ours`, since paths change."""
    own_action(block)
    block.keyframe_insert(path, index=index)
    fcurve = required(curve(block, path, max(index, 0)))
    points = fcurve.keyframe_points
    points.clear()
    points.add(len(frames))
    for point, frame, value in zip(points, frames, values, strict=True):
        point.co.x, point.co.y = frame, value
        point.interpolation = "BEZIER" if smooth else "LINEAR"
        point.handle_left_type = point.handle_right_type = "AUTO_CLAMPED"
    fcurve.update()
    ownership.record(block, name, _digest(fcurve))


def remove(block: Object, name: str, path: str, index: int = 0) -> bool:
    """Take away what `write` wrote. Whether there was anything."""
    if ownership.recorded(block, name) is None:
        return False
    own_action(block)
    if fcurve := curve(block, path, index):
        compat.remove_fcurve(required(block.animation_data), fcurve)
    ownership.forget(block, name)
    return True


def own_action(block: Object) -> None:
    """Call this before changing keyframes, which must not reach another user of the action."""
    data = block.animation_data
    if data and data.action and is_shared(data.action):
        data.action = data.action.copy()


def are_ours(block: Object, name: str, path: str, index: int = 0) -> bool:
    """Whether a property's keyframes are as `write` left them, or nobody has written any."""
    fcurve = curve(block, path, index)
    if ownership.recorded(block, name) is None:
        return not fcurve
    return fcurve is not None and ownership.is_ours(block, name, _digest(fcurve))


def _digest(fcurve: FCurve) -> str:
    """Files hold it, so it must never change."""
    points = fcurve.keyframe_points
    places = np.array([point.co[:] for point in points], "<f4").tobytes()
    easing = [(point.interpolation, point.handle_left_type, point.handle_right_type) for point in points]
    return str(crc32(places + repr([*easing, len(fcurve.modifiers)]).encode()))
