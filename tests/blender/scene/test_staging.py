"""The camera, the frame range and the captions of a staged scene."""

import bpy
import moves
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat, keyframes
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.scene import camera, roles


def frames(step=1):
    return range(bpy.context.scene.frame_start, bpy.context.scene.frame_end + 1, step)


@pytest.mark.parametrize("aspect", ["landscape", "square", "portrait"])
@pytest.mark.parametrize("move", ["orbit", "still", "follow", "collision", "rise"])
def test_each_move_is_smooth_and_keeps_the_action_in_view_and_large(move, aspect):
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    scene.life3d.aspect, scene.life3d.camera = aspect, move
    reaches, places = [], []
    for frame in frames(4):
        seen.assert_action_in_view(run, frame)
        reaches.append(np.abs(seen.on_screen(seen.matrices(run)[:, :3, 3])).max())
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


@pytest.mark.parametrize("name", ["figure-10", "4555-collision", "5766-crystal"])
def test_a_collisions_loop_keeps_the_collision_between_two_empty_frames(name):
    run, scene = seen.new_scene(name), bpy.context.scene
    scene.life3d.loop = True
    assert scene.frame_start < scene.timeline_markers["Impact"].frame < scene.frame_end
    for frame in (scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        assert not seen.matrices(run)[:, :3, :3].any()
    scene.frame_set(scene.frame_start)
    gliding = [kind == 6 for kind in seen.attribute(run, "life_kind").values()]
    assert np.abs(seen.on_screen(seen.matrices(run)[gliding, :3, 3])).max(axis=1).min() > 1
    assert seen.cells(run, 14) == seen.expected(run, 14)
    scene.life3d.loop = False
    assert seen.cells(run, 0) == seen.expected(run, 0) and len(compat.fcurves(run.animation_data)) == 1


def test_frame_again_takes_in_every_run():
    first, scene = seen.new_scene("4555-glider", generations=8), bpy.context.scene
    scene.cursor.location = 40, -25, -10
    second = seen.add("pulsar")
    assert bpy.ops.life3d.frame() == {"FINISHED"}
    assert timing.generation_at(Run(second), scene.frame_end) == 24
    for frame in frames(40):
        scene.frame_set(frame)
        assert np.abs(seen.on_screen(np.vstack([seen.matrices(run)[:, :3, 3] for run in (first, second)]))).max() < 1
    assert compat.get_input(roles.modifier_of(roles.find(scene, "Guide")), "Level") < -10


def test_a_new_simulation_keeps_the_camera_on_its_side():
    run, scene = seen.new_scene("4555-soup", generations=12), bpy.context.scene
    before = camera.keyed_shot(scene).direction
    for run.life3d.rule in ("5766", "4556", "5655", "4444"):
        bpy.ops.life3d.simulate()
        assert camera.keyed_shot(scene).direction == pytest.approx(before, abs=1e-4)


def test_portrait_turns_the_run_only_while_nothing_of_the_users_stands_by_it():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    before = run.matrix_basis.copy()
    scene.life3d.aspect = "portrait"
    assert run.matrix_basis != before
    scene.collection.objects.link(bpy.data.objects.new("Mine", None))
    upright = run.matrix_basis.copy()
    scene.life3d.aspect = "landscape"
    assert run.matrix_basis == upright


def test_the_lights_turn_with_the_camera_and_no_line_joins_them():
    seen.new_scene("4555-soup", generations=12)
    scene = bpy.context.scene
    sun, turns = roles.find(scene, "Key Light"), []
    for frame in (scene.frame_start, scene.frame_end):
        scene.frame_set(frame)
        turns.append((scene.camera.matrix_world.inverted() @ sun.matrix_world).col[2][:])
    assert turns[0] == pytest.approx(turns[1], abs=1e-4) and not sun.parent and not sun.constraints


def test_a_saved_preset_has_every_setting_of_the_film():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    own = {"look": "clay", "shape": "skin", "motion": "grow", "direction": "reverse", "slow_motion": 4, "hold_end": 9}
    shot = {
        "camera": "rise",
        "orthographic": True,
        "depth_of_field": 0.5,
        "captions": True,
        "heading": "Été",
        "caption_size": 2,
    }
    for block, values in ((run, own), (scene, shot)):
        for name, value in values.items():
            setattr(block.life3d, name, value)
    Run(run).set_inputs(inputs := {"Ribbons": 7, "Flash": False, "Realize": True, "Skin Detail": 0.5})
    with moves.own_presets_removed():
        bpy.ops.life3d.save_preset(title="Mine")
        run, scene = seen.new_scene("my-mine"), bpy.context.scene
    assert {name: getattr(run.life3d, name) for name in own} == own
    assert {name: getattr(scene.life3d, name) for name in shot} == shot
    assert {name: Run(run).input(name) for name in inputs} == inputs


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


@pytest.mark.parametrize(
    ("degrees", "up"),
    [((0, 0, 40), (0, 0, 1)), ((80, 0, 30), (0, 1, 0)), ((-90, 0, 0), (0, -1, 0)), ((0, -90, 0), (1, 0, 0))],
)
def test_a_staged_copy_keeps_the_same_side_up(degrees, up):
    run = seen.add("4555-glider")
    run.parent = bpy.data.objects["Cube"]
    run.parent.rotation_euler, run.parent.scale = np.radians(degrees), (2, 2, 2)
    bpy.context.view_layer.update()
    bpy.ops.life3d.stage()
    turn = np.array(Run(bpy.context.view_layer.objects.active).to_world.to_3x3())
    assert np.allclose(turn @ up, (0, 0, 1), atol=1e-6) and np.allclose(turn, turn.round(), atol=1e-6)
