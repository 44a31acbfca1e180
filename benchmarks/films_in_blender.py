"""The benchmarks of filming, which run inside Blender. `rows/films.py` starts them."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.render import draft, supersampling
from bl_ext.user_default.life3d.addon.render.video import write_video

from .harness import Row, clock

_BLENDERS = "Render Animation, with a draft's settings"


def _staged(preset: str, width: int, **options: Any) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.life3d.new_scene(preset=preset, **options)
    scene = bpy.context.scene
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = width, width * 9 // 16, 100
    return scene


def _frame_time(on_cpu: bool, folder: Path) -> float:
    scene, path = _staged("figure-10", 960), folder / "frame.png"
    draft.prepare(scene, on_cpu=on_cpu)
    scene.render.image_settings.color_mode = "RGB"
    sampler = supersampling.Supersampler(scene, folder / "large.exr") if on_cpu else None
    times = []
    for frame in (1, 40, 120, 200):
        started = clock()
        scene.frame_set(frame)
        bpy.ops.render.render()
        result = bpy.data.images["Render Result"]
        sampler.save(result, path) if sampler else result.save_render(str(path))
        times.append(clock() - started)
    return sum(times[1:]) / len(times[1:])  # the first compiles shaders


def frame() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        ours, theirs = (_frame_time(on_cpu, Path(folder)) for on_cpu in (draft.is_on_cpu(), False))
    yield Row("A draft frame of Figure 10 at 960x540, saved", ours, "five samples", theirs, gain=2)


def _against_blender(work: str, scene: Any) -> Row:
    """Ours includes saving a copy, starting a second Blender and encoding. Both count their video's frames."""
    with TemporaryDirectory() as folder:
        scene.render.resolution_percentage = 200  # the sidebar's draft takes half
        started = clock()
        bpy.ops.life3d.render(filepath=f"{folder}/ours.mp4", quality="draft")
        ours = clock() - started
        scene.render.resolution_percentage = 100
        draft.prepare(scene)
        compat.set_file_format(scene, "FFMPEG")
        ffmpeg = scene.render.ffmpeg
        ffmpeg.format, ffmpeg.codec, ffmpeg.constant_rate_factor = "MPEG4", "H264", "HIGH"
        started = clock()
        write_video(scene, Path(folder, "theirs.mp4"))
        theirs = clock() - started
        clips = [bpy.data.movieclips.load(str(path)) for path in Path(folder).glob("*.mp4")]
        assert len(clips) == 2 and len({(clip.frame_duration, *clip.size) for clip in clips}) == 1
    return Row(work, ours, _BLENDERS, theirs, gain=1)


def films() -> Iterator[Row]:
    scene = _staged("figure-10", 960)
    scene.frame_end = 24
    yield _against_blender("The first second of Figure 10 as an MP4, at 960x540", scene)
    scene = _staged("4555-glider", 480, generations=2)
    scene.life3d.camera, bpy.context.active_object.life3d.hold_end = "still", 24
    yield _against_blender(f"A glider that is held for 24 of its {scene.frame_end} frames, at 480x270", scene)
