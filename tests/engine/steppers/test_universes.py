"""Many universes at once, against the oracle."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import rules

from life3d.engine import Pattern, Rule, World, presets, soup
from life3d.engine.analysis.species import named
from life3d.engine.jobs import finish
from life3d.engine.lab import universes as module
from life3d.engine.lab.settling import Fate, settling
from life3d.engine.lab.universes import Universes

CONWAY = Rule.parse("B3/S23")


def listed(universes):
    return {int(number): oracle.as_dict(universes.pattern(index)) for index, number in enumerate(universes.ids)}


@pytest.mark.parametrize("key_cost", [0, 1e9], ids=["in a row", "in lanes"])
@settings(max_examples=25)
@given(rules(), st.integers(0, 999), st.integers(1, 11), st.integers(1, 4))
def test_each_universe_equals_the_oracle(key_cost, rule, seed, count, generations):
    random, patterns = np.random.default_rng(seed), []
    for index in range(count):
        cells = soup(random.integers(1, 4, 3).tolist(), 0.6, seed + index, rule.lattice).cells
        cells = cells + 2 * random.integers(-9, 9, 3) * (1, 1, not rule.lattice.flat)
        patterns.append(Pattern(cells, random.choice([1, 1, rule.states - 1], len(cells))))
    runs = [oracle.run(pattern, World(rule), generations) for pattern in patterns]
    expected = [{number: run[g] for number, run in enumerate(runs) if run[g]} for g in range(1, generations + 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_KEY_COST", key_cost)
        start = Universes.listing(patterns)
        assert [listed(frame) for frame in start.advance(rule, generations, trace=True)] == expected
        assert [listed(frame) for frame in start.advance(rule, generations)] == expected[-1:]


def test_shapes_tell_apart_all_but_position():
    glider = presets.load("4555-glider").pattern
    turned = glider.transform(((0, 1, 0), (1, 0, 0), (0, 0, 1)))
    shapes = Universes.listing([glider, glider.shift(-7, 3, 10**9), turned]).shapes
    assert shapes[0] == shapes[1] != shapes[2]


def test_settling_knows_the_methuselahs():
    r_pentomino = Pattern([(1, 2, 0), (2, 2, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0)])
    diehard = Pattern([(6, 2, 0), (0, 1, 0), (1, 1, 0), (1, 0, 0), (5, 0, 0), (6, 0, 0), (7, 0, 0)])
    start = Universes.listing([r_pentomino, diehard, named("Pulsar", CONWAY), named("Gosper glider gun", CONWAY)])
    endings = finish(settling(start, 4, CONWAY, 1500, 5000, timed=True))
    assert endings.fates.tolist() == [Fate.SETTLED, Fate.DIED, Fate.SETTLED, Fate.UNSETTLED]
    assert endings.settled.tolist() == [1103, 130, 0, 1500]
    assert endings.peaks[:3].tolist() == [319, 40, 72]
    assert sum(any(relic.displacement) for relic in endings.relics[0]) == 6


def test_a_glider_bound_for_a_distant_block_has_not_settled():
    glider, block = named("Glider", CONWAY), named("Block", CONWAY)
    heading = np.subtract(World(CONWAY).advance(glider, 4).cells[0], glider.cells[0])
    start = Universes.listing([glider | block.shift(60 * heading), glider | block.shift(-60 * heading)])
    assert finish(settling(start, 2, CONWAY, 120, 5000)).fates.tolist() == [Fate.UNSETTLED, Fate.SETTLED]
