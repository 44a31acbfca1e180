"""Many patterns at once, against the oracle."""

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import rules

from life3d.engine import Pattern, World, soup
from life3d.engine.batch import Batch
from life3d.engine.steppers import batches
from life3d.engine.steppers.batches import advance_batch, trace_batch


def listed(batch):
    return {int(number): oracle.as_dict(batch.pattern(index)) for index, number in enumerate(batch.ids)}


@pytest.mark.parametrize("key_cost", [0, 1e9], ids=["lined up", "in lanes"])
@settings(max_examples=25)
@given(rules(), st.integers(0, 999), st.integers(1, 11), st.integers(1, 4))
def test_each_pattern_equals_the_oracle(key_cost, rule, seed, count, generations):
    random, patterns = np.random.default_rng(seed), []
    for index in range(count):
        cells = soup(random.integers(1, 4, 3).tolist(), 0.6, seed + index, rule.lattice).cells
        cells = cells + 2 * random.integers(-9, 9, 3) * (1, 1, not rule.lattice.flat)
        patterns.append(Pattern(cells, random.choice([1, 1, rule.states - 1], len(cells))))
    runs = [oracle.run(pattern, World(rule), generations) for pattern in patterns]
    expected = [{number: run[g] for number, run in enumerate(runs) if run[g]} for g in range(1, generations + 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "_KEY_COST", key_cost)
        start = Batch.of(patterns)
        assert [listed(frame) for frame in trace_batch(start, World(rule), generations)] == expected
        assert listed(advance_batch(start, World(rule), generations)) == expected[-1]
