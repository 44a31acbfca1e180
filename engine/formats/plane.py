"""The rule that a file states, with Golly's bounded grids, and the rows of 2D formats, which count downward."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..centring import centred
from ..document import Document
from ..errors import LifeError
from ..lattices import SQUARE, Array
from ..pattern import Pattern
from ..rules import Rule
from ..seeds.placing import with_rule
from ..spaces import CONWAY, Box, Finite, Torus
from .text import at, described, line

_SURFACES = {"K": "A Klein bottle", "C": "A cross-surface", "S": "A sphere"}
_BOUNDARY = 6  # the state of LifeHistory that blocks births
_RULE_KEY = r"#[rR][ \t]+(?![-+]?\d+[ \t]+[-+]?\d+\s)(.*)"  # XLife's `#R 3 4` is a position
# Without a colon or its like, "rule" may start a sentence.
_RULE_COMMENT = r"[!#][CcD]?[ \t\"]*(?i:rule\"?(?:[ \t]*[:=,;\t]| +(?=\d{3,4}\s*$|B\d+/S\d*\s*$)))(.*)"


class Plane(NamedTuple):
    rule: Rule
    space: Finite | None
    history: bool  # the states are LifeHistory's or LifeSuper's, of which the odd ones are alive

    @staticmethod
    def of(text: str) -> Plane:
        """From text such as `B3/S23:T40,30`. Without any, Conway's Life."""
        name, _, grid = text.strip(' \t,;"').partition(":")
        name, history = re.subn(r"(?i)(?:history|super)$", "", name.strip())
        # B/S is 2D in a 2D format, but 4555 or Builder is not.
        if not name or re.match(r"(?i)[BS][\d/S]|.*/", name):
            rule = Rule.parse(name, SQUARE) if name else CONWAY
        else:
            rule = Rule.parse(name, replacing=CONWAY)
        if not rule.lattice.flat:
            raise LifeError(f"Rule {rule} is three-dimensional, but this format holds one plane")
        return Plane(rule, _space(grid.replace(" ", "").upper()), bool(history))

    @staticmethod
    def stated_in(text: str, end: int | None = None) -> Plane:
        """From the comment that names a rule, if there is one."""
        with at(found := stated_rule(text, end)):
            return Plane.of(found[1] if found else "")

    def document(self, text: str, x: Array, rows: Array, states: Array | None = None, placed: bool = True) -> Document:
        """From cells in Golly's coordinates, centred unless `placed`. From above, they look as they do there."""
        y = -rows
        if self.space:
            x, y = x + self.space.width // 2, y + (self.space.height - 1) // 2
        cells = np.stack([x, y, np.zeros_like(x)]).T
        if states is not None and self.history:
            if (states == _BOUNDARY).any():
                raise LifeError("LifeHistory's boundary cells (state 6) are not supported")
            cells, states = cells[states % 2 == 1], None
        pattern = with_states(cells, states, self.rule)
        pattern = pattern if placed else centred(pattern, SQUARE, self.space)
        return Document(pattern=pattern, rule=self.rule, space=self.space, **described(text))


def stated_rule(text: str, end: int | None = None) -> re.Match[str] | None:
    """The comment that names a rule, which is its group 1."""
    last = max(text.rfind("#", 0, end), text.rfind("!", 0, end))
    stop = (text.find("\n", last) + 1 or len(text)) if last >= 0 else 0
    return line(_RULE_KEY, text, stop) or line(_RULE_COMMENT, text, stop)


def is_solid_rule(text: str) -> bool:
    """Whether the text says that it is a 3D rule, even to a reader who expects a 2D one."""
    with suppress(LifeError):
        return not Rule.parse(text.strip(' \t,;"'), replacing=CONWAY).lattice.flat
    return False


def with_typed_rule(document: Document, text: str) -> Document:
    """For cells that came without a rule. Their thickness settles whether the text is a 2D or a 3D one."""
    solid = document.pattern.size[2] > 1
    return with_rule(document, Rule.parse(text, replacing=None if solid else CONWAY, solid=solid))


def with_stated_rule(document: Document, text: str) -> Document:
    """For formats that have no place for a rule, other than a comment."""
    with at(found := stated_rule(text)):
        return with_typed_rule(document, found[1].strip(' \t,;"')) if found else document


def with_states(cells: Array, states: Array | None, rule: Rule) -> Pattern:
    top = 1 if states is None else states.max(initial=1)
    if top >= rule.states:
        raise LifeError(f"Rule {rule} has no state {top}, which the pattern uses")
    return Pattern(cells, states if top > 1 else None)


def _space(grid: str) -> Finite | None:
    if not grid:
        return None
    if grid[0] in _SURFACES:
        raise LifeError(f"{_SURFACES[grid[0]]} (:{grid[:30]}) is not supported")
    if re.match(r"T.*[-+]", grid):
        raise LifeError(f"A shifted torus (:{grid[:30]}) is not supported")
    if not (found := re.fullmatch(r"([TP])([0-9]{1,18})(?:,([0-9]{1,18}))?,?", grid)):
        raise LifeError(f"{grid[:30]!r} is no bounded grid, such as T40,30 or P40,30")
    width, height = int(found[2]), int(found[3] or found[2])
    if not width and not height:
        return None
    if not width or not height:
        raise LifeError(f"An endless {'tube' if found[1] == 'T' else 'strip'} (:{grid}) is not supported")
    return (Torus if found[1] == "T" else Box)(width, height)
