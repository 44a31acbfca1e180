"""What Golly's 2D formats share: a rule with its bounded grid, and rows that count downward."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ..centring import centred
from ..document import Document
from ..errors import LifeError
from ..lattices import SQUARE, Array
from ..rules import Rule
from ..spaces import CONWAY, Box, Finite, Torus
from .file_rules import stated_rule, with_states
from .text import blaming_line, read_description

_SURFACES = {"K": "A Klein bottle", "C": "A cross-surface", "S": "A sphere"}
_BOUNDARY = 6  # the state of LifeHistory that blocks births


class GollyGrid(NamedTuple):
    """The world of a 2D file."""

    rule: Rule
    space: Finite | None
    history: bool  # the states are LifeHistory's or LifeSuper's, of which the odd ones are alive

    @staticmethod
    def of(text: str) -> GollyGrid:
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
        return GollyGrid(rule, _space(grid.replace(" ", "").upper()), bool(history))

    @staticmethod
    def stated_in(text: str, end: int | None = None) -> GollyGrid:
        """From the comment that names a rule, if there is one."""
        with blaming_line(found := stated_rule(text, end)):
            return GollyGrid.of(found[1] if found else "")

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
        return Document(pattern=pattern, rule=self.rule, space=self.space, **read_description(text))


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
