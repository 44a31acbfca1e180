from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from life3d.engine import Rule, presets
from life3d.engine.film import cards, graph
from life3d.engine.film.bake import bake_job
from life3d.engine.film.legends import LEGENDS, Coloured, legend_of
from life3d.engine.hints import CHOICES
from life3d.engine.jobs import finish


def font(words):
    return np.array([(0, 0), (0.7 * len(words), 0), (0, 1)]), np.array([(0, 1, 2)])


@cache
def bake(name):
    return finish(bake_job(presets.load(name).scenario))


def legend(name, colour, look="studio"):
    return legend_of(Coloured(bake(name).scenario, bake(name).table, colour, look, 8, False, True))


def assert_on_its_panel(card):
    points = np.vstack([shape.points for shape in card.shapes[2:]])[:, :2]
    assert (points > (0, -card.height)).all() and (points < (cards.WIDTH, 0)).all()


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("4555", "Survives on 4-5, born on 5"),
        ("FCC 3333", "Survives on 3, born on 3"),
        ("B36/S23", "Survives on 2-3; born on 3 or 6"),
        ("3D1,3,5..7/4", "Survives on 1, 3 or 5-7; born on 4"),
        ("4/4/5/M", "Survives on 4, born on 4, fades for 3 generations"),
        ("B2/S/C3", "Never survives, born on 2, fades for 1 generation"),
        ("4//2/M", "Survives on 4, never born"),
    ],
)
def test_a_rule_in_words(rule, words):
    assert Rule.parse(rule).words == words


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.sets(st.integers(0, 26)), st.sets(st.integers(1, 26)), st.integers(2, 256))
def test_each_count_has_one_chip_and_the_lit_ones_are_the_rule(survive, birth, states):
    rule = Rule(survive, birth, states=states)
    chips, card = cards.chip_counts(rule), cards.rule_card(font, rule)
    assert [count for chip in chips for count in chip] == list(range(27))
    for counts, paint in ((survive, "survive"), (birth, "birth")):
        row = [shape.paint for shape in card.shapes if len(shape.points) > 4 and shape.paint not in ("panel", "edge")]
        row = row[: len(chips)] if paint == "survive" else row[len(chips) :]
        assert {count for chip, drawn in zip(chips, row, strict=True) if drawn == paint for count in chip} == counts
    assert_on_its_panel(card)


@pytest.mark.parametrize("colour", CHOICES["colour"])
def test_every_colouring_has_a_legend_that_fits(colour):
    assert colour in LEGENDS
    for name in ("figure-10", "gun-between-barriers"):
        assert_on_its_panel(cards.legend_card(font, legend(name, colour)))


def test_the_legend_of_a_collision_has_the_tones_that_its_cells_have():
    table, tones = bake("figure-10").table, dict(legend("figure-10", "glider").entries)
    assert list(tones) == ["Glider", "Blinker", "New glider"]
    assert np.allclose(table.tint[table.rows(40)], tones["New glider"])
    assert [np.isclose(table.tint[table.rows(0)], tones[name]).sum() for name in ("Glider", "Blinker")] == [10, 7]


def test_barriers_are_in_the_legend_and_not_in_the_graph():
    scenario, history = bake("gun-between-barriers").scenario, bake("gun-between-barriers").table.history
    assert legend("gun-between-barriers", "age").entries[-1][0] == "Barrier"
    populations = graph.living_populations(history, scenario.barriers)
    assert [populations[at] for at in (0, 41)] == [len(history[at] - scenario.barriers) for at in (0, 41)]


@pytest.mark.parametrize("populations", [[0], [5], [0, 0, 0], [12_345_678, 3], range(100_001)])
def test_any_graph_fits(populations):
    assert_on_its_panel(graph.graph_card(font, np.array(populations)))


@pytest.mark.parametrize(("rule", "title"), [("Clouds", "Rule: Clouds"), ("4555", "Count the neighbours")])
def test_the_rule_card_is_headed_by_the_rules_name(rule, title):
    written = []
    cards.rule_card(lambda words: written.append(words) or font(words), Rule.parse(rule))
    assert title in written
