"""The bitmap font."""

import string

import numpy as np
import pytest

from life3d.engine import LifeError, Pattern
from life3d.engine.seeds.lettering import _FONT, LINE_HEIGHT, dots_of


def picture(text):
    dots = Pattern(dots_of(text))
    return ["".join(".#"[mark] for mark in row) for row in dots.grid(dots.bounds[0], dots.size)[:, 0].T[::-1]]


def test_text_stands_upright_and_reads_from_left_to_right():
    assert picture("L!") == ["##.....##"] * 5 + ["##.......", "######.##"]


def test_lines_are_centred_around_the_origin():
    points = dots_of("HHH\r\nH")
    assert not points[:, 1].any()
    assert np.ptp(points[:, 2]) == LINE_HEIGHT + 6
    assert abs(points.min(axis=0) + points.max(axis=0)).max() <= 1
    lower = points[points[:, 2] < 0, 0]
    assert (np.ptp(lower), abs(lower.min() + lower.max())) == (5, 1)


def test_every_character_has_even_rows_and_every_letter_its_own_form():
    assert all(len({len(row) for row in rows.split()}) == 1 for rows in _FONT.values())
    forms = {tuple(picture(each)) for each in string.ascii_uppercase + "123456789"}
    assert len(forms) == 35
    assert {len(form) for form in forms} == {7, 8}


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("\u00e9t\u00e9 e\u0301", "ETE E"),
        ("Stra\u00dfe \u0141\u00f3d\u017a \u00e6\u00f8", "STRASSE LODZ AEO"),
        ("\u201cit\u2019s\u201d\u2014\u2026", '"IT\'S"-...'),
        ("\ufeff a\xa0b\tc \n", "A B C"),
        ("\u2764\ufe0f", "\u2665"),
    ],
)
def test_stand_ins(typed, plain):
    assert np.array_equal(dots_of(typed), dots_of(plain))


@pytest.mark.parametrize(
    ("text", "message"),
    [("a\u0416b\u751f\u0416", "no '\u0416', '\u751f'\\."), ("", "no text"), (" \n", "no text"), ("A" * 1001, "1,001")],
    ids=["other letters", "empty", "blank", "long"],
)
def test_refusals(text, message):
    with pytest.raises(LifeError, match=message):
        dots_of(text)
