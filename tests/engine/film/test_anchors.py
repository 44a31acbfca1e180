"""Recovering the transform that was applied to a mesh."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import patterns

from life3d.engine.film.anchors import ANCHORS, agree, fit, from_anchors, moved, with_anchors


@st.composite
def matrices(draw, even=False):
    """A turn, a scale and a shift. Unless it is `even`, the scale may differ by axis, and mirror."""
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    turn = np.linalg.qr(random.normal(size=(3, 3)))[0]
    scale = random.uniform(0.2, 5) if even else random.uniform(0.2, 5, 3) * random.choice([-1, 1], 3)
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turn * np.linalg.det(turn) * scale, random.uniform(-50, 50, 3)
    return matrix


def transformed(points, matrix):
    return np.array([(matrix @ (*point, 1))[:3] for point in points], np.float32)


@given(patterns, st.integers(0, 5), matrices())
def test_anchors_tell_any_transform_whatever_the_cells(pattern, spare, matrix):
    rows = with_anchors(pattern.cells.astype(np.float32), len(pattern) + spare)
    assert len(rows) == len(pattern) + spare + ANCHORS and np.array_equal(rows[: len(pattern)], pattern.cells)
    positions = transformed(rows, matrix)
    found = from_anchors(rows[-ANCHORS:], positions[-ANCHORS:])
    assert np.allclose(found, matrix, atol=1e-3)
    assert np.allclose(moved(rows, found), positions, atol=1e-3) and agree(rows, positions, found)


@given(matrices())
def test_sites_that_fill_space_tell_it_too(matrix):
    sites = np.random.default_rng(0).integers(-9, 9, (20, 3)).astype(float)
    assert np.allclose(fit(sites, transformed(sites, matrix)), matrix, atol=1e-3)


@given(matrices(even=True))
def test_a_plane_of_sites_tells_a_turn_and_an_even_scale(matrix):
    sites = np.random.default_rng(0).integers(-9, 9, (20, 3)) * (1.0, 1.0, 0.0)
    assert np.allclose(fit(sites, transformed(sites, matrix)), matrix, atol=1e-3)


@given(matrices(even=True), st.integers(1, 4))
def test_a_line_or_a_point_is_put_in_its_place_and_not_flattened(matrix, count):
    sites = np.outer(range(count), (1.0, 2.0, 0.0))
    positions = transformed(sites, matrix)
    found = fit(sites, positions)
    assert np.allclose(moved(sites, found), positions, atol=1e-3) and np.linalg.det(found) > 1e-3


@given(matrices(even=True))
def test_a_vertex_that_was_moved_by_hand_is_noticed(matrix):
    sites = np.random.default_rng(0).integers(-9, 9, (20, 3)).astype(float)
    edited = sites.copy()
    edited[7, 1] += 0.2
    assert not agree(sites, transformed(edited, matrix), matrix)


@pytest.mark.parametrize("count", [1, 255, 256, 257, 1000])
def test_the_anchors_box_is_half_a_site_outside_the_sites(count):
    sites = np.random.default_rng(count).integers(-9999, 9999, (count, 3)).astype(np.float32)
    anchors = with_anchors(sites, count)[-ANCHORS:]
    assert np.array_equal([anchors[0], np.diag(anchors[1:])], [sites.min(axis=0) - 0.5, sites.max(axis=0) + 0.5])
