"""Text as dots, in a small bold font of capitals."""

import unicodedata

import numpy as np

from ..errors import LifeError
from ..lattices import Array

MAX_CHARACTERS = 1000
LINE_HEIGHT = 10  # dots. A capital is 7 high, and a tail hangs one lower
_LETTER_GAP = 1
_SPACE = ".."

# The rows of each character, from the top.
_FONT = {
    "A": ".####. ##..## ##..## ###### ##..## ##..## ##..##",
    "B": "#####. ##..## ##..## #####. ##..## ##..## #####.",
    "C": ".####. ##..## ##.... ##.... ##.... ##..## .####.",
    "D": "#####. ##..## ##..## ##..## ##..## ##..## #####.",
    "E": "###### ##.... ##.... #####. ##.... ##.... ######",
    "F": "###### ##.... ##.... #####. ##.... ##.... ##....",
    "G": ".####. ##..## ##.... ##.### ##..## ##..## .#####",
    "H": "##..## ##..## ##..## ###### ##..## ##..## ##..##",
    "I": "#### .##. .##. .##. .##. .##. ####",
    "J": "..#### ....## ....## ....## ....## ##..## .####.",
    "K": "##..## ##.##. ####.. ###... ####.. ##.##. ##..##",
    "L": "##.... ##.... ##.... ##.... ##.... ##.... ######",
    "M": "##...## ###.### ####### ##.#.## ##...## ##...## ##...##",
    "N": "##...## ###..## ####.## ##.#### ##..### ##...## ##...##",
    "O": ".####. ##..## ##..## ##..## ##..## ##..## .####.",
    "P": "#####. ##..## ##..## #####. ##.... ##.... ##....",
    "Q": ".####. ##..## ##..## ##..## ##..## ##.### .####. ....##",
    "R": "#####. ##..## ##..## #####. ##.##. ##..## ##..##",
    "S": ".####. ##..## ##.... .####. ....## ##..## .####.",
    "T": "###### ..##.. ..##.. ..##.. ..##.. ..##.. ..##..",
    "U": "##..## ##..## ##..## ##..## ##..## ##..## .####.",
    "V": "##..## ##..## ##..## ##..## ##..## .####. ..##..",
    "W": "##...## ##...## ##...## ##.#.## ####### ###.### ##...##",
    "X": "##..## ##..## .####. ..##.. .####. ##..## ##..##",
    "Y": "##..## ##..## ##..## .####. ..##.. ..##.. ..##..",
    "Z": "###### ....## ...##. ..##.. .##... ##.... ######",
    "0": ".####. ##..## ##..## ##..## ##..## ##..## .####.",
    "1": "..##.. .###.. ####.. ..##.. ..##.. ..##.. ######",
    "2": ".####. ##..## ....## ..###. .##... ##.... ######",
    "3": ".####. ##..## ....## ..###. ....## ##..## .####.",
    "4": "...##. ..###. .####. ##.##. ###### ...##. ...##.",
    "5": "###### ##.... #####. ....## ....## ##..## .####.",
    "6": ".####. ##.... ##.... #####. ##..## ##..## .####.",
    "7": "###### ....## ...##. ...##. ..##.. ..##.. ..##..",
    "8": ".####. ##..## ##..## .####. ##..## ##..## .####.",
    "9": ".####. ##..## ##..## .##### ....## ....## .####.",
    ".": ".. .. .. .. .. ## ##",
    ",": ".. .. .. .. .. ## ## #.",
    ":": ".. ## ## .. .. ## ##",
    ";": ".. ## ## .. .. ## ## #.",
    "!": "## ## ## ## ## .. ##",
    "?": ".####. ##..## ....## ...##. ..##.. ...... ..##..",
    "'": "## ## #.",
    '"': "##.## ##.## #..#.",
    "-": ".... .... .... ####",
    "_": "...... ...... ...... ...... ...... ...... ######",
    "+": "...... ..##.. ..##.. ###### ..##.. ..##..",
    "=": "..... ..... ##### ..... #####",
    "*": "....... .##.##. ..###.. ####### ..###.. .##.##.",
    "/": "...## ...## ..##. .###. .##.. ##... ##...",
    "(": "..## .##. ##.. ##.. ##.. .##. ..##",
    ")": "##.. .##. ..## ..## ..## .##. ##..",
    "[": "#### ##.. ##.. ##.. ##.. ##.. ####",
    "]": "#### ..## ..## ..## ..## ..## ####",
    "<": "...## ..##. .##.. ##... .##.. ..##. ...##",
    ">": "##... .##.. ..##. ...## ..##. .##.. ##...",
    "&": ".###... ##.##.. ##.##.. .###.## ##.###. ##..##. .###.##",
    "#": ".##.##. .##.##. ####### .##.##. ####### .##.##. .##.##.",
    "%": "##...## ##..##. ...##.. ..###.. ..##... .##..## ##...##",
    "@": ".#####. ##...## ##.#### ##.#.## ##.#### ##..... .#####.",
    "$": "..##.. .##### ##.... .####. ....## #####. ..##..",
    "\u20ac": "..#### .##... #####. .##... #####. .##... ..####",
    "\u00a3": "..###. .##.## .##... #####. .##... .##... ######",
    "\u2665": ".##.##. ####### ####### ####### .#####. ..###.. ...#...",
}
# For characters that Unicode does not take apart into a plain one and an accent.
_STAND_INS = str.maketrans(
    {"\u00c6": "AE", "\u0152": "OE", "\u1e9e": "SS", "\u00de": "TH", "\u00d8": "O", "\u0141": "L", "\u0126": "H"}
    | {"\u00d0": "D", "\u0110": "D", "\u00d7": "X", "\u2044": "/", "\u00a1": "!", "\u00bf": "?", "\u2764": "\u2665"}
    | dict.fromkeys("`\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
)
_UNSEEN = ("Mn", "Cf")  # Unicode's categories for accents, and for marks such as a soft hyphen


def dots_of(text: str) -> Array:
    """(n, 3) points that stand upright around the origin, x rightward and z up. Each line is centred.

    Small letters become capitals, and accents are left off.
    """
    if len(text) > MAX_CHARACTERS:
        raise LifeError(f"The text has {len(text):,} characters. Up to {MAX_CHARACTERS:,} can be spelled")
    if missing := [repr(each) for each in dict.fromkeys(text) if set(_plain(each)) - {*_FONT, " "}]:
        raise LifeError(
            f"The font has no {', '.join(missing[:8])}{' and others' if missing[8:] else ''}. "
            "It has the letters A to Z, digits and common punctuation"
        )
    lines = [_line_of(_plain(line).strip(), -row * LINE_HEIGHT) for row, line in enumerate(text.splitlines())]
    points = np.array([point for line in lines for point in line], np.int64)
    if not len(points):
        raise LifeError("There is no text to spell")
    centred: Array = points - (points.min(axis=0) + points.max(axis=0)) // 2
    return centred


def _plain(text: str) -> str:
    parts = unicodedata.normalize("NFKD", text.replace("\u00b4", "'")).upper().translate(_STAND_INS)
    return "".join(" " if part.isspace() else part for part in parts if unicodedata.category(part) not in _UNSEEN)


def _line_of(text: str, top: int) -> list[tuple[int, int, int]]:
    marks, left = [], 0
    for character in text:
        rows = _FONT.get(character, _SPACE).split()
        marks += [(left + x, top - y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"]
        left += len(rows[0]) + _LETTER_GAP
    return [(x - (left - _LETTER_GAP) // 2, 0, z) for x, z in marks]
