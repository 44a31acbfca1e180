"""Step every pattern of a `Batch` on its own, in unbounded space.

Patterns of like size are stepped together as `Lanes`, each in a window with a margin round it. One that reaches the
edge of its window is stepped again from the start, with twice the margin. Patterns that are too sparse or too few to
be worth their windows are lined up far apart, and stepped as one pattern.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple, Protocol

import numpy as np

from ..batch import Batch
from ..history import History
from ..lattices import Array, Vector, vector
from ..packing import unravel
from ..pattern import Pattern
from ..rules import Rule
from .lanes import LANES, Lanes

# Costs, in about nanoseconds.
_SITE_COST = 0.25  # one site of a window, for one generation
_KEY_COST = 18.0  # one neighbour of a cell in a lineup, for one generation
_LAYOUT_COST = 600_000  # laying out one set of lanes
_CHEAP_WINDOW = 1000  # a window that costs no more than this beyond a lineup is not called sparse

_FIRST_MARGIN = 2
_SIZE_RATIO = 1.2  # patterns are of like size if their longest sides are within about this factor


class Unbounded(Protocol):
    """A `World` in unbounded space. That class is built on the steppers, so it cannot be imported here."""

    @property
    def rule(self) -> Rule: ...

    def advance(self, pattern: Pattern, generations: int) -> Pattern: ...

    def run(self, pattern: Pattern, generations: int) -> History: ...


class _Share(NamedTuple):
    """The indices of patterns that are stepped together, and the shape of each one's window; None for a lineup."""

    indices: Array
    window: Vector | None


def advance_batch(batch: Batch, world: Unbounded, generations: int) -> Batch:
    """The patterns after some generations. Those that die are left out, and the order may change."""
    return _step(batch, world, generations, trace=False)[0]


def trace_batch(batch: Batch, world: Unbounded, generations: int) -> list[Batch]:
    """What `advance_batch` gives for 1, 2, ... `generations`."""
    return _step(batch, world, generations, trace=True)


def _step(batch: Batch, world: Unbounded, generations: int, trace: bool) -> list[Batch]:
    results: list[list[Batch]] = [[] for _ in range(generations if trace else 1)]
    waiting, margin = batch, _FIRST_MARGIN
    while len(waiting):
        margin, spills = min(margin, generations), []
        for indices, window in _shares(waiting, world.rule, margin, generations):
            share = waiting if len(indices) == len(waiting) else waiting.take(indices)
            if window:
                stepped, spilled = _step_in_lanes(share, world.rule, window, margin, generations, trace)
                spills.append(share.take(spilled))
            else:
                stepped = _step_lined_up(share, world, generations, trace)
            for parts, part in zip(results, stepped, strict=True):
                parts.append(part)
        waiting, margin = Batch.joined(spills), 2 * margin
    return [Batch.joined(parts) for parts in results]


def _shares(batch: Batch, rule: Rule, margin: int, generations: int) -> Iterator[_Share]:
    """The cheapest way to step each pattern."""
    windows = batch.sides + 2 * margin * np.array([[1], [1], [not rule.lattice.flat]], np.int64)
    lineup_costs = _KEY_COST * len(rule.lattice.offsets) * batch.sizes
    in_lineup = _SITE_COST * windows.prod(axis=0, dtype=float) > lineup_costs + _CHEAP_WINDOW
    for indices, window in _by_size(windows, ~in_lineup, generations):
        lane_cost = _SITE_COST * prod(window) * (len(indices) + LANES) + _LAYOUT_COST / generations
        if lane_cost < lineup_costs[indices].sum(dtype=float):
            yield _Share(indices, window)
        else:
            in_lineup[indices] = True
    if in_lineup.any():
        yield _Share(np.flatnonzero(in_lineup), None)


def _by_size(windows: Array, wanted: Array, generations: int) -> list[tuple[Array, Vector]]:
    """The `wanted` patterns in sets of like size, the largest first, each with a window that holds any of the set."""
    grades = np.ceil(np.log(windows.max(axis=0)) / np.log(_SIZE_RATIO))
    sets: list[tuple[Array, Vector]] = []
    for grade in np.unique(grades[wanted])[::-1]:
        indices = np.flatnonzero((grades == grade) & wanted)
        window = vector(windows[:, indices].max(axis=1))
        if sets:
            # Join the set before, if the sites that this wastes cost less than another layout.
            larger, larger_window = sets[-1]
            shared = vector(np.maximum(window, larger_window))
            waste = len(indices) * (prod(shared) - prod(window)) + len(larger) * (prod(shared) - prod(larger_window))
            if _SITE_COST * waste * generations < _LAYOUT_COST:
                sets.pop()
                indices, window = np.sort(np.append(larger, indices)), shared
        sets.append((indices, window))
    return sets


def _step_in_lanes(
    batch: Batch, rule: Rule, window: Vector, margin: int, generations: int, trace: bool
) -> tuple[list[Batch], Array]:
    """The results for the patterns that stayed inside their windows, and for each pattern whether it did not."""
    origins = batch.low - (np.array(window, np.int64)[:, None] - batch.sides) // 2
    strides = np.array([window[1] * window[2], window[2], 1], np.int64)
    bases = np.arange(len(batch), dtype=np.int64) * prod(window) - strides @ origins
    lanes = Lanes(rule, window, len(batch), strides @ batch.columns + bases.repeat(batch.sizes), batch.states)
    listings = []
    for done in range(generations):
        lanes.step(walls_empty=done < margin)
        if trace or done + 1 == generations:
            listings.append(lanes.cells())
    spilled, results = lanes.spilled, []
    for sites, states in listings:
        if spilled.any():
            exact = ~spilled[sites // prod(window)]
            sites, states = sites[exact], states[exact]
        places = unravel(sites, (len(batch), *window))
        indices, columns = places[0], places[1:]
        by_index = Batch.from_cells(indices, columns, states)
        columns += origins[:, by_index.ids].repeat(by_index.sizes, axis=1)
        results.append(Batch(batch.ids[by_index.ids], by_index.sizes, columns, states))
    return results, spilled


def _step_lined_up(batch: Batch, world: Unbounded, generations: int, trace: bool) -> list[Batch]:
    lineup, results = batch.lined_up(generations), []
    for later in world.run(lineup.pattern, generations)[1:] if trace else [world.advance(lineup.pattern, generations)]:
        columns = later.cells.T.copy()
        indices = columns[0] // lineup.pitch
        columns[0] -= lineup.shifts[indices]
        results.append(Batch.from_cells(batch.ids[indices], columns, later.states))
    return results
