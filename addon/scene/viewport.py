"""Looking through the camera, with its whole frame in the part of the viewport that nothing covers."""

from math import sqrt

from bpy.types import Area, Camera, Region, Scene, Window

from ..blender.context import current_context, required, viewport_of

# In pixels, at an interface scale of 1:
_MARGIN = 12
_NAVIGATION = 36  # the column of buttons beside the sidebar
_SIDEBAR = 280  # as Blender first opens it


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
    region = [region for region in area.regions if region.type == "WINDOW"][-1]  # of a quad view, the user's own
    left, right, bottom, top = _free_part(area, region)
    if left >= right or bottom >= top:
        return
    width, height = _full_size(region, scene)
    share, view = min((right - left) / width, (top - bottom) / height), required(viewport_of(area.spaces.active))
    view.view_camera_zoom = 50 * (2 * sqrt(share) - sqrt(2))
    view.view_camera_offset = (
        (region.width - left - right) / (4 * share * region.width),
        (region.height - bottom - top) / (4 * share * region.height),
    )


def _free_part(area: Area, region: Region) -> tuple[float, float, float, float]:
    """Its left, right, bottom and top within the region. A closed sidebar keeps its room, as it is soon opened."""
    scale = current_context().preferences.system.ui_scale or 1  # it is 0 without a window
    edges: dict[str, float] = {"LEFT": 0, "RIGHT": region.width, "BOTTOM": 0, "TOP": region.height}
    for other in area.regions:
        x, y, side = other.x - region.x, other.y - region.y, other.alignment
        if other.type == "UI" and other.width <= 1 and side == "RIGHT":
            edges[side] -= min(_SIDEBAR * scale, region.width / 3)
        elif min(other.width, other.height) > 1 and side in edges:
            inner = {"LEFT": x + other.width, "RIGHT": x, "BOTTOM": y + other.height, "TOP": y}[side]
            edges[side] = max(edges[side], inner) if side in ("LEFT", "BOTTOM") else min(edges[side], inner)
    margin = _MARGIN * scale
    right = edges["RIGHT"] - margin - _NAVIGATION * scale
    return edges["LEFT"] + margin, right, edges["BOTTOM"] + margin, edges["TOP"] - margin


def _full_size(region: Region, scene: Scene) -> tuple[float, float]:
    """Of the frame, when the side that the camera's sensor fits is as long as that side of the region."""
    render, lens = scene.render, scene.camera.data if scene.camera else None
    width, height = render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y
    factor = {
        "AUTO": max(region.width, region.height) / max(width, height),
        "HORIZONTAL": region.width / width,
        "VERTICAL": region.height / height,
    }[lens.sensor_fit if isinstance(lens, Camera) else "AUTO"]
    return width * factor, height * factor
