"""The names that Catagolue gives to the objects of 2D rules, such as `xq4_153` for the glider.

A shape is written in strips five rows high, parted by `z`, with a character for each column and short forms for runs
of empty ones. Of all its phases and orientations, the shortest text is taken, and of those the first in the alphabet.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..lattices import SQUARE, Array, Vector
from ..pattern import Pattern
from ..rules import Rule
from ..world import World

MAX_LENGTH = 1280
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
_LONGEST_GAP = 39  # which is written yz


def apgcode(phases: Sequence[Pattern], displacement: Vector, rule: Rule) -> str:
    """For the object that goes through `phases`, and has then moved by `displacement`.

    Empty unless the rule is 2D with two states, the object needs no wall or torus, and its code is not too long.
    """
    if not rule.lattice.flat or rule.states > 2:
        return ""
    small = [one for one in phases if len(one) <= _STRIP * MAX_LENGTH and max(one.size) <= _LONGEST_GAP * MAX_LENGTH]
    turns = np.array(SQUARE.symmetries, np.int64)[:, :2, :2]
    texts = (_strips(phase.cells[:, :2] @ turn) for phase in small for turn in turns)
    text = min(texts, key=lambda text: (len(text), text), default="")
    if not 0 < len(text) <= MAX_LENGTH or World(rule).advance(phases[0], len(phases)) != phases[0].shift(displacement):
        return ""
    if len(phases) == 1 and not any(displacement):
        return f"xs{len(phases[0])}_{text}"
    return f"x{'q' if any(displacement) else 'p'}{len(phases)}_{text}"


def _strips(cells: Array) -> str:
    columns: Counter[tuple[int, int]] = Counter()
    for x, row in (cells - cells.min(axis=0)).tolist():
        columns[row // _STRIP, x] += 1 << row % _STRIP
    marks, now, free = [], 0, 0
    for (strip, x), bits in sorted(columns.items()):
        marks += ["z" * (strip - now), "0" * (x - free if strip == now else x), _DIGITS[bits]]
        now, free = strip, x + 1
    return re.sub(f"0{{2,{_LONGEST_GAP}}}", lambda gap: _gap(len(gap[0])), "".join(marks))


def _gap(length: int) -> str:
    return "wx"[length - 2] if length < 4 else "y" + _DIGITS[length - 4]
