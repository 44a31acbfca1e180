"""Time-space barriers."""

import pytest

from life3d.engine import (
    LifeError,
    Pattern,
    Rule,
    Slab,
    Torus,
    World,
    barrier,
    presets,
    sandwich,
    soup,
)
from life3d.engine.barriers import lift, project, sheet

OPEN = World(Rule.parse("5766"))


@pytest.mark.parametrize("gap", [3, 4, 5, 6, 9])
def test_a_slab_equals_real_barriers_on_a_torus(gap):
    seed = soup((14, 14, gap - 2), 0.6 if gap == 3 else 0.3, gap).shift(17, 17, 0)
    wall = sheet(48, 48, gap - 1)  # the torus makes it the floor too
    real = World(OPEN.rule, Torus(48, 48, gap + 1)).run(seed | wall, 16)
    ideal = World(OPEN.rule, Slab(gap)).run(seed, 16)
    assert ideal[1]
    assert list(real) == [frame | wall for frame in ideal]


@pytest.mark.parametrize("sides", [(14, 14), (17, 26), (41, 20)])
def test_finite_barriers_stand(sides):
    for pattern in (barrier(*sides), sandwich(*sides), sandwich(*sides, gap=6), sandwich(*sides, layers=3)):
        assert pattern.size[:2] == sides
        assert OPEN.advance(pattern) == pattern


@pytest.mark.parametrize("arguments", [(15, 14), (11, 14), (2003, 14), (14, 14, 3), (14, 14, 4, 0), (2000, 2000, 4, 9)])
def test_impossible_barriers_are_refused(arguments):
    with pytest.raises(LifeError):
        sandwich(*arguments)


def test_lift_and_project():
    flat = presets.load("acorn").pattern
    assert project(lift(flat).shift(0, 0, 7)) == flat
    assert project(lift(flat) - Pattern(flat.cells[:1])) is None
    with pytest.raises(LifeError, match="z = 0"):
        lift(lift(flat))
