"""Every feature agrees on which generation is on screen."""

import json

import bpy
import moves
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.scene.new_scene import go_to


def stretch(run):
    bpy.context.scene.render.frame_map_new = 200


def ease(run):
    for point in timing.curve(Run(run)).keyframe_points:
        point.interpolation = "BEZIER"
    timing.curve(Run(run)).update()


def reverse(run):
    first, last = timing.curve(Run(run)).keyframe_points
    first.co.y, last.co.y = last.co.y, first.co.y


def skip(run):
    run.life3d.frames = 0.25


@pytest.mark.parametrize("retime", [stretch, ease, reverse, skip])
def test_going_to_a_generation_shows_exports_and_starts_from_it(retime):
    run = seen.add("r-pentomino", generations=40)
    retime(run)
    for generation in (0, 40, 7, 10):
        bpy.ops.life3d.go_to(generation=generation)
        wanted = seen.expected(run, generation)
        assert (
            timing.shown_generation(Run(run), bpy.context.scene) == (generation, wanted) and seen.cells(run) == wanted
        )
    bpy.ops.life3d.take_generation()
    assert Run(run).scenario.pattern == wanted == seen.cells(run)


def test_a_stretched_scene_shows_and_exports_half_the_generation():
    run = seen.add("r-pentomino", generations=40)
    stretch(run)
    bpy.context.scene.frame_set(2 * timing.frame_of(Run(run), 10))
    assert seen.cells(run) == timing.shown_generation(Run(run), bpy.context.scene)[1] == seen.expected(run, 10)


def test_a_stretched_film_is_fitted_and_framed_to_its_end():
    run, scene = seen.new_scene("4555-glider"), bpy.context.scene
    stretch(run)
    bpy.ops.life3d.simulate()
    for frame, generation in ((scene.frame_start, 0), (scene.frame_end, Run(run).table.generations)):
        seen.assert_action_in_view(run, frame)
        assert timing.generation_now(Run(run), scene) == generation


def test_keys_in_the_nla_count():
    run = seen.add("r-pentomino", generations=40)
    frame, data = timing.frame_of(Run(run), 10), run.animation_data
    data.nla_tracks.new().strips.new("Later", 31, data.action)
    data.action = None
    bpy.context.scene.frame_set(frame + 30)
    assert seen.cells(run) == timing.shown_generation(Run(run), bpy.context.scene)[1] == seen.expected(run, 10)


def test_halfway_between_two_generations_all_take_the_later(tmp_path):
    run = seen.add("r-pentomino", generations=9)
    run.life3d.frames = 2
    bpy.context.scene.frame_set(timing.frame_of(Run(run), 2) + 1)
    bpy.ops.life3d.census()
    assert bpy.context.window_manager.life3d_census.moment.endswith(" 3")
    assert timing.shown_generation(Run(run), bpy.context.scene)[0] == 3
    bpy.ops.life3d.export_stl(filepath=str(tmp_path / "between.stl"))
    bpy.ops.life3d.go_to(generation=3)
    bpy.ops.life3d.export_stl(filepath=str(tmp_path / "at.stl"))
    assert (tmp_path / "between.stl").read_bytes() == (tmp_path / "at.stl").read_bytes()


def test_a_still_shows_a_generation_that_the_film_skips():
    run = seen.new_scene("blinker", generations=1501)
    go_to(bpy.context.scene, 1001)
    assert seen.cells(run) == seen.expected(run, 1001) != seen.expected(run, 1002)


def test_the_start_frame_moves_the_users_own_keys():
    run = seen.add("4555-glider")
    timing.curve(Run(run)).keyframe_points[-1].co = 51, 20
    ease(run)
    before = [timing.generation_at(Run(run), frame) for frame in range(1, 52)]
    run.life3d.start = 31
    assert np.allclose([timing.generation_at(Run(run), frame + 30) for frame in range(1, 52)], before, atol=1e-4)
    assert not timing.has_our_keyframes(Run(run))


@pytest.mark.parametrize("edited", [False, True])
def test_a_value_that_passes_the_last_frame_is_put_back(edited):
    run = seen.add("blinker", generations=2000)
    run.life3d.start, run.life3d.frames = 5, 2
    timing.curve(Run(run)).keyframe_points[-1].co.y -= edited
    run.life3d.start = 1_048_000
    if not edited:
        run.life3d.frames = 1000
    assert (run.life3d.start, run.life3d.frames, tuple(timing.curve(Run(run)).range())) == (5, 2, (5, 4005))
    assert Run(run).modifier


def push_down(run):
    data = run.animation_data
    data.nla_tracks.new().strips.new("Later", 31, data.action).scale = 2
    data.action = None


def drive(run):
    path = timing.curve(Run(run)).data_path
    run.animation_data.action = None
    run.driver_add(path).driver.expression = "(frame - 1) / 4"


def test_the_scene_follows_a_run_in_the_nla():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    impact = scene.timeline_markers[0].frame
    push_down(run)
    bpy.ops.life3d.simulate()
    assert scene.timeline_markers[0].frame == 31 + 2 * (impact - 1)
    for generation in (0, 13, 40):
        assert seen.cells(run, generation) == seen.expected(run, generation)
        seen.assert_action_in_view(run, scene.frame_current)


def test_a_driven_run_leaves_the_scene_as_it_is_and_can_be_gone_through():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    drive(run)
    impact, camera = scene.timeline_markers[0].frame, moves.snapshot()[1][scene.camera.name]
    bpy.ops.life3d.simulate()
    assert (scene.timeline_markers[0].frame, moves.snapshot()[1][scene.camera.name]) == (impact, camera)
    assert seen.cells(run, 10) == seen.expected(run, 10) and scene.frame_current == 41


def test_an_export_lasts_as_long_as_the_stretched_scene(tmp_path):
    run = seen.add("blinker", generations=3)
    run.life3d.frames = 8
    stretch(run)
    bpy.ops.life3d.export_gltf(filepath=str(tmp_path / "run.glb"))
    data = (tmp_path / "run.glb").read_bytes()
    document = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])
    times = [document["accessors"][sampler["input"]] for sampler in document["animations"][0]["samplers"]]
    assert max(time["max"][0] for time in times) == pytest.approx(2, abs=0.1)
