"""Snapping, aiming, and foreseeing the impact."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import lattices

from life3d.engine import CUBIC, FCC, SQUARE, SYMMETRIES, presets
from life3d.engine.lab.composing import (
    aimed,
    body_of,
    heading_name,
    headings,
    nearest_site,
    nearest_symmetry,
    recomposed,
)


@given(st.tuples(*[st.floats(-9, 9)] * 3), lattices)
def test_no_site_is_nearer_than_the_nearest(point, lattice):
    site = np.array([nearest_site(point, lattice)])
    others = site + np.indices((5, 5, 5)).reshape(3, -1).T - 2
    distances = [np.linalg.norm(sites - point, axis=1).min() for sites in (site, others[lattice.holds(others)])]
    assert lattice.holds(site).all()
    assert distances[0] <= distances[1] + 0.04


def test_a_symmetry_survives_scaling_and_a_slight_tilt():
    random = np.random.default_rng(0)
    for symmetry in SYMMETRIES:
        matrix = (symmetry + random.uniform(-0.3, 0.3, (3, 3))) * random.uniform(0.1, 9, 3)
        assert nearest_symmetry(matrix, SYMMETRIES) == symmetry
    assert nearest_symmetry(np.diag([1, -1, -1]), SQUARE.symmetries) == ((1, 0, 0), (0, -1, 0), (0, 0, 1))


@pytest.mark.parametrize(
    ("displacement", "lattice", "count"), [((1, 1, 0), CUBIC, 12), ((6, 0, 0), FCC, 6), ((2, 1, 0), SQUARE, 8)]
)
def test_every_heading_can_be_aimed_at(displacement, lattice, count):
    courses = headings(displacement, lattice)
    assert len(set(map(heading_name, courses))) == count
    for course in courses:
        assert tuple(np.dot(aimed(lattice.symmetries[2], displacement, course, lattice), displacement)) == course
    assert aimed(SYMMETRIES[0], displacement, displacement, lattice) == SYMMETRIES[0]
    assert [heading_name(course) for course in ((0, -6, 6), (-2, 1, 0))] == ["-Y +Z", "-2X +Y"]


@settings(max_examples=25)
@given(st.tuples(*[st.integers(-5, 5)] * 3))
def test_the_foreseen_impact_is_the_oracles(shift):
    scenario = replace(presets.load("figure-10").scenario, generations=24)
    glider, blinker = scenario.parts
    parts = [glider, blinker._replace(pattern=blinker.pattern.shift(shift))]
    moved = recomposed(scenario, parts, [body_of(part.pattern, scenario.world.rule) for part in parts])
    whole, *apart = (oracle.run(seed, scenario.world, 24) for seed in (moved.pattern, *(p.pattern for p in parts)))
    clashes = (g for g, (a, b) in enumerate(zip(*apart, strict=True)) if whole[g] != a | b or a.keys() & b.keys())
    assert moved.view.impact == next(clashes, None)
    assert not moved.story
