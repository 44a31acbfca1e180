"""Sift symmetric soups: most die or come to rest near their centre, and only the others are worth a closer look.

The soups are stepped from one checkpoint to the next in their orbits, each in the smallest ball that gives it room.
One that reaches the rim is stepped again in the next ball. At a checkpoint, those that are empty or just as they were
at the last are dropped. Those that leave the largest ball, or last to the end, are handed back whole.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..batch import Batch
from ..jobs import Job, subtask
from ..lattices import Array
from ..rules import Rule
from ..steppers.kernel import state_digits
from ..steppers.orbits import Ball, advance_lanes_job, any_row, ball, lane_flags, lane_states, take_lanes
from ..symmetry_groups import Group
from .settling import Fate

PERIOD = 12  # a soup whose period divides this is dropped
_STRIDES = (3, 3, 6, 12, 12, 12, 12, 12, 12, 12)
_RADII = (7, 9, 12, 16)
_MAX_ORBITS = 4000  # a ball with more is the last
_ROOM = 3  # sites between a pattern and the outside of the ball that it is first tried in


class _Lanes(NamedTuple):
    words: Array
    ids: Array  # of each lane; -1 for a spare one, which is empty


@dataclass
class Sifted:
    """By id, the fate of each soup and the checkpoint at which it was dropped. The `rest` are unsettled at theirs."""

    fates: Array
    ages: Array
    ball: Ball
    left: list[_Lanes] = field(default_factory=list)

    def count_left(self) -> int:
        return sum(int(np.count_nonzero(lanes.ids >= 0)) for lanes in self.left)

    def rest(self, first: int, most: int) -> Iterator[Batch]:
        """The soups that passed, whole, in batches that double from `first` soups up to `most`."""
        if self.count_left():
            lanes, size = _joined(self.left), min(first, most)
            waiting = np.flatnonzero(lanes.ids >= 0)
            while len(waiting):
                yield self.ball.unfolded(lane_states(lanes.words, waiting[:size]), lanes.ids[waiting[:size]])
                waiting, size = waiting[size:], min(2 * size, most)


def sift_job(soups: Array, count: int, group: Group, rule: Rule, limit: int) -> Job[Sifted]:
    """`soups` are live cells indexed [orbit, byte], within the first two balls. Only the first `count` are run."""
    balls = _balls(group)
    words = np.zeros((state_digits(rule), *soups.shape), np.uint8)
    words[0] = soups
    ids = np.arange(8 * soups.shape[1], dtype=np.int64)
    ids[count:] = -1
    sifted = Sifted(np.full(count, Fate.DIED, np.int8), np.zeros(count, np.int64), balls[-1])
    waiting: list[list[_Lanes]] = [[] for _ in range(len(balls) + 1)]
    _sort_by_reach(_Lanes(words, ids), ids >= 0, balls, waiting)
    age = 0
    for done, stride in enumerate(_STRIDES):
        if age + stride > limit:
            break
        later: list[list[_Lanes]] = [[] for _ in waiting]
        for level, one in enumerate(balls):
            if not waiting[level]:
                continue
            lanes, progress = _joined(waiting[level]), 1 - 0.6 ** (done + level / len(balls))
            words, spills = yield from subtask(advance_lanes_job(lanes.words, one, rule, stride), progress, progress)
            spilled = lane_flags(spills) & (lanes.ids >= 0)
            if spilled.any():
                waiting[level + 1].append(_taken(lanes, spilled))
            stayed, used = ~spilled & (lanes.ids >= 0), lanes.words.shape[1]
            changed = lane_flags(any_row(words[:, :used] ^ lanes.words) | any_row(words[:, used:]))
            alive = lane_flags(any_row(words))
            sifted.ages[lanes.ids[stayed]] = age + stride
            sifted.fates[lanes.ids[stayed & alive & ~changed]] = Fate.SETTLED
            _sort_by_reach(_Lanes(words, lanes.ids), stayed & alive & changed, balls, later)
        sifted.left += waiting[-1]
        waiting, age = later, age + stride
    sifted.left += [lanes for level in waiting for lanes in level]
    for lanes in sifted.left:
        sifted.fates[lanes.ids[lanes.ids >= 0]] = Fate.UNSETTLED
    return sifted


def _balls(group: Group) -> list[Ball]:
    balls = [ball(group, _RADII[0])]
    for radius in _RADII[1:]:
        if len(balls[-1]) < _MAX_ORBITS:
            balls.append(ball(group, radius))
    return balls


def _sort_by_reach(lanes: _Lanes, wanted: Array, balls: list[Ball], levels: list[list[_Lanes]]) -> None:
    """Add each wanted lane to the level of the first ball with room for it, or else to the last level."""
    for level, one in enumerate(balls):
        room = int(one.squares.searchsorted((one.squares[-1] ** 0.5 - _ROOM) ** 2, "right"))
        fits = wanted & ~lane_flags(any_row(lanes.words[:, room:]))
        if fits.any():
            levels[level].append(_taken(lanes._replace(words=lanes.words[:, :room]), fits))
        wanted = wanted & ~fits
        if not wanted.any():
            return
    levels[-1].append(_taken(lanes, wanted))


def _taken(lanes: _Lanes, wanted: Array) -> _Lanes:
    chosen = np.flatnonzero(wanted)
    return _Lanes(
        take_lanes(lanes.words, chosen), np.append(lanes.ids[chosen], np.full(-len(chosen) % 8, -1, np.int64))
    )


def _joined(parts: list[_Lanes]) -> _Lanes:
    ids = np.concatenate([part.ids for part in parts])
    words = np.zeros((len(parts[0].words), max(part.words.shape[1] for part in parts), len(ids) // 8), np.uint8)
    start = 0
    for part in parts:
        _, used, size = part.words.shape
        words[:, :used, start : start + size] = part.words
        start += size
    return _Lanes(words, ids)
