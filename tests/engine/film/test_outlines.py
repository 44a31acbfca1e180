"""The meshes that stand for the parts of a seed."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import patterns

from life3d.engine import CUBIC, FCC, Pattern
from life3d.engine.film import outlines
from life3d.engine.film.outlines import outline

STILL = (0, 0, 0)


def enclosed_volume(points, polygons):
    """Positive if the faces look outward. Each edge must be met once in each direction."""
    edges = Counter((face[k - 1], face[k]) for face in polygons for k in range(len(face)))
    assert all(count == 1 == edges[end, start] for (start, end), count in edges.items())
    fans = [(face[0], face[k - 1], face[k]) for face in polygons for k in range(2, len(face))]
    return np.linalg.det(np.array(points)[fans]).sum() / 6


@pytest.mark.parametrize(("lattice", "faces", "volume"), [(CUBIC, 6, 1), (FCC, 12, 2)])
@given(patterns.filter(len))
def test_each_cell_is_closed_and_a_little_larger_than_its_share_of_space(lattice, faces, volume, pattern):
    points, edges, polygons, cell_faces = outline(pattern, lattice, STILL)
    assert not edges and cell_faces == len(polygons) == faces * len(pattern)
    assert enclosed_volume(points, polygons) == pytest.approx(len(pattern) * volume * 1.04**3)
    assert np.allclose(np.reshape(points, (len(pattern), -1, 3)).mean(axis=1), pattern.cells)


@given(patterns.filter(len), st.tuples(*[st.integers(-2, 2)] * 3).filter(any))
def test_a_gliders_arrow_starts_beyond_its_cells_and_points_along_its_course(pattern, displacement):
    points, edges, polygons, cell_faces = outline(pattern, CUBIC, displacement)
    assert polygons[:cell_faces] == outline(pattern, CUBIC, STILL).polygons
    assert enclosed_volume(points, polygons[cell_faces:]) > 0
    way, line = displacement / np.linalg.norm(displacement), np.array(points)[np.ravel(edges)]
    assert np.allclose(np.cross(line - pattern.cells.mean(axis=0), way), 0)
    assert (np.diff([(pattern.cells @ way).max(), *line @ way]) > 0).all()


def test_a_large_part_is_shown_as_its_box(monkeypatch):
    monkeypatch.setattr(outlines, "MAX_CELLS", 1)
    points, _, polygons, _ = outline(Pattern([(1, 2, 3), (4, 3, 9)]), CUBIC, STILL)
    assert (min(points), max(points)) == ([0.5, 1.5, 2.5], [4.5, 3.5, 9.5])
    assert enclosed_volume(points, polygons) == pytest.approx(4 * 2 * 7)
