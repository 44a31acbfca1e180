"""Seeded soups."""

import numpy as np
import oracle
import pytest

from life3d.engine import CUBIC, FCC, SQUARE, Box, LifeError, Pattern, Rule, World, soup
from life3d.engine.seeds.soups import MIRRORS, lively_density, symmetrised


def centred(pattern):
    return Pattern(2 * pattern.cells - np.add(*pattern.bounds))


def test_the_seed_decides():
    assert soup(12, 0.3, 5) == soup((12, 12, 12), 0.3, np.int64(5)) != soup(12, 0.3, 6)


@pytest.mark.parametrize(("lattice", "sites"), [(CUBIC, 40 * 50 * 30), (FCC, 40 * 50 * 15), (SQUARE, 40 * 50)])
def test_size_density_and_lattice(lattice, sites):
    pattern = soup((40, 50, 30), 0.3, 1, lattice)
    assert pattern.size == (40, 50, 1 if lattice.flat else 30)
    assert lattice.holds(pattern.cells).all()
    assert abs(len(pattern) - 0.3 * sites) < 4 * (0.21 * sites) ** 0.5
    assert [len(soup((40, 50, 30), density, 1, lattice)) for density in (0, 1)] == [0, sites]


@pytest.mark.parametrize("lattice", [CUBIC, FCC, SQUARE], ids=lambda lattice: lattice.name)
@pytest.mark.parametrize("size", [(12, 12, 12), (11, 14, 13)])
def test_each_symmetry_is_there_and_no_other(lattice, size):
    counts = {"none": 1, "x": 2, "diagonal": 2, "xy": 4, "xyz": 4 if lattice.flat else 8}
    for symmetry in MIRRORS:
        pattern = soup(size, 0.4, 2, lattice, symmetry)
        assert lattice.holds(pattern.cells).all()
        kept = [s for s in lattice.symmetries if centred(pattern).transform(s) == centred(pattern)]
        assert len(kept) == counts.get(symmetry, len(lattice.symmetries)), symmetry


@pytest.mark.parametrize("symmetry", MIRRORS)
def test_many_grids_mirror_at_once(symmetry):
    grids = np.random.default_rng(1).random((3, 5, 6, 6))
    assert np.array_equal(symmetrised(grids, symmetry, CUBIC), [symmetrised(grid, symmetry, CUBIC) for grid in grids])


def test_stirring_is_rule_4512_in_the_block():
    stirred = oracle.run(soup(9, 0.01, 4), World(Rule.parse("4512"), Box(9, 9, 9)), 5)[-1]
    assert oracle.as_dict(soup(9, 0.01, 4, stirring=5)) == stirred != {}


@pytest.mark.parametrize("lattice", [CUBIC, FCC, SQUARE], ids=lambda lattice: lattice.name)
def test_stirring_always_has_something_to_stir(lattice):
    assert all(soup(12, None, seed, lattice, stirring=3) for seed in range(10))


@pytest.mark.parametrize("text", ["4555", "5766", "FCC 3333", "B3/S23", "5655", "Clouds", "445", "Life.011 4544"])
def test_the_defaults_live(text):
    rule = Rule.parse(text)
    for seed in range(3):
        assert World(rule).advance(soup(30, lively_density(rule), seed, rule.lattice), 10)


@pytest.mark.parametrize(
    "settings",
    [{"size": 0}, {"size": 2.5}, {"size": 10**7}, {"size": (3, 3)}, {"density": 20}, {"density": float("nan")},
     {"seed": -1}, {"seed": 0.5}, {"symmetry": "round"}, {"stirring": -1}],
    ids=str,
)  # fmt: skip
def test_bad_settings_are_refused(settings):
    with pytest.raises(LifeError, match="soup"):
        soup(**{"size": 5} | settings)
