"""Pictures and solids as dots."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import LifeError
from life3d.engine.jobs import finish
from life3d.engine.seeds.dots import MOST_COLOURS, colour_groups, from_picture, from_solid_job

L_SHAPE = np.array([[1, 1, 1], [1, 0, 0], [1, 0, 0], [1, 0, 0]], bool)  # from the bottom row up
L_POINTS = {(x, 0, z) for z, x in np.argwhere(L_SHAPE).tolist()}


def picture(figure, ink, paper, zoom):
    return np.where(np.pad(np.kron(figure, np.ones((zoom, zoom), bool)), 7)[..., None], ink, paper).astype(np.float32)


def box(sides):
    corners = np.array(list(product((0, 1), repeat=3))) * sides
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return corners[[triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]].astype(float)


@pytest.mark.parametrize("zoom", [1, 13])
@pytest.mark.parametrize(
    ("ink", "paper"),
    [
        ((0, 0, 0, 1), (1, 1, 1, 1)),
        ((1, 1, 1, 1), (0, 0, 0, 1)),
        ((0.9, 0.8, 0.2, 1), (1, 1, 1, 1)),
        ((0, 0, 0, 1), (0, 0, 0, 0)),
    ],
    ids=["black on white", "white on black", "yellow on white", "black on clear"],
)
def test_a_logo_is_found_upright_and_in_its_colour(ink, paper, zoom):
    dots = from_picture(picture(L_SHAPE, ink, paper, zoom), 4 if zoom > 1 else 40)
    assert set(map(tuple, dots.points.tolist())) == L_POINTS and np.allclose(dots.colours, ink[:3], atol=1e-4)


def test_a_hairline_still_gives_dots_and_a_blank_picture_is_refused():
    assert len(from_picture(picture(np.eye(200, dtype=bool), (0, 0, 0, 1), (1, 1, 1, 1), 1), 20).points) == 20
    with pytest.raises(LifeError, match="one colour"):
        from_picture(np.ones((9, 9, 4), np.float32), 20)


@pytest.mark.parametrize(("part", "count"), [("silhouette", 60), ("outline", 28), ("surface", 176), ("volume", 240)])
def test_the_parts_of_a_box_lie_in_it(part, count):
    dots = finish(from_solid_job(box((5, 2, 3)) + 9, 10, part))
    assert len(dots.points) == count
    assert dots.places.mean(axis=0) == pytest.approx((11.5, 10, 10.5)) and np.ptp(dots.places[:, 0]) == pytest.approx(
        4.5
    )


def test_what_lies_on_its_back_is_stood_up_and_can_be_laid_back():
    solid = np.concatenate([box((3, 1, 0.1)), box((1, 4, 0.1))])
    dots = finish(from_solid_job(solid, 4, "silhouette"))
    assert set(map(tuple, dots.points.tolist())) == L_POINTS
    assert np.allclose(dots.places, dots.points[:, [0, 2, 1]] + (0.5, 0.5, 0.05), atol=0.03)


@given(st.integers(1, 40), st.integers(0, 99))
def test_colours_are_grouped_to_the_nearest_of_a_few(count, seed):
    random = np.random.default_rng(seed)
    colours = random.random((count, 3)).round(2)[random.integers(0, count, 200)]
    groups, chosen = colour_groups(colours)
    distances = np.linalg.norm(colours[:, None] - chosen, axis=2)
    assert np.allclose(distances[range(200), groups], distances.min(axis=1))
    assert set(groups) == set(range(len(chosen))) and len(chosen) <= MOST_COLOURS
    assert len(chosen) == MOST_COLOURS or distances.min(axis=1).max() <= 0.1
