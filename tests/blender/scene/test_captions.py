"""Captions keep their place in the picture, and stay sharp, whatever becomes of the camera."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.scene import roles


def long_lens(scene):
    scene.camera.data.lens = 135


def keyed_lens(scene):
    for frame, length in ((1, 50), (9, 18)):
        scene.camera.data.lens = length
        scene.camera.data.keyframe_insert("lens", frame=frame)


def shifted(scene):
    scene.camera.data.shift_x, scene.camera.data.shift_y = 0.3, -0.2


def other_sensor(scene):
    scene.camera.data.sensor_fit, scene.camera.data.sensor_height = "VERTICAL", 11


def orthographic(scene):
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 30


def far_clip(scene):
    scene.camera.data.clip_start *= 5


def another_camera(scene):
    other = bpy.data.objects.new("Other", bpy.data.cameras.new("Other"))
    other.location, other.rotation_euler, other.scale, other.data.lens = (9, 0, 20), (0.4, 0.1, 2), (3, 3, 3), 24
    scene.collection.objects.link(other)
    bpy.context.view_layer.update()
    scene.camera = other


def cut(scene):
    scene.timeline_markers.new("First", frame=1).camera = scene.camera
    another_camera(scene)
    scene.timeline_markers.new("Second", frame=5).camera = scene.camera
    scene.frame_set(1)


@pytest.fixture
def scene():
    seen.new_scene("figure-10")
    bpy.context.scene.life3d.captions = True
    return bpy.context.scene


@pytest.mark.parametrize(
    "change", [long_lens, keyed_lens, shifted, other_sensor, orthographic, far_clip, another_camera, cut]
)
def test_they_keep_their_place(scene, change):
    scene.frame_set(9)
    before = seen.caption_places()
    change(scene)
    scene.frame_set(8)
    scene.frame_set(9)
    assert np.abs(before).max() < 0.96 and np.allclose(seen.caption_places(), before, atol=2e-3)


def test_they_keep_to_the_corners_of_a_typed_resolution(scene):
    scene.render.resolution_x, scene.render.resolution_y = 1500, 600
    places = seen.caption_places()
    assert np.allclose([*places.min(axis=0), places[:, 1].max()], (-0.96, -0.91, 0.91), atol=0.02)
    assert places[:, 0].max() < 0.92


def test_moving_the_object_moves_them(scene):
    before, captions = seen.caption_places(), roles.find(scene, "Captions")
    captions.location.y -= 0.25 * captions.scale.y
    long_lens(scene)
    assert np.allclose(seen.caption_places(), before - (0, 0.25), atol=2e-3)


@pytest.mark.parametrize("target", [None, "Focus"])
def test_they_are_sharp_and_whole_under_depth_of_field(scene, target):
    def ink():
        return (seen.picture("CYCLES", (320, 180), samples=8).min(axis=2) > 0.6).sum()

    roles.find(scene, "Run").life3d.shape = "points"
    sharp, lens = ink(), scene.camera.data.dof
    lens.use_dof, lens.aperture_fstop = True, 0.05
    lens.focus_object, lens.focus_distance = target and roles.find(scene, target), 9 if target else 30
    assert sharp > 50 and ink() == pytest.approx(sharp, rel=0.15)


@pytest.mark.parametrize(("preset", "length", "focus"), [("4555-soup", 110, None), ("figure-10", 50, 90)])
def test_neither_cells_nor_floor_hide_them_under_depth_of_field(preset, length, focus):
    def ink():
        return (seen.picture("CYCLES", (320, 180), samples=4).min(axis=2) > 0.7).sum()

    seen.new_scene(preset, generations=2)
    scene = bpy.context.scene
    scene.life3d.captions, scene.camera.data.lens = True, length
    plain, lens = ink(), scene.camera.data.dof
    lens.use_dof, lens.focus_distance = True, focus or scene.camera.location.length
    assert plain > 30 and ink() == pytest.approx(plain, rel=0.25)


def test_they_stay_where_they_are_when_taken_from_the_camera(scene):
    before, captions = seen.caption_places(), roles.find(scene, "Captions")
    captions.parent, captions.matrix_world = None, captions.matrix_world.copy()
    bpy.ops.life3d.simulate()
    assert not captions.parent and np.allclose(seen.caption_places(), before, atol=2e-3)
