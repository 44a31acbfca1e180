"""What the camera should keep in view, moment by moment."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import ceil, floor, hypot
from typing import NamedTuple

import numpy as np

from ..analysis.kinds import Behaviour
from ..lattices import Array
from ..packing import firsts
from ..spaces import Space
from .marks import Sort, of_sort, ribbon_ends
from .streams import streams
from .table import FOREVER, Header, Table

_SAMPLE = 6000  # rows of a moment that are enough to find its outline
_GLIDER_REACH = 7  # sites around a glider that are followed with it
_CLOSE_UP, _CLOSE_GENERATIONS = 0.4, 9  # the share of the paths that stays in view at an impact, and for how long
_OPENING = 0.75  # the share before it, when their tails may run out of the picture
_STREAM_SHOWN = 1.5  # gliders of a stream, at least, beyond what stays
_WAKE = 4.5  # sites
_MOST_RIBBONS = 32
_BOX = np.array(list(product((0, 1), repeat=3)), float)
_MOST_SHEET = 2.6  # times as wide as the cells, for a barrier to be shown whole


class Shown(NamedTuple):
    """What is switched on that takes room in the picture."""

    stack: int = 0  # generations
    ribbons: int = 0  # generations
    sheets: bool = False


def moments(table: Table, generations: Array, move: str, shown: Shown) -> list[Array]:
    """For each time, the places worth seeing from the time before it to the time after. None is empty."""
    edges = np.concatenate([generations[:1], (generations[1:] + generations[:-1]) / 2, generations[-1:]])
    rows, stack = [_sample_rows(table, min(span), max(span), shown.stack) for span in pairwise(edges)], shown.stack
    if stack:
        places = [_stack_ends(table, found, ceil(now), stack) for found, now in zip(rows, edges[1:], strict=True)]
    elif move == "follow":
        places = _around_last_glider(table, rows)
        places = _with_wakes(table, places, generations, shown.ribbons)
    elif move == "collision":
        story = _story(table, generations, shown.ribbons)
        places = [np.vstack([table.site[found], more]) for found, more in zip(rows, story, strict=True)]
    else:
        places = _without_far_gliders(table, rows)
    places = _without_gaps(places)
    return _with_sheets(table, places) if shown.sheets and move != "follow" else places


def subject(table: Table, hinted: Sequence[Sequence[int]] | None) -> Array:
    """The corners of the box that is hinted, or else of the one around the last cells that there are."""
    if hinted:
        low, high = np.sort(np.array(hinted, np.int64) - table.origin, axis=0)
    else:
        rows = table.rows(int(np.flatnonzero(table.history.populations).max(initial=0)))
        cells = table.site[rows] if len(rows) else np.zeros((1, 3))
        low, high = cells.min(axis=0), cells.max(axis=0)
    corners: Array = low + _BOX * (high - low)
    return corners


def cells_within(table: Table, generations: Array, corners: Array) -> list[Array]:
    """For each time, the cells in a box."""
    moments = []
    for generation in generations.round().astype(np.int64).tolist():
        cells = table.site[table.rows(generation)]
        moments.append(cells[((cells >= corners.min(axis=0)) & (cells <= corners.max(axis=0))).all(axis=1)])
    return moments


def standing_generation(table: Table, corners: Array) -> int:
    """One in which what a box holds stands finished: the middle of a long stretch with the same, large count."""
    times = np.unique(np.linspace(0, table.generations, 200).round())
    counts = np.array([len(cells) for cells in cells_within(table, times, corners)], np.int64)
    starts = np.flatnonzero(firsts(counts))
    lengths = np.diff(starts, append=len(counts))
    best = int((lengths * counts[starts]).argmax())
    return int(times[starts[best] + lengths[best] // 2])


def paths(table: Table) -> Array:
    """From a collision, the way to where each glider came from, and to where each goes."""
    ribbons = of_sort(table.marks, Sort.RIBBON)
    return np.array([ribbon.vector * (1 if ribbon.since else -1) for ribbon in ribbons], float).reshape(-1, 3)


def _story(table: Table, generations: Array, length: int) -> list[Array]:
    """For each time, the place of the first impact and the ribbons' ends, which are drawn in towards that impact."""
    if not (flashes := of_sort(table.marks, Sort.FLASH)):
        return [np.empty((0, 3))] * len(generations)
    impact, ribbons, story = flashes[0], of_sort(table.marks, Sort.RIBBON)[:_MOST_RIBBONS], []
    for now in generations.tolist():
        ends = [end for ribbon in ribbons if length for end in ribbon_ends(ribbon, now, length)]
        widest = 1 if now > impact.since else _OPENING
        share = widest - (widest - _CLOSE_UP) * np.exp(-(((now - impact.since) / _CLOSE_GENERATIONS) ** 2))
        story.append(impact.place + (np.array([impact.place, *ends], float) - impact.place) * share)
    return story


