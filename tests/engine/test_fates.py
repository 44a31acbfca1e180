"""`World.explain`, against stepping."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import LifeError, Pattern, World, presets

WORLDS = [
    World(*pair)
    for pair in [
        ("4555",),
        ("B5,8/S4,7",),
        ("FCC 3333",),
        ("B3/S23",),
        ("4/4/5/M",),
        ("Life.001 1212",),
        ("5766", "torus 4"),
        ("4555", "torus 2x4x1"),
        ("4555", "box 4"),
    ]
]
SITES = np.argwhere(np.ones((4, 4, 4)))


@given(st.sampled_from(WORLDS), st.integers(0, 2**32), st.floats(0.1, 0.6))
def test_a_fate_is_what_the_next_generation_shows(world, seed, density):
    random, rule = np.random.default_rng(seed), world.rule
    sites = SITES[rule.lattice.holds(SITES) & world.space.holds(SITES)]
    cells = sites[random.random(len(sites)) < density]
    pattern = Pattern(cells, np.maximum(random.integers(-3, rule.states, len(cells)), 1))
    before, after = (dict(zip(each, each.states, strict=True)) for each in (pattern, world.advance(pattern)))
    for site in map(tuple, sites[:: 1 + seed % 3].tolist()):
        why, states = world.explain(pattern, site), (min(before.get(site, 0), 2), after.get(site) == 1)
        expected = {(0, False): "empty", (0, True): "born", (1, True): "survives", (2, False): "decays"}
        assert why.fate == expected.get(states, "lonely" if why.count < min(rule.survive) else "crowded")
        assert all(before[cell] == 1 for cell in why.neighbours)
        assert why.count == len(why.neighbours) or world.space.wraps


def test_the_words_for_a_blinker():
    world, blinker = World("B3/S23"), Pattern([(0, 0, 0), (1, 0, 0), (2, 0, 0)])
    words = [str(world.explain(blinker, site)) for site in [(1, 1), (1, 0), (0, 0, 0), (0, 1)]]
    assert words == [
        "3 neighbours: born",
        "2 neighbours: survives",
        "1 neighbour: dies, lonely",
        "2 neighbours: stays empty",
    ]
    assert world.explain(blinker, (1, 1)).neighbours == blinker


@pytest.mark.parametrize(
    ("world", "site", "message"),
    [
        (World("4555"), (1, 2), "three whole numbers"),
        (World("4555"), "abc", "three whole numbers"),
        (World("4555"), (1.5, 0, 0), "three whole numbers"),
        (World("4555"), (10**30, 0, 0), "three whole numbers"),
        (World("FCC 3333"), (1, 0, 0), "even x"),
        (World("B3/S23"), (0, 0, 1), "z = 0"),
        (World("4555", "box 4"), (4, 0, 0), "outside the box"),
    ],
)
def test_what_is_no_site_is_refused(world, site, message):
    with pytest.raises(LifeError, match=message):
        world.explain(Pattern(), site)


def test_far_from_the_origin():
    glider, world, far = presets.load("4555-glider").pattern, World("4555"), (2**40, -(2**40), 7)
    site = next(iter(world.advance(glider) - glider))
    assert str(world.explain(glider.shift(far), np.add(site, far, dtype=np.int64))) == "5 neighbours: born"
