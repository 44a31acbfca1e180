"""What can be told only by comparing the generations of a run: gliders in flight, and pieces that keep coming back.

A *piece* is a set of touching cells in one generation. A glider may be several pieces, and may pass so near to other
things that it cannot be tried on its own. So each *step* that it can take is listed as the pieces before and after,
and the run is searched for places that have all the pieces of one step.

The parts of a gun or a shuttle do not repeat on their own at all. They are known by being seen in the same place at
regular intervals.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..batch import hash_columns, joined_ranges, starts_of
from ..lattices import SQUARE, Array
from ..packing import among, firsts, group_numbers
from ..pattern import Pattern
from ..spaces import Slab, Space
from ..world import World
from .clusters import TOUCHING, clusters
from .groups import Cells, Groups
from .orientations import symmetry_matrices
from .repeats import each_generation

MAX_VISITS = 6  # to one place by one piece in a period
SPECK = 3  # cells in a piece so small that it may come back by chance


class Pieces(NamedTuple):
    """A table of pieces: each one's generation, corner, form and number of cells."""

    when: Array
    corners: Array  # [axis, piece]
    hashes: Array
    sizes: Array

    @staticmethod
    def of(groups: Groups, cells: Cells) -> Pieces:
        """From the groups that were made of these cells."""
        return Pieces(cells.when[groups.first_rows], groups.corners, groups.hashes, groups.sizes)

    @staticmethod
    def joined(tables: Sequence[Pieces]) -> Pieces:
        return Pieces(*(np.concatenate(column, axis=-1) for column in zip(*tables, strict=True)))

    def take(self, rows: Array) -> Pieces:
        return Pieces(*(column[..., rows] for column in self))


class GliderSteps(NamedTuple):
    """Every step that a glider can take, in any phase and orientation. Step i is the next `counts[i]` pieces."""

    pieces: Pieces
    counts: Array
    hashes: Array  # the forms that the whole glider can have


