"""A film's frames and pixels, for the render that makes it and for the panels that tell of it beforehand."""

from math import ceil

from bpy.types import Scene

from ..blender import strips
from ..blender.translations import pgettext_iface
from .job import VIDEOS, Plan


def scale_for(quality: str) -> float:
    """The share of the scene's resolution at which the sidebar films it."""
    return 0.5 if quality == "draft" else 1


def plan(scene: Scene, suffix: str) -> Plan:
    render, frames = scene.render, range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    return Plan(
        [scene.frame_current] if suffix == ".png" else list(frames),
        render.fps,
        render.fps_base * scene.frame_step,
        [render.pixel_aspect_x, render.pixel_aspect_y],
    )


def resolution(scene: Scene, scale: float) -> tuple[int, int, int]:
    """The width, height and percentage to render with. In an edit, only the percentage scales the strips too."""
    render = scene.render
    percentage = render.resolution_percentage * scale
    if percentage % 1 == 0 or strips.is_edit(scene):
        return render.resolution_x, render.resolution_y, ceil(percentage)
    return int(render.resolution_x * scale), int(render.resolution_y * scale), render.resolution_percentage


def pixels(scene: Scene, scale: float, suffix: str) -> tuple[int, int]:
    render, (*sides, percentage) = scene.render, resolution(scene, scale)
    width, height = (side * percentage // 100 for side in sides)
    if render.use_border and render.use_crop_to_border and not strips.is_edit(scene):
        width = int(width * render.border_max_x) - int(width * render.border_min_x)
        height = int(height * render.border_max_y) - int(height * render.border_min_y)
    return (width - width % 2, height - height % 2) if suffix in VIDEOS else (width, height)


def in_words(scene: Scene, quality: str, suffix: str) -> str:
    """What Render Video would make, in the user's language."""
    (width, height), film = pixels(scene, scale_for(quality), suffix), plan(scene, suffix)
    size, count = f"{width} \N{MULTIPLICATION SIGN} {height}", len(film.frames)
    if count == 1:
        return pgettext_iface("{size}, frame {frame}").format(size=size, frame=film.frames[0])
    text = pgettext_iface("{size}, {count:,} frames, {seconds:.1f} s")
    return text.format(size=size, count=count, seconds=count * film.fps_base / film.fps)