def _with_wakes(table: Table, places: list[Array], generations: Array, length: int) -> list[Array]:
    """With the first few sites of the ribbon behind each glider that is in view."""
    ribbons, widened = of_sort(table.marks, Sort.RIBBON)[-_MOST_RIBBONS:] if length else [], []
    for cells, now in zip(places, generations.tolist(), strict=True):
        wakes = (ribbon_ends(each, now, min(length, _WAKE / (hypot(*each.vector) or 1))) for each in ribbons)
        near = [ends for ends in wakes if len(ends) and (np.abs(cells - ends[1]).max(axis=1) < _GLIDER_REACH / 2).any()]
        widened.append(np.vstack([cells, *near]))
    return widened


def _with_sheets(table: Table, places: list[Array]) -> list[Array]:
    """Whole, if that leaves the cells large enough. Else the part of each that is nearest to them."""
    if not (sheets := of_sort(table.marks, Sort.SHEET)):
        return places
    corners = np.concatenate([sheet.place + _BOX * sheet.vector for sheet in sheets])
    widest = max(np.ptp(cells, axis=0).max() for cells in places)
    if np.ptp(corners, axis=0).max() <= _MOST_SHEET * max(widest, 10):
        return [np.vstack([cells, corners]) for cells in places]
    return [
        np.vstack([cells, *(cells.mean(axis=0).clip(sheet.place, sheet.place + sheet.vector) for sheet in sheets)])
        for cells in places
    ]


def extent(table: Table, space: Space, shown: Shown) -> Array:
    """The corners of the run's space where it has walls, and elsewhere of all that it ever shows."""
    ends = []
    for column, side, at in zip(table.site.T, space.sides, table.origin, strict=True):
        if side:
            ends.append((-at, side - 1 - at))
        else:
            ends.append((column.min(), column.max()) if len(column) else (0, 0))
    corners = np.array(ends, float).T + np.array([[-0.5], [0.5]], dtype=float)
    others = [
        sheet.place + np.outer((0, 1), sheet.vector) for sheet in of_sort(table.marks, Sort.SHEET) if shown.sheets
    ]
    others += [ribbon_ends(ribbon, 0, FOREVER) for ribbon in of_sort(table.marks, Sort.RIBBON) if shown.ribbons]
    places = np.vstack([corners, *others])
    return np.array([places.min(axis=0), places.max(axis=0)], float)


def _without_gaps(places: list[Array]) -> list[Array]:
    """A moment without cells takes those of the last one that had any, or else of the first."""
    latest, filled = next((cells for cells in places if len(cells)), np.zeros((1, 3))), []
    for cells in places:
        latest = cells if len(cells) else latest
        filled.append(latest)
    return filled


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
    if len(staying) in (0, sum(map(len, rows))):
        return places
    low, high = staying.min(axis=0), staying.max(axis=0)
    reach = max(6 + min(0.25 * (high - low).max(), 14), _STREAM_SHOWN * streams(table).spacing)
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
