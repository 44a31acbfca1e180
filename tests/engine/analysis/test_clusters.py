"""Which cells are near each other."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import Pattern, soup
from life3d.engine.analysis.clusters import clusters
from life3d.engine.analysis.groups import Cells
from life3d.engine.spaces import UNBOUNDED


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


@pytest.mark.parametrize("reach", [1, 2, 6])
def test_many_scattered_cells_cluster_as_each_generation_does_alone(reach):
    patterns = [soup(14, 0.03, seed).shift(5000 * (seed % 2), 0, 0) for seed in range(20)]
    labels = clusters(cells := Cells.of(*patterns), reach, UNBOUNDED)
    assert len(labels) > 1000
    for generation, pattern in enumerate(patterns):
        own, alone = labels[cells.when == generation], clusters(Cells.of(pattern), reach, UNBOUNDED)
        assert np.array_equal(own[:, None] == own, alone[:, None] == alone)
        assert not np.isin(own, labels[cells.when != generation]).any()
