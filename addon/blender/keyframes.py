"""Keyframes that we may write again, until the user has changed them."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
from bpy.types import FCurve

from . import compat, ownership


def curve(block: Any, path: str, index: int = 0) -> Any:
    return next((c for c in compat.fcurves(block) if (c.data_path, c.array_index) == (path, index)), None)


def write(block: Any, name: str, path: str, frames: Any, values: Any, index: int = -1, smooth: bool = False) -> None:
    """Replace one property's keys. `name` identifies it to `untouched`, since paths change."""
    own_action(block)
    block.keyframe_insert(path, index=index)
    fcurve = curve(block, path, max(index, 0))
    points = fcurve.keyframe_points
    points.clear()
    points.add(len(frames))
    for point, frame, value in zip(points, frames, values, strict=True):
        point.co = frame, value
        point.interpolation = "BEZIER" if smooth else "LINEAR"
        point.handle_left_type = point.handle_right_type = "AUTO_CLAMPED"
    fcurve.update()
    ownership.record(block, name, _digest(fcurve))


def own_action(block: Any) -> None:
    """Call this before changing keys, which must not reach another user of the action."""
    data = block.animation_data
    if data and data.action and (data.action.users > 1 + data.action.use_fake_user or data.action.library):
        data.action = data.action.copy()


def are_ours(block: Any, name: str, path: str, index: int = 0) -> bool:
    """Whether a property's keys are as `write` left them, or nobody has written any."""
    fcurve = curve(block, path, index)
    if ownership.recorded(block, name) is None:
        return not fcurve
    return bool(fcurve) and ownership.is_ours(block, name, _digest(fcurve))


def _digest(fcurve: FCurve) -> str:
    shape: Sequence[Any] = [
        (*point.co, point.interpolation, point.handle_left_type, point.handle_right_type)
        for point in fcurve.keyframe_points
    ]
    numbers = np.array([key[:2] for key in shape], "<f4").tobytes()
    return str(crc32(numbers + repr([key[2:] for key in shape] + [len(fcurve.modifiers)]).encode()))
