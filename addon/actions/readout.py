"""What a run holds at the present frame, and pointing the viewport at one of its objects."""

from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from mathutils import Vector

from ...engine import Pattern
from ...engine.analysis.objects import Located
from ...engine.jobs import Job
from ...engine.lattices import Array
from ...engine.seeds.lifting import splitting_between
from .. import storage
from ..storage import settings
from ..table import Table

ROOM = 3.0  # the viewport's distance from an object, in its own widths

_kinds: WeakKeyDictionary[Table, list[int]] = WeakKeyDictionary()


def population(run: Any, generation: int) -> int:
    return int(storage.table(run).history.populations[generation])


def kinds(table: Table) -> list[int]:
    """Each `Behaviour` that occurs anywhere in a run."""
    if table not in _kinds:
        _kinds[table] = np.flatnonzero(np.bincount(table.kind)).tolist()
    return _kinds[table]


def cells(run: Any, generation: int) -> Pattern:
    """A generation, read from its own chunk of the run."""
    table = storage.table(run)
    rows = table.rows(generation)
    states = np.maximum(generation + 2 - table.death[rows], 1)
    return Pattern(table.site[rows].astype(np.int64) + table.origin, states if (states > 1).any() else None)


def counting(run: Any, generation: int) -> Job[list[Located]]:
    """The objects of a generation, barriers aside. The job holds nothing of Blender's."""
    scenario = storage.scenario(run)
    barriers = Pattern.union(part.pattern for part in scenario.parts if part.barrier)
    return splitting_between(cells(run, generation), scenario.world, barriers)


def bars(populations: Array, count: int) -> list[tuple[int, int]]:
    """Up to `count` even stretches of a run: the first generation of each, and its fullest."""
    edges = np.linspace(0, len(populations), min(count, len(populations)) + 1).astype(np.int64).tolist()
    return [(start, start + int(populations[start:stop].argmax())) for start, stop in pairwise(edges)]


def frame(view: Any, camera: Any, run: Any, found: Located, generation: int) -> None:
    """Look at an object from where a viewport's `RegionView3D` looks now. The scene's camera does not move."""
    sites, space = found.pattern.cells, storage.scenario(run).world.space
    if space.wraps:  # keep to one side of a seam
        sites = sites[(2 * np.abs(sites - sites[0]) < space.sides).all(axis=1)]
    low, high = (end(sites - storage.origin(run), axis=0) for end in (np.min, np.max))
    centre = Vector(((low + high) / 2 + (0, 0, generation * settings(run).stack)).tolist())
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
        if camera:
            view.view_rotation = camera.matrix_world.to_quaternion()
    matrix = storage.to_world(run)
    view.view_location = matrix @ centre
    view.view_distance = ROOM * (np.linalg.norm(high - low) + 2) * matrix.median_scale
