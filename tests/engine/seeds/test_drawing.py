"""Changing a seed by hand."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import CUBIC, FCC, Pattern, presets, soup
from life3d.engine.seeds.drawing import Ray, from_generation, mirrored, with_cells, without_cells


def ray_at(seed):
    random = np.random.default_rng(seed)
    direction = random.normal(size=3)
    direction /= np.linalg.norm(direction)
    return Ray(random.random(3) * 5 - 12 * direction, direction)


@given(st.integers(0, 999), st.sampled_from([CUBIC, FCC]))
def test_a_ray_hits_the_cell_that_small_steps_reach_first(seed, lattice):
    ray, pattern = ray_at(seed), soup(6, 0.15, seed, lattice)
    path = ray.start + np.arange(2, 22, 0.002)[:, None] * ray.direction
    inside = np.linalg.norm(path[:, None] - pattern.cells, 2 if lattice.is_fcc else np.inf, axis=2)
    steps, cells = np.nonzero(inside < (0.5**0.5 if lattice.is_fcc else 0.5))
    hit = ray.cast(pattern, lattice)
    assert (hit and hit.cell) == (tuple(pattern.cells[cells[0]]) if len(cells) else None)
    if hit and lattice.is_fcc:
        assert tuple(np.subtract(hit.beside, hit.cell)) in FCC.offsets
    elif hit:
        assert np.abs(np.subtract(hit.beside, hit.cell)).sum() == 1
        assert np.abs(path[steps[0] - 1] - hit.beside).max() < 0.51


def test_rays_along_an_axis_and_away_from_things():
    down = Ray(np.array([0.2, -0.3, 50]), np.array([0.0, 0, -2]))
    assert down.cast(soup((1, 1, 3), 1), CUBIC) == ((0, 0, 2), (0, 0, 3))
    assert down.cast(Pattern([(0, 0, 60)]), CUBIC) is down.cast(Pattern(), CUBIC) is None
    assert (down.meet(2, 3, CUBIC), down.meet(2, 3, FCC)) == ((0, 0, 3), (0, -1, 3))
    assert down.meet(2, 60, CUBIC) is down.meet(0, 1, CUBIC) is None


def test_mirrors_lie_on_sites_or_between_them():
    assert mirrored([(2, 0, 5)], {0: 0, 1: 1}) == Pattern([(2, 0, 5), (-2, 0, 5), (2, 1, 5), (-2, 1, 5)])


def test_only_sites_of_the_world_are_drawn():
    torus, fcc = presets.load("445").scenario, presets.load("fcc-little-glider").scenario
    stroke = Pattern([(-2, 0, 0), (9, 0, 0), (10, 0, 0)])
    assert with_cells(torus, stroke).pattern - torus.pattern == Pattern([(9, 0, 0), (10, 0, 0)])
    assert with_cells(fcc, stroke).pattern - fcc.pattern == Pattern([(-2, 0, 0), (10, 0, 0)])


def test_barriers_outlast_erasing_and_reseeding():
    gun = presets.load("gun-between-barriers").scenario
    assert without_cells(gun, gun.pattern).pattern == gun.parts[1].pattern
    later = gun.world.advance(gun.pattern, 7)
    reseeded = from_generation(gun, later, 7)
    assert (reseeded.pattern, reseeded.parts[1]) == (later, gun.parts[1])
