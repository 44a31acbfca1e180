"""Pick out the symmetric soups that may hold a gun, at a small part of the cost of following each.

The soups are stepped in one ball, and whatever flies out is simply lost against its wall. That is not exact, but it
seldom reaches back to the middle. A gun is a middle that repeats, while things keep crossing a shell round it.
Replicators that bounce off the wall look like that too, so the middle must be the same in a wider ball.
"""

import numpy as np

from ..jobs import Job, subtask
from ..lattices import Array
from ..steppers.orbits import advance_lanes_job, any_row, ball, lane_flags, lane_states, take_lanes
from .soup_series import GroupRecipe

_MIDDLE, _SHELL, _RADIUS, _SECOND_RADIUS = 5, (7, 10), 13, 18  # sites from the centre
_STRIDES = (12, 24, 36, 36)  # generations, after each of which the soups whose middles have ended are dropped
MAX_PERIOD = 48


def gun_candidates_job(recipe: GroupRecipe, group: int, count: int) -> Job[list[int]]:
    """The numbers of some of the first `count` soups of one of the recipe's groups, under a rule with two states.

    Of those with the same middle, only the first is given. The commonest middles come first.
    """
    home = ball(recipe.group(group), _RADIUS)
    middle = int(home.squares.searchsorted(_MIDDLE**2, "right"))
    words = soups = recipe.words(group, count)[None]
    places = np.arange(count, dtype=np.int64)
    for stride in _STRIDES:
        later, at_rim = yield from subtask(advance_lanes_job(words, home, recipe.rule, stride), 0, 0)
        lively = any_row(later[:, :middle])
        kept = np.flatnonzero(lane_flags(lively if stride < _STRIDES[-1] else lively & at_rim)[: len(places)])
        if not len(kept):
            return []
        words, places = take_lanes(later, kept), places[kept]

    start, shell = words[:, :middle], slice(*home.squares.searchsorted(np.square(_SHELL)))
    changed, came_back, crossed = np.zeros((3, words.shape[2]), np.uint8)
    for _ in range(MAX_PERIOD):
        words, _rim = yield from subtask(advance_lanes_job(words, home, recipe.rule, 1), 0, 0)
        differs = any_row(words[:, :middle] ^ start)
        came_back |= changed & ~differs
        changed |= differs
        crossed |= any_row(words[:, shell])
    lanes = np.flatnonzero(lane_flags(came_back & crossed)[: len(places)])
    if not len(lanes):
        return []

    wider = ball(recipe.group(group), _SECOND_RADIUS)
    job = advance_lanes_job(take_lanes(soups, places[lanes]), wider, recipe.rule, sum(_STRIDES))
    again, _rim = yield from subtask(job, 0, 0)
    lanes = lanes[~lane_flags(any_row(again[:, :middle] ^ take_lanes(start, lanes)))[: len(lanes)]]
    return [int(places[lane]) * len(recipe.groups) + group for lane in _examples(start, lanes)]


def _examples(words: Array, lanes: Array) -> list[int]:
    """The first of these lanes with each pattern, the commonest pattern first."""
    alike: dict[bytes, list[int]] = {}
    for lane, states in zip(lanes.tolist(), lane_states(words, lanes), strict=True):
        alike.setdefault(states.tobytes(), []).append(lane)
    return [same[0] for same in sorted(alike.values(), key=len, reverse=True)]
