"""Giving each dot in turn a recipe and a time, at which its gliders have a clear way in."""

from typing import NamedTuple

import numpy as np

from ...lattices import Array
from .recipes import NEVER, Recipe, Recipes
from .traffic import Traffic

_TRIES = (4, 20)  # the best so many recipes are tried, and more if none is on time. 68 saved only 5% of the duration
_ON_TIME = 4  # generations
_VARIETY = 8  # generations by which chance may favour a recipe, so that gliders come from all sides
_COURTESY = 0.5  # what a generation of another dot's waiting counts for, against one of this dot's
_LONGEST_WAIT = 30  # that is counted


class Event(NamedTuple):
    """The making or erasing of one dot."""

    recipe: Recipe
    place: int
    start: int

    @property
    def end(self) -> int:
        return self.start + self.recipe.reaction.hit.settled


class Timetable:
    """An event can always be fitted in by waiting, since gliders that come later are further out at every moment."""

    def __init__(self, places: Array, pitch: int, events: int, random: np.random.Generator) -> None:
        sites = (places - places.min(axis=0)) * pitch  # near the origin, where floats are fine enough
        self._offsets = np.hstack([sites, sites, np.zeros((len(places), 5))])  # to add to a box
        self._traffic, self._random = Traffic(3 * events, sites), random
        self._taken_until = np.full(len(places), -NEVER, np.int32)  # by a dot; `NEVER` while it has no eraser
        self._clear_from = np.full(len(places), -NEVER, np.int32)  # of gliders and collisions that pass by
        self._wanted_at = np.full(len(places), NEVER, np.int32)  # for the dots that are yet to be made

    def expect(self, places: Array, generations: Array) -> None:
        """Dots are about to be made here at these times, so gliders should rather not be in their way."""
        self._wanted_at[places] = generations

    def make(self, place: int, recipes: Recipes, impact: int) -> Event:
        self._wanted_at[place] = NEVER
        earliest = np.maximum(impact - recipes.impacts, self._clear_from[place] - recipes.ends)
        event = self._fit(place, recipes, earliest)
        self._taken_until[place] = NEVER
        return event

    def erase(self, place: int, recipes: Recipes, impact: int) -> Event:
        self._taken_until[place] = -NEVER  # the dot is in no way of its own eraser
        event = self._fit(place, recipes, impact - recipes.impacts)
        self._taken_until[place] = event.start + event.recipe.reaction.hit.impact
        return event

    def _fit(self, place: int, recipes: Recipes, earliest: Array) -> Event:
        """`earliest` has a start for each recipe."""
        others, rows = recipes.neighbours[place]
        earliest = np.maximum(earliest, self._once_erased(place, recipes))
        usable = np.flatnonzero(earliest < NEVER // 2)
        earliest = earliest[usable] + (recipes.delays[usable] - earliest[usable]) % recipes.period
        costs = recipes.ends[usable] + self._hindrance(place, recipes, usable, earliest)
        costs += _VARIETY * self._random.random(len(usable))

        best = np.inf, 0, 0
        for some in np.split(np.argsort(earliest + costs), _TRIES)[:-1]:
            if not len(some) or best[0] <= earliest[some[0]] + costs[some[0]] + _ON_TIME:
                break
            boxes = recipes.boxes[usable[some]] + self._offsets[place]
            starts = self._traffic.first_free(boxes, earliest[some], recipes.period)
            best = min(best, *zip((starts + costs[some]).tolist(), usable[some].tolist(), starts.tolist(), strict=True))
        _, number, start = best
        self._traffic.add(recipes.boxes[number] + self._offsets[place], start)
        self._clear_from[others] = np.maximum(self._clear_from[others], start + recipes.last_clashes[rows, number] + 1)
        return Event(recipes.each[number], place, start)

    def _once_erased(self, place: int, recipes: Recipes) -> Array:
        """For each recipe, the first start by which the dots in its way are gone; about `NEVER` if one stays."""
        others, rows = recipes.neighbours[place]
        taken = self._taken_until[others] > -NEVER
        waits = self._taken_until[others[taken], None] - recipes.first_clashes[rows[taken]]  # at most 0 with no clash
        starts: Array = waits.max(axis=0, initial=0)
        return starts

    def _hindrance(self, place: int, recipes: Recipes, usable: Array, starts: Array) -> Array:
        """What each usable recipe would cost the dots that are yet to be made, by keeping them waiting."""
        others, rows = recipes.neighbours[place]
        coming = self._wanted_at[others] < NEVER
        waits = recipes.last_clashes[rows[coming]].take(usable, axis=1)
        waits += starts.astype(np.int32)
        waits -= self._wanted_at[others[coming], None]
        costs: Array = _COURTESY * waits.clip(0, _LONGEST_WAIT, out=waits).sum(axis=0, dtype=np.int32)
        return costs
