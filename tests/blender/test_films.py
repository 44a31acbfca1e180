"""Rendering to files."""

import os
import subprocess

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.actions import films
from bl_ext.user_default.life3d.addon.render.order import rendered


def short_scene(frames=4):
    seen.new_scene("figure-10")
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 60, 59 + frames
    scene.render.resolution_x, scene.render.resolution_y = 131, 75
    return scene


def render_settings(scene):
    return [
        (holder.bl_rna.name, prop.identifier, str(getattr(holder, prop.identifier)))
        for holder in (scene, scene.render, scene.render.image_settings, scene.cycles, scene.display.shading)
        for prop in holder.bl_rna.properties
        if prop.type in ("BOOLEAN", "INT", "FLOAT", "STRING", "ENUM") and not getattr(prop, "is_array", False)
    ]


@pytest.mark.main_flow
def test_an_mp4_lands_at_an_awkward_path_and_the_scene_stays_as_it_was(tmp_path):
    scene = short_scene(2)
    scene.cycles.samples, scene.cycles.use_denoising = 4, False  # denoising takes minutes under emulation
    before, output = (render_settings(scene), seen.datablocks()), tmp_path / "é {x} #" / "-take #1.mp4"
    assert bpy.ops.life3d.render(filepath=str(output), quality="good") == {"FINISHED"}
    assert (render_settings(scene), seen.datablocks()) == before and not bpy.data.filepath
    assert list(output.parent.iterdir()) == [output] and b"avc1" in output.read_bytes()
    clip = bpy.data.movieclips.load(str(output))
    assert (clip.frame_duration, *clip.size) == (2, 130, 74)


def test_a_file_is_replaced_only_when_asked(tmp_path):
    short_scene()
    output = tmp_path / "film.webm"
    output.write_text("mine")
    with pytest.raises(RuntimeError, match="exists"):
        bpy.ops.life3d.render(filepath=str(output))
    assert output.read_text() == "mine"
    bpy.ops.life3d.render(filepath=str(output), overwrite=True)
    assert b"V_VP9" in output.read_bytes()


def test_frames_can_be_transparent(tmp_path):
    scene = short_scene(3)
    scene.life3d.format, scene.life3d.transparent = "frames", True
    bpy.ops.life3d.render(filepath=str(tmp_path / "frames"))
    assert [path.name for path in (tmp_path / "frames").iterdir() if path.name.endswith("60.png")]
    alpha = seen.pixels(rendered(tmp_path / "frames")[2])[..., 3]
    assert alpha[0, 0] == 0 and alpha.max() == 1


def interrupt(scene, output):
    job = films.starting(scene, output, "draft", overwrite=True)
    order = films.unfinished(scene)
    while len(rendered(order.frames)) < 2:
        next(job)
    job.close()
    return {path.name: path.stat().st_mtime_ns for path in rendered(order.frames)}


def test_an_interrupted_render_resumes_from_the_scene_as_it_was(tmp_path):
    scene = short_scene(24)
    finished = interrupt(scene, tmp_path / "frames")
    assert 2 <= len(finished) < 24 and not (tmp_path / "frames").exists()
    bpy.context.view_layer.objects.active.life3d.look = "print"
    bpy.ops.life3d.resume()
    frames = rendered(tmp_path / "frames")
    assert len(frames) == 24 and list(tmp_path.iterdir()) == [tmp_path / "frames"]
    assert finished.items() <= {path.name: path.stat().st_mtime_ns for path in frames}.items()
    assert seen.pixels(frames[-1])[0, 0, :3].max() < 0.5


def test_a_new_render_takes_no_frame_from_an_interrupted_one(tmp_path):
    scene = short_scene(24)
    interrupt(scene, tmp_path / "frames")
    bpy.context.view_layer.objects.active.life3d.look, scene.frame_end = "print", 61
    scene.life3d.format = "frames"
    bpy.ops.life3d.render(filepath=str(tmp_path / "frames"))
    assert [seen.pixels(path)[0, 0, :3].min() > 0.8 for path in rendered(tmp_path / "frames")] == [True, True]


def test_a_render_that_fails_leaves_the_old_film(tmp_path):
    scene = short_scene(24)
    output = tmp_path / "film.mp4"
    output.write_text("good")
    interrupt(scene, output)
    (films.unfinished(scene).frames / "partial.png").unlink(missing_ok=True)
    (films.unfinished(scene).frames / "partial.png").symlink_to("/dev/full")
    with pytest.raises(RuntimeError, match="disk full"):
        bpy.ops.life3d.resume()
    assert output.read_text() == "good"


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    short_scene()
    (tmp_path / "file").touch()
    with pytest.raises(RuntimeError, match="file"):
        bpy.ops.life3d.render(filepath=str(tmp_path / "file" / "film.mp4"))


@pytest.mark.skipif(not bpy.app.binary_path, reason="The bpy module has no command line")
def test_two_bare_blenders_render_the_frames_of_one(tmp_path):
    scene = short_scene()
    scene.life3d.captions, scene.cycles.samples = True, 4
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "farm.blend"), copy=True)
    scene.life3d.format = "frames"
    bpy.ops.life3d.render(filepath=str(tmp_path / "one"), quality="final")
    bare = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path / "empty")}
    for start in (60, 62):
        command = [
            bpy.app.binary_path,
            "-b",
            "-Y",
            tmp_path / "farm.blend",
            "-o",
            "//farm/",
            "-s",
            start,
            "-e",
            start + 1,
            "-a",
        ]
        subprocess.run(list(map(str, command)), env=bare, check=True)
    farmed, whole = ([seen.pixels(path) for path in sorted((tmp_path / name).iterdir())] for name in ("farm", "one"))
    assert np.abs(np.subtract(farmed, whole)).max() < 1.5 / 255 < np.abs(whole[0] - whole[3]).max() / 20
