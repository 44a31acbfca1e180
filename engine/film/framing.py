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
_GLIDER_REACH, _ANCHOR = 7, 6  # sites


def moments(table: Table, generations: Array, move: str, stack: int, impact: int) -> list[Array]:
    """For each time, the cells worth seeing from the time before it to the time after. None is empty."""
    around = np.concatenate([generations[:1], (generations[1:] + generations[:-1]) / 2, generations[-1:]])
    rows = [_rows(table, min(span), max(span), stack) for span in pairwise(around)]
    if stack:
        places = [_stacked(table, found, ceil(now), stack) for found, now in zip(rows, around[1:], strict=True)]
    elif move == "follow":
        places = _followed(table, rows)
    elif move == "collision":
        places = _anchored([table.site[found] for found in rows], _scene_of(table, impact))
    else:
        places = _leashed(table, rows)
    latest = next((cells for cells in places if len(cells)), np.zeros((1, 3)))
    return [latest := cells if len(cells) else latest for cells in places]


def paths(table: Table, scenario: Scenario, impact: int) -> Array:
    """The way that each part comes into a collision, and the way that any gliders leave it."""
    if (centre := _scene_of(table, impact)) is None:
        return np.empty((0, 3))
    ends = [part.pattern.cells.mean(axis=0) - table.origin for part in scenario.parts if part.pattern]
    last = table.rows(table.generations)
    if len(leaving := last[table.kind[last] == Behaviour.GLIDER]):
        ends.append(table.site[leaving].mean(axis=0))
    ways: Array = np.array(ends, dtype=float) - centre
    return ways


def _scene_of(table: Table, impact: int) -> Array | None:
    """Where the collision happens, if it does within the run."""
    rows = table.rows(impact) if 0 <= impact <= table.generations else ()
    return table.site[rows].mean(axis=0) if len(rows) else None


def _anchored(places: list[Array], centre: Array | None) -> list[Array]:
    """With the way back towards the collision, so that what leaves it is seen to leave."""
    if centre is None:
        return places
    return [
        np.vstack([cells, centre.clip(cells.min(axis=0) - _ANCHOR, cells.max(axis=0) + _ANCHOR)])
        if len(cells)
        else cells
        for cells in places
    ]


def _rows(table: Table, early: float, late: float, stack: int) -> Array:
    first, last = max(0, floor(early) - stack), ceil(late)
    start, stop = table.index[Header.ENTRIES + 2 * first], table.index[Header.ENTRIES + 2 * last + 1]
    rows = np.arange(start, stop, 1 + (stop - start) // (4 * _SAMPLE), dtype=np.int64)
    rows = rows[np.minimum(table.until[rows], table.death[rows] + table.index[Header.DECAY]) > first]
    living: Array = rows[table.kind[rows] != Behaviour.BARRIER]
    kept = living if len(living) else rows
    return kept[:: 1 + len(kept) // _SAMPLE]


def _stacked(table: Table, rows: Array, now: int, stack: int) -> Array:
    ends = np.maximum(table.birth[rows], now - stack), np.minimum(table.death[rows] - 1, now)
    return np.concatenate([table.site[rows] + np.outer(end, (0, 0, 1)) for end in ends])


def _leashed(table: Table, rows: list[Array]) -> list[Array]:
    """Gliders count until they are well clear of everything else, or the rest would shrink to a dot."""
    staying = np.concatenate([table.site[found[table.kind[found] != Behaviour.GLIDER]] for found in rows])
    places = [table.site[found] for found in rows]
    if not len(staying):
        return places
    low, high = staying.min(axis=0), staying.max(axis=0)
    leash = 6 + min(0.25 * (high - low).max(), 14)
    near = [cells[((cells >= low - leash) & (cells <= high + leash)).all(axis=1)] for cells in places]
    return [kept if len(kept) else cells for kept, cells in zip(near, places, strict=True)]


def _followed(table: Table, rows: list[Array]) -> list[Array]:
    """The last glider seen, tracked back through whatever made it; everything, if all of it glides."""
    places = [table.site[found] for found in rows]
    gliding = [table.kind[found] == Behaviour.GLIDER for found in rows]
    seen = [index for index, mask in enumerate(gliding) if mask.any()]
    if not seen or all(mask.all() for mask in gliding):
        return places
    start = seen[-1]
    for order in (range(start, -1, -1), range(start, len(rows))):
        centre = places[start][0] if order.step > 0 else places[start][gliding[start]][0]
        for index in order:
            if len(cells := places[index]):
                distances = np.abs(cells - centre).max(axis=1)
                places[index] = cells[distances <= distances.min() + _GLIDER_REACH]
                centre = places[index].mean(axis=0)
    return places


def extent(table: Table, space: Space) -> Array:
    """The corners of the run's space where it has walls, and elsewhere of all its cells."""
    ends = [
        (-at, side - 1 - at) if side else (line.min(), line.max()) if len(line) else (0, 0)
        for line, side, at in zip(table.site.T, space.sides, table.origin, strict=True)
    ]
    corners: Array = np.array(ends, float).T + np.array([[-0.5], [0.5]], dtype=float)
    return corners
