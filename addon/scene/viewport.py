"""Looking through the camera, with its whole frame in the part of the viewport that nothing covers."""

from math import sqrt
from typing import NamedTuple

import bpy
from bpy.types import Area, Camera, Scene, Window

from ..blender.context import current_context, required, viewport_of

# In pixels, at an interface scale of 1:
_MARGIN = 12
_NAVIGATION = 36  # the column of buttons beside the sidebar
_SIDEBAR = 280  # as Blender first opens it


class _Room(NamedTuple):
    """A viewport's size, and the edges of the part that nothing covers."""

    width: float
    height: float
    left: float
    right: float
    bottom: float
    top: float


# A file that is made without a window may be opened in any. What fits in one of 1280 by 720 fits in a larger one.
_SMALL_LAPTOP = _Room(width=1048, height=620, left=58, right=756, bottom=0, top=566)


def look_through_camera(window: Window) -> None:
    """In the window's largest viewport."""
    if area := max(_viewports(window), key=lambda area: area.width * area.height, default=None):
        required(viewport_of(area.spaces.active)).view_perspective = "CAMERA"
        _fit(area, window.scene)


def fit_camera_views(scene: Scene) -> None:
    """For a frame that has another shape now, in each viewport that shows it."""
    for window in current_context().window_manager.windows:
        for area in _viewports(window) if window.scene == scene else ():
            if required(viewport_of(area.spaces.active)).view_perspective == "CAMERA":
                _fit(area, scene)


def _viewports(window: Window) -> list[Area]:
    return [area for area in window.screen.areas if area.type == "VIEW_3D"]


def _fit(area: Area, scene: Scene) -> None:
    """Blender draws the frame at (√2 + zoom / 50)² / 4 of its full size, and moves it by twice that of the offset."""
    room = _SMALL_LAPTOP if bpy.app.background else _room_in(area)
    left, right = room.left + _MARGIN, room.right - _MARGIN - _NAVIGATION
    bottom, top = room.bottom + _MARGIN, room.top - _MARGIN
    if left >= right or bottom >= top:
        return
    width, height = _full_size(room, scene)
    share, view = min((right - left) / width, (top - bottom) / height), required(viewport_of(area.spaces.active))
    view.view_camera_zoom = 50 * (2 * sqrt(share) - sqrt(2))
    view.view_camera_offset = (
        (room.width - left - right) / (4 * share * room.width),
        (room.height - bottom - top) / (4 * share * room.height),
    )


def _room_in(area: Area) -> _Room:
    """A closed sidebar keeps its place, as it is soon opened."""
    region = [region for region in area.regions if region.type == "WINDOW"][-1]  # of a quad view, the user's own
    scale = current_context().preferences.system.ui_scale
    edges: dict[str, float] = {"LEFT": 0, "RIGHT": region.width, "BOTTOM": 0, "TOP": region.height}
    for other in area.regions:
        x, y, side = other.x - region.x, other.y - region.y, other.alignment
        if other.type == "UI" and other.width <= 1 and side == "RIGHT":
            edges[side] -= min(_SIDEBAR * scale, region.width / 3)
        elif min(other.width, other.height) > 1 and side in edges:
            inner = {"LEFT": x + other.width, "RIGHT": x, "BOTTOM": y + other.height, "TOP": y}[side]
            edges[side] = max(edges[side], inner) if side in ("LEFT", "BOTTOM") else min(edges[side], inner)
    return _Room(*(pixels / scale for pixels in (region.width, region.height, *edges.values())))


def _full_size(room: _Room, scene: Scene) -> tuple[float, float]:
    """Of the frame, when the side that the camera's sensor fits is as long as that side of the viewport."""
    render, lens = scene.render, scene.camera.data if scene.camera else None
    width, height = render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y
    factor = {
        "AUTO": max(room.width, room.height) / max(width, height),
        "HORIZONTAL": room.width / width,
        "VERTICAL": room.height / height,
    }[lens.sensor_fit if isinstance(lens, Camera) else "AUTO"]
    return width * factor, height * factor
