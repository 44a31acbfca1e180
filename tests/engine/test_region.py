"""Spaces of any shape."""

import numpy as np
import pytest

from life3d.engine import LifeError
from life3d.engine.region import Region

MASK = np.random.default_rng(1).random((5, 7, 3)) < 0.5


def test_a_region_holds_the_sites_of_its_mask_and_no_others():
    sites = np.argwhere(np.ones((9, 11, 7))) - 2
    assert sites[Region.of(MASK).holds(sites)].tolist() == np.argwhere(MASK).tolist()


def test_a_region_survives_as_text():
    region = Region.of(MASK)
    assert str(region) == "region 5x7x3"
    assert Region.decode(region.encode()) == region != Region.of(~MASK)


@pytest.mark.parametrize("damage", [lambda t: t[:-9], lambda t: t.replace("5x", "50x", 1), lambda t: t[:12]])
def test_damaged_text_is_refused(damage):
    with pytest.raises(LifeError, match="damaged"):
        Region.decode(damage(Region.of(MASK).encode()))
