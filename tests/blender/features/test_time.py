"""Direction, holds, slow motion and fitting."""

import bpy
import moves
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, timing


def keyframes(run):
    return [point.co[:] for point in timing.curve(Run(run)).keyframe_points]


def frame_range():
    return bpy.context.scene.frame_start, bpy.context.scene.frame_end


def test_the_settings_write_keys_that_outlast_a_simulation():
    run = seen.new_scene("4555-glider", generations=10)
    run.life3d.frames, run.life3d.direction = 4, "reverse"
    assert keyframes(run) == [(1, 10), (41, 0)] and seen.cells(run, 3) == seen.expected(run, 3)
    run.life3d.direction, run.life3d.hold_start, run.life3d.hold_end = "ping-pong", 5, 7
    run.life3d.generations = 12
    bpy.ops.life3d.simulate()
    assert keyframes(run) == [(1, 0), (6, 0), (54, 12), (61, 12), (109, 0)] and frame_range() == (1, 108)


def test_ping_pong_brings_the_camera_back_too():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    run.life3d.direction = "ping-pong"
    places = []
    for frame in (scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        places.append(scene.camera.matrix_world.translation[:])
    assert places[0] == pytest.approx(places[1], abs=1e-3)


def test_slow_motion_moves_the_marker_with_the_impact():
    run = seen.new_scene("figure-10")
    for run.life3d.slow_motion, frames in ((1, 5), (4, 20)):
        assert timing.frame_of(Run(run), 14) - timing.frame_of(Run(run), 13) == frames
        assert bpy.context.scene.timeline_markers["Impact"].frame == timing.frame_of(Run(run), 13)


@pytest.mark.parametrize("make", [seen.add, seen.new_scene])
@pytest.mark.parametrize("edited", [False, True])
def test_fitting_fills_the_users_range_and_leaves_it_alone(make, edited):
    run, scene = make("figure-10"), bpy.context.scene
    if edited:
        timing.curve(Run(run)).keyframe_points[-1].co.y = 33
    scene.frame_start, scene.frame_end = 20, 119
    for _ in range(2):
        assert bpy.ops.life3d.fit_to_range() == {"FINISHED"}
        first, *_, last = keyframes(run)
        assert (*first, *last) == pytest.approx((20, 0, 119, 33 if edited else 40)) and frame_range() == (20, 119)


def test_frames_each_takes_over_again_from_a_fit():
    run = seen.add("4555-glider", generations=10)
    bpy.ops.life3d.fit_to_range()
    run.life3d.frames = 2
    assert keyframes(run) == [(1, 0), (21, 10)]


def test_what_cannot_be_is_put_back():
    run = seen.add("4555-glider", generations=10)
    run.life3d.hold_end = 300
    before = keyframes(run)
    assert "too few" in moves.call(bpy.ops.life3d.fit_to_range)
    run.life3d.duration = 100
    assert (keyframes(run), run.life3d.duration, run.life3d.hold_end) == (before, 0, 300)
