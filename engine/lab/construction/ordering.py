"""The order in which a shape's dots come and go."""

import numpy as np

from ...jobs import Job
from ...lattices import Array
from .recipes import NEVER, Recipes

ORDERS = {
    "sweep": "From left to right",
    "centre": "From the centre outwards",
    "random": "Here and there, until the shape is whole",
    "together": "As nearly all at once as the gliders have room for",
}
# In generations. Taking dots strictly by their turns made a solid ball three times as slow to build.
_FOLLOWING = 20  # how long a dot waits after one that was in its way
_LAST_RESORT = 300  # and how much longer if it has only one recipe to choose from


def turns_of(points: Array, order: str, random: np.random.Generator) -> Array:
    """When each dot is wanted, from 0 for the first to 1 for the last."""
    if order == "sweep":
        turns = points[:, 0] + random.random(len(points))
    elif order == "centre":
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        turns = np.linalg.norm(points - centre, axis=1) + random.random(len(points))
    else:
        turns = random.random(len(points))
    scaled: Array = (turns - turns.min()) / (np.ptp(turns) or 1)
    return scaled


def peeling_job(places: Array, wanted: Array, recipes: Recipes) -> Job[list[int] | None]:
    """An order in which to take a shape's dots away, so that each has a recipe that clears those that remain.

    Backwards, it is an order in which to build. Each dot goes as near to the generation that is `wanted` as a rough
    clock allows, so a thick shape comes off in layers. Taking a dot away never hinders another, so if this gets stuck
    there is no such order, and it returns None.
    """
    dot_at = np.full(len(recipes.neighbours), -1, np.int64)
    dot_at[places] = np.arange(len(places), dtype=np.int64)
    clashes = (recipes.first_clashes < NEVER).astype(np.int16)
    obstacles = np.empty((len(places), len(recipes.each)), np.int16)  # [dot, recipe]: how many dots are in its way
    pairs = []
    for dot, place in enumerate(places.tolist()):
        others, rows = recipes.neighbours[place]
        present = (dot_at[others] >= 0) & (others != place)
        others, rows = others[present], rows[present]
        obstacles[dot] = np.einsum("ij->j", clashes.take(rows, axis=0))  # far quicker than `sum` for short rows
        pairs.append((dot_at[others], np.full(len(rows), dot, np.int64), rows))
        if dot % 256 == 255:
            yield 0.0
    hinderers, hindered, rows = np.concatenate(pairs, axis=1)
    ends = np.bincount(hinderers, minlength=len(places)).cumsum(dtype=np.int64)
    by_hinderer = np.split(hinderers.astype(np.int16).argsort(kind="stable"), ends)  # 16 bits get a radix sort

    choices = np.arange(1, len(recipes.each) + 1, dtype=np.int64)
    wait_by_choices = np.append(np.inf, _FOLLOWING + _LAST_RESORT / np.sqrt(choices))

    def waits(in_the_way: Array) -> Array:
        each: Array = wait_by_choices[np.einsum("ij->i", (in_the_way == 0).astype(np.int16))]
        return each

    due = np.maximum(wanted, waits(obstacles) - _FOLLOWING)
    remains, order = np.ones(len(places), bool), []
    for done in range(len(places)):
        dot = int(due.argmin())
        if due[dot] == np.inf:
            return None
        order.append(dot)
        now, due[dot], remains[dot] = due[dot], np.inf, False
        dots = hindered[by_hinderer[dot]]
        # The clock never goes back, so a dot that is due as soon as it could be needs no more counting.
        gains = remains[dots] & (due[dots] > np.maximum(wanted[dots], now + wait_by_choices[-1]))
        dots = dots[gains]
        obstacles[dots] = in_the_way = obstacles[dots] - clashes.take(rows[by_hinderer[dot][gains]], axis=0)
        due[dots] = np.minimum(due[dots], np.maximum(wanted[dots], now + waits(in_the_way)))
        if done % 128 == 127:
            yield done / len(places)
    return order
