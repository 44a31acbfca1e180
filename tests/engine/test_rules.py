"""Rules in every notation."""

import csv
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import rules

from life3d.engine import CUBIC, FCC, SQUARE, LifeError, Rule, cubic, presets, rule_names
from life3d.engine.rule_names import NAMED_RULES

FACES = cubic("001")


@pytest.mark.parametrize(
    ("texts", "rule"),
    [
        (["4555", "Life 4555", "(4 5 5 5)", "3D4,5/5", "3d4..5/5M", "4-5/5/2/M", "B5/S4,5"], Rule([4, 5], [5])),
        (["5766", "B6/S5-7", "b6 / s5\u20137", "S5-7/B6", "3D5..7/6", "Life.111 5766"], Rule([5, 6, 7], [6])),
        (["(10 21 10 21)", "10,21,10,21"], Rule(range(10, 22), range(10, 22))),
        (["Life.011 4544"], Rule([4, 5], [4], cubic("011"))),
        (["FCC 3333", "fcc3333", "3D3/3H", "FCC B3/S3"], Rule([3], [3], FCC)),
        (["B3/S23", "b3/s23", "S23/B3", "23/3", "B3S23", "2333", "Life", "Conway's Life"], Rule([2, 3], [3], SQUARE)),
        (["/2/3", "B2/S/C3", "B2/S/3"], Rule([], [2], SQUARE, 3)),
        (["345/2/4"], Rule([3, 4, 5], [2], SQUARE, 4)),
        (["B13,14/S13-26"], Rule(range(13, 27), [13, 14])),
        (["4/4/5/M", "445", " 4 / 4 / 5 / m "], Rule([4], [4], CUBIC, 5)),
        (["0-6/1,3/2/N", "0-6/1,3/2/VN", "3D0..6/1,3F", "3D0..6/1,3V", "crystal growth 1"],
         Rule(range(7), [1, 3], FACES)),
        (["/4/2/M", "3D Brain", "3D/4"], Rule([], [4])),
        ([4555, "Rule 4555", "rule = 4555", "Bays 4555", "3D Life 4555", "3D B5/S45", "3D45/5", "45/5/2/M", '"4555"'],
         Rule([4, 5], [5])),
        (["Life.111 B3/S23", "3D23/3", "3D B3/S23", "B3/S2,3", "Life.111 2333"], Rule([2, 3], [3])),
        (["B3/S23-23", "3D23..23/3", "23/3/2/M"], Rule([23], [3])),
        (["3D12/13", "B13/S12-12"], Rule([12], [13])),
        (["Life.111 B45/S12"], Rule([1, 2], [4, 5])),
        (["FCC B3/S456"], Rule([4, 5, 6], [3], FCC)),
        (["4/4/5/Moore", "Rule 445"], Rule([4], [4], CUBIC, 5)),
        (["0-6/1,3/2/von Neumann"], Rule(range(7), [1, 3], FACES)),
        (["HighLife", "high life", "B36/S23", "2D HighLife"], Rule([2, 3], [3, 6], SQUARE)),
        (["Day & Night", "DayAndNight"], Rule([3, 4, 6, 7, 8], [3, 6, 7, 8], SQUARE)),
        (["2D Coral"], Rule(range(4, 9), [3], SQUARE)),
        (["3D2/3C"], Rule([2], [3], cubic("100"))),
        (["3D2/3E"], Rule([2], [3], cubic("010"))),
    ],
)  # fmt: skip
def test_notations(texts, rule):
    assert [Rule.parse(text) for text in texts] == [rule] * len(texts)


