"""Conway's Life inside rule 5766: bare, between endless barriers, or between real ones, one universe above another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..analysis.recognition import LIMIT, check_limit
from ..analysis.repeats import each_generation
from ..barriers import MAX_SIDE, RIM, lift, sandwich, valid_side
from ..errors import LifeError
from ..jobs import Job, subtask
from ..pattern import Pattern
from ..scenario import Part, Scenario
from ..spaces import BARRIER_RULE, CONWAY, UNBOUNDED, Slab
from ..world import World

GAP = 4

# Name: what holds the pattern in its two planes.
BARRIERS = {
    "finite": "Real barrier cells, wide enough for the whole run",
    "endless": "Barriers without an edge, and without cells",
    "none": "Open space, where most patterns soon break out of their two planes",
}


def breakout_job(flat: Pattern, limit: int = LIMIT) -> Job[int | None]:
    """The first generation, up to `limit`, in which a lifted pattern with no barriers is not Conway's; or None.

    It follows the first in which a live cell has five neighbours or a dead one six (Bays's Theorem 7).
    """
    check_limit(limit)
    for generation, pattern in enumerate(each_generation(lift(flat), World(BARRIER_RULE), limit)):
        if (pattern.cells[:, 2] >> 1).any():
            return generation
        yield generation / (limit + 1)
    return None


def lift_job(universes: Sequence[Scenario], barriers: str = "finite") -> Job[Scenario]:
    """Runs of Conway's Life as one run of 5766. Several make a stack, the first at the bottom."""
    if barriers not in BARRIERS:
        raise LifeError(f'Barriers are {", ".join(BARRIERS)}, not "{barriers}"')
    if not universes or (len(universes) > 1 and barriers != "finite"):
        raise LifeError("Lift one run, or several between finite barriers")
    for universe in universes:
        if universe.world.rule != CONWAY:
            raise LifeError(f"Only Conway's Life (B3/S23) can be lifted, not rule {universe.world.rule}")
        if universe.world.space != UNBOUNDED:
            raise LifeError(f"Only a run in unbounded space can be lifted, not one in a {universe.world.space}")
    first, length = universes[0], max(universe.generations for universe in universes)
    parts = [
        part._replace(pattern=lift(part.pattern).shift(0, 0, level * (GAP + 1)))
        for level, universe in enumerate(universes)
        for part in universe.parts
    ]
    story = "Between time-space barriers, 5766 runs Conway's Life exactly."
    if barriers == "finite":
        parts.append(Part("Barriers", (yield from _barriers_job(universes, length)), barrier=True))
    elif barriers == "none":
        broken = yield from breakout_job(first.pattern, max(length, 1))
        story = f"Without barriers it stops being Conway's Life at generation {broken}."
        if broken is None:
            story = f"It needs no barriers: 5766 follows Conway's Life for all {length:,} generations."
    return replace(
        first,
        parts=tuple(parts),
        world=World(BARRIER_RULE, Slab(GAP) if barriers == "endless" else None),
        generations=length,
        title=f"{first.title} in 5766" if len(universes) == 1 else "Parallel Universes",
        story=story,
        credit="; ".join(dict.fromkeys(universe.credit for universe in universes if universe.credit)),
        view=replace(first.view, stack=None, shape=None),
    )


def _barriers_job(universes: Sequence[Scenario], length: int) -> Job[Pattern]:
    """Barriers whose rims nothing comes near in `length` generations."""
    corners = []
    for number, universe in enumerate(universes):
        share = number / len(universes), (number + 1) / len(universes)
        history = yield from subtask(universe.world.running(universe.pattern, length), *share)
        if not history.complete:
            raise LifeError("The run is too large to measure for finite barriers: use endless ones")
        if len(history.sites):
            corners += [history.sites.min(axis=0), history.sites.max(axis=0)]
    low, high = (end(corners or [(0, 0, 0)], axis=0) for end in (np.min, np.max))
    width, height = (valid_side(int(side) + 1 + 2 * RIM) for side in (high - low)[:2])
    if max(width, height) > MAX_SIDE:
        raise LifeError(
            f"The run needs barriers of {width:,} x {height:,} cells, and the limit is {MAX_SIDE:,} a side:"
            " shorten it, or use endless ones"
        )
    return sandwich(width, height, GAP, len(universes)).shift(low - (RIM, RIM, 0))
