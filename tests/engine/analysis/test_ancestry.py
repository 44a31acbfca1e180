"""What cells take from their parents, against a plain walk through the generations."""

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import World, soup
from life3d.engine.analysis import ancestry
from life3d.engine.analysis.ancestry import Heritage, descent_job
from life3d.engine.jobs import finish


@given(scenes(), st.integers(0, 5), st.integers(0, 99), st.sampled_from([0, 1000]), st.sampled_from([7, 4000]))
def test_a_cell_has_its_parents_mean_and_buds_from_the_nearest(scene, generations, seed, slots, at_once):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ancestry, "_MOST_SLOTS", slots)
        patch.setattr(ancestry, "_BIRTHS_AT_ONCE", at_once)
        check_descent(*scene, generations, seed)


@pytest.mark.parametrize("side", range(9, 16))
def test_cells_that_touch_one_side_of_a_seam_have_no_parents_across_it(side):
    check_descent(World("4555", f"torus {side}x{side}x{side}"), soup(5, 0.4, side), 2, 0)


def check_descent(world, start, generations, seed):
    history = world.run(start, generations)
    own, share = np.random.default_rng(seed).random((2, len(history.births), 1))
    values, steps = finish(descent_job(history, world, Heritage(own, share)))
    assert (
        values[history.births <= 0] == pytest.approx(own[history.births <= 0]) and not steps[history.births <= 0].any()
    )
    for generation in range(1, generations + 1):
        rows = np.flatnonzero((history.births < generation) & (history.deaths >= generation))
        alive = {tuple(history.sites[row].tolist()): row for row in rows}
        for row in np.flatnonzero(history.births == generation)[::5]:
            sites = {step: history.sites[row] + step for step in oracle.neighbours(world.rule.lattice)}
            sites = {
                step: tuple(site % world.space.sides if world.space.wraps else site) for step, site in sites.items()
            }
            parents = {step: alive[site] for step, site in sites.items() if site in alive}
            mean = values[list(parents.values())].mean()
            assert values[row] == pytest.approx(mean + (own[row] - mean) * share[row], abs=1e-5)
            assert tuple(steps[row].tolist()) in parents
            assert np.abs(steps[row]).sum() == min(np.abs(step).sum() for step in parents)
