"""Encodes finished frames with Blender's own sequencer."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy

from ...engine import LifeError
from .. import compat
from .order import Order, rendered

_FORMATS = {".mp4": ("MPEG4", "H264"), ".webm": ("WEBM", "WEBM")}


def encode(source: Any, order: Order) -> None:
    first, *others = rendered(order.frames)
    scene: Any = bpy.data.scenes.new("Video")
    strip = compat.strips(scene).new_image("Frames", str(first), channel=1, frame_start=1)
    for frame in others:
        strip.elements.append(frame.name)
    render = scene.render
    scene.frame_start, scene.frame_end = 1, 1 + len(others)
    render.resolution_x, render.resolution_y = bpy.data.images.load(str(first)).size
    render.resolution_percentage, render.dither_intensity = 100, 0
    render.fps, render.fps_base = source.render.fps, source.render.fps_base * source.frame_step
    scene.view_settings.view_transform = "Standard"  # the frames have been through the scene's already
    compat.set_file_format(scene, "FFMPEG")
    render.ffmpeg.format, render.ffmpeg.codec = _FORMATS[order.suffix]
    render.ffmpeg.constant_rate_factor = "PERC_LOSSLESS" if order.quality == "final" else "HIGH"
    render.image_settings.color_mode = "RGBA" if order.transparent else "RGB"
    # Blender reads # and {} in an output path as templates, so the user's path is never given to it.
    with TemporaryDirectory() as folder:
        render.filepath, render.use_file_extension = str(Path(folder, order.video.name)), False
        bpy.ops.render.render(animation=True, scene=scene.name)
        clip = bpy.data.movieclips.load(render.filepath)
        if clip.frame_duration != scene.frame_end:
            raise LifeError(f"The video got {clip.frame_duration} of its {scene.frame_end} frames. Is the disk full?")
        bpy.data.movieclips.remove(clip)
        shutil.move(render.filepath, order.video)