@lru_cache(maxsize=256)
def glider_steps(glider: Pattern, period: int, world: World, seen_in: World) -> GliderSteps:
    """The steps of a glider of `world`, with its pieces as they look in the world `seen_in`."""
    phases = list(each_generation(glider, world, period))
    # All steps are laid out as one list of cells, in which generations 2k and 2k + 1 are before and after step k.
    unturned = Cells.of(*(phase for time in range(period) for phase in phases[time : time + 2]))
    matrices = symmetry_matrices(SQUARE if isinstance(world.space, Slab) else world.rule.lattice)
    cells = Cells(
        np.hstack(list(matrices @ unturned.columns)),
        np.tile(unturned.states, len(matrices)),
        (unturned.when + 2 * period * np.arange(len(matrices), dtype=np.int64)[:, None]).ravel(),
    )
    # Steps that start from the same form are the same step.
    forms_before = Groups.by_label(cells, cells.when, seen_in).hashes[::2]
    hashes, distinct_steps = np.unique(forms_before, return_index=True)
    cells = cells.take(np.flatnonzero(np.isin(cells.when // 2, distinct_steps)))

    pieces = Pieces.of(Groups.by_label(cells, clusters(cells, TOUCHING, seen_in.space), seen_in), cells)
    counts = np.bincount(pieces.when // 2)
    return GliderSteps(pieces.take(pieces.when.argsort()), counts[counts > 0], hashes)


def pieces_in_flight(pieces: Pieces, gliders: Sequence[GliderSteps], space: Space) -> Array:
    """The rows of the pieces that take part in a step of one of the gliders."""
    if not gliders:
        return np.empty(0, np.int64)
    models = Pieces.joined([glider.pieces for glider in gliders])
    counts = np.concatenate([glider.counts for glider in gliders])
    rows = np.flatnonzero(among(pieces.hashes, np.sort(models.hashes)))
    rows = rows[pieces.hashes[rows].argsort()]
    candidates = pieces.take(rows)

    needed, trials = _needed_pieces(candidates, models, counts)
    matches = _find(needed, candidates, space)
    missing = np.bincount(trials, weights=matches < 0)
    in_flight: Array = rows[matches[missing[trials] == 0]]
    return in_flight


def _needed_pieces(candidates: Pieces, models: Pieces, counts: Array) -> tuple[Pieces, Array]:
    """A trial lays a step over a candidate that matches its rarest piece. The candidates are sorted by hash.

    Returns the pieces that all the trials need the run to have, and for each the number of its trial.
    """
    first_match = candidates.hashes.searchsorted(models.hashes, "left")
    match_counts = candidates.hashes.searchsorted(models.hashes, "right") - first_match
    step_starts = starts_of(counts)
    rarest = np.lexsort((match_counts, group_numbers(counts)))[step_starts]  # for each step, a row of the models

    # For each trial: its step, and the candidate that it is laid over.
    steps = group_numbers(match_counts[rarest])
    anchors = joined_ranges(first_match[rarest], match_counts[rarest])
    delays = candidates.when[anchors] - models.when[rarest[steps]]
    shifts = candidates.corners[:, anchors] - models.corners[:, rarest[steps]]

    trials = group_numbers(counts[steps])
    needed = models.take(joined_ranges(step_starts[steps], counts[steps]))
    return needed._replace(when=needed.when + delays[trials], corners=needed.corners + shifts[:, trials]), trials


def _find(wanted: Pieces, pieces: Pieces, space: Space) -> Array:
    """For each wanted piece, the row of `pieces` with the same form, place and generation, or -1."""
    wanted_hashes, hashes = _sighting_hashes(wanted, space), _sighting_hashes(pieces, space)
    order = hashes.argsort()
    nearest = order.take(hashes[order].searchsorted(wanted_hashes), mode="clip")
    return np.where(hashes[nearest] == wanted_hashes, nearest, -1)


def _sighting_hashes(pieces: Pieces, space: Space) -> Array:
    corners = pieces.corners % np.array(space.sides, np.int64)[:, None] if space.wraps else pieces.corners
    hashes: Array = hash_columns(*corners, pieces.when) + pieces.hashes
    return hashes


def return_periods(pieces: Pieces, last: int) -> Array:
    """For each piece, the least interval at which it keeps coming back to its place, or 0. The run ends at `last`.

    Three evenly spaced visits are enough, but a speck needs four, or all that the run has room for.
    A piece may visit its place several times in a period, so the time to each of its next few visits is tried.
    """
    rows, places = _frequent_visits(pieces)
    when, is_speck = pieces.when[rows], pieces.sizes[rows] <= SPECK
    # (place, generation) as one sorted number, with room to look three intervals ahead within a place.
    visits = places * 4 * (last + 1) + when
    least = np.zeros(len(rows), np.int64)
    for ahead in range(1, MAX_VISITS + 1):
        starts = np.flatnonzero((places[ahead:] == places[:-ahead]) & (least[:-ahead] == 0))
        intervals = when[starts + ahead] - when[starts]
        has_third = among(visits[starts] + 2 * intervals, visits)
        has_fourth = among(visits[starts] + 3 * intervals, visits)
        no_room_for_fourth = (when[starts] < intervals) & (when[starts] + 3 * intervals > last)
        regular = has_third & (~is_speck[starts] | has_fourth | no_room_for_fourth)
        _note_intervals(least, visits, starts[regular], intervals[regular])
    periods = np.zeros(len(pieces.when), np.int64)
    periods[rows] = least
    return periods


def _frequent_visits(pieces: Pieces) -> tuple[Array, Array]:
    """The rows of the pieces that are in one place three times or more, in order, and each place's number."""
    place_hashes = hash_columns(*pieces.corners) + pieces.hashes
    rows = np.lexsort((pieces.when, place_hashes))
    places = np.cumsum(firsts(place_hashes[rows]), dtype=np.int64)
    frequent = np.flatnonzero(np.bincount(places)[places] >= 3)
    return rows[frequent], places[frequent]


def _note_intervals(least: Array, visits: Array, starts: Array, intervals: Array) -> None:
    """Write each interval into `least` for the first four visits of its series, unless they have a shorter one."""
    for number in range(4):
        due = visits[starts] + number * intervals
        rows = np.minimum(visits.searchsorted(due), len(visits) - 1)
        better = (visits[rows] == due) & ((least[rows] == 0) | (intervals < least[rows]))
        least[rows[better]] = intervals[better]
