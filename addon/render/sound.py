"""Mixes a film's sound into one file, which the encoder lays under the frames.

Blender's Mixdown returns before it is done, from 5.2. So the mix is the sound of a tiny, blank video.
"""

from typing import Any

import bpy
from bpy.types import Scene

from ..blender import compat, strips
from . import edits, video
from .job import RenderJob


def mix(scene: Scene, render_job: RenderJob) -> None:
    """Unless there is no sound, or an earlier attempt has mixed it."""
    if render_job.sound.exists() or not _has_sound(scene):
        return
    mixer, partial = _without_pictures(scene), render_job.sound.with_stem("partial")
    compat.set_file_format(mixer, "FFMPEG")
    render = mixer.render
    render.ffmpeg.format, render.ffmpeg.codec, render.ffmpeg.audio_codec = "QUICKTIME", "QTRLE", "PCM"
    render.ffmpeg.use_autosplit, render.ffmpeg.audio_channels, render.ffmpeg.audio_mixrate = False, "STEREO", 48_000
    video.write_video(mixer, partial)
    partial.replace(render_job.sound)
    bpy.data.scenes.remove(mixer)


def _has_sound(scene: Scene) -> bool:
    scenes = [scene, *edits.shots(scene)]
    has_strip = any(strip.type == "SOUND" for each in scenes for strip in edits.all_strips(each))
    return has_strip or any(block.type == "SPEAKER" for each in scenes for block in each.objects)


def _without_pictures(scene: Scene) -> Any:
    """A tiny copy, in which one opaque strip hides all that would take time."""
    copy: Any = scene.copy()
    render, span = copy.render, range(scene.frame_start, scene.frame_end + 1)
    above = max((strip.channel for strip in strips.top_level(copy)), default=0)
    channel = strips.free_channel(copy, span, above)
    compat.new_effect(compat.strips(copy), "Cover", "COLOR", channel, span).blend_type = "REPLACE"
    render.resolution_x, render.resolution_y, render.resolution_percentage, copy.frame_step = 16, 16, 100, 1
    render.use_sequencer = True
    render.use_compositing = render.use_multiview = render.use_border = False
    return copy
