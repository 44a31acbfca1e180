"""Turning a plan into a seed, and simulating it to see that each shape really stands."""

import numpy as np

from ...errors import LifeError
from ...jobs import Job, subtask
from ...lattices import Array, vector
from ...pattern import Pattern
from ...world import World
from .drafting import HOLD, Plan, Request
from .result import Construction
from .timetable import Event


def proven_job(request: Request, plan: Plan, world: World, note: str) -> Job[Construction]:
    dot, pitch = plan.design.dot, plan.design.pitch
    sites = request.places * pitch

    def gliders_of(event: Event, generation: int) -> Array:
        cells: Array = event.recipe.glider_cells(generation - event.start) + sites[event.place]
        return cells

    by_dot = [
        [stage.made[number], *([stage.erased[number]] if stage.erased else [])]
        for stage in plan.stages
        for number in range(len(stage.made))
    ]
    events = [event for some in by_dot for event in some]
    settled = max(event.end for event in events)
    cells_by_dot = tuple(np.concatenate([gliders_of(event, 0) for event in some]) for some in by_dot)
    start = Pattern(np.concatenate(cells_by_dot))

    moments = [(stage.whole, points) for stage, points in zip(plan.stages, request.shapes, strict=True)]
    moments += [(settled, request.places[:0])] if request.erase else []
    pattern, now = start, 0
    for then, points in moments:
        pattern = yield from subtask(world.advancing(pattern, then - now), now / settled, then / settled)
        standing = (points[:, None] * pitch + dot.body.at(then).cells).reshape(-1, 3)
        flying = [gliders_of(event, then) for event in events if event.end > then]
        if pattern != Pattern(np.concatenate([standing, *flying])):
            raise LifeError("When simulated, this plan did not leave exactly the dots asked for. Try another seed")
        now = then

    return Construction(
        world=world,
        dot=dot.species,
        pitch=pitch,
        start=start,
        settled=settled,
        result=pattern,
        bounds=(vector(sites.min(axis=0) + dot.sites.min(axis=0)), vector(sites.max(axis=0) + dot.sites.max(axis=0))),
        standing=tuple((stage.whole, stage.whole + (HOLD - 1 if stage.erased else 0)) for stage in plan.stages),
        gliders=sum(len(event.recipe.reaction.gliders) for event in events),
        note=note,
        shapes=tuple(request.shapes),
        cells_by_dot=cells_by_dot,
    )
