"""The looks and palettes."""

import pytest

from life3d.engine.analysis.kinds import Behaviour
from life3d.engine.film.looks import LOOKS
from life3d.engine.film.palettes import PALETTES, linear
from life3d.engine.hints import CHOICES


def test_every_choice_has_its_data_and_every_kind_its_own_colour():
    assert (list(LOOKS), list(PALETTES)) == (list(CHOICES["look"]), list(CHOICES["palette"]))
    assert {len(set(palette.kinds)) for palette in PALETTES.values()} == {len(Behaviour) - 1}


def test_web_colours_become_linear():
    assert linear("ff800a") == pytest.approx((1, 0.21586, 0.003035, 1), rel=1e-3)
