"""Spaces, and how they are written."""

import numpy as np
import pytest

from life3d.engine import Box, LifeError, Pattern, Rule, Slab, Space, Torus, World


@pytest.mark.parametrize(
    ("text", "space"),
    [("", Space()), (" Unbounded ", Space()), ("box 40x30x20", Box(40, 30, 20)), ("Box(4, 5, 6)", Box(4, 5, 6)),
     ("torus 64", Torus(64, 64, 64)), ("TORUS 64 \u00d7 48", Torus(64, 48)), ("slab:6", Slab(6))],
)  # fmt: skip
def test_spaces_are_read_and_written(text, space):
    assert Space.parse(text) == space == Space.parse(str(space))


@pytest.mark.parametrize(
    "text", ["box", "box 0", "box -3", "box 1x2x3x4", "torus 2.5", "slab 2", "box 9999999", "ball 4"]
)
def test_nonsense_is_refused(text):
    with pytest.raises(LifeError):
        Space.parse(text)


def test_a_box_is_no_torus():
    assert Box(4, 4, 4) != Torus(4, 4, 4)


def test_which_sites_a_space_holds():
    sites = np.array([(0, 0, 0), (3, 2, 1), (4, 0, 0), (-1, 0, 1), (0, 0, 2)])
    assert Box(4, 3, 2).holds(sites).tolist() == [True, True, False, False, False]
    assert Slab(4).holds(sites).tolist() == [True, True, True, True, False]
    assert Space().holds(sites).all()


def test_a_space_refuses_what_cannot_run_in_it():
    with pytest.raises(LifeError, match="even sides"):
        World(Rule.parse("FCC 3333"), Torus(8, 8, 7))
    with pytest.raises(LifeError, match="5766 only"):
        World(Rule.parse("4555"), Slab(4))
    with pytest.raises(LifeError, match=r"\(0, 0, 2\) lies outside"):
        World(Rule.parse("5766"), Slab(4)).advance(Pattern([(0, 0, 2)]))


@pytest.mark.parametrize(("kind", "sides"), [(Slab, [4.5]), (Slab, ["4"]), (Box, [True, 3]), (Torus, [3, 3.5])])
def test_sides_are_whole_numbers(kind, sides):
    with pytest.raises(LifeError, match="whole"):
        kind(*sides)
