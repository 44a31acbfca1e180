"""Legible cells for a shape, and runs between those and nothing."""

import numpy as np
import pytest

from life3d.engine import LifeError, Pattern
from life3d.engine.film import framing
from life3d.engine.film.bake import bake_job
from life3d.engine.jobs import finish
from life3d.engine.seeds.logos import logo_job, pieces
from life3d.engine.seeds.reveals import STYLES, passage_job


def quad(*corners):
    points = np.array([(*corner, 0)[:3] for corner in corners], float)
    return points[[(0, 1, 2), (0, 2, 3)], :]


def square(x, y, side):
    return quad((x, y), (x + side, y), (x + side, y + side), (x, y + side))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("density", [0.001, 0.2, 0.6, 1])
def test_any_sites_at_all_are_reached(style, density):
    mask = np.random.default_rng(1).random((9, 7, 4)) < density
    mask[0, 0, 0] = True
    passage, shape = finish(passage_job(mask, style)), Pattern.from_grid(mask)
    end = passage.world.advance(passage.seed, passage.generations)
    assert (end if passage.grows else passage.seed) == shape
    assert passage.generations > 0 and (passage.fading > 0 or not end)


@pytest.mark.parametrize("style", STYLES)
def test_the_front_camera_ends_on_the_whole_shape(style):
    scenario = finish(passage_job(np.ones((9, 7, 4), bool), style)).scenario("Logo", True, 24, 0)
    table = finish(bake_job(scenario)).table
    corners = framing.subject(table, scenario.view.subject) + table.origin
    assert (corners.min(axis=0).tolist(), corners.max(axis=0).tolist()) == ([0, 0, 0], [8, 6, 3])


def test_pieces_are_joined_by_faces_alone():
    mask = np.zeros((3, 3, 1), bool)
    mask[0, 0] = mask[0, 1] = mask[1, 2] = mask[2, 0] = True
    first, second, *others = pieces(mask).tolist()
    assert first == second and sorted([first, *others]) == [0, 1, 2]


@pytest.mark.parametrize("resolution", [0, 30])
def test_a_hairline_stays_whole_and_a_speck_is_kept(resolution):
    hair = quad((1, 1), (9, 6), (9, 6.001), (1, 1.001))
    (voxels,) = finish(logo_job([np.vstack([square(0, 0, 2), hair, square(8, 5, 2), square(9, 0, 0.001)])], resolution))
    assert pieces(voxels.mask).max() + 1 == 2


def test_a_later_flat_shape_covers_an_earlier():
    under, over = finish(logo_job([square(0, 0, 10), square(2, 3, 4)], 10))
    assert over.mask.shape == (4, 4, 4) and over.origin.tolist() == [2.5, 3.5, -1.5]
    assert not under.mask[2:6, 3:7].any() and under.mask.sum() == (100 - 16) * 4


def test_shapes_past_the_limits_are_refused():
    with pytest.raises(LifeError, match="no size"):
        finish(logo_job([square(1, 1, 0)]))
    with pytest.raises(LifeError, match="500,000"):
        finish(logo_job([square(0, 0, 1)], 512))
    with pytest.raises(LifeError, match="30,000,000"):
        finish(logo_job([quad((0, 0, 0), (1, 0, 0), (1, 1, 1), (0, 1, 1))], 512))
