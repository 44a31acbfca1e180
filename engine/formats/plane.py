"""What the 2D formats share: Golly's rule text with its bounded grids, and rows that count downward."""

from __future__ import annotations

import re
from typing import NamedTuple

import numpy as np

from ..document import Document
from ..errors import LifeError
from ..lattices import SQUARE, Array
from ..pattern import Pattern
from ..rules import Rule
from ..seeds.placing import centred
from ..spaces import Box, Finite, Torus
from .text import at, described

_SURFACES = {"K": "A Klein bottle", "C": "A cross-surface", "S": "A sphere"}
_BOUNDARY = 6  # the state of LifeHistory that blocks births


class Plane(NamedTuple):
    rule: Rule
    space: Finite | None
    history: bool  # the states are LifeHistory's, of which the odd ones are alive

    @staticmethod
    def parse(found: re.Match[str] | None) -> Plane:
        """From a match whose group 1 is such as `B3/S23:T40,30`. Without one, Conway's Life."""
        with at(found):
            name, _, grid = (found[1] if found else "").partition(":")
            name, history = re.subn(r"(?i)history$", "", name.strip())
            rule = Rule.parse(name or "B3/S23", SQUARE)
            if not rule.lattice.flat:
                raise LifeError(f"Rule {rule} is three-dimensional, but this format holds one plane")
            return Plane(rule, _space(grid.replace(" ", "").upper()), bool(history))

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
