"""Random rules, worlds and patterns for property tests."""

import numpy as np
from hypothesis import strategies as st

from life3d.engine import FCC, SQUARE, Box, Pattern, Rule, Slab, Torus, World, cubic, soup
from life3d.engine.region import Region

lattices = st.sampled_from([cubic(), SQUARE, FCC, *(cubic(f"{n:03b}") for n in range(1, 7))])
vectors = st.tuples(*[st.integers(-20, 20)] * 3)
patterns = st.lists(st.tuples(*[st.integers(-3, 3)] * 3), max_size=30).map(Pattern)


@st.composite
def rules(draw, states=(2, 2, 2, 3, 4, 5, 10, 256)):
    lattice = draw(lattices)
    most = draw(st.sampled_from([3, 7, 26]))
    most = min(most, len(lattice.offsets))
    survive, birth = draw(st.sets(st.integers(0, most))), draw(st.sets(st.integers(1, most)))
    return Rule(survive, birth, lattice, draw(st.sampled_from(states)))


@st.composite
def scenes(draw, spaces=(None, Box, Torus, Slab, Region)):
    """A world, and a soup that belongs in it."""
    rule = draw(rules())
    kind = draw(st.sampled_from(spaces))
    size = draw(st.tuples(*[st.integers(1, 5)] * 3))
    if kind is Slab:
        world = World(Rule.parse("5766"), Slab(size[2] + 2))
    elif kind:
        sides = [n + draw(st.sampled_from([0, 1, 3, 4, 12, 30])) for n in size]
        grain = 16 if kind is Torus and draw(st.booleans()) else 2 if rule.lattice.is_fcc else 1  # tiles need 16
        sides = [n + -n % grain for n in sides]
        mask = np.random.default_rng(sum(sides)).random(sides) < 0.8
        world = World(rule, Region.of(mask) if kind is Region else kind(*sides))
    else:
        world = World(rule)
    lattice, seed = world.rule.lattice, draw(st.integers(0, 1000))
    cells = soup(size, draw(st.sampled_from([0.2, 0.4, 0.9])), seed, lattice).cells
    limits = [(0, side - n) if side else (-20, 20) for side, n in zip(world.space.sides, size, strict=True)]
    at = np.array([draw(st.integers(*limit)) for limit in limits]) * (1, 1, not lattice.flat)
    states = np.random.default_rng(seed).choice([1, 1, world.rule.states // 2, world.rule.states - 1], len(cells))
    pattern = Pattern(cells + (at // 2 * 2 if lattice.is_fcc else at), states)
    return world, pattern.where(world.space.holds(pattern.cells))
