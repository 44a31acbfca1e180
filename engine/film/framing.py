"""What the camera should keep in view, moment by moment."""

from itertools import pairwise
from math import ceil, floor

import numpy as np

from ..analysis.kinds import Behaviour
from ..lattices import Array
from ..scenario import Scenario
from ..spaces import Space
from .table import Header, Table

_SAMPLE = 6000  # rows of a moment that are enough to find its outline
_GLIDER_REACH = 7  # sites around a glider that are followed with it
_WAY_BACK = 6  # sites that stay in view between what leaves a collision and its place


def moments(table: Table, generations: Array, move: str, stack: int, impact: int) -> list[Array]:
    """For each time, the cells worth seeing from the time before it to the time after. None is empty."""
    edges = np.concatenate([generations[:1], (generations[1:] + generations[:-1]) / 2, generations[-1:]])
    rows = [_sample_rows(table, min(span), max(span), stack) for span in pairwise(edges)]
    if stack:
        places = [_stack_ends(table, found, ceil(now), stack) for found, now in zip(rows, edges[1:], strict=True)]
    elif move == "follow":
        places = _around_last_glider(table, rows)
    elif move == "collision":
        places = _with_way_back([table.site[found] for found in rows], _place_of_impact(table, impact))
    else:
        places = _without_far_gliders(table, rows)
    return _without_gaps(places)


def paths(table: Table, scenario: Scenario, impact: int) -> Array:
    """The way that each part comes into a collision, and the way that any gliders leave it."""
    if (centre := _place_of_impact(table, impact)) is None:
        return np.empty((0, 3))
    ends = [part.pattern.cells.mean(axis=0) - table.origin for part in scenario.parts if part.pattern]
    last = table.rows(table.generations)
    if len(leaving := last[table.kind[last] == Behaviour.GLIDER]):
        ends.append(table.site[leaving].mean(axis=0))
    ways: Array = np.array(ends, dtype=float) - centre
    return ways


def extent(table: Table, space: Space) -> Array:
    """The corners of the run's space where it has walls, and elsewhere of all its cells."""
    ends = []
    for column, side, at in zip(table.site.T, space.sides, table.origin, strict=True):
        if side:
            ends.append((-at, side - 1 - at))
        else:
            ends.append((column.min(), column.max()) if len(column) else (0, 0))
    corners: Array = np.array(ends, float).T + np.array([[-0.5], [0.5]], dtype=float)
    return corners


def _without_gaps(places: list[Array]) -> list[Array]:
    """A moment without cells takes those of the last one that had any, or else of the first."""
    latest, filled = next((cells for cells in places if len(cells)), np.zeros((1, 3))), []
    for cells in places:
        latest = cells if len(cells) else latest
        filled.append(latest)
    return filled


def _place_of_impact(table: Table, impact: int) -> Array | None:
    """Where the collision happens, if it does within the run."""
    rows = table.rows(impact) if 0 <= impact <= table.generations else ()
    return table.site[rows].mean(axis=0) if len(rows) else None


def _with_way_back(places: list[Array], centre: Array | None) -> list[Array]:
    """With the way back towards the collision, so that what leaves it is seen to leave."""
    if centre is None:
        return places
    return [
        np.vstack([cells, centre.clip(cells.min(axis=0) - _WAY_BACK, cells.max(axis=0) + _WAY_BACK)])
        if len(cells)
        else cells
        for cells in places
    ]


def _sample_rows(table: Table, early: float, late: float, stack: int) -> Array:
    """Some of the rows that show between two times. Barriers count only if nothing else is there."""
    first, last = max(0, floor(early) - stack), ceil(late)
    start, stop = table.index[Header.ENTRIES + 2 * first], table.index[Header.ENTRIES + 2 * last + 1]
    rows = np.arange(start, stop, 1 + (stop - start) // (4 * _SAMPLE), dtype=np.int64)
    rows = rows[np.minimum(table.until[rows], table.death[rows] + table.index[Header.DECAY]) > first]
    living: Array = rows[table.kind[rows] != Behaviour.BARRIER]
    shown = living if len(living) else rows
    return shown[:: 1 + len(shown) // _SAMPLE]


def _stack_ends(table: Table, rows: Array, now: int, stack: int) -> Array:
    """The bottom and the top of each row's column, where time is height."""
    ends = np.maximum(table.birth[rows], now - stack), np.minimum(table.death[rows] - 1, now)
    return np.concatenate([table.site[rows] + np.outer(end, (0, 0, 1)) for end in ends])


def _without_far_gliders(table: Table, rows: list[Array]) -> list[Array]:
    """Gliders count until they are well clear of everything else, or the rest would shrink to a dot."""
    staying = np.concatenate([table.site[found[table.kind[found] != Behaviour.GLIDER]] for found in rows])
    places = [table.site[found] for found in rows]
    if not len(staying):
        return places
    low, high = staying.min(axis=0), staying.max(axis=0)
    reach = 6 + min(0.25 * (high - low).max(), 14)
    near = [cells[((cells >= low - reach) & (cells <= high + reach)).all(axis=1)] for cells in places]
    return [close if len(close) else cells for close, cells in zip(near, places, strict=True)]


def _around_last_glider(table: Table, rows: list[Array]) -> list[Array]:
    """The last glider seen, tracked back through whatever made it; everything, if all of it glides."""
    places = [table.site[found] for found in rows]
    gliding = [table.kind[found] == Behaviour.GLIDER for found in rows]
    seen = [index for index, mask in enumerate(gliding) if mask.any()]
    if not seen or all(mask.all() for mask in gliding):
        return places
    start = seen[-1]
    _track(places, range(start, -1, -1), places[start][gliding[start]][0])
    _track(places, range(start, len(rows)), places[start][0])
    return places


def _track(places: list[Array], order: range, centre: Array) -> None:
    """Cut each of the moments in turn down to the cells nearest to where those of the one before were."""
    for index in order:
        if len(cells := places[index]):
            distances = np.abs(cells - centre).max(axis=1)
            places[index] = cells[distances <= distances.min() + _GLIDER_REACH]
            centre = places[index].mean(axis=0)
