"""Camera moves, through a plain pinhole camera that goes straight from keyframe to keyframe."""

from itertools import product
from math import cos, pi, sin

import numpy as np
import pytest
from baked import preset_bake
from hypothesis import given, settings
from hypothesis import strategies as st

from life3d.engine import presets
from life3d.engine.film import framing, front_shot
from life3d.engine.film.framing import Shown
from life3d.engine.film.shots import MOMENTS, Brief, compose
from life3d.engine.film.viewpoints import Direction, Lens, best_upright
from life3d.engine.hints import CHOICES

MOVES = [move for move in CHOICES["camera"] if move != "front"]
LENSES = {"wide": Lens(0.36, 0.2025), "square": Lens(0.36, 0.36), "upright": Lens(0.2025, 0.36)}
LENSES["orthographic"] = Lens(0.36, 0.2025, orthographic=True)
FRAMES = np.linspace(1, 241, MOMENTS)
NO_PATHS = np.empty((0, 3))
moves, lenses = st.sampled_from(MOVES), st.sampled_from(list(LENSES.values()))


def picture(shot, frame, points, lens):
    """Where the points fall, from -1 to 1 across the frame and up it."""
    *focus, azimuth, distance, elevation = (
        np.interp(frame, shot.frames, values) for values in (*shot.focus.T, shot.azimuth, shot.distance, shot.elevation)
    )
    back = np.array([sin(azimuth) * cos(elevation), -cos(azimuth) * cos(elevation), sin(elevation)])
    right = np.cross((0, 0, 1), back) / cos(elevation)
    rays = points - (focus + distance * back)
    depths = rays @ -back
    assert depths.min() > 0
    flat = np.column_stack([rays @ right, rays @ np.cross(back, right)])
    return flat / (distance if lens.orthographic else depths[:, None]) / lens[:2]


def reaches(shot, moments, lens, frames=FRAMES):
    """For each moment, how near its cells come to the frame's edge, which is at 1."""
    return [np.abs(picture(shot, frame, cells, lens)).max() for frame, cells in zip(frames, moments, strict=True)]


@st.composite
def actions(draw):
    """A cloud of cells, flat or not, that may travel, swerve, grow or shrink."""
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    sides = draw(st.tuples(*[st.sampled_from([0, 3, 40])] * 3))
    cloud = random.uniform(-1, 1, (draw(st.sampled_from([1, 20, 500])), 3)) * sides
    travel, swerve = (random.uniform(-1, 1, 3) * draw(st.sampled_from([0, 30])) for _ in range(2))
    growth = draw(st.sampled_from([0.2, 1, 5]))
    return [cloud * growth**time + travel * time + swerve * time**2 for time in np.linspace(0, 1, MOMENTS)]


@given(actions(), moves, lenses, st.booleans())
def test_any_action_stays_in_view(moments, move, lens, corner):
    shot = compose(FRAMES, moments, Brief(move, lens, NO_PATHS, corner=corner))
    assert max(reaches(shot, moments, lens)) < 0.9


@pytest.mark.parametrize("aspect", LENSES)
@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("name", ["figure-10", "4555-glider", "conway-glider"])
def test_a_run_is_in_view_in_every_generation_and_fills_the_frame(name, move, aspect):
    bake, lens = preset_bake(name), LENSES[aspect]
    table = bake.table
    moments = framing.moments(table, np.linspace(0, table.generations, MOMENTS), move, Shown(0, bake.view.ribbons))
    shot = compose(FRAMES, moments, Brief(move, lens, framing.paths(table)))
    assert (0.3 if name == "conway-glider" else 0.4) < max(reaches(shot, moments, lens)) < 0.85  # that one is tiny
    if name != "figure-10" or move == "collision":  # the other moves let go of a part of it
        cells = [pattern.cells - table.origin for pattern in table.history]
        assert max(reaches(shot, cells, lens, np.linspace(FRAMES[0], FRAMES[-1], len(cells)))) < 0.9


