"""The story of a run's gliders: a colour and a ribbon for each, and a flash wherever one hits something."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..analysis.clusters import clusters
from ..analysis.groups import Cells
from ..analysis.tracks import Track, Tracks
from ..history import History
from ..lattices import Array
from ..pattern import Pattern
from ..scenario import Scenario
from ..spaces import UNBOUNDED
from .marks import Mark, Sort

_TURNING_GENERATIONS = 3  # in which a new glider takes on its colour
_GOLDEN = 0.6180339887
_TAIL_SITES, _LONE_TAIL_SITES = 8, 11  # of the way by which a glider of the seed came
_NOSE_SITES = 2  # from a glider's middle to what it hits
_ONE_IMPACT_SITES, _ONE_IMPACT_GENERATIONS = 7, 5  # flashes nearer than this are one
_CONTACT_REACH = 3
_FORMING_SITES = 4  # that a new glider's ribbon may reach back, towards the impact that made it


class Tints(NamedTuple):
    """Places on the colour ramp."""

    own: Array  # for each lifetime
    share: Array  # how much of that it shows, and not its parents'
    of_track: Array


def tints(history: History, tracks: Tracks, part_of_lifetime: Array) -> Tints:
    """The seed's gliders, and what else each part has, are spread over the whole ramp. New gliders go between."""
    seeded, born_in, count = part_of_lifetime >= 0, tracks.born_in, len(tracks.each)
    pairs = part_of_lifetime[seeded] * (count + 1) + born_in[seeded] + 1
    sources, source_of_cell = np.unique(pairs, return_inverse=True)
    new = np.setdiff1d(np.arange(count, dtype=np.int64), born_in[seeded])
    tones = np.linspace(0, 1, len(sources) + len(new))
    taken = np.linspace(0, len(tones) - 1, len(sources)).round().astype(np.int64)
    own, of_track = np.zeros(len(born_in)), np.zeros(count + 1)  # the last is for no track
    own[seeded] = tones[taken][source_of_cell]
    of_track[born_in[seeded]] = own[seeded]
    # One glider after another gets a tone far from the last.
    of_track[new] = np.delete(tones, taken)[(np.arange(len(new), dtype=float) * _GOLDEN % 1).argsort().argsort()]
    own[~seeded] = of_track[born_in[~seeded]]
    firsts = np.array([*(track.first for track in tracks.each), 0], np.int64)[born_in]
    share = np.clip((history.births - firsts + 1) / _TURNING_GENERATIONS, 0, 1) * (born_in >= 0)
    return Tints(own, share, of_track[:-1])


def flashes(scenario: Scenario, history: History, tracks: Sequence[Track], impact: int) -> list[Mark]:
    """In sites. Those of the first `impact` are exact, and any others are just ahead of a glider that ends."""
    ended = [track for track in tracks if track.last < history.generations and not scenario.world.space.wraps]
    ends = [(track.last + 1, track.at(track.last + 1 + _time_for(_NOSE_SITES, track)), track) for track in ended]
    found = []
    if 0 <= impact <= history.generations:
        coming = [track for track in tracks if track.first <= impact]
        for place in _contacts(scenario, history, impact):
            nearest = min(coming, key=lambda track: float(np.linalg.norm(track.at(impact) - place)), default=None)
            way = nearest.velocity if nearest else np.array([0, 0, 1], float)
            found.append(Mark(Sort.FLASH, place, way, impact, impact))
    for generation, place, track in sorted(ends, key=lambda end: end[0]):
        recent = found[bisect_left(found, generation - _ONE_IMPACT_GENERATIONS, key=attrgetter("since")) :]
        ways = np.array([flash.place for flash in recent], float).reshape(-1, 3) - place
        if generation > impact and (np.linalg.norm(ways, axis=1) > _ONE_IMPACT_SITES).all():
            found.append(Mark(Sort.FLASH, place, track.velocity, generation, generation))
    return found


def _contacts(scenario: Scenario, history: History, impact: int) -> list[Array]:
    """The middle of each group of sites that differ from what the parts would have done alone."""
    alone = Pattern.union(scenario.world.advance(part.pattern, impact) for part in scenario.parts)
    if not (differing := alone ^ history[impact]):
        return []
    labels = clusters(Cells.of(differing), _CONTACT_REACH, UNBOUNDED)
    sums = np.transpose([np.bincount(labels, weights=column) for column in differing.cells.T])
    return list(sums / np.bincount(labels)[:, None])


def ribbons(
    scenario: Scenario, tracks: Sequence[Track], tones: Array, impacts: Sequence[Mark], last: int
) -> list[Mark]:
    """In sites. Each runs on to the impact that ends it, and back to the one that made it.

    `tones` has a row for each: its tone by glider, and by part.
    """
    places = np.array([impact.place for impact in impacts], float).reshape(-1, 3)
    times = np.array([impact.since for impact in impacts], float)
    marks, tail_sites = [], _LONE_TAIL_SITES if sum(not track.first for track in tracks) == 1 else _TAIL_SITES
    if scenario.barriers or scenario.world.space != UNBOUNDED:
        tail_sites = 0  # it would lead through a wall
    for track, tone in zip(tracks, tones.tolist(), strict=True):
        tail, until = _time_for(tail_sites, track), float(track.last)
        if track.first:
            tail = -_time_to_nearest(track, track.first, places[times <= track.first], -_FORMING_SITES)
        if track.last < last:
            near_its_end = abs(times - track.last) <= _ONE_IMPACT_GENERATIONS
            until += _time_to_nearest(track, track.last, places[near_its_end], _ONE_IMPACT_SITES)
            # One that touches another before it is changed is no longer known as a glider, and yet flies on.
            is_its_own = near_its_end & (np.linalg.norm(places - track.at(track.last), axis=1) <= _ONE_IMPACT_SITES)
            until = max(until, min(times[is_its_own], default=0) - 1)
        marks.append(Mark(Sort.RIBBON, track.start, track.velocity, track.first, until, tail, *tone))
    return marks


def _time_for(sites: float, track: Track) -> float:
    return sites / max(float(np.linalg.norm(track.velocity)), 0.01)


def _time_to_nearest(track: Track, generation: int, places: Array, most_sites: float) -> float:
    """Generations until the track passes the nearest of some places, from 0 up or down to those for `most_sites`."""
    if not len(places):
        return 0.0
    ways = places - track.at(generation)
    ahead = ways[np.linalg.norm(ways, axis=1).argmin()] @ track.velocity * _time_for(1, track)
    return _time_for(sorted((0, float(ahead), most_sites))[1], track)
