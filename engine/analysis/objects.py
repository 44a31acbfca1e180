"""A pattern split into objects: the smallest sets of cells that repeat on their own, whatever they let go.

An object is judged as it is now. A glider is a glider up to the generation before it hits something.

`search` finds those that repeat exactly, and `growers` those that emit or replicate. The rest is unresolved.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..display.tables import ShownList, Table, counted
from ..jobs import Job, finish, subtask
from ..lattices import Vector
from ..packing import firsts
from ..pattern import Pattern
from ..world import World
from .censuses import Census
from .clusters import SHARING, clusters
from .growers import claim_growers_job
from .layers import layers
from .motion import LIMIT, check_limit
from .repeats import AT_REST
from .search import Search
from .species import Species


@dataclass(frozen=True, repr=False)
class Located:
    """An object where it lies, and the `displacement` in each period of this very one."""

    species: Species
    pattern: Pattern
    displacement: Vector = AT_REST

    def __repr__(self) -> str:
        return f"<Located {self.species} at {self.pattern.bounds[0]}>"


class Objects(ShownList[Located]):
    def _table(self) -> Table:
        rows = (
            (at, one.species, len(one.pattern), one.pattern.bounds[0], one.displacement if one.species.speed else "")
            for at, one in enumerate(self)
        )
        return Table(counted(len(self), "object"), ("Index", "Name", "Cells", "Corner", "Moves"), rows, len(self))


def census(pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None) -> Census:
    """How many objects there are of each species with a period up to `limit`."""
    return Census(found.species for found in split(pattern, world, limit, barriers=barriers))


def split(pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None) -> Objects:
    """The objects of a pattern. Each cell is in exactly one.

    While the cells of `barriers` are all there, they are left out, and each object is judged in its own layer.
    """
    return Objects(finish(splitting(pattern, world, limit, barriers=barriers)))


def splitting(
    pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None
) -> Job[list[Located]]:
    """`split` as a job."""
    check_limit(limit)
    objects: list[Located] = []
    for layer in layers(pattern, world, barriers):
        found = _located((yield from search_job(layer.pattern, layer.world, limit)))
        if layer.floor:
            found = [replace(one, pattern=one.pattern.shift(0, 0, layer.floor)) for one in found]
        objects += found
    return objects


def search_job(pattern: Pattern, world: World, limit: int) -> Job[Search]:
    """A search that has found all that it can."""
    world.check(pattern)
    search = Search(pattern, world, limit)
    yield from subtask(search.compact_objects_job(), 0, 0.4)
    yield from subtask(search.loose_objects_job(first=partial(claim_growers_job, search)), 0.4, 0.9)
    yield from subtask(search.merge_oscillators_job(), 0.9, 1)
    return search


def _located(search: Search) -> list[Located]:
    owners, found, world = search.owners, search.found, search.world
    if len(rows := np.flatnonzero(owners < 0)):
        owners[rows] = len(found) + clusters(search.cells.take(rows), SHARING, world.space)
    order = owners.argsort(kind="stable")
    starts = np.flatnonzero(firsts(owners[order])).tolist()
    located = []
    for start, stop in zip(starts, [*starts[1:], len(order)], strict=False):
        owner, pattern = owners[order[start]], search.pattern_of(order[start:stop])
        if owner < len(found):
            located.append(Located(found[owner].species, pattern, found[owner].displacement))
        else:
            located.append(Located(Species.unresolved(stop - start, world.rule), pattern))
    return located
