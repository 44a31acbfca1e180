from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import FCC, LifeError, Pattern, cubic, soup
from life3d.engine.formats import stl
from life3d.engine.formats.fusing import MAX_CELLS, MAX_SPAN, fuse
from life3d.engine.jobs import finish

CUBIC = cubic()
densities, seeds = st.sampled_from([0.15, 0.3, 0.5, 0.85]), st.integers(0, 10_000)


def assert_manifold(vertices, triangles):
    """The triangles around each vertex form one closed fan, and no two vertices coincide."""
    fans = defaultdict(dict)
    for a, b, c in triangles.tolist():
        for centre, start, end in ((a, b, c), (b, c, a), (c, a, b)):
            assert start not in fans[centre]
            fans[centre][start] = end
    for fan in fans.values():
        at = next(iter(fan))
        while at in fan:
            at = fan.pop(at)
        assert not fan
    edges = {(t[k - 1], t[k]) for t in triangles.tolist() for k in range(3)}
    assert edges == {(b, a) for a, b in edges}
    assert len(fans) == len(vertices) == len(np.unique(vertices.astype(np.float32), axis=0))
    assert np.linalg.norm(normals(vertices[triangles]), axis=1).min() > 1e-4


def normals(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def volume(corners):
    return np.linalg.det(corners).sum() / 6


def groups(cells, lattice):
    left, count = set(map(tuple, cells.tolist())), 0
    while left:
        reached, count = [left.pop()], count + 1
        for x, y, z in reached:
            near = left & {(x + a, y + b, z + c) for a, b, c in lattice.offsets}
            left -= near
            reached += near
    return count


def assert_union_of_cubes(pattern, joint):
    """Against a grid of thin and thick slabs. With the area right too, no face is folded over another."""
    solid, cells = fuse(pattern, joint=joint), pattern.cells - pattern.cells.min(axis=0)
    grid = np.zeros(2 * cells.max(axis=0) + 5, int)
    for x, y, z in 2 * cells + 1:
        grid[x : x + 3, y : y + 3, z : z + 3] = 1
    widths = [np.where(np.arange(side) % 2, joint, 1 - joint) for side in grid.shape]
    area = sum(
        np.einsum("ijk,j,k", abs(np.diff(np.moveaxis(grid, a, 0), axis=0)), *widths[:a], *widths[a + 1 :]).sum()
        for a in range(3)
    )
    corners = solid.vertices[solid.triangles]
    assert_manifold(solid.vertices, solid.triangles)
    assert volume(corners) == pytest.approx(np.einsum("ijk,i,j,k", grid, *widths))
    assert np.linalg.norm(normals(corners), axis=1).sum() / 2 == pytest.approx(area)
    assert abs(solid.vertices[solid.faces] - pattern.cells[solid.owners, None]).max() <= 0.5 + joint / 2 + 1e-9
    assert solid.pieces == groups(pattern.cells, CUBIC)


def assert_dodecahedra(pattern):
    solid = fuse(pattern, FCC)
    assert_manifold(solid.vertices, solid.triangles)
    moved = np.count_nonzero(solid.vertices * 2 % 1)
    assert abs(volume(solid.vertices[solid.triangles]) - 2 * len(pattern)) <= moved * 0.1 / 3 + 1e-9
    assert np.linalg.norm(solid.vertices[solid.faces] - pattern.cells[solid.owners, None], axis=2).max() < 1.01
    assert solid.pieces == groups(pattern.cells, FCC)


def subsets(sites):
    return (Pattern(some) for count in range(len(sites)) for some in combinations(sites, count + 1))


def test_every_way_to_meet_at_a_corner():
    for pattern in subsets(list(product((0, 1), repeat=3))):
        assert_union_of_cubes(pattern, 0.25)
    for pattern in subsets([(0, 0, 0), (2, 0, 0), (1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1)]):
        assert_dodecahedra(pattern)


@given(densities, seeds, st.sampled_from([0.05, 0.25, 0.45]))
def test_cubes_fuse_into_their_exact_union(density, seed, joint):
    assert_union_of_cubes((soup(4, density, seed) | Pattern([(0, 0, 0)])).shift((-7, 3, 100)), joint)


@given(densities, seeds)
def test_dodecahedra_fuse(density, seed):
    assert_dodecahedra(soup(5, density, seed, FCC) | Pattern([(0, 0, 0)]))


@pytest.mark.parametrize("step", [(1, 1, 0), (1, -1, 1)])
def test_cells_that_barely_touch_become_one_ball(step):
    solid = fuse(Pattern([(0, 0, 0), step]))
    assert len(solid.vertices) - len(solid.triangles) / 2 == 2  # Euler's characteristic of one sphere


def test_plain_shapes_get_no_extra_faces():
    assert len(fuse(Pattern([(0, 0, 0)])).faces) == 6
    assert len(fuse(soup(3, 1, 0)).faces) == 54
    assert len(fuse(Pattern([(0, 0, 0)]), FCC).faces) == 12


@pytest.mark.parametrize(
    ("pattern", "options", "message"),
    [
        (Pattern([]), {}, "no cells"),
        (Pattern([(0, 0, 0), (MAX_SPAN + 1, 0, 0)]), {}, "sites apart"),
        (Pattern([(0, 0, 0)]), {"joint": 0}, "joint"),
        (Pattern([(0, 0, 0), (1, 0, 0)]), {"lattice": FCC}, "FCC"),
    ],
)
def test_refusals(pattern, options, message):
    with pytest.raises(LifeError, match=message):
        fuse(pattern, **options)


def test_too_many_cells_are_refused():
    with pytest.raises(LifeError, match=f"{MAX_CELLS:,}"):
        fuse(soup(101, 1, 0))


def test_stl_reads_back_watertight_even_at_the_widest_span():
    solid = fuse(soup(4, 0.3, 1) | soup(4, 0.3, 2).shift((0, 0, MAX_SPAN - 4)), joint=0.05)
    data = finish(stl.encoding(solid, 3))
    records = np.frombuffer(data, [("numbers", "<f4", (4, 3)), ("spare", "<u2")], offset=84)["numbers"]
    assert int.from_bytes(data[80:84], "little") == len(records) and not data.startswith(b"solid")
    vertices, triangles = np.unique(records[:, 1:].reshape(-1, 3).astype(float), axis=0, return_inverse=True)
    corners = vertices[triangles.reshape(-1, 3)]
    assert_manifold(vertices, triangles.reshape(-1, 3))
    assert vertices[:, 2].min() == 0
    assert volume(corners) == pytest.approx(27 * volume(solid.vertices[solid.triangles]), rel=0.01)
    assert np.allclose(records[:, 0], normals(corners) / np.linalg.norm(normals(corners), axis=1)[:, None])
