"""The codes of Catagolue and LifeWiki, such as `xq4_153`: strips five rows high, a character for each column."""

import re
from dataclasses import replace

import numpy as np

from ..document import Document
from ..errors import LifeError
from .golly2d import GollyGrid
from .text import blaming_line, blank_comments, find_line, notes_on_skipped

# Alone, or as in Catagolue's address for an object, which ends with the rule.
FIRST_ROW = r"(?:\S*/object/)?(x[spq][0-9]+|yl[0-9]+|ov|zz)_(\w+)(?:/(\S*))?[ \t]*$"
_MAX_LENGTH = 100_000
_GAPS = {"w": 2, "x": 3}  # empty columns; y is followed by their number, less 4


def read(text: str) -> Document:
    body = blank_comments(text, "#!")
    found = find_line(FIRST_ROW, body)
    with blaming_line(found):
        if not found or not found[1].startswith("x"):
            raise LifeError("This apgcode describes growth or an oversized object, and does not hold its cells")
        if len(found[2]) > _MAX_LENGTH or not re.fullmatch(r"(?:y[0-9a-z]|[0-9a-xz])*+", found[2]):
            raise LifeError(f"An apgcode of two states is at most {_MAX_LENGTH:,} digits and small letters")
        grid = GollyGrid.of(found[3]) if found[3] else GollyGrid.stated_in(text)
    x, rows = np.array(_cells(found[2]), np.int64).reshape(-1, 2).T
    return replace(grid.document(text, x, rows, placed=False), notes=notes_on_skipped(body[found.end() :]))


def _cells(code: str) -> list[tuple[int, int]]:
    cells, x, top = [], 0, 0
    for mark in re.findall("y.|.", code):
        if mark == "z":
            x, top = 0, top + 5
        elif mark[0] in "wxy":
            x += _GAPS.get(mark) or 4 + int(mark[1], 36)
        else:
            cells += [(x, top + row) for row in range(5) if int(mark, 32) >> row & 1]
            x += 1
    return cells
