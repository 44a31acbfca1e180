"""Rules in every notation."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import rules

from life3d.engine import CUBIC, FCC, SQUARE, LifeError, Rule, cubic, presets
from life3d.engine.rules import NAMED_RULES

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
        (["3D2/3C"], Rule([2], [3], cubic("100"))),
        (["3D2/3E"], Rule([2], [3], cubic("010"))),
    ],
)  # fmt: skip
def test_notations(texts, rule):
    assert [Rule.parse(text) for text in texts] == [rule] * len(texts)


def test_the_context_settles_digits_that_run_together():
    assert Rule.parse("B5/S12", SQUARE) == Rule([1, 2], [5], SQUARE)
    assert Rule.parse("B5/S12", CUBIC) == Rule([12], [5])
    assert Rule.parse("B234", SQUARE) == Rule([], [2, 3, 4], SQUARE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3333", "FCC 3333 or Life.111 3333"),
        ("B5/S45", "2D B5/S45 or, in 3D, 4-5/5/2/M"),
        ("4/4/5", "2D B4/S4/C5 or, in 3D, 4/4/5/M"),
        ("B03/S23", "Birth on 0"),
        ("3D4/27", "26 neighbours"),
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
