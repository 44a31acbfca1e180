"""Patterns drawn with a character for each site: plaintext `.cells`, and the blocks of Life 1.05."""

import re

import numpy as np

from ..document import Document
from ..lattices import Array
from .limits import check_population
from .plane import Plane
from .text import LineError, at, integers, line

ROW = r"[.*OoXx]+[ \t]*$"
_LIVE = "*OoXx"


def read(text: str) -> Document:
    plane = Plane.parse(line(r"(?:#R[ \t]|[!#][CD]?[ \t]*(?i:rule):)(.*)", text))
    check_population(sum(map(text.count, _LIVE)) - sum(map(len, re.findall(r"[!#].*", text))))
    blocks = list(re.finditer(r"(?m)^[ \t]*#P\b(.*)", text))
    starts = [0, *(block.end() for block in blocks), len(text)]
    parts = [_cells(text, starts[0], starts[1])]
    for block, start, stop in zip(blocks, starts[1:], starts[2:], strict=False):
        with at(block):
            corner = integers(block[1].strip() or "0 0", 2)
        parts.append(_cells(text, start + 1, stop) + np.array(corner)[:, None])
    x, rows = np.concatenate(parts, axis=1)
    return plane.document(text, x, rows, placed=bool(blocks))


def _cells(text: str, start: int, stop: int) -> Array:
    """Columns of x and row. An empty line is an empty row, and a comment is no row."""
    rows, indent = [], None
    for row in text[start:stop].split("\n"):
        marks = row.strip()
        if not marks.startswith(("!", "#")):
            if wrong := marks.strip("." + _LIVE):
                raise LineError(text, start, f'{wrong[0]!r} is neither a cell ("O" or "*") nor an empty site (".")')
            if marks:
                indent = row.index(marks) if indent is None else indent
                if row.index(marks) != indent:
                    raise LineError(text, start, 'This row is indented unlike the first. Write empty sites as "."')
            rows.append(marks)
        start += len(row) + 1
    chars = np.frombuffer("\n".join(["", *rows]).encode(), np.uint8)
    breaks, live = np.flatnonzero(chars == ord("\n")), np.flatnonzero((chars != ord("\n")) & (chars != ord(".")))
    row_of = np.searchsorted(breaks, live) - 1
    return np.stack([live - breaks[row_of] - 1, row_of])
