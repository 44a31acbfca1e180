"""The camera rig: an empty that moves and turns with the action, and a camera that backs away from it."""

import bpy
import numpy as np
from bpy.types import Camera, Object, Scene

from ...engine.film.shots import Shot
from ...engine.film.viewpoints import Direction
from ..blender import keyframes, ownership
from ..blender.objects import data_of
from . import roles

FOCUS, CAMERA = "Focus", "Camera"
_DIRECTION, _TILT = "direction", "tilt"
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
    back, up = -np.cos(shot.elevation) * shot.distance, np.sin(shot.elevation) * shot.distance
    for (role, path, axis), values in zip(_CHANNELS, (*shot.focus.T, shot.azimuth, back, up), strict=True):
        member = focus if role == FOCUS else camera
        # A steady change needs two keyframes, and a camera is easier to edit with few.
        straight = np.allclose(values, np.linspace(values[0], values[-1], len(values)), atol=1e-4)
        needed = sorted({0, len(values) - 1}) if straight else slice(None)
        smooth = shot.smooth or not straight
        keyframes.write(member, f"{path}{axis}", path, shot.frames[needed], values[needed], axis, smooth)
    _tilt(camera, shot, always)
    aim(camera, shot, always)
    adopt_direction(scene, shot)


def direction(scene: Scene) -> Direction | None:
    """The one that our last move swept about."""
    angles = ownership.recorded(scene, _DIRECTION)
    return Direction(*angles) if angles else None


def adopt_direction(scene: Scene, shot: Shot) -> None:
    ownership.record(scene, _DIRECTION, shot.direction)


def keyed_shot(scene: Scene) -> Shot | None:
    """The shot that the rig's keyframes make, at the frames of the camera's."""
    curves = []
    for role, path, axis in _CHANNELS:
        if not (member := roles.find(scene, role)) or not (curve := keyframes.curve(member, path, axis)):
            return None
        curves.append(curve)
    frames = np.unique([point.co.x for curve in curves[-2:] for point in curve.keyframe_points])
    *focus, azimuth, back, up = np.array([[*map(curve.evaluate, frames)] for curve in curves], np.float64)
    elevation = np.arctan2(up, -back)
    middle = Direction((azimuth.min() + azimuth.max()) / 2, elevation.max())
    return Shot(frames, np.transpose(focus), azimuth, np.hypot(back, up), elevation, True, middle)


def _tilt(camera: Object, shot: Shot, always: bool) -> None:
    """Only a camera that rises has keyframes for that."""
    if not always and not keyframes.are_ours(camera, _TILT, "rotation_euler"):
        return
    if np.ptp(shot.elevation):
        keyframes.write(camera, _TILT, "rotation_euler", shot.frames, np.pi / 2 - shot.elevation, 0, smooth=True)
    elif keyframes.remove(camera, _TILT, "rotation_euler"):
        ownership.record(camera, "rotation0", camera.rotation_euler.x)


def aim(camera: Object, shot: Shot, always: bool = False) -> None:
    """What the shot needs of the camera that has no keyframes."""
    for axis, angle in enumerate((np.pi / 2 - shot.elevation[0], 0, 0)):
        if ownership.claim(camera, f"rotation{axis}", camera.rotation_euler[axis], angle, always):
            camera.rotation_euler[axis] = angle
    if ownership.claim(camera, "sideways", camera.location.x, 0, always):
        camera.location.x = 0
    ownership.write(
        data_of(camera, Camera), {"clip_start": shot.distance.min() / 20, "clip_end": shot.distance.max() * 60}
    )