def test_the_context_settles_digits_that_run_together():
    assert Rule.parse("B5/S12", SQUARE) == Rule([1, 2], [5], SQUARE)
    assert Rule.parse("B5/S45", CUBIC) == Rule([4, 5], [5])
    assert Rule.parse("B5/S12", FCC) == Rule([12], [5], FCC)
    assert Rule.parse("B234", SQUARE) == Rule([], [2, 3, 4], SQUARE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3333", "FCC 3333 or Life.111 3333"),
        ("B5/S45", "2D B5/S45 or, in 3D, 4-5/5/2/M"),
        ("4/4/5", "2D B4/S4/C5 or, in 3D, 4/4/5/M"),
        ("B03/S23", "Birth on 0"),
        ("B45/S5", "2D B45/S5 or, in 3D, 5/4-5/2/M"),
        ("B5/S678", "2D B5/S678 or, in 3D, 6-8/5/2/M"),
        ("B13/S4", "2D B13/S4 or, in 3D, 4/13/2/M"),
        ("Life.111 B5/S12", "1-2/5/2/M or 12/5/2/M"),
        ("Rule 110", "Not a rule"),
        (None, "A rule is text"),
        ("3D4/30", "26 neighbours"),
        ("4/7/2/N", "6 neighbours"),
        ("5455", "backwards"),
        ("4/4/1/M", "2 to 256 states"),
        ("4/4/257/M", "2 to 256 states"),
        ("Life.000 4555", "no neighbourhood"),
        ("B2-a/S12", "Non-totalistic"),
        ("B2cek3i_S12cei", "Non-totalistic"),
        ("B2/S34H", "Hexagonal"),
        ("", "Not a rule"),
        ("4" * 401, "at most 400"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(LifeError, match=message):
        Rule.parse(text)


@given(rules())
def test_every_notation_reads_back(rule):
    assert {Rule.parse(text) for text in [str(rule), *rule.notations.values()]} == {rule}


def test_the_customary_notation_comes_first():
    notations = {"Bays": "5766", "Softology": "5-7/6/2/M", "B/S": "B6/S5-7", "Golly 3D": "3D5..7/6"}
    assert list(Rule.parse("B6/S5-7").notations.items()) == list(notations.items())


@given(st.lists(st.sampled_from([*"0123459BSCDMNH/,-.( )\u00b2", "..", "3D", "FCC ", "Life.", "9" * 30]), max_size=9))
def test_any_text_is_a_rule_or_a_life_error(pieces):
    try:
        rule = Rule.parse("".join(pieces))
    except LifeError as error:
        assert str(error).startswith('Rule "')
    else:
        assert Rule.parse(str(rule)) == rule


def test_every_rule_in_softologys_notation_has_a_preset():
    shown = {presets.load(name).rule for name in presets.names()}
    assert {Rule.parse(text) for text in NAMED_RULES.values() if text.count("/") == 3} <= shown


with (Path(__file__).parents[1] / "fixtures" / "inputs" / "rules.tsv").open(encoding="utf-8") as file:
    TYPED = {row["typed"]: row["meant"] for row in csv.DictReader(file, delimiter="\t")}


@pytest.mark.parametrize(("typed", "meant"), TYPED.items())
def test_rules_as_people_type_them(typed, meant):
    rule = Rule.parse(meant)
    assert presets.load("4555-soup").scenario.parse_rule(typed) == rule
    if typed.startswith("B"):  # nothing says 3D
        with pytest.raises(LifeError, match=f"2D {typed} or, in 3D, {rule.notations['Softology']}"):
            Rule.parse(typed)
    else:
        assert Rule.parse(typed) == rule


@pytest.mark.parametrize(
    ("preset", "typed", "meant"),
    [
        ("4555-soup", "B3/S23", "Life.111 2333"),
        ("4555-soup", "Conway's Life", "2D B3/S23"),
        ("4555-soup", "Coral", "5-8/6-7,9,12/4/M"),
        ("crystal-growth-1", "B3/S23", "2D B3/S23"),  # one cell, which may be going back to the plane
        ("fcc-soup", "3333", "FCC 3333"),
        ("fcc-soup", "4555", "4555"),
        ("acorn", "B3/S2,3", "2D B3/S23"),
        ("acorn", "Coral", "2D B3/S45678"),
        ("acorn", "B13/S4", "2D B13/S4"),
        ("acorn", "3434", "2D B34/S34"),
        ("acorn", "B6/S5-7", "5766"),
    ],
)
def test_the_seed_settles_the_lattice(preset, typed, meant):
    assert presets.load(preset).scenario.parse_rule(typed) == Rule.parse(meant)


def test_a_seed_that_settles_nothing_leaves_the_question():
    with pytest.raises(LifeError, match="2D B45/S5 or, in 3D"):
        presets.load("acorn").scenario.parse_rule("B45/S5")
    with pytest.raises(LifeError, match=r"FCC B3/S3 or Life\.111 B3/S3"):
        presets.load("fcc-soup").scenario.parse_rule("B3/S3")


def test_a_2d_pattern_enters_3d_with_a_note():
    flat = presets.load("acorn").scenario
    assert "three dimensions" in flat.note_on(flat.parse_rule("Builder"))
    assert flat.note_on(flat.parse_rule("HighLife")) == ""


@pytest.mark.parametrize(
    ("stored", "rule"),
    [
        ("B45/S5", Rule([5], [4, 5], SQUARE)),
        ("B4678/S35678/C3", Rule([3, 5, 6, 7, 8], [4, 6, 7, 8], SQUARE, 3)),
        ("2D B5/S45", Rule([4, 5], [5], SQUARE)),
        ("FCC B3/S12/C4", Rule([12], [3], FCC, 4)),
        ("Life.110 B15/S", Rule([], [15], cubic("110"))),
        ("23/12/3/M", Rule([23], [12], CUBIC, 3)),
    ],
)
def test_what_release_1_0_0_stored_keeps_its_meaning(stored, rule):
    assert Rule.from_stored(stored) == Rule.parse(stored, replacing=rule) == rule


@pytest.mark.parametrize("lattice", [CUBIC, FCC, SQUARE, FACES, cubic("110")], ids=str)
def test_rules_of_few_counts_read_back(lattice):
    counts = [count for count in (1, 2, 3, 5, 9, 10, 12, 19, 20, 23, 26) if count <= len(lattice.offsets)]
    sets = [(), *combinations(counts, 1), (1, 3), (4, 5)]
    for survive, birth, states in product(sets, sets, (2, 13)):
        rule = Rule(survive, birth, lattice, states)
        assert {Rule.from_stored(str(rule)), *map(Rule.parse, rule.notations.values())} == {rule}


def test_every_name_is_a_rule():
    for name, text in (NAMED_RULES | rule_names._OTHER_NAMES).items():
        assert Rule.parse(name) == Rule.parse(text)
    for name, text in rule_names._FLAT_NAMES.items():
        assert Rule.parse(name, SQUARE) == Rule.parse(text, SQUARE)


@pytest.mark.parametrize("arguments", [([4], [4], CUBIC, 2.5), ([4.5], [4]), (["4"], [4])])
def test_a_rule_is_made_of_whole_numbers(arguments):
    with pytest.raises(LifeError, match="whole numbers"):
        Rule(*arguments)
