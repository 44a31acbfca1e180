"""Depth of field and the orthographic view, both scaled by the camera's distance from the focus.

Drivers keep them in step with that distance, whoever keys the camera. They are simple expressions, which Blender works
out itself, and so need neither the add-on nor the user's trust. The lens is written into them as a number: a driver
that read its own camera would be a dependency cycle.
"""

from typing import Any, NamedTuple

from bpy.types import Camera, FCurve, Object, Scene

from ..blender import compat, ownership
from ..blender.context import required
from . import roles
from .camera import CAMERA, FOCUS
from .overlays import room
from .settings import scene_settings

# The aperture's radius at full depth of field, over the distance. By eye: half of it softens a run's front and back.
_APERTURE = 0.04
_EEVEE_WIDTH = 25  # EEVEE blurs every orthographic picture as if it were this wide; measured in 4.3 and 5.2
_F_STOP, _SCALE, _NONE = "dof.aperture_fstop", "ortho_scale", "none"


class _Rig(NamedTuple):
    focus: Object
    camera: Object
    data: Camera


def follow_camera(scene: Scene) -> None:
    """Give a rig that may be new the settings that are on, and room for cards. The user's changes to it stay."""
    settings, free = scene_settings(scene), room.left_by_cards(scene)
    if (rig := _rig(scene)) and (free != room.Room() or ownership.recorded(rig.data, "shift_x") is not None):
        for name in ("shift_x", "shift_y"):
            if ownership.recorded(rig.data, name) is None:
                ownership.record(rig.data, name, 0)  # so that a shift which the user made earlier stays
            ownership.write(rig.data, {name: getattr(free, name)})
    if settings.orthographic:
        set_projection(scene, always=False)
    elif settings.depth_of_field:
        set_depth_of_field(scene, always=False)


def set_projection(scene: Scene, always: bool = True) -> None:
    if rig := _rig(scene):
        wanted = scene_settings(scene).orthographic
        ownership.write(rig.data, {"type": "ORTHO" if wanted else "PERSP"}, always=always)
        width = f"{_spread(rig.data):.6g} * max(distance, 0.001)"  # a deleted focus is at no distance
        _drive(rig, _SCALE, width if wanted else _NONE, always and wanted)
        if scene_settings(scene).depth_of_field:
            set_depth_of_field(scene, always=False)


def set_depth_of_field(scene: Scene, always: bool = True) -> None:
    if not (rig := _rig(scene)):
        return
    amount, lens = scene_settings(scene).depth_of_field, required(rig.data.dof)
    ownership.write(lens, {"use_dof": amount > 0}, always=always)
    in_draft = amount > 0 and (rig.data.type != "ORTHO" or compat.WORKBENCH_FOCUSES_ORTHOGRAPHIC)
    ownership.write(required(required(scene.display).shading), {"use_dof": in_draft}, always=always)
    if not amount:
        _drive(rig, _F_STOP, _NONE)
        return
    if always or not (lens.focus_object or _has_distance(_driver(rig, _F_STOP))):  # the camera or the focus is new
        lens.focus_object = rig.focus
    _drive(rig, _F_STOP, _f_stop(rig.data, amount), always)


def field_of_view(scene: Scene, camera: Camera) -> tuple[float, float]:
    """The tangents of half the horizontal and vertical fields of view. An orthographic camera has its lens's."""
    data: Any = camera  # its stubs say that this call returns nothing
    corner, _, opposite, _ = data.view_frame(scene=scene)
    (x, y, _), z = (corner - opposite) / 2, corner.z  # a shift moves both corners
    depth = camera.ortho_scale / _spread(camera) if camera.type == "ORTHO" else z
    return abs(x / depth), abs(y / depth)


def _spread(camera: Camera) -> float:
    """The length of the side that the sensor fits, at a distance of 1."""
    return (camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width) / camera.lens


def _f_stop(camera: Camera, amount: float) -> str:
    """The engines agree on the aperture at f/1 only in perspective. Blender numbers EEVEE 0, and Workbench 1."""
    widest = f"{camera.lens / 1000:.6g}"
    if camera.type == "ORTHO":
        widest = f"({_spread(camera) / _EEVEE_WIDTH:.6g} * distance if engine == 0 else {widest} if engine == 1 else 1)"
    return f"{widest} / max({2 * _APERTURE * amount:.6g} * distance, 1e-6)"


def _rig(scene: Scene) -> _Rig | None:
    focus, camera = roles.find(scene, FOCUS), roles.find(scene, CAMERA)
    if focus and camera and isinstance(camera.data, Camera) and camera.data.is_editable:
        return _Rig(focus, camera, camera.data)
    return None


def _driver(rig: _Rig, path: str) -> FCurve | None:
    return rig.data.animation_data.drivers.find(path) if rig.data.animation_data else None


def _has_distance(fcurve: Any) -> bool:
    distance = fcurve and fcurve.driver.variables.get("distance")
    return bool(distance) and all(target.id for target in distance.targets)


def _drive(rig: _Rig, path: str, expression: str, always: bool = False) -> None:
    """Replace or remove a driver of the camera's, if it is ours."""
    present = _driver(rig, path)
    written = required(present.driver).expression if present else _NONE
    if not ownership.claim(rig.data, f"driver {path}", written, expression, always):
        return
    rig.data.driver_remove(path)
    if expression == _NONE:
        return
    fcurve: Any = rig.data.driver_add(path)
    fcurve.keyframe_points.clear()  # Blender's own two would round a small result to 0
    distance = fcurve.driver.variables.new()
    distance.name, distance.type = "distance", "LOC_DIFF"
    distance.targets[0].id, distance.targets[1].id = rig.camera, rig.focus
    if "engine" in expression:
        engine = fcurve.driver.variables.new()
        engine.name, engine.type = "engine", "CONTEXT_PROP"
        engine.targets[0].context_property, engine.targets[0].data_path = "ACTIVE_SCENE", "render.engine"
    fcurve.driver.expression = expression
