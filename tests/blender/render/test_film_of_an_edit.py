"""Render Video on an edit: the quality reaches every shot, and the sound is in time."""

from pathlib import Path

import bpy
import exhibits as x
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat, strips
from bl_ext.user_default.life3d.addon.render import edits
from bl_ext.user_default.life3d.addon.render.job import rendered
from shots import beep, onset_and_length, picture, pixels, shot

render = bpy.ops.life3d.render


def own_edit(name="Mine", frames=4):
    """As a user makes one: it has no camera."""
    edit = bpy.data.scenes.new(name)
    edit.render.resolution_x, edit.render.resolution_y, edit.frame_end = 32, 16, frames
    edit.view_settings.view_transform, edit.render.dither_intensity = "Standard", 0
    return edit


def test_draft_reaches_shots_in_meta_strips_and_nested_edits(tmp_path):
    """Workbench shows a world's viewport colour, and Cycles its nodes."""
    edit, inner, colours = own_edit(frames=3), own_edit("Inner"), np.eye(3)
    scenes = [shot(name, frames=1) for name in "ABC"]
    for scene, colour in zip(scenes, colours, strict=True):
        scene.world.color = colour
    compat.strips(edit).new_scene("A", scenes[0], 1, 1).transform.offset_x = 16
    meta = compat.strips(edit).new_meta("Meta", 2, 2)
    compat.strips_in(meta).new_scene("B", scenes[1], 1, 2)
    strips.set_length(meta, 1)
    compat.strips(inner).new_scene("C", scenes[2], 1, 1).transform.offset_x = 16
    compat.strips(edit).new_scene("Inner", inner, 3, 3).scene_input = "SEQUENCER"
    edit.life3d.format = "frames"
    render(scene="Mine", filepath=str(tmp_path / "film"), quality="draft")
    film = np.array([pixels(path) for path in rendered(tmp_path / "film")])
    assert film.shape == (3, 8, 16, 3) and np.abs(film[:, 4, 14] - colours * 255).max() < 3
    assert film[[0, 2], :, :7].max() == 0 < film[:, :, 9].max(axis=(1, 2)).min()
    assert {scene.render.engine for scene in scenes} == {"CYCLES"}


def test_a_draft_of_a_staged_shot_is_as_it_is_alone(tmp_path):
    """Though the next has other lights and another view, and is the scene that the file opens on."""
    scenes = []
    for look, move in (("studio", "orbit"), ("print", "front")):
        seen.new_scene("4555-glider", generations=2)
        scenes.append(scene := bpy.context.scene)
        seen.active().life3d.look, scene.life3d.camera = look, move
        scene.render.resolution_x, scene.render.resolution_y = 192, 108
        bpy.ops.life3d.add_to_edit()
    for name in ("Edit", scenes[0].name):
        bpy.data.scenes[name].life3d.format = "still"
        render(scene=name, filepath=str(tmp_path / name), quality="draft")
        bpy.ops.life3d.show_shot(scene=scenes[0].name)
    assert np.abs(np.subtract(*map(pixels, tmp_path.glob("*.png")))).max() < 2.5


def test_a_draft_renders_no_more_pixels_than_it_shows():
    edit, large, cropped = own_edit(), shot("A", size=(128, 64)), shot("B")
    place = compat.strips(edit).new_scene("A", large, 1, 1).transform
    place.scale_x = place.scale_y = 0.25
    compat.strips(edit).new_scene("B", cropped, 2, 1).crop.min_x = 4
    edits.scale(edit, 0.5)
    edits.shrink_shots(edit)
    assert strips.pixels(large) == strips.pixels(edit) == (16, 8) and place.scale_x == 2
    assert strips.pixels(cropped) == (32, 16)


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_a_sound_is_heard_when_it_should_be(suffix, tmp_path):
    """One film has a sound at a relative path, and the other a packed one whose file is gone."""
    edit = own_edit(frames=34)
    edit.frame_start, edit.frame_step = 11, 2
    compat.new_effect(compat.strips(edit), "Grey", "COLOR", 1, range(1, 40))
    sound = compat.strips(edit).new_sound("Beep", beep(tmp_path / "beep.wav", 0.5), 2, 5).sound
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "mine.blend"))
    sound.filepath = "//beep.wav"
    if suffix == "webm":
        sound.pack()
        (tmp_path / "beep.wav").unlink()
    render(scene="Mine", filepath=str(film := tmp_path / "out" / f"film.{suffix}"))
    onset, length = onset_and_length(film)
    assert onset == pytest.approx(0.25, abs=0.025) and length == pytest.approx(1, abs=0.06)


def test_footage_and_a_shots_physics_are_as_blender_shows_them(tmp_path):
    x.studio()
    falling = bpy.context.scene
    x.rigid_body(x.centre(0), tmp_path)
    edit, falling.view_settings.view_transform = own_edit(frames=x.LAST), "Standard"
    edit.render.resolution_x, edit.render.resolution_y = strips.pixels(falling)
    edit.frame_start, edit.life3d.format = x.LAST, "frames"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "mine.blend"))
    compat.strips(edit).new_scene("Shot", falling, 1, 1)
    logo = compat.strips(edit).new_image("Logo", x.picture_file(tmp_path / "logo.png", 9), 2, x.LAST)
    logo.directory, logo.blend_type = "//", "ALPHA_OVER"
    render(scene="Mine", filepath=str(tmp_path / "out" / "film"))
    for frame in range(1, x.LAST + 2):
        falling.frame_set(frame)
    expected = picture(edit, x.LAST)
    assert np.abs(pixels(*rendered(tmp_path / "out" / "film")) - expected).max() < 1.5
    assert np.abs(picture(falling, 1) - picture(falling, x.LAST)).max() > 50


def test_what_would_be_blank_or_silent_is_refused_by_name(tmp_path):
    edit, scene = own_edit(), shot("A")
    compat.strips(edit).new_scene("First", scene, 1, 1)
    compat.strips(edit).new_sound("Speech", path := beep(tmp_path / "speech.wav", 0), 2, 1)

    def assert_refused(fault, name="Mine"):
        with pytest.raises(RuntimeError, match=fault):
            render(scene=name, filepath=str(tmp_path / "film.mp4"))

    assert_refused("no scene named Yours", "Yours")
    Path(path).unlink()
    assert_refused("Speech needs .*speech.wav")
    scene.camera = None
    assert_refused("scene A has no camera")
    assert not list(tmp_path.iterdir())
