"""The camera, the frame range and the captions of a staged scene."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat, keyframes
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.scene import roles


def frames(step=1):
    return range(bpy.context.scene.frame_start, bpy.context.scene.frame_end + 1, step)


@pytest.mark.parametrize("aspect", ["landscape", "square", "portrait"])
@pytest.mark.parametrize("move", ["orbit", "still", "follow", "collision"])
def test_each_move_is_smooth_and_keeps_the_action_in_view_and_large(move, aspect):
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    scene.life3d.aspect, scene.life3d.camera = aspect, move
    reaches, places = [], []
    for frame in frames(4):
        seen.assert_action_in_view(run, frame)
        reaches.append(np.abs(seen.on_screen(seen.instances(run)[0] + run.location)).max())
        places.append(scene.camera.matrix_world.translation.copy())
    assert np.median(reaches) > 0.3
    assert np.abs(np.diff(places, 2, axis=0)).max() < 0.5


def test_a_collision_slows_down_at_its_marker():
    run = seen.new_scene("figure-10")
    lengths = np.diff([timing.frame_of(Run(run), generation) for generation in range(41)])
    assert lengths[13] >= 2 * lengths[0] == 2 * lengths[-1]
    assert bpy.context.scene.timeline_markers["Impact"].frame == timing.frame_of(Run(run), 13)


@pytest.mark.parametrize("name", ["4555-glider", "fcc-little-glider", "pulsar"])
def test_a_loop_comes_back_to_its_first_picture(name):
    seen.new_scene(name, generations=48)
    scene = bpy.context.scene
    scene.life3d.loop = True
    assert not scene.life3d.note
    pictures = []
    for frame in (scene.frame_start, scene.frame_end + 1, scene.frame_start + 4):
        scene.frame_set(frame)
        pictures.append(seen.picture("BLENDER_WORKBENCH", (160, 90)))
    first, again, other = pictures
    assert np.abs(first - again).mean() < np.abs(first - other).mean() / 30


def test_what_cannot_loop_says_why():
    seen.new_scene("4555-soup", generations=10)
    bpy.context.scene.life3d.loop = True
    assert "can loop" in bpy.context.scene.life3d.note


def test_a_longer_run_moves_the_range_and_the_camera():
    run, scene = seen.new_scene("4555-glider"), bpy.context.scene
    run.life3d.generations = 100
    bpy.ops.life3d.simulate()
    assert timing.generation_at(Run(run), scene.frame_end) == 100
    seen.assert_action_in_view(run, scene.frame_end)


def test_the_users_camera_keys_and_range_stay_until_they_ask():
    run, scene = seen.new_scene("4555-glider"), bpy.context.scene
    scene.frame_end = 77
    keyframes.curve(scene.camera, "location", 2).keyframe_points[0].co.y = 99
    run.life3d.generations = 100
    bpy.ops.life3d.simulate()
    assert (scene.frame_end, keyframes.curve(scene.camera, "location", 2).keyframe_points[0].co.y) == (77, 99)
    bpy.ops.life3d.frame()
    assert keyframes.curve(scene.camera, "location", 2).keyframe_points[0].co.y != 99


def test_captions_count_generations_inside_the_frame_and_keep_the_users_words():
    run, scene = seen.new_scene("4555-collision"), bpy.context.scene
    scene.life3d.captions = True
    captions = roles.find(scene, "Captions")
    compat.set_inputs(roles.modifier_of(captions), {"Title": "A very long title of my own " * 3})
    scene.life3d.aspect = "portrait"
    assert compat.get_input(roles.modifier_of(captions), "Title").startswith("A very")
    sizes = set()
    for generation in (1, 8, 42):  # by the last, no cell is left
        seen.cells(run, generation)
        places = seen.caption_places()
        assert np.abs(places).max() < 1
        sizes.add(len(places))
    assert len(sizes) == 3


def test_an_added_run_can_be_staged_as_it_looks():
    run = seen.add("4555-glider")
    run.life3d.look = "neon"
    bpy.ops.life3d.stage()
    staged = bpy.context.view_layer.objects.active
    assert staged != run and staged.life3d.look == "neon" and bpy.context.scene.life3d.staged
    assert Run(staged).scenario.pattern == Run(run).scenario.pattern
