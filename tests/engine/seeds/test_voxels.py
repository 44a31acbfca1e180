"""Triangles into cells, against shapes whose inside is known."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import FCC, SQUARE, LifeError, soup
from life3d.engine.jobs import finish
from life3d.engine.seeds import voxels
from life3d.engine.seeds.voxels import voxelise, voxelise_in_place_job

_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
CUBE = np.array(list(product((0.0, 1.0), repeat=3)))[[t for a, b, c, d in _QUADS for t in ((a, b, c), (a, c, d))]]


def test_a_box_is_filled_exactly_though_rays_run_along_its_edges():
    solid = voxelise(CUBE * (2, 1, 0.5) + 7, 20)
    assert solid.pattern() == soup((20, 10, 5), 1)
    assert (solid.pitch, *solid.origin) == pytest.approx((0.1, 7.05, 7.05, 7.05))


@given(st.integers(0, 999))
def test_a_slanted_box_holds_the_sites_inside_it(monkeypatch, seed):
    monkeypatch.setattr(voxels, "_BATCH", 300)
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    solid = voxelise(CUBE @ turn, 17)
    sites = (np.argwhere(np.ones(solid.mask.shape)) * solid.pitch + solid.origin) @ turn.T
    assert np.array_equal(solid.mask.ravel(), ((sites > 0) & (sites < 1)).all(axis=1))


@pytest.mark.parametrize(
    "faulty",
    [CUBE[:-2], CUBE[:, ::-1], np.vstack([CUBE[::2], CUBE[1::2, ::-1]]), np.vstack([CUBE, CUBE]),
     np.vstack([CUBE * (0.7, 1, 1), CUBE * (0.7, 1, 1) + (0.3, 0, 0)]), np.vstack([CUBE, CUBE / 2 + 0.25])],
    ids=["no lid", "inside out", "half flipped", "doubled", "overlapping", "nested"],
)  # fmt: skip
def test_untidy_meshes_fill_like_clean_ones(faulty):
    assert voxelise(faulty, 8).pattern() == soup(8, 1)


def test_a_shape_among_sites_encloses_those_sites():
    solid = finish(voxelise_in_place_job(CUBE * 5 - 2.7, FCC))
    block = soup(5, 1, lattice=FCC).shift(-2, -2, -2)
    assert solid.pattern().shift(solid.origin) == block


def test_a_cavity_stays_empty():
    assert len(voxelise(np.vstack([CUBE, CUBE[:, ::-1] / 2 + 0.25]), 12).pattern()) == 12**3 - 6**3


def test_flat_and_thin_shapes_are_kept():
    assert voxelise(CUBE[-2:], 8, depth=3).pattern() == soup((8, 8, 3), 1)
    assert len(voxelise(np.vstack([CUBE, CUBE[-2:] + np.array([0, 0, 1])]), 8).pattern()) == 4**3 + 4**2


def test_shells_densities_and_lattices():
    solid = voxelise(CUBE, 10)
    assert [len(solid.shell(n).pattern()) for n in (1, 2, 9)] == [1000 - 8**3, 1000 - 6**3, 1000]
    assert solid.pattern(0.3, seed=4) == soup(10, 0.3, 4)
    assert voxelise(CUBE, 10, FCC).pattern() == soup(10, 1, lattice=FCC)
    outline = voxelise(CUBE * (1, 1, 9), 10, SQUARE, depth=3)
    assert (outline.pattern(), len(outline.shell().pattern())) == (soup((10, 10, 1), 1), 36)


@pytest.mark.parametrize(
    ("triangles", "resolution", "message"),
    [(CUBE[:0], 8, "faces"), (CUBE * np.nan, 8, "finite"), (CUBE * 0, 8, "too thin"), (CUBE, 10**6, "resolution")],
)
def test_refusals(triangles, resolution, message):
    with pytest.raises(LifeError, match=message):
        voxelise(triangles, resolution)
