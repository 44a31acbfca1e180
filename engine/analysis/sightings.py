"""Regularities among the pieces of a whole run: gliders in flight, and pieces that keep coming back."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..history import History
from ..lattices import SQUARE, Array, vector
from ..packing import among, firsts, group_numbers
from ..pattern import Pattern
from ..spaces import Slab, Space
from ..world import World
from .clusters import TOUCHING, Cells, Shapes, clusters, ranges, scramble
from .recognition import Kind, Motion, generations, kind_of

VISITS = 6  # to one place by one piece in a period, at most
GUESSES = 8  # at the period of a whole run that its populations suggest


class Pieces(NamedTuple):
    """Sets of touching cells, each in one generation."""

    when: Array
    corners: Array
    hashes: Array
    sizes: Array

    @staticmethod
    def of(shapes: Shapes, cells: Cells) -> "Pieces":
        return Pieces(cells.when[shapes.rows[shapes.starts]], shapes.corners, shapes.hashes, shapes.sizes)

    @staticmethod
    def joined(tables: Sequence["Pieces"]) -> "Pieces":
        return Pieces(*(np.concatenate(column, axis=-1) for column in zip(*tables, strict=True)))


class Flight(NamedTuple):
    """Every step that a glider can take, in any phase and orientation, as the pieces before and after it.

    A step is a run of `counts` pieces.
    """

    pieces: Pieces
    counts: Array
    poses: Array  # the hash of the whole glider before each step


@lru_cache(maxsize=256)
def flight(glider: Pattern, period: int, world: World, seen_in: World) -> Flight:
    """The steps of a glider of `world`, with its pieces as they look in the world `seen_in`."""
    frames = list(generations(glider, world, period))
    symmetries = np.array((SQUARE if isinstance(world.space, Slab) else world.rule.lattice).symmetries, np.int64)
    # Generations 2k and 2k + 1 are step k.
    one = Cells.of(*(frame for t in range(period) for frame in frames[t : t + 2]))
    when = (one.when + 2 * period * np.arange(len(symmetries), dtype=np.int64)[:, None]).ravel()
    cells = Cells(np.hstack(list(symmetries @ one.columns)), np.tile(one.states, len(symmetries)), when)
    poses, unlike = np.unique(Shapes(cells, when, seen_in).hashes[::2], return_index=True)
    cells = cells.take(np.flatnonzero(np.isin(when // 2, unlike)))
    pieces = Pieces.of(Shapes(cells, clusters(cells, TOUCHING, seen_in.space), seen_in), cells)
    order = pieces.when.argsort()
    counts = np.bincount(pieces.when // 2)
    return Flight(Pieces(*(column[..., order] for column in pieces)), counts[counts > 0], poses)


def flying(pieces: Pieces, flights: Sequence[Flight], space: Space) -> Array:
    """The rows of the pieces that take part in a step of one of the gliders."""
    if not flights:
        return np.empty(0, np.int64)
    steps, counts = Pieces.joined([f.pieces for f in flights]), np.concatenate([f.counts for f in flights])
    rows = np.flatnonzero(among(pieces.hashes, np.sort(steps.hashes)))
    rows = rows[pieces.hashes[rows].argsort()]
    when, corners, hashes, _ = (column[..., rows] for column in pieces)
    marks = _marks(when, corners, hashes, space)
    order = marks.argsort()

    # Try each step wherever the run has its rarest piece.
    low, high = (hashes.searchsorted(steps.hashes, side) for side in ("left", "right"))
    starts = np.cumsum(counts, dtype=np.int64) - counts
    rarest = np.lexsort((high - low, group_numbers(counts)))[starts]
    sightings = (high - low)[rarest]
    tried, heads = group_numbers(sightings), ranges(low[rarest], sightings)
    attempt, parts = group_numbers(counts[tried]), ranges(starts[tried], counts[tried])
    seen, own = heads[attempt], rarest[tried][attempt]
    wanted = _marks(
        when[seen] + steps.when[parts] - steps.when[own],
        corners[:, seen] + steps.corners[:, parts] - steps.corners[:, own],
        steps.hashes[parts],
        space,
    )
    nearest = order.take(marks[order].searchsorted(wanted), mode="clip")
    missing = np.bincount(attempt, marks[nearest] != wanted)
    found: Array = rows[nearest[missing[attempt] == 0]]
    return found


def _marks(when: Array, corners: Array, hashes: Array, space: Space) -> Array:
    if space.wraps:
        corners = corners % np.array(space.sides, np.int64)[:, None]
    marks: Array = scramble(*corners, when) + hashes
    return marks


def intervals(pieces: Pieces, last: int) -> Array:
    """For each piece, the least interval at which it keeps coming back to its place, or 0.

    Three visits are enough, but a speck could make them by chance: it needs four, or all that generations 0
    to `last` have room for.
    """
    places = scramble(*pieces.corners) + pieces.hashes
    order = np.lexsort((pieces.when, places))
    place = np.cumsum(firsts(places[order]), dtype=np.int64)
    regular = np.flatnonzero(np.bincount(place)[place] >= 3)
    order, place = order[regular], place[regular]
    when, sizes = pieces.when[order], pieces.sizes[order]
    visits = place * 4 * (last + 1) + when
    least = np.zeros(len(order), np.int64)
    for skip in range(1, VISITS + 1):
        first = np.flatnonzero((place[skip:] == place[:-skip]) & (least[:-skip] == 0))
        gap = when[first + skip] - when[first]
        whole_run = (when[first] < gap) & (when[first] + 3 * gap > last)
        sure = (sizes[first] > 3) | whole_run | among(visits[first] + 3 * gap, visits)
        sure &= among(visits[first] + 2 * gap, visits)
        first, gap = first[sure], gap[sure]
        for turn in range(4):
            due = visits[first] + turn * gap
            rows = np.minimum(visits.searchsorted(due), len(visits) - 1)
            better = (visits[rows] == due) & ((least[rows] == 0) | (gap < least[rows]))
            least[rows[better]] = gap[better]
    periods = np.zeros(len(places), np.int64)
    periods[order] = least
    return periods


def recurrence(history: History) -> Motion:
    """How the whole seed comes back within the run, or else `unresolved`."""
    populations = history.populations
    again = np.flatnonzero((populations[1:] == populations[0]) & (populations[1:] > 0)) + 1
    likely = (period for period in again.tolist() if np.array_equal(populations[period:], populations[:-period]))
    for period in islice(likely, GUESSES):
        seed, later = history[0], history[period]
        moved = vector(later.cells[0] - seed.cells[0])
        if later == seed.shift(moved):
            return Motion(kind_of(period, moved), period, moved)
    return Motion(Kind.UNRESOLVED)
