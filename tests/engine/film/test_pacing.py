"""Which generation falls on which frame, and where a loop starts."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import LifeError, Pattern, World, presets
from life3d.engine.film import pacing
from life3d.engine.film.pacing import LAST_FRAME, loop_start
from life3d.engine.film.view import View

CONWAY = World("B3/S23")


def pace(first, last, start, frames, impact=-1, loops=False, **others):
    tempo = replace(View.of(presets.load("blinker").scenario), frames=frames, **others)
    return pacing.pace(first, last, start, tempo, impact, loops)


def frames_of(keyframes, generations):
    return np.interp(generations, keyframes.generations, keyframes.frames)


@given(st.integers(0, 50), st.integers(0, 200), st.integers(-50, 50), st.sampled_from([0.1, 0.25, 0.5, 1, 3, 8]))
def test_an_even_pace_is_one_straight_line(first, count, start, frames):
    keyframes = pace(first, first + count, start, frames)
    assert len(keyframes.frames) == (2 if count else 1)
    assert np.allclose(frames_of(keyframes, range(first, first + count + 1)), start + frames * np.arange(count + 1))


@pytest.mark.parametrize(("asked", "given"), [(2.4, 2), (2.6, 3), (0.3, 1 / 3), (0.9, 1)])
def test_frames_and_generations_stay_in_step(asked, given):
    assert pace(0, 30, 0, asked).frames[-1] == pytest.approx(30 * given)


@given(st.integers(1, 12), st.integers(0, 59))
def test_time_slows_towards_the_impact_and_generations_keep_whole_frames(frames, impact):
    times = frames_of(pace(0, 60, 1, frames, impact), range(61))
    assert np.allclose(times, np.round(times)) and times[0] == 1
    lengths = np.diff(np.round(times))
    assert lengths[impact] == round(2.4 * frames)
    assert (np.diff(lengths[: impact + 1]) >= 0).all() and (np.diff(lengths[impact:]) <= 0).all()
    assert (lengths[np.abs(np.arange(60) - impact) > 6] == frames).all()


@pytest.mark.parametrize(("slow_motion", "frames"), [(1, 4), (5, 20)])
def test_slow_motion_is_how_many_times_longer_the_impact_takes(slow_motion, frames):
    assert np.ptp(frames_of(pace(0, 40, 1, 4, 20, slow_motion=slow_motion), [20, 21])) == frames


@pytest.mark.parametrize(
    ("settings", "keyframes"),
    [
        ({"direction": "reverse"}, {1: 10, 31: 0}),
        ({"direction": "ping-pong"}, {1: 0, 31: 10, 61: 0}),
        ({"hold_start": 5, "hold_end": 7}, {1: 0, 6: 0, 36: 10, 43: 10}),
        ({"direction": "reverse", "hold_start": 5}, {1: 10, 6: 10, 36: 0}),
        ({"direction": "ping-pong", "hold_start": 5, "hold_end": 7}, {1: 0, 6: 0, 36: 10, 43: 10, 73: 0}),
        ({"duration": 100}, {1: 0, 100: 10}),
        ({"duration": 100, "loops": True}, {1: 0, 101: 10}),
        ({"duration": 100, "hold_end": 20}, {1: 0, 80: 10, 100: 10}),
        ({"duration": 100, "direction": "ping-pong"}, {1: 0, 51: 10, 101: 0}),
    ],
)
def test_direction_holds_and_duration(settings, keyframes):
    assert dict(zip(*pace(0, 10, 1, 3, **settings), strict=True)) == keyframes


@given(
    st.sampled_from(["forward", "reverse", "ping-pong"]), st.integers(0, 60), st.integers(20, 999), st.integers(0, 9)
)
def test_keyframes_are_in_order_and_fill_a_duration(direction, last, duration, hold):
    frames, _ = pace(0, last, 7, 3, 9, True, direction=direction, duration=duration, hold_start=hold, hold_end=hold)
    assert (np.diff(frames) > 0).all() and frames[0] == 7
    assert not last or frames[-1] == pytest.approx(7 + duration, abs=1e-4)


def test_holds_that_leave_no_time_to_move_are_refused():
    with pytest.raises(LifeError, match="30 frames are too few"):
        pace(0, 10, 1, 3, duration=30, hold_start=20, hold_end=10)


def test_a_film_that_skips_generations_has_no_slow_motion():
    assert pace(0, 40, 1, 0.5, impact=10).frames.tolist() == [1, 21]


def test_a_run_must_end_by_the_last_frame():
    assert pace(0, 10, LAST_FRAME - 20, 2).frames[-1] == LAST_FRAME
    with pytest.raises(LifeError, match="past frame 1,048,574"):
        pace(0, 10, LAST_FRAME - 19, 2)


@given(st.sampled_from(["conway-glider", "4555-glider", "blinker"]), st.integers(30, 45), st.integers(0, 9))
def test_a_loop_starts_as_it_ends_with_the_same_recent_past(name, generations, settled):
    preset = presets.load(name)
    history = preset.world.run(preset.pattern, generations)
    first = loop_start(history, preset.world, settled)
    assert settled <= first < 2 * settled + 8
    travel = np.subtract(history[-1].bounds[0], history[first].bounds[0])
    assert all(history[first - back].shift(travel) == history[generations - back] for back in range(settled + 1))


def test_a_loop_waits_for_the_pattern_to_settle():
    tetromino = Pattern([(0, 0, 0), (1, 0, 0), (2, 0, 0), (1, 1, 0)])  # is a traffic light from generation 9
    assert loop_start(CONWAY.run(tetromino, 41), CONWAY, 0) == 9
    assert loop_start(CONWAY.run(tetromino, 41), CONWAY, 4) == 13


def test_what_cannot_loop_is_refused_with_advice_that_works():
    with pytest.raises(LifeError, match="can loop"):
        loop_start(CONWAY.run(Pattern([(0, 0, 0)]), 5), CONWAY, 0)
    glider = presets.load("conway-glider").pattern
    with pytest.raises(LifeError, match="try 16 generations"):
        loop_start(CONWAY.run(glider, 6), CONWAY, 6)
    assert loop_start(CONWAY.run(glider, 16), CONWAY, 6) < 16