@settings(max_examples=30)
@given(actions(), st.sampled_from(["orbit", "follow", "collision"]), lenses)
def test_the_camera_turns_evenly_and_zooms_gently(moments, move, lens):
    shot = compose(FRAMES, moments, Brief(move, lens, NO_PATHS))
    assert np.allclose(shot.frames, np.linspace(1, 241, 11))
    turns = np.diff(shot.azimuth)
    assert np.allclose(turns, turns[0]) and 0 < turns[0] < np.radians(8)
    assert np.abs(np.diff(np.log(shot.distance))).max() < 0.45


@pytest.mark.parametrize("move", ["orbit", "follow", "collision"])
def test_the_camera_does_not_shake_with_the_cells(move):
    cloud = np.random.default_rng(0).uniform(-5, 5, (50, 3))
    moments = [cloud + 3 * cos(2 * pi * moment / 4) for moment in range(MOMENTS)]
    shot = compose(FRAMES, moments, Brief(move, LENSES["wide"], NO_PATHS))
    assert shot.smooth and np.abs(np.diff(shot.focus, axis=0)).max() < 1  # the cells jump by 6 between keyframes


@pytest.mark.parametrize("burst", range(37, 43))
def test_the_camera_draws_back_before_a_burst(burst):
    cloud = np.random.default_rng(0).uniform(-5, 5, (50, 3))
    moments, lens = [cloud] * burst + [10 * cloud] * (MOMENTS - burst), LENSES["wide"]
    shot = compose(FRAMES, moments, Brief("orbit", lens, NO_PATHS))
    assert max(reaches(shot, moments, lens)) < 0.84
    assert shot.distance[0] < shot.distance[-1] / 2 and np.abs(np.diff(np.log(shot.distance))).max() < 0.45


@settings(max_examples=10)
@given(actions(), lenses)
def test_a_still_camera_has_one_keyframe(moments, lens):
    shot = compose(FRAMES, moments, Brief("still", lens, NO_PATHS))
    assert len(shot.frames) == len(shot.focus) == len(shot.azimuth) == len(shot.distance) == 1


@pytest.mark.parametrize("length", [48, 480])
@pytest.mark.parametrize("height", [0, 1], ids=["flat", "deep"])
@pytest.mark.parametrize(("move", "travel"), [*((move, (0, 0, 0)) for move in MOVES), ("follow", (7, -7, 0))])
def test_a_loop_ends_on_the_picture_that_it_began_with(move, travel, height, length):
    cloud, lens = np.random.default_rng(0).uniform(-4, 4, (30, 3)) * (1, 1, height), LENSES["wide"]
    frames, travel = np.linspace(1, 1 + length, MOMENTS), np.array(travel, float)
    moments = [cloud * (1 + 0.3 * sin(2 * pi * time)) + travel * time for time in np.linspace(0, 1, MOMENTS)]
    shot = compose(frames, moments, Brief(move, lens, NO_PATHS, loop=travel))
    assert np.allclose(picture(shot, frames[0], cloud, lens), picture(shot, frames[-1], cloud + travel, lens))
    assert max(reaches(shot, moments, lens, frames)) < 0.85


@settings(max_examples=30)
@given(st.tuples(*[st.integers(-1, 1)] * 3).filter(any), lenses)
def test_a_path_is_not_seen_end_on(direction, lens):
    cloud, way = np.random.default_rng(0).uniform(-4, 4, (30, 3)), direction / np.linalg.norm(direction)
    shot = compose(FRAMES, [cloud] * MOMENTS, Brief("collision", lens, 20 * way[None], loop=np.zeros(3)))
    start, end = picture(shot, 1, shot.focus[0] + np.outer((-0.5, 0.5), way), lens) * lens[:2] * shot.distance[0]
    assert np.linalg.norm(end - start) > 0.8


