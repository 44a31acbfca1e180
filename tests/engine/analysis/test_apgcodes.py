"""Apgcodes, against Catagolue's own and against the reader."""

import numpy as np
import pytest

from life3d.engine import SQUARE, Pattern, World, census, parse, presets
from life3d.engine.analysis.apgcodes import _strips
from life3d.engine.analysis.species import known

LIFE = World("B3/S23")
CATAGOLUE = {
    "Block": "xs4_33",
    "Beehive": "xs6_696",
    "Loaf": "xs7_2596",
    "Boat": "xs5_253",
    "Blinker": "xp2_7",
    "Toad": "xp2_7e",
    "Beacon": "xp2_318c",
    "Pulsar": "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
    "Pentadecathlon": "xp15_4r4z4r4",
    "Glider": "xq4_153",
    "Lightweight spaceship": "xq4_6frc",
    "Middleweight spaceship": "xq4_27dee6",
    "Heavyweight spaceship": "xq4_27deee6",
}


def codes(pattern, world=LIFE):
    return [species.apgcode for species in census(pattern, world)]


@pytest.mark.parametrize("name", CATAGOLUE)
def test_known_objects_in_any_phase_and_orientation(name):
    turned = LIFE.advance(known(LIFE.rule)[name], 3).transform(SQUARE.symmetries[len(name) % 8])
    assert codes(turned) == [CATAGOLUE[name]]


@pytest.mark.parametrize("code", ["xp30_w33z8kqrqk8zzzx33", "xs14_g88m952z121", "xp2_31ago"])
def test_codes_with_gaps_and_empty_strips(code):
    assert codes(parse(code).pattern) == [code]


@pytest.mark.parametrize(
    ("gap", "text"), [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (40, "yz0"), (82, "yzyzy0")]
)
def test_gaps(gap, text):
    assert _strips(np.array([(0, 0), (gap + 1, 0)])) == f"1{text}1"
    assert parse(f"xs2_1{text}1").pattern.size == (gap + 2, 1, 1)


def test_only_free_objects_of_two_state_2d_rules_have_one():
    assert codes(presets.load("4555-glider").pattern, World("4555")) == [""]
    assert codes(Pattern([(x, y) for x in range(6) for y in (0, 2)]), World("B3/S23", "torus 6x4")) == [""]
    assert codes(parse("b2o$2o$bo!").pattern) == [""]
    assert codes(parse("xq4_153").pattern, World("B36/S23")) == ["xq4_153"]
