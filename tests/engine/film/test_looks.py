"""The looks and palettes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from life3d.engine import LifeError
from life3d.engine.analysis.kinds import Behaviour
from life3d.engine.film.looks import LOOKS
from life3d.engine.film.palettes import linear, palette, web
from life3d.engine.hints import CHOICES, ViewHints

colours = st.binary(min_size=3, max_size=3).map(bytes.hex)


def lightness(colour):
    return np.dot(linear(colour)[:3], (0.2126, 0.7152, 0.0722)) ** (1 / 3)


def test_every_choice_has_its_data_and_every_kind_its_own_colour():
    assert list(LOOKS) == list(CHOICES["look"])
    assert {len(set(palette(name).kinds)) for name in CHOICES["palette"]} == {len(Behaviour) - 1}
    assert len({palette(name).gradient for name in CHOICES["palette"]}) == len(CHOICES["palette"]) > 8


def test_web_colours_become_linear():
    assert linear("ff800a") == pytest.approx((1, 0.21586, 0.003035, 1), rel=1e-3)


@given(colours)
def test_and_come_back(colour):
    assert web(np.array(linear(colour))) == colour


@given(colours, colours)
def test_two_brand_colours_are_the_ends_of_their_palette(first, second):
    gradient = palette("brand", f"#{first} #{second}").gradient
    assert (gradient[0], gradient[-1]) == (first, second)


@given(colours)
def test_one_brand_colour_is_in_a_palette_that_runs_between_light_and_dark(colour):
    gradient = palette("brand", colour).gradient
    assert colour in gradient and abs(lightness(gradient[0]) - lightness(gradient[-1])) > 0.2


@pytest.mark.parametrize("text", ["#FF6600 #003366", "f60,036", " #f60 ;#003366 "])
def test_brand_colours_are_read_as_people_type_them(text):
    assert palette("brand", text) == palette("brand", "ff6600 003366")


@pytest.mark.parametrize("text", ["", "orange", "#ff660", "#f60 #036 #fff"])
def test_a_bad_brand_is_refused(text):
    with pytest.raises(LifeError, match=r"Colours are written as|has 1 to 2 colours"):
        ViewHints(brand=text)
