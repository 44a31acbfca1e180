"""A scenario as the bytes that a .blend file keeps."""

import json
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import SQUARE, Pattern, Region, Rule, Torus, World, archive, presets
from life3d.engine.hints import ViewHints
from life3d.engine.scenario import Part, Scenario


def contents(scenario):
    texts = scenario.title, scenario.story, scenario.credit
    return scenario.parts, scenario.world, scenario.generations, texts, scenario.view


def check_round_trip(scenario):
    data = archive.pack(scenario)
    again = archive.unpack(data)
    assert contents(again) == contents(scenario)
    assert all(part.pattern.cells.dtype == np.int64 for part in again.parts)
    assert archive.pack(again) == data


@given(scenes(), st.text(max_size=9), st.booleans())
def test_any_scenario_comes_back(scene, text, barrier):
    world, pattern = scene
    parts = Part(text, pattern, barrier), Part("Empty", Pattern())
    check_round_trip(
        Scenario(parts=parts, world=world, generations=7, title=text, story=text, view=ViewHints(frames=0.5))
    )


@pytest.mark.parametrize("name", ["parallel-universes", "gun-in-slab", "figure-10", "445"])
def test_presets_come_back(name):
    check_round_trip(presets.load(name).scenario)


@pytest.mark.parametrize("span", [126, 127, 128, 255, 2**15 - 1, 2**15, 2**31 - 1, 2**31, 2 * 10**18])
@pytest.mark.parametrize("state", [1, 127, 128, 255])
def test_the_smallest_integer_that_is_used_holds_every_cell_and_state(span, state):
    pattern = Pattern([(-(10**18), 0, 5), (span - 10**18, 1, 5)], [1, state])
    check_round_trip(Scenario(parts=(Part("Far", pattern),), world=World("4/4/256/M"), generations=0))


def test_a_region_and_numpy_numbers_come_back():
    scenario = Scenario(parts=(), world=World("4555", Region.of(np.indices((3, 4, 5)).sum(0) % 3 > 0)), generations=3)
    check_round_trip(replace(scenario, generations=np.int64(3), view=ViewHints(impact=np.int64(2))))


def test_what_release_1_0_0_wrote_keeps_its_meaning():
    facts = {"generations": 9, "title": "Old", "story": "", "credit": "", "rule": "B45/S5", "space": "torus 8x8x1"}
    facts |= {"view": {"look": "neon"}, "parts": [["Pair", False, [2, 3, 0]]]}
    rows = np.array([[0, 1], [0, 0], [0, 0], [1, 1]], np.int8)
    np.savez(data := BytesIO(), rows, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8))
    assert contents(archive.unpack(data.getvalue())) == (
        (Part("Pair", Pattern([(2, 3, 0), (3, 3, 0)])),),
        World(Rule([5], [4, 5], SQUARE), Torus(8, 8)),
        9,
        ("Old", "", ""),
        ViewHints(look="neon"),
    )
