"""Each glider of a run, from the generation in which it forms to the one in which it meets something.

The gliding cells of each generation fall into *sightings* of cells that are near one another. Two sightings in
successive generations are the same glider if they touch each other and nothing else. Where gliders pass so near that
they make one sighting, each is followed on by the cells that its period predicts.

A glider that sheds sparks falls into several sightings in some phases. So the cells that are left over are tried again
with a longer reach, and last of all come the gliders that were not seen for a whole period.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..batch import joined_ranges
from ..history import History
from ..jobs import Job
from ..lattices import Array
from ..packing import Packing, firsts
from ..spaces import UNBOUNDED
from ..world import World
from .clusters import SHARING, TOUCHING, clusters, connected_components
from .groups import Cells, Groups
from .kinds import Behaviour
from .spans import Spans

_SHORTEST = 4  # generations; a glider that is seen in fewer is a passing form of the action
_TRACKS_AT_ONCE = 500
_PASSES = (SHARING, True), (3 * SHARING, True), (SHARING, False)  # a reach, and whether a glider must be seen to repeat


class Track(NamedTuple):
    """A glider's middle moves along a straight line, but for its wobble."""

    first: int  # generation
    last: int
    start: Array
    velocity: Array

    def at(self, generation: float) -> Array:
        place: Array = self.start + self.velocity * (generation - self.first)
        return place


class Tracks(NamedTuple):
    each: list[Track]  # in the order in which they begin
    born_in: Array  # for each lifetime, the number of the track in which it begins, or -1

    def means(self, values: Array) -> Array:
        """For each track, the mean of a value over the lifetimes that begin in it."""
        sums, counts = (np.bincount(self.born_in + 1, each, len(self.each) + 1)[1:] for each in (values, None))
        means: Array = sums / np.maximum(counts, 1)
        return means


def tracks_job(history: History, world: World, spans: Spans) -> Job[Tracks]:
    """`spans` tell which cells glide. A glider that crosses a torus's seam begins another track."""
    born_in, gliding = np.full(len(history.births), -1, np.int64), spans.kind == Behaviour.GLIDER
    if not gliding.any():
        return Tracks([], born_in)
    lengths = spans.until[gliding] - spans.since[gliding]
    lifetimes, when = spans.lifetime[gliding].repeat(lengths), joined_ranges(spans.since[gliding], lengths)
    cells = Cells(history.sites.T.take(lifetimes, axis=1), np.ones(len(when), np.uint8), when)
    tracks: list[Track] = []
    track_of_cell, index = np.full(len(when), -1, np.int64), _CellIndex(cells)
    for number, (reach, must_repeat) in enumerate(_PASSES):
        for done, (rows, track, period) in enumerate(
            _candidates(cells, np.flatnonzero(track_of_cell < 0), reach, world)
        ):
            if not done % _TRACKS_AT_ONCE:
                yield (number + 0.5) / len(_PASSES)
            if (must_repeat and not period) or (track_of_cell[rows] >= 0).any():  # or an earlier track led through here
                continue
            if period:
                step = np.append(period, np.rint(track.velocity * period)).astype(np.int64)
                rows = np.append(rows, index.flight(rows[when[rows] > track.last - period], step))
            track_of_cell[rows] = len(tracks)
            tracks.append(track._replace(last=int(when[rows].max())))
    order = np.argsort([track.first for track in tracks], kind="stable")
    newborn = when == history.births[lifetimes]
    born_in[lifetimes[newborn]] = np.append(order.argsort(), -1)[track_of_cell[newborn]]
    return Tracks([tracks[number] for number in order], born_in)


def _candidates(cells: Cells, chosen: Array, reach: int, world: World) -> Iterator[tuple[Array, Track, int]]:
    """For each glider among the `chosen` cells, as they begin: its rows, its track, and its period if it repeats."""
    if not len(chosen):
        return
    cells = Cells(cells.columns[:, chosen], cells.states[chosen], cells.when[chosen])
    sighting_of_cell = clusters(cells, reach, UNBOUNDED)
    sightings = Groups.by_label(cells, sighting_of_cell, World(world.rule))
    sums = np.add.reduceat(sightings.columns, sightings.starts, axis=1, dtype=np.int64)
    centres, times = (sums / sightings.sizes + sightings.corners).T, cells.when[sightings.first_rows]
    for chain in _chains(cells, sighting_of_cell, times):
        rows = sightings.rows[joined_ranges(sightings.starts[chain], sightings.sizes[chain])]
        yield chosen[rows], *_track(times[chain], centres[chain], sightings.hashes[chain])


class _CellIndex:
    """Finds gliding cells by their generation and site."""

    def __init__(self, cells: Cells) -> None:
        self._points = np.vstack([cells.when, cells.columns]).astype(np.int64)
        self._packing, self._high = Packing(self._points), self._points.max(axis=1, keepdims=True)
        keys = self._packing.pack(self._points)
        self._order = keys.argsort()
        self._keys = keys[self._order]

    def flight(self, last_period: Array, step: Array) -> Array:
        """The rows that repeat those of a period, `step` after `step`, up to the first generation that lacks one."""
        found: list[Array] = []
        while True:
            wanted = self._points[:, last_period] + step[:, None]
            places = self._keys.searchsorted(self._packing.pack(np.minimum(wanted, self._high)))
            last_period = self._order.take(places, mode="clip")
            missing = (self._points[:, last_period] != wanted).any(axis=0)
            if missing.any():
                return np.concatenate([*found, last_period[wanted[0] < wanted[0, missing].min()]])
            found.append(last_period)


def _chains(cells: Cells, sighting_of_cell: Array, times: Array) -> list[Array]:
    """For each glider, its sightings in order."""
    count = len(times)
    # Lay each generation over the one before. Sighting n + count is sighting n, a generation early.
    both = Cells(np.tile(cells.columns, 2), np.tile(cells.states, 2), np.append(cells.when, cells.when - 1))
    labels = np.append(sighting_of_cell, sighting_of_cell + count)
    meeting = np.empty(2 * count, np.int64)
    meeting[labels] = clusters(both, TOUCHING, UNBOUNDED, labels)
    earlier, later = meeting[:count], meeting[count:]
    is_pair = (np.bincount(earlier, minlength=2 * count) == 1) & (np.bincount(later, minlength=2 * count) == 1)
    a, b = (np.flatnonzero(is_pair[side]) for side in (earlier, later))
    gliders = connected_components(count, a[earlier[a].argsort()], b[later[b].argsort()])
    order = np.lexsort((times, gliders))
    order = order[np.bincount(gliders)[gliders[order]] >= _SHORTEST]
    chains = np.split(order, np.flatnonzero(firsts(gliders[order])))[1:]
    return sorted(chains, key=lambda chain: int(times[chain[0]]))


def _track(times: Array, centres: Array, forms: Array) -> tuple[Track, int]:
    """With its period, if the first form comes back. Else that is 0, and the velocity is the best fit."""
    period = next(iter((np.flatnonzero(forms[1:] == forms[0]) + 1).tolist()), 0)
    velocity = (centres[period] - centres[0]) / period if period else np.polyfit(times - times[0], centres, 1)[0]
    start = (centres - np.outer(times - times[0], velocity)).mean(axis=0)
    return Track(int(times[0]), int(times[-1]), start, velocity), period
