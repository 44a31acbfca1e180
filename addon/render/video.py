"""Encodes finished frames with Blender's own sequencer."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
from bpy.types import Scene

from ...engine import LifeError
from ..blender import compat
from ..blender.translations import pgettext_rpt
from . import colour_tags
from .job import COLOUR_CONFIGS, RenderJob

_FORMATS = {".mp4": ("MPEG4", "H264", "AAC"), ".webm": ("WEBM", "WEBM", "OPUS")}


def can_encode() -> bool:
    """Only Blender's own colour configuration is sure to have a view that leaves a frame as it is."""
    utils: Any = bpy.utils  # its stubs lack this function
    own = Path(utils.system_resource("DATAFILES", path="colormanagement"), "config.ocio")
    return all(Path(os.environ.get(name) or own) == own for name in COLOUR_CONFIGS)


def encode(render_job: RenderJob) -> None:
    plan = render_job.plan()
    if not plan or render_job.missing(plan):
        raise render_job.incomplete()
    scene = _slide_show([render_job.frame(number) for number in plan.frames])
    render = scene.render
    render.fps, render.fps_base = plan.fps, plan.fps_base
    render.pixel_aspect_x, render.pixel_aspect_y = plan.pixel_aspect
    compat.set_file_format(scene, "FFMPEG")
    render.ffmpeg.format, render.ffmpeg.codec, sound_codec = _FORMATS[render_job.suffix]
    if render_job.sound.exists():
        compat.strips(scene).new_sound("Sound", str(render_job.sound), channel=2, frame_start=1)
        render.ffmpeg.audio_codec, render.ffmpeg.audio_bitrate = sound_codec, 192
    render.ffmpeg.constant_rate_factor = "PERC_LOSSLESS" if render_job.quality == "final" else "HIGH"
    render.image_settings.color_mode = "RGBA" if render_job.transparent else "RGB"
    partial = render_job.video.with_stem("partial")
    write_video(scene, partial)
    if not compat.TAGS_VIDEO_COLOURS:
        colour_tags.tag_as_bt601(partial)
    partial.replace(render_job.video)


def write_video(scene: Scene, path: Path) -> None:
    """By the scene's output settings. Blender reads # and {} in a path as templates, so it is never given ours."""
    render, count = scene.render, scene.frame_end - scene.frame_start + 1
    with TemporaryDirectory() as folder:
        render.filepath, render.use_file_extension = str(Path(folder, path.name)), False
        bpy.ops.render.render(animation=True, scene=scene.name)
        clip = bpy.data.movieclips.load(render.filepath)
        if clip.frame_duration != count:
            raise LifeError(
                pgettext_rpt("The video got {written} of its {count} frames. Is the disk full?").format(
                    written=clip.frame_duration, count=count
                )
            )
        bpy.data.movieclips.remove(clip)
        shutil.copyfile(render.filepath, path)


def _slide_show(frames: list[Path]) -> Any:
    """A scene that shows the pictures, pixel for pixel."""
    scene: Scene = bpy.data.scenes.new("Video")
    strip = compat.strips(scene).new_image("Frames", str(frames[0]), channel=1, frame_start=1)
    for frame in frames[1:]:
        strip.elements.append(frame.name)
    scene.frame_start, scene.frame_end = 1, len(frames)
    # Video codecs keep colour at half the resolution, and so need even sides.
    render, (width, height) = scene.render, bpy.data.images.load(str(frames[0])).size
    render.resolution_x, render.resolution_y = width - width % 2, height - height % 2
    strip.transform.filter = "NEAREST"
    render.resolution_percentage, render.dither_intensity = 100, 0
    compat.set_view_transform(scene, "Standard")  # the frames have been through the scene's already
    return scene
