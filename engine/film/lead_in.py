"""The generations before a collision's first, in which its gliders come from afar. A loop begins there."""

from math import ceil

import numpy as np

from ..analysis.ancestry import Heritage, descent_job, seed_parts
from ..analysis.kinds import behaviour_of
from ..analysis.repeats import Repeat
from ..analysis.spans import Spans
from ..jobs import finish
from ..lab.composing import body_of
from ..pattern import Pattern
from ..scenario import Scenario
from ..spaces import UNBOUNDED
from .table import Shading, Table, tabulate

_SITES = 26  # that the slowest glider travels
_MOST_GENERATIONS, _MOST_CELLS = 160, 400


def lead_in(scenario: Scenario, table: Table) -> Table | None:
    """Its last generation is the run's first. None unless the parts repeat, some glide, and none met before."""
    world, parts = scenario.world, scenario.parts
    if world.space != UNBOUNDED or len(scenario.pattern) > _MOST_CELLS or scenario.barriers:
        return None
    bodies = [body for part in parts if part.pattern and (body := body_of(part.pattern, world.rule))]
    speeds = [float(np.linalg.norm(body.displacement)) / body.period for body in bodies if any(body.displacement)]
    if len(bodies) < len(parts) or not speeds:
        return None
    length = min(ceil(_SITES / min(speeds)), _MOST_GENERATIONS)
    starts = [body.at(-length) for body in bodies]
    budget = 2 * length * sum(max(map(len, body.phases)) for body in bodies)
    history = world.run(Pattern.union(starts), length, budget)
    if not history.complete or history[length] != scenario.pattern:
        return None
    part_of_lifetime = seed_parts(history, starts)
    heritage = Heritage(part_of_lifetime[:, None], np.zeros((len(part_of_lifetime), 1)))
    numbers, steps = finish(descent_job(history, world, heritage))
    owners = numbers[:, 0].round().astype(np.int64)
    # Each part has the colours that it begins the run with.
    seeded = table.rows(0)
    part_of_row = seed_parts(table.history, [part.pattern for part in parts])[table.lifetime[seeded]]
    examples = seeded[np.unique(part_of_row, return_index=True)[1]]
    kinds = np.array([behaviour_of(Repeat(0, body.period, body.displacement)) for body in bodies], np.int8)
    spans = Spans(np.arange(len(owners), dtype=np.int64), history.births, history.deaths, kinds[owners])
    shading = Shading(table.part[examples][owners], table.tint[examples][owners], steps)
    return tabulate(history, world, table.origin, spans, shading)
