"""The soup brush and the glider stamp."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from life3d.engine import CUBIC, FCC, SQUARE, Pattern, Rule, World
from life3d.engine.lab.encounters.named_bodies import named_bodies
from life3d.engine.seeds.brushes import aimed, centred_on, dab

coordinates = st.integers(-1000, 1000)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(coordinates, coordinates, st.integers(1, 5), st.sampled_from([CUBIC, FCC, SQUARE]), st.integers(0, 2**32))
def test_a_dab_is_part_of_a_ball_and_agrees_with_one_that_overlaps_it(x, y, radius, lattice, seed):
    centre, beside = (2 * x, 2 * y, 0), (2 * x + 1, 2 * y + 1, 0)
    ball = Pattern(
        (2 * x + i, 2 * y + j, k)
        for i, j, k in product(range(-radius, radius + 1), repeat=3)
        if i * i + j * j + k * k < (radius + 0.5) ** 2
        and not (lattice.flat and k)
        and not (lattice.is_fcc and (i + j + k) % 2)
    )
    assert dab(centre, radius, lattice) == ball
    first, second = (dab(site, radius, lattice, 0.3, seed) for site in (centre, beside))
    assert first <= ball
    assert second & ball == first & dab(beside, radius, lattice)


def test_a_dab_is_as_dense_as_asked_and_has_no_grain():
    ball, soup = dab((0, 0, 0), 20, CUBIC), dab((0, 0, 0), 20, CUBIC, 0.2, 1)
    assert len(soup) / len(ball) == pytest.approx(0.2, abs=0.01)
    for other in (*(soup.shift(step) for step in CUBIC.offsets), dab((0, 0, 0), 20, CUBIC, 0.2, 2)):
        assert len(soup & other) / len(soup) == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("text", ["4555", "5766", "FCC 3333", "B3/S23"])
def test_a_stamped_glider_goes_the_way_that_it_is_aimed(text):
    rule = Rule.parse(text)
    for body in (body for body in named_bodies(rule).values() if any(body.displacement)):
        for way, site in (((5, 4, 0), (3, 1, 0)), ((-1, -7, 0), (-8, 0, 0)), ((-6, 5, 0), (0, 0, 0))):
            glider, heading = aimed(body.phases[0], body.displacement, rule.lattice, np.array(way))
            placed = centred_on(glider, site, rule.lattice)
            assert np.abs(np.mean(placed.bounds, axis=0) - site).max() <= 1.5
            assert World(rule).advance(placed, body.period) == placed.shift(heading)
            assert heading @ way >= 0.7 * np.linalg.norm(heading) * np.linalg.norm(way)
