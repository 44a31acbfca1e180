"""Barriers as sheets."""

from itertools import permutations
from math import ceil

import numpy as np

from ..analysis.kinds import lifetimes_of
from ..history import History
from ..lattices import Array
from ..scenario import Scenario
from ..spaces import Slab
from .marks import Mark, Sort

STANDING = 2**23  # the last generation of a sheet that never breaks
_MARGIN = 4  # sites of an endless barrier that are drawn around the cells
_PANE, _LINE, _RIM = 0.2, 0.02, 0.14  # thicknesses, in sites
_MOST_LINES = 9  # each way
_LEAST_FILLED = 0.25  # of its outline, for a plane to be a sheet; the smallest barrier fills 0.31


def sheets(scenario: Scenario, history: History) -> list[Mark]:
    """In sites. None for barriers that are not flat, which are shown as cells."""
    if isinstance(space := scenario.world.space, Slab):
        cells = history.sites if len(history.sites) else np.zeros((1, 3))
        low, high = cells.min(axis=0) - _MARGIN, cells.max(axis=0) + _MARGIN
        return [mark for level in (-2, space.gap - 1) for mark in _sheet(low, high, 2, level, STANDING, endless=True)]
    if not scenario.barriers:
        return []
    cells, (low, high) = scenario.barriers.cells, np.array(scenario.barriers.bounds, float)
    breach = int(history.deaths[lifetimes_of(scenario.barriers, history)].min())
    until = STANDING if breach > history.generations else breach - 1
    for axis in (2, 1, 0):
        levels, counts = np.unique(cells[:, axis], return_counts=True)
        area = np.delete(high - low + 1, axis).prod(dtype=float)
        planes = levels[(counts >= _LEAST_FILLED * area) & (counts > counts.max() / 2)]
        within_rim = np.isin(levels, np.add.outer(planes, (-1, 0, 1))).all()
        if within_rim and (np.diff(planes) > 1).all():
            return [mark for level in planes.tolist() for mark in _sheet(low - 0.5, high + 0.5, axis, level, until)]
    return []


def _sheet(low: Array, high: Array, axis: int, level: int, until: int, endless: bool = False) -> list[Mark]:
    """A pane, ruled across both ways. A finite one has a rim, and an endless one's lines run on past its edges."""
    corner, sides = low.astype(float), (high - low).astype(float)
    corner[axis], sides[axis] = level, 0
    marks = [Mark(Sort.SHEET, corner, sides, 0, until, _PANE)]
    spacing, scale = 3 * ceil(sides.max() / 3 / _MOST_LINES), max(1, sides.max() / 30) ** (0.3 if endless else 1)
    for across, along in permutations(np.delete(np.eye(3), axis, axis=0)):
        width, line = float(sides @ across), along * sides
        count = int(width // spacing)
        places = (width - spacing * (count - 1)) / 2 + spacing * np.arange(count, dtype=float)
        beyond = along * _MARGIN * endless
        ruled = [(corner + across * at - beyond, line + 2 * beyond, _LINE) for at in places]
        rim = [] if endless else [(corner + across * at, line, _RIM) for at in (0, width)]
        marks += [Mark(Sort.LINE, start, way, 0, until, thickness * scale) for start, way, thickness in ruled + rim]
    return marks
