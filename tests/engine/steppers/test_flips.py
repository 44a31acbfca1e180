"""Pairing flips by counting, in stretches, against pairing them by sorting."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from life3d.engine import World, soup
from life3d.engine.steppers import dense, flips

WORLDS = [("4555", None), ("4555", "torus 21x18x26"), ("4/4/5/M", "box 30x18x18"), ("Crystal Growth 1", None)]


@settings(max_examples=20)
@given(st.sampled_from(WORLDS), st.integers(0, 99), st.sampled_from([1, 2**14]), st.sampled_from([0, -(10**17)]))
def test_counting_in_short_stretches_agrees_with_sorting(names, seed, few_words, shift):
    world = World(*names)
    cells = soup(18, 0.2, seed).shift((0 if names[1] else shift,) * 3)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flips, "_LEAST_FLIPS", 10**9)
        expected = world.run(cells, 12)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(flips, "_sorting_job", None)
        patch.setattr(flips, "_LEAST_STRETCH", 500)
        patch.setattr(flips, "_FLIPS_PER_CALL", 10)
        patch.setattr(dense, "_FEW_WORDS", few_words)
        found = world.run(cells, 12)
    assert all(np.array_equal(getattr(found, name), getattr(expected, name)) for name in ("sites", "births", "deaths"))
    assert found[12] == world.advance(cells, 12)
