"""The camera rig: an empty that moves and turns with the action, and a camera that backs away from it."""

from math import cos, pi, sin
from typing import Any

import bpy
import numpy as np
from bpy.types import Camera, Object, Scene

from ...engine.film.shots import Shot
from ..blender import keyframes, ownership
from ..blender.objects import data_of
from . import roles

FOCUS, CAMERA = "Focus", "Camera"
_CHANNELS = (
    *((FOCUS, "location", axis) for axis in range(3)),
    (FOCUS, "rotation_euler", 2),
    (CAMERA, "location", 1),
    (CAMERA, "location", 2),
)


def rig(scene: Scene) -> tuple[Object, Object]:
    """The focus and the camera, made if the scene lacks them."""
    if not (focus := roles.find(scene, FOCUS)):
        focus = roles.create(scene, FOCUS)
        focus.empty_display_size = 0.01
    if not (camera := roles.find(scene, CAMERA)):
        data = bpy.data.cameras.new(CAMERA)
        data.lens, data.passepartout_alpha = 50, 0.85
        camera = roles.create(scene, CAMERA, data)
        scene.camera = scene.camera or camera
    camera.parent = focus
    return focus, camera


def field_of_view(scene: Scene, camera: Object) -> tuple[float, float]:
    """The tangents of half the camera's horizontal and vertical fields of view."""
    data: Any = camera.data  # its stubs say that this call returns nothing
    x, y, z = data.view_frame(scene=scene)[0]
    return abs(x / z), abs(y / z)


def is_ours(scene: Scene) -> bool:
    """False once the user has deleted the rig, taken it apart or edited its keyframes."""
    focus, camera = roles.find(scene, FOCUS), roles.find(scene, CAMERA)
    if not focus or not camera or camera.parent != focus:
        return False
    members = {FOCUS: focus, CAMERA: camera}
    return all(keyframes.are_ours(members[role], f"{path}{axis}", path, axis) for role, path, axis in _CHANNELS)


def is_animated(scene: Scene) -> bool:
    camera = roles.find(scene, CAMERA)
    return bool(camera and camera.animation_data)


def animate(scene: Scene, shot: Shot, always: bool) -> None:
    """Replace the rig's keyframes. With `always`, aim the camera even if the user has turned it."""
    focus, camera = rig(scene)
    back, up = -cos(shot.elevation) * shot.distance, sin(shot.elevation) * shot.distance
    for (role, path, axis), values in zip(_CHANNELS, (*shot.focus.T, shot.azimuth, back, up), strict=True):
        member = focus if role == FOCUS else camera
        # A steady change needs two keyframes, and a camera is easier to edit with few.
        straight = np.allclose(values, np.linspace(values[0], values[-1], len(values)), atol=1e-4)
        needed = sorted({0, len(values) - 1}) if straight else slice(None)
        smooth = shot.smooth or not straight
        keyframes.write(member, f"{path}{axis}", path, shot.frames[needed], values[needed], axis, smooth)
    aim(camera, shot, always)


def aim(camera: Object, shot: Shot, always: bool = False) -> None:
    """What the shot needs of the camera that has no keyframes."""
    for axis, angle in enumerate((pi / 2 - shot.elevation, 0, 0)):
        if ownership.claim(camera, f"rotation{axis}", camera.rotation_euler[axis], angle, always):
            camera.rotation_euler[axis] = angle
    if ownership.claim(camera, "sideways", camera.location.x, 0, always):
        camera.location.x = 0
    ownership.write(
        data_of(camera, Camera), {"clip_start": shot.distance.min() / 20, "clip_end": shot.distance.max() * 60}
    )