@pytest.mark.parametrize("aspect", ["wide", "upright"])
@pytest.mark.parametrize("name", [preset.name for preset in presets.search() if preset.group == "Collisions"])
def test_a_collision_spans_half_the_frames_long_side(name, aspect):
    table, lens = preset_bake(name).table, LENSES[aspect]
    moments = framing.moments(table, np.linspace(0, table.generations, MOMENTS), "collision", Shown(0, 1000))
    turn = best_upright(moments, framing.paths(table), lens)
    moments = [cells @ turn.T for cells in moments]
    shot = compose(FRAMES, moments, Brief("collision", lens, framing.paths(table) @ turn.T))
    spans = [
        np.ptp(picture(shot, *moment, lens)[:, int(aspect == "upright")]) / 2
        for moment in zip(FRAMES, moments, strict=True)
    ]
    assert max(spans) > 0.5 and np.median(spans) > 0.3


def test_the_turn_of_figure_10_shows_at_nearly_its_true_angle():
    table, lens = preset_bake("figure-10").table, LENSES["wide"]
    moments = framing.moments(table, np.linspace(0, 40, MOMENTS), "collision", Shown(0, 1000))
    turn = best_upright(moments, framing.paths(table), lens)
    paths = framing.paths(table) @ turn.T
    shot = compose(FRAMES, [cells @ turn.T for cells in moments], Brief("collision", lens, paths))
    came, left = picture(shot, FRAMES[-1], shot.focus[-1] + paths, lens) * lens[:2]
    assert np.degrees(np.arccos(came @ left / np.linalg.norm(came) / np.linalg.norm(left))) == pytest.approx(60, abs=12)


def test_what_grows_gains_on_the_frame():
    cloud, lens = np.random.default_rng(0).uniform(-1, 1, (200, 3)), LENSES["wide"]
    moments = [cloud * size for size in np.linspace(4, 40, MOMENTS)]
    sizes = reaches(compose(FRAMES, moments, Brief("orbit", lens, NO_PATHS)), moments, lens)[::12]
    assert (np.diff(sizes) > 0).all() and 0.2 < sizes[0] < sizes[-1] / 2


def test_rising_opens_edge_on():
    cloud = np.random.default_rng(0).uniform(-1, 1, (200, 3)) * (20, 10, 2)
    elevations = np.degrees(compose(FRAMES, [cloud] * MOMENTS, Brief("rise", LENSES["wide"], NO_PATHS)).elevation)
    assert (
        elevations[:2].tolist() == [0, 0] and (np.diff(elevations) >= 0).all() and elevations[-1] == pytest.approx(30)
    )


@settings(max_examples=20)
@given(actions(), moves)
def test_a_direction_that_is_given_is_kept_to(moments, move):
    shot = compose(FRAMES, moments, Brief(move, LENSES["wide"], NO_PATHS, direction=Direction(2, 0.3)))
    assert (shot.azimuth.mean(), shot.elevation[-1]) == pytest.approx((2, 0.3))


@pytest.mark.parametrize("lens", LENSES.values())
@pytest.mark.parametrize("sides", [(300, 4, 40), (40, 90, 0), (60, 60, 60)])
def test_the_front_move_opens_near_and_aslant_and_arrives_square_once_all_is_built(sides, lens):
    dots = np.random.default_rng(0).uniform(0, 1, (100, 3)) * sides
    dots, subject = dots[dots[:, 0].argsort()], np.array(list(product((0, 1), repeat=3))) * sides
    moments = [dots[: max(0, 3 * moment - 20)] for moment in range(MOMENTS)]
    shot = front_shot.compose(FRAMES, moments, subject, Brief("front", lens, NO_PATHS))
    assert shot.distance[0] < 0.4 * shot.distance[-1] and shot.azimuth[0] < -0.8 and shot.focus[0, 0] < 0.35 * sides[0]
    for frame in FRAMES[42:]:
        assert 0.8 < np.abs(picture(shot, frame, subject, lens)).max() < 0.9
    assert (shot.azimuth[-1], shot.elevation[-1]) == pytest.approx((0, 0 if sides[2] else pi / 2))
