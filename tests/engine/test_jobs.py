from itertools import accumulate

import pytest

from life3d.engine.jobs import TimeLeft


def estimates(steps):
    """After each pair of the seconds that a step took and the fraction that it reached. Each is noted twice."""
    times = accumulate(seconds for seconds, _ in steps)
    time_left, found = TimeLeft(lambda: next(times)), []
    for _, done in steps:
        time_left.note(done)
        time_left.note(done)
        found.append(time_left.seconds())
    return found


def test_a_slow_first_frame_is_left_out():
    frames = [(2, number / 10) for number in range(2, 11)]
    assert estimates([(0, 0), (40, 0.1), *frames]) == pytest.approx([None, None, *range(16, -1, -2)])


def test_the_frames_of_an_earlier_attempt_are_left_out():
    frames = [(3, number / 100) for number in range(91, 101)]
    assert estimates([(0, 0), (1, 0.9), *frames]) == pytest.approx([None, None, *range(27, -1, -3)])


def test_it_follows_a_film_that_slows_down():
    steps = [(1 if number <= 20 else 5, number / 100) for number in range(51)]
    assert estimates(steps)[-1] == pytest.approx(250)
