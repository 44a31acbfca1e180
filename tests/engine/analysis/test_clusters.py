"""Which cells are near each other."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import Pattern
from life3d.engine.analysis.clusters import clusters
from life3d.engine.analysis.groups import Cells


@given(scenes(), st.integers(1, 2))
def test_clusters_equal_a_flood_fill(scene, reach):
    world, seed = scene
    cells = seed.cells[::3]
    gaps = np.abs(cells[:, None] - cells)
    near = (np.minimum(gaps, world.space.sides - gaps) if world.space.wraps else gaps).max(axis=2) <= reach
    for _ in range(6):
        near = near @ near
    labels = clusters(Cells.of(Pattern(cells)), reach, world.space)
    assert np.array_equal(labels[:, None] == labels, near)
