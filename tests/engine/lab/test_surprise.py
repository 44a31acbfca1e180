"""Random rules that neither die nor fill space."""

import pytest

from life3d.engine import FCC, SQUARE, cubic
from life3d.engine.lab.surprise import surprises


@pytest.mark.parametrize("lattice", [cubic(), FCC, SQUARE, cubic("001")], ids=str)
def test_a_surprise_stays_alive_changing_and_compact(lattice):
    (found,) = surprises(1, 0, lattice)
    history = found.world.run(found.pattern, found.generations)
    assert found.world.rule.lattice == lattice
    assert 50 <= history.populations[-1] <= 1.5 * history.populations[120]
    assert all(history[-1] != history[-1 - period] for period in (1, 2, 3, 4))


def test_the_seed_decides():
    first, again, other = ([s.world.rule for s in surprises(3, seed, cubic("001"))] for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 3
