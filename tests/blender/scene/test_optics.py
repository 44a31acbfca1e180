"""Depth of field and the orthographic view are scaled to the scene, and leave the user's own lens alone."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.scene import optics, roles
from bl_ext.user_default.life3d.addon.scene.materials import flat_material
from mathutils import Vector


@pytest.fixture
def scene():
    seen.new_scene("figure-10")
    return bpy.context.scene


def shown(scene):
    return scene.camera.evaluated_get(bpy.context.evaluated_depsgraph_get())


@pytest.mark.parametrize("aspect", ["landscape", "portrait"])
def test_the_orthographic_picture_is_the_perspective_one_at_the_focus(scene, aspect):
    scene.life3d.aspect = aspect
    lens = optics.field_of_view(scene, scene.camera.data)
    scene.life3d.orthographic = True
    assert optics.field_of_view(scene, scene.camera.data) == pytest.approx(lens)
    scene.camera.location *= 2
    scene.camera.keyframe_insert("location", frame=30)  # the user's own key
    for frame in (1, 30, 47, scene.frame_end):
        scene.frame_set(frame)
        camera = shown(scene)
        corner = camera.data.view_frame(scene=scene)[0]
        assert camera.data.type == "ORTHO"
        assert corner[:2] == pytest.approx(np.multiply(lens, camera.location.length), rel=1e-4)
    assert all(fcurve.driver.is_simple_expression for fcurve in scene.camera.data.animation_data.drivers)


def blur(scene, engine, distance):
    """The width in pixels of the edge between two cards, which stand an eighth of the way from focus to camera."""
    camera = scene.camera
    camera.animation_data_clear()
    camera.location, camera.rotation_euler = (0, 0, distance), (0, 0, 0)
    camera.data.clip_start, camera.data.clip_end = distance / 20, distance * 60
    for name, side in (("White", 1), ("Black", -1)):
        scene.objects[name].scale, scene.objects[name].location = (distance,) * 3, Vector((side, 0, 1 / 8)) * distance
    row = seen.picture(engine, (800, 8), samples=8 if engine == "CYCLES" else 1)[:, :, 0].mean(axis=0)
    row = (row - row.min()) / np.ptp(row)
    return (row * (1 - row)).sum()


@pytest.mark.parametrize("engine", ["CYCLES", "BLENDER_WORKBENCH"])
def test_an_amount_blurs_a_small_scene_and_a_large_one_alike(scene, engine):
    for block in scene.objects:
        block.hide_render = block != scene.camera
    for name, shade in (("White", 1), ("Black", 0)):
        bpy.ops.mesh.primitive_plane_add()
        card, paint = bpy.context.object, flat_material(name)
        card.name, card.parent = name, roles.find(scene, "Focus")
        card.data.materials.append(paint)
        paint.diffuse_color = paint.node_tree.nodes[0].inputs[0].default_value = (shade, shade, shade, 1)
    scene.world, scene.view_settings.view_transform, scene.display.shading.light = None, "Raw", "FLAT"
    scene.eevee.use_raytracing, scene.cycles.use_denoising = False, False
    sharp = blur(scene, engine, 30)
    scene.life3d.depth_of_field = 1
    widths = [blur(scene, engine, distance) for distance in (30, 900)]
    scene.life3d.orthographic = True
    flat = [blur(scene, engine, distance) for distance in (30, 900)]
    alike = 0.02 if engine == "CYCLES" else 0.2  # Workbench blurs at half the resolution
    if engine == "BLENDER_WORKBENCH" and not compat.WORKBENCH_FOCUSES_ORTHOGRAPHIC:
        assert flat == pytest.approx([sharp] * 2, abs=0.1)
    else:
        assert flat == pytest.approx(widths, rel=0.3) and flat[0] == pytest.approx(flat[1], rel=alike)
    assert widths[0] > sharp + 0.3 and widths[0] == pytest.approx(widths[1], rel=alike)


def test_eevee_gets_an_orthographic_aperture_that_does_not_grow_with_the_scene(scene):
    """It takes no account of the picture's width. Its shaders take half a minute to compile, so nothing is rendered."""
    scene.life3d.orthographic, scene.life3d.depth_of_field, scene.render.engine = True, 0.5, "CYCLES"
    true = shown(scene).data.dof.aperture_fstop
    scene.render.engine = compat.EEVEE
    data = shown(scene).data
    assert data.dof.aperture_fstop == pytest.approx(true * data.ortho_scale / 25)


def test_the_users_lens_stays_until_they_use_our_setting(scene):
    data = scene.camera.data
    data.dof.use_dof, data.dof.aperture_fstop, data.type = True, 0.5, "PANO"
    optics.follow_camera(scene)
    assert (data.dof.use_dof, data.dof.aperture_fstop, data.type) == (True, 0.5, "PANO")
    scene.life3d.orthographic, scene.life3d.depth_of_field = True, 0.5
    assert data.type == "ORTHO" and data.dof.focus_object == roles.find(scene, "Focus")
    data.driver_remove("ortho_scale")
    data.ortho_scale, data.dof.focus_object = 7, None
    optics.follow_camera(scene)
    assert (shown(scene).data.ortho_scale, data.dof.focus_object) == (7, None)
    scene.life3d.orthographic, scene.life3d.depth_of_field = False, 0
    assert data.type == "PERSP" and not data.dof.use_dof and not data.animation_data.drivers


@pytest.mark.parametrize("role", ["Camera", "Focus"])
def test_a_rig_that_is_made_anew_takes_the_settings(scene, role):
    scene.life3d.orthographic, scene.life3d.depth_of_field = True, 0.5
    bpy.data.objects.remove(roles.find(scene, role))
    bpy.ops.life3d.frame()
    optics.follow_camera(scene)
    scene.frame_set(20)
    camera = shown(scene)
    assert camera.data.ortho_scale == pytest.approx(0.72 * camera.location.length)
    assert scene.camera.data.dof.use_dof and scene.camera.data.dof.focus_object == roles.find(scene, "Focus")
