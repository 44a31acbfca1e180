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
_CHOICE = 8  # recipes that a dot should have to choose from. One with fewer waits for its neighbours, if it can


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


def peeling_job(places: Array, turns: Array, recipes: Recipes) -> Job[list[int] | None]:
    """An order in which to take a shape's dots away, so that each has a recipe that clears those that remain.

    It keeps as near to `turns` as it can. Backwards, it is an order in which to build. Taking a dot away never hinders
    another, so if this gets stuck there is no such order, and it returns None.
    """
    dot_at = np.full(len(recipes.neighbours), -1, np.int64)
    dot_at[places] = np.arange(len(places), dtype=np.int64)
    clashes = (recipes.first_clashes < NEVER).astype(np.int16)
    obstacles = np.empty((len(places), len(recipes.each)), np.int16)  # [dot, recipe]: how many dots are in its way
    pairs = []
    for dot, place in enumerate(places.tolist()):
        others, rows = recipes.neighbours[place]
        present = (dot_at[others] >= 0) & (others != place)
        obstacles[dot] = clashes[rows[present]].sum(axis=0, dtype=np.int16)
        pairs.append((dot_at[others[present]], np.full(np.count_nonzero(present), dot, np.int64), rows[present]))
        if dot % 256 == 255:
            yield 0.0
    hinderers, hindered, rows = np.concatenate(pairs, axis=1)
    by_hinderer = np.split(np.argsort(hinderers), np.bincount(hinderers, minlength=len(places)).cumsum(dtype=np.int64))

    def ranks_of(dots: Array) -> Array:
        choices = np.count_nonzero(obstacles[dots] == 0, axis=1)
        return np.where(choices, turns[dots] + (choices < _CHOICE), np.inf)

    ranks, remains, order = ranks_of(dot_at[places]), np.ones(len(places), bool), []
    for done in range(len(places)):
        dot = int(ranks.argmin())
        if ranks[dot] == np.inf:
            return None
        order.append(dot)
        ranks[dot], remains[dot] = np.inf, False
        freed = by_hinderer[dot][remains[hindered[by_hinderer[dot]]]]
        obstacles[hindered[freed]] -= clashes[rows[freed]]
        ranks[hindered[freed]] = ranks_of(hindered[freed])
        if done % 128 == 127:
            yield done / len(places)
    return order
