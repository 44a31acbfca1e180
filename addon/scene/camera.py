"""The camera rig: an empty that moves and turns with the action, and a camera that backs away from it."""

from math import cos, pi, sin
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...engine.film.shots import Shot
from ..blender import keyframes, ownership
from . import roles

FOCUS, CAMERA = "Focus", "Camera"
_CHANNELS = (
    *((FOCUS, "location", axis) for axis in range(3)),
    (FOCUS, "rotation_euler", 2),
    (CAMERA, "location", 1),
    (CAMERA, "location", 2),
)


def rig(scene: Scene) -> tuple[Any, Any]:
    """The focus and the camera, made if the scene lacks them."""
    if not (focus := roles.find(scene, FOCUS)):
        focus = roles.create(scene, FOCUS)
        focus.empty_display_size = 0.01
    if not (camera := roles.find(scene, CAMERA)):
        camera = roles.create(scene, CAMERA, bpy.data.cameras.new(CAMERA))
        camera.data.lens, camera.data.passepartout_alpha = 50, 0.85
        scene.camera = scene.camera or camera
    camera.parent = focus
    return focus, camera


def lens(scene: Scene, camera: Object) -> tuple[float, float]:
    """The tangents of half the camera's horizontal and vertical fields of view."""
    x, y, z = camera.data.view_frame(scene=scene)[0]
    return abs(x / z), abs(y / z)


def is_ours(scene: Scene) -> bool:
    """False once the user has deleted the rig, taken it apart or edited its keys."""
    members = {role: roles.find(scene, role) for role in (FOCUS, CAMERA)}
    if not all(members.values()) or members[CAMERA].parent != members[FOCUS]:
        return False
    return all(keyframes.are_ours(members[role], f"{path}{axis}", path, axis) for role, path, axis in _CHANNELS)


def is_keyed(scene: Scene) -> bool:
    camera = roles.find(scene, CAMERA)
    return bool(camera and camera.animation_data)


def direct(scene: Scene, shot: Shot, always: bool) -> None:
    """Replace the rig's keys. With `always`, aim the camera even if the user has turned it."""
    focus, camera = rig(scene)
    back, up = -cos(shot.elevation) * shot.distance, sin(shot.elevation) * shot.distance
    for (role, path, axis), values in zip(_CHANNELS, (*shot.focus.T, shot.azimuth, back, up), strict=True):
        member = focus if role == FOCUS else camera
        # A steady change needs two keys, and a camera is easier to edit with few.
        straight = np.allclose(values, np.linspace(values[0], values[-1], len(values)), atol=1e-4)
        kept = sorted({0, len(values) - 1}) if straight else slice(None)
        smooth = shot.smooth or not straight
        keyframes.write(member, f"{path}{axis}", path, shot.frames[kept], values[kept], axis, smooth)
    aim(camera, shot, always)


def aim(camera: Object, shot: Shot, always: bool = False) -> None:
    """What the shot needs of the camera that has no keys."""
    for axis, angle in enumerate((pi / 2 - shot.elevation, 0, 0)):
        if ownership.claim(camera, f"rotation{axis}", camera.rotation_euler[axis], angle, always):
            camera.rotation_euler[axis] = angle
    if ownership.claim(camera, "sideways", camera.location.x, 0, always):
        camera.location.x = 0
    ownership.write(camera.data, {"clip_start": shot.distance.min() / 20, "clip_end": shot.distance.max() * 60})
