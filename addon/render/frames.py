"""Renders an order's frames. It changes the scene freely, so it runs only on the saved copy."""

from pathlib import Path
from typing import Any

import bpy

from ...engine import LifeError
from ...engine.jobs import Job
from .. import compat
from ..staging import crew, guide
from . import draft
from .order import FRAME, VIDEOS, Order

_GOOD_SAMPLES = 24


def rendering(scene: Any, order: Order) -> Job[None]:
    _prepare(scene, order)
    frames = [scene.frame_current]
    if order.suffix != ".png":
        frames = list(range(scene.frame_start, scene.frame_end + 1, scene.frame_step))
    # A frame gets its name only when it is whole.
    partial = order.frames / "partial.png"
    for done, frame in enumerate(frames):
        if not (path := order.frames / FRAME.format(frame)).exists():
            scene.frame_set(frame)
            bpy.ops.render.render(scene=scene.name)
            result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
            result.save_render(str(partial), scene=scene)
            if not _is_whole(partial):
                raise LifeError(f"Frame {frame} could not be written in {order.output.parent}. Is the disk full?")
            partial.replace(path)
            yield (done + 1) / len(frames)


def _is_whole(png: Path) -> bool:
    """Blender does not report a write that fails as the file is closed."""
    with png.open("rb") as file:
        file.seek(max(0, png.stat().st_size - 8))
        return file.read(4) == b"IEND"


def _prepare(scene: Any, order: Order) -> None:
    if not scene.camera:
        raise LifeError("The scene has no camera")
    render = scene.render
    size = (
        int(side * render.resolution_percentage / 100 * order.scale)
        for side in (render.resolution_x, render.resolution_y)
    )
    # Video codecs keep colour at half the resolution, and so need even sides.
    render.resolution_x, render.resolution_y = (side - side % 2 * (order.suffix in VIDEOS) for side in size)
    render.resolution_percentage, render.use_multiview, render.use_persistent_data = 100, False, True
    compat.set_file_format(scene, "PNG")
    render.image_settings.color_mode = "RGBA" if order.transparent else "RGB"
    render.image_settings.color_depth, render.image_settings.compression = "8", 15
    if order.transparent:
        render.film_transparent = True
        if floor := crew.find(scene, guide.GUIDE):
            floor.hide_render = True
    for node in getattr(compat.compositor(scene), "nodes", ()):
        node.mute |= node.type == "OUTPUT_FILE"  # they would overwrite the user's earlier renders

    scene.cycles.use_denoising &= compat.has_denoiser()
    if order.quality == "draft":
        draft.prepare(scene)
    elif order.quality == "final" or render.engine == "BLENDER_WORKBENCH":
        render.engine = "CYCLES"
    if order.quality == "good":
        scene.cycles.samples = min(scene.cycles.samples, _GOOD_SAMPLES)
        scene.cycles.adaptive_threshold = max(scene.cycles.adaptive_threshold, 0.02)
        scene.eevee.taa_render_samples = min(scene.eevee.taa_render_samples, _GOOD_SAMPLES)
