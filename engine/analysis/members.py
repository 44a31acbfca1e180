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
from .repeats import MAX_EFFORT, Repeat, each_generation, periods_job, without_walls
from .species import Species

MAX_REMEMBERED = 200_000  # forms for each world


class Member(NamedTuple):
    """An object within a group: the indices of its `cells` in the group's pattern, and the `sites` of all phases."""

    species: Species
    displacement: Vector
    cells: Array
    sites: Array
    phases: list[Pattern]  # from now on, where the group lies

    @staticmethod
    def whole(species: Species, displacement: Vector, phases: list[Pattern]) -> "Member":
        """The only member of a group."""
        cells = np.arange(len(phases[0]), dtype=np.int64)
        return Member(species, displacement, cells, Pattern.union(phases).cells, phases)


class Placed(NamedTuple):
    """A member of a group whose sites count from `corner`."""

    member: Member
    corner: Array


class Trial(NamedTuple):
    """What a group does on its own. It has `members` if it recurs.

    A glider may trail sparks so far behind that a group has all of it but those. Then the group does not recur,
    but turns into the glider, and `with_sparks` is the whole of that glider as it would be now.
    """

    members: tuple[Member, ...] = ()
    with_sparks: Pattern | None = None


@lru_cache(maxsize=16)
def _memory(world: World, limit: int) -> dict[int, Trial]:
    """Each form that has been tried, by its hash."""
    return {}


def trials_job(groups: Groups, chosen: Array, world: World, limit: int) -> Job[list[Trial]]:
    """Try each chosen group `without_walls`, for up to `limit` generations."""
    world = without_walls(world)
    memory, forms = _memory(world, limit), groups.hashes[chosen].tolist()
    results = {form: memory[form] for form in forms if form in memory}
    examples = {form: group for form, group in zip(forms, chosen.tolist(), strict=True) if form not in results}
    if examples:
        flights: dict[int, Repeat] = {}
        periods = yield from periods_job(groups, np.array(list(examples.values()), np.int64), world, limit, flights)
        if len(memory) > MAX_REMEMBERED:
            memory.clear()
        for index, ((form, group), period) in enumerate(zip(examples.items(), periods.tolist(), strict=True)):
            results[form] = memory[form] = _trial(groups, group, world, period, flights.get(index))
            if period or index in flights:
                yield 1.0
    return [results[form] for form in forms]


def _trial(groups: Groups, group: int, world: World, period: int, flight: Repeat | None) -> Trial:
    if period:
        return Trial(members_of(groups.pattern(group), world, period))
    if not flight:
        return Trial()
    pattern, laps = groups.pattern(group), -(-flight.since // flight.period)
    whole = world.advance(pattern, laps * flight.period).shift([-laps * step for step in flight.displacement])
    return Trial(with_sparks=whole if whole & pattern == pattern else None)


def members_of(pattern: Pattern, world: World, period: int, displacement: Vector | None = None) -> tuple[Member, ...]:
    """The independent objects in a pattern that recurs after `period` generations."""
    cycle = list(each_generation(pattern, world, period))
    displacement = displacement or vector(cycle[-1].cells[0] - pattern.cells[0])
    cells, count = Cells.of(*cycle), len(pattern)
    whole = world.space.wraps and any(displacement)
    labels = np.zeros(len(cells.when), np.int64) if whole else independent_parts(cycle, world)
    members = []
    for label in distinct(labels):
        own = cells.take(np.flatnonzero(labels == label))
        phases, own_displacement = _shortest_cycle(_phases(own, world, any(displacement)), period, displacement)
        species = Species.of(phases, own_displacement, world.rule)
        rows = np.flatnonzero(labels[:count] == label)
        members.append(Member(species, own_displacement, rows, Pattern(own.columns.T).cells, phases))
    return tuple(members)


def independent_parts(cycle: list[Pattern], world: World) -> Array:
    """A label for each of `Cells.of(*cycle)`, shared by cells of one object. The last phase is the first again."""
    cells, count = Cells.of(*cycle), len(cycle[0])
    if count * (len(cycle) - 1) > MAX_EFFORT // 10:
        return np.zeros(len(cells.when), np.int64)  # taken as one object
    at_start = np.arange(count, dtype=np.int64)
    at_end = at_start + len(cells.when) - count  # the same cells, a period later
    return dependent_groups(cells, world, links=(at_start, at_end))


def _phases(cells: Cells, world: World, travels: bool) -> Groups:
    """A group for each generation of one object."""
    if travels:
        return Groups.by_label(cells, cells.when, world)
    whole = Groups.by_label(cells, np.zeros_like(cells.when), world)  # so that a seam cuts every phase at one place
    mended = Cells(whole.columns + whole.corners, whole.states, cells.when[whole.rows])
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
