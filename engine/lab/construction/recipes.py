"""Every way to make or erase the dot at the origin: each reaction, in each orientation that suits the dot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...jobs import Job
from ...lattices import Array
from ...packing import Packing, among, distinct, firsts
from ..bodies import Body
from .clashes import flight_clashes, reaction_clashes
from .dots import Reaction
from .traffic import LONG_AGO

NEVER = 10**6  # a generation


class Recipe(NamedTuple):
    """A reaction, turned and then shifted. It may start at `delay`, and any number of the dot's periods later."""

    reaction: Reaction
    matrix: Array
    shift: Array
    delay: int

    def glider_cells(self, generation: int) -> Array:
        """Where its gliders are, at or before its start."""
        cells = []
        for glider in self.reaction.gliders:
            laps, phase = divmod(generation, glider.period)
            cells.append(glider.phases[phase].cells + [laps * step for step in glider.displacement])
        placed: Array = np.concatenate(cells) @ self.matrix.T + self.shift
        return placed


class Neighbours(NamedTuple):
    """The places that some recipe at one place would clash with, and the row of each in the tables of clashes."""

    places: Array
    rows: Array


@dataclass(frozen=True, eq=False)
class Recipes:
    """Those for one dot at one pitch, as arrays. Generations count from a recipe's start."""

    each: list[Recipe]
    period: int  # of the dot
    delays: Array
    impacts: Array
    ends: Array
    boxes: Array  # [recipe, box], as `traffic` describes them
    neighbours: list[Neighbours]  # for each place
    first_clashes: Array  # [row, recipe]: `NEVER` if there is none
    last_clashes: Array  # likewise, `-NEVER`


def recipes_job(reactions: list[Reaction], dot: Body, pitch: int, places: Array) -> Job[Recipes]:
    """`places` are the distinct points of all the shapes, in sorted order."""
    spans = np.ptp(places, axis=0)
    strides = np.array([(2 * spans[1] + 1) * (2 * spans[2] + 1), 2 * spans[2] + 1, 1], np.int64)
    each: list[Recipe] = []
    boxes, clashes = [], []
    for reaction in reactions:
        placings = reaction.placings(dot)
        matrices, shifts, _ = (np.array(column, np.int64) for column in zip(*placings, strict=True))
        steps, first, last = _clashes_of(reaction, pitch, spans)
        turned = steps @ matrices.swapaxes(1, 2)
        turns, rows = np.nonzero((abs(turned) <= spans).all(axis=2))
        clashes.append(np.array([turned[turns, rows] @ strides, turns + len(each), first[rows], last[rows]], np.int64))
        boxes.append(_boxes(reaction, matrices, shifts))
        each += [Recipe(reaction, *placing) for placing in placings]
        yield 0.0
    keys, numbers, first, last = np.concatenate(clashes, axis=1)
    neighbours, used = yield from _neighbours_job(places @ strides, distinct(keys))
    first_clashes, last_clashes = (np.full((len(used), len(each)), end, np.int32) for end in (NEVER, -NEVER))
    kept = among(keys, used)
    entries = used.searchsorted(keys[kept]), numbers[kept]
    first_clashes[entries], last_clashes[entries] = first[kept], last[kept]
    times = np.array([(one.delay, one.reaction.hit.impact, one.reaction.hit.settled) for one in each], np.int64)
    delays, impacts, ends = times.T
    return Recipes(
        each, dot.period, delays, impacts, ends, np.concatenate(boxes), neighbours, first_clashes, last_clashes
    )


def _neighbours_job(places: Array, steps: Array) -> Job[tuple[list[Neighbours], Array]]:
    """Both are sorted keys. Also returns the steps that lead from any place to another, which the rows count."""
    found = []  # for each place: the others, and the number of the step to each
    is_used = np.zeros(len(steps), bool)
    for number, place in enumerate(places):
        if len(steps) < len(places):
            taken, others = _matches(place + steps, places)
        else:
            others, taken = _matches(places - place, steps)
        found.append((others, taken))
        is_used[taken] = True
        if number % 256 == 255:
            yield 0.0
    rows = is_used.cumsum(dtype=np.int64) - 1
    return [Neighbours(others, rows[taken]) for others, taken in found], steps[is_used]


def _matches(keys: Array, ordered: Array) -> tuple[Array, Array]:
    """The indices of the keys that the sorted array holds, and where it holds them."""
    at = ordered.searchsorted(keys)
    held = np.flatnonzero(ordered.take(at, mode="clip") == keys)
    return held, at[held]


def _clashes_of(reaction: Reaction, pitch: int, spans: Array) -> tuple[Array, Array, Array]:
    """The steps to the dots that it clashes with, its own included, and the first and last generation for each."""
    own = np.array([[0, 0, 0, 0], [reaction.hit.settled - 1, 0, 0, 0]], np.int64)
    tables = [own, reaction_clashes(reaction, pitch)]
    for glider in reaction.gliders:
        steps, first, last = _first_and_last(flight_clashes(reaction, glider, pitch))
        stretch = np.column_stack([np.append(first, last), np.tile(steps, (2, 1))])
        repeat = np.array([pitch * glider.period, *glider.displacement], np.int64) * reaction.dot.period
        # It has left the shapes' box once it is out on any axis along which it moves.
        reach = np.sort(spans)[-np.count_nonzero(glider.displacement)] + abs(steps).max(initial=0)
        tables.append((stretch - np.arange(reach + 1, dtype=np.int64)[:, None, None] * repeat).reshape(-1, 4))
    return _first_and_last(np.concatenate(tables))


def _first_and_last(clashes: Array) -> tuple[Array, Array, Array]:
    columns = np.roll(clashes.T, -1, axis=0)
    packing = Packing(columns)
    keys = np.sort(packing.pack(columns))
    starts = firsts(keys // packing.shape[3])
    first, last = packing.unpack(keys[starts]), packing.unpack(keys[np.roll(starts, -1)])
    return first[:3].T, first[3], last[3]


def _boxes(reaction: Reaction, matrices: Array, shifts: Array) -> Array:
    """[placing, box]: one for each glider until the impact, and one for all that follows."""
    hit = reaction.hit
    busy = reaction.cells[reaction.cells[:, 0] >= hit.impact - 1, 1:]
    envelopes = [*(glider.envelope for glider in reaction.gliders), (busy.min(axis=0), busy.max(axis=0), (0, 0, 0))]
    times = [*[(LONG_AGO, hit.impact - 1)] * len(reaction.gliders), (hit.impact - 1, hit.settled - 1)]
    one, other, velocities = np.array(envelopes, float).swapaxes(0, 1)[:, None] @ matrices.swapaxes(1, 2)
    low, high = np.minimum(one, other) + shifts[:, None], np.maximum(one, other) + shifts[:, None]
    return np.concatenate([low, high, velocities, np.tile(times, (len(matrices), 1, 1))], axis=2)
