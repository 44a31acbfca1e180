"""What the Video panel says of a film, before and while it is rendered, is what comes of it."""

import bpy
import exhibits as x
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.features.video.watching import FilmProgress, time_left_in_words
from bl_ext.user_default.life3d.addon.render import frames, outline, video
from bl_ext.user_default.life3d.addon.render.job import RenderJob, rendered
from bl_ext.user_default.life3d.engine.jobs import finish
from test_repeats import Listener, turning_cube


def begun(output, quality="good"):
    render_job = RenderJob(output, quality, scale=outline.scale_for(quality))
    render_job.take_folder.mkdir(parents=True)
    render_job.blend.touch()
    render_job.save()
    return render_job


@pytest.mark.parametrize(
    ("name", "quality", "kind", "words"),
    [
        ("film.mp4", "draft", "scene", "26 by 16, 3 frames, 0.6 s"),
        ("film", "good", "scene", "52 by 35, 3 frames, 0.6 s"),
        ("film", "draft", "edit", "27 by 18, 3 frames, 0.6 s"),
        ("film.png", "good", "cropped", "26 by 15, frame 1"),
    ],
)
def test_the_pixels_and_the_duration_are_the_films(name, quality, kind, words, tmp_path):
    scene = x.studio()
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = 151, 101, 35
    scene.frame_start, scene.frame_end, scene.frame_step, render.fps, render.fps_base = 3, 8, 2, 20, 2
    scene.frame_current = 1
    if kind == "edit":
        compat.new_effect(compat.strips(scene), "Grey", "COLOR", 1, range(1, 10))
    render.use_border = render.use_crop_to_border = kind == "cropped"
    render.border_min_x, render.border_max_x, render.border_min_y, render.border_max_y = 0.21, 0.7, 0.33, 0.76
    render_job = begun(tmp_path / name, quality)
    assert outline.in_words(scene, quality, render_job.suffix).replace("\N{MULTIPLICATION SIGN}", "by") == words
    finish(frames.frames_job(scene, render_job, Listener(), "a card"))
    pictures = rendered(render_job.take_folder)
    if render_job.suffix == ".mp4":
        video.encode(render_job)
        clip = bpy.data.movieclips.load(str(render_job.video))
        size, length = clip.size, f"{clip.frame_duration} frames, {clip.frame_duration / clip.fps:.1f} s"
    else:
        size, length = seen.pixels(pictures[0]).shape[1::-1], f"{len(pictures)} frames" * (len(pictures) > 1)
    assert words.startswith(f"{size[0]} by {size[1]}, {length}")


def test_copied_frames_and_those_of_an_earlier_attempt_are_done_but_no_work(tmp_path):
    """Of the six frames, the second, fifth and sixth are copies."""
    scene, render_job = turning_cube(), begun(tmp_path / "film.mp4")

    def watched():
        film, seen_so_far = FilmProgress(render_job.output), []
        for done in frames.frames_job(scene, render_job, Listener(), "a card"):
            film.update(done)
            seen_so_far.append((film.made, round(3 * done, 6)))
        assert (film.frames_in_words(), film.time_in_words()) == ("6 of 6 frames", "Encoding the video")
        return seen_so_far

    assert FilmProgress(render_job.output).time_in_words() == "Preparing the scene"
    assert watched() == [(0, 0), (1, 1), (2, 1), (3, 2), (4, 3), (5, 3), (6, 3)]
    render_job.frame(4).write_bytes(b"cut short")
    render_job.frame(6).unlink()
    assert watched() == [(4, 2), (5, 3), (6, 3)]


def test_the_time_left_is_rounded():
    words = [time_left_in_words(seconds) for seconds in (0.2, 41, 56, 3580, 5000)]
    assert words == [f"About {time} left" for time in ("5 s", "40 s", "1 min", "1 h 0 min", "1 h 23 min")]
