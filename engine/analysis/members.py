"""The independent objects in a group of cells that repeats on its own. Each form is worked out once, and remembered."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..jobs import Job
from ..lattices import Array, Vector, vector
from ..packing import distinct
from ..pattern import Pattern
from ..world import World
from .dependence import dependent_groups
from .groups import Cells, Groups
from .repeats import MAX_EFFORT, each_generation, periods_job, without_walls
from .species import Species

MAX_REMEMBERED = 200_000  # forms for each world


class Member(NamedTuple):
    """An object within a group: the indices of its `cells` in the group's pattern, and the `sites` of all phases."""

    species: Species
    displacement: Vector
    cells: Array
    sites: Array


@lru_cache(maxsize=16)
def _memory(world: World, limit: int) -> dict[int, tuple[Member, ...]]:
    """The members of each form that has been tried, by its hash."""
    return {}


def members_job(groups: Groups, chosen: Array, world: World, limit: int) -> Job[list[tuple[Member, ...]]]:
    """The members of each chosen group, tried `without_walls`. One that does not recur within `limit` has none."""
    world = without_walls(world)
    memory, forms = _memory(world, limit), groups.hashes[chosen].tolist()
    results = {form: memory.get(form) for form in forms}
    examples = {form: group for form, group in zip(forms, chosen.tolist(), strict=True) if results[form] is None}
    if examples:
        periods = yield from periods_job(groups, np.array(list(examples.values()), np.int64), world, limit)
        if len(memory) > MAX_REMEMBERED:
            memory.clear()
        for (form, group), period in zip(examples.items(), periods.tolist(), strict=True):
            results[form] = memory[form] = members_of(groups.pattern(group), world, period) if period else ()
            if period:
                yield 1.0
    return [results[form] or () for form in forms]


def members_of(pattern: Pattern, world: World, period: int, displacement: Vector | None = None) -> tuple[Member, ...]:
    """The independent objects in a pattern that recurs after `period` generations."""
    cycle = list(each_generation(pattern, world, period))
    displacement = displacement or vector(cycle[-1].cells[0] - pattern.cells[0])
    cells, count = Cells.of(*cycle), len(pattern)
    if count * period > MAX_EFFORT // 10 or (world.space.wraps and any(displacement)):
        labels = np.zeros(len(cells.when), np.int64)  # taken as one object
    else:
        at_start = np.arange(count, dtype=np.int64)
        at_end = at_start + len(cells.when) - count  # the same cells, a period later
        labels = dependent_groups(cells, world, links=(at_start, at_end))
    members = []
    for label in distinct(labels):
        own = cells.take(np.flatnonzero(labels == label))
        phases, own_displacement = _shortest_cycle(_phases(own, world, any(displacement)), period, displacement)
        species = Species.of(phases, own_displacement, world.rule)
        rows = np.flatnonzero(labels[:count] == label)
        members.append(Member(species, own_displacement, rows, Pattern(own.columns.T).cells))
    return tuple(members)


def _phases(cells: Cells, world: World, travels: bool) -> Groups:
    """A group for each generation of one object."""
    if travels:
        return Groups.by_label(cells, cells.when, world)
    whole = Groups.by_label(cells, np.zeros_like(cells.when), world)  # so that a seam cuts every phase at one place
    mended = Cells(whole.columns, whole.states, cells.when[whole.rows])
    return Groups.by_label(mended, mended.when, without_walls(world))


def _shortest_cycle(phases: Groups, period: int, displacement: Vector) -> tuple[list[Pattern], Vector]:
    """The phases of a member's own period, which may be shorter than its group's, and its displacement in that time."""
    travel = np.array(displacement, np.int64)

    def is_back(time: int) -> bool:
        moved = phases.corners[:, time] - phases.corners[:, 0]
        return phases.hashes[time] == phases.hashes[0] and vector(moved * period) == vector(travel * time)

    own_period = next((time for time in range(1, period) if is_back(time)), period)
    cycle = [phases.pattern(time).shift(phases.corners[:, time]) for time in range(own_period)]
    return cycle, vector(travel * own_period // period)
