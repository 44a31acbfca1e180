"""The small pictures of objects and endings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import lattices

from life3d.engine import CUBIC, SQUARE, Pattern, Rule, World, collisions, soup
from life3d.engine.lab.encounters import grouped
from life3d.engine.lab.encounters.named_bodies import named_bodies
from life3d.engine.lab.pictures import SIDE, ending_picture, object_picture


def has_gold_and_blue(picture):
    warmth = picture[..., 0] - picture[..., 2]
    return bool((warmth > 0.2).any()), bool((warmth < -0.2).any())


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(-4, 4)] * 3), min_size=1, max_size=30), lattices, st.sampled_from([1, 10**9]))
def test_any_pattern_is_drawn_whole_and_in_the_middle(cells, lattice, spread):
    pattern = Pattern(np.array(cells) * (spread, spread, spread * (not lattice.flat)))
    picture = object_picture(pattern, lattice)
    assert picture.shape == (SIDE, SIDE, 4) and picture.min() >= 0 and picture.max() <= 1.001
    assert (picture[..., :3] <= picture[..., 3:] + 1e-5).all()
    for drawn in np.nonzero(picture[..., 3]):
        assert 0 < drawn.min() < SIDE / 2 and abs(drawn.min() + drawn.max() - SIDE) < 6
    assert np.array_equal(picture, object_picture(pattern.shift(10**12, 4, 0), lattice))


def test_a_flat_pattern_is_seen_from_above_with_y_upwards():
    corner = object_picture(Pattern([(0, 0, 0), (1, 0, 0), (0, 1, 0)]), SQUARE)[..., 3]
    assert corner[np.ix_((45, 80), (48, 80))].tolist() == [[1, 0], [1, 1]]


def test_a_huge_pattern_fills_its_picture_and_an_empty_one_is_clear():
    assert object_picture(soup(60, 0.3), CUBIC)[..., 3].mean() > 0.4
    assert not object_picture(Pattern(), CUBIC).any()


@pytest.mark.parametrize("rule", ["4555", "5766", "FCC 3333", "B3/S23"])
def test_no_two_named_objects_look_alike(rule):
    rule = Rule.parse(rule)
    pictures = [object_picture(body.phases[0], rule.lattice) for body in named_bodies(rule).values()]
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_an_ending_shows_gliders_in_gold_and_debris_in_blue():
    world = World("B3/S23")
    glider = named_bodies(world.rule)["Glider"].phases[0]
    for hit, *_ in grouped(collisions(glider, glider, world)):
        picture = ending_picture(hit)
        assert picture[..., 3].max() > 0.9
        assert has_gold_and_blue(picture) == (bool(hit.gliders), len(hit.relics) > len(hit.gliders))
