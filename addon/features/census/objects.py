"""What a run holds at the present frame, and pointing the viewport at one of its objects."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from bpy.types import Object
from mathutils import Vector

from ....engine import Pattern
from ....engine.analysis.objects import Located
from ....engine.film.charts import cells_of
from ....engine.film.table import Table
from ....engine.jobs import Job
from ....engine.seeds.lifting import splitting_between
from ...run import Run

ROOM = 3.0  # the viewport's distance from an object, in its own widths

_kinds: WeakKeyDictionary[Table, list[int]] = WeakKeyDictionary()


def population(run: Run, generation: int) -> int:
    return int(run.table.history.populations[generation])


def kinds(table: Table) -> list[int]:
    """Each `Behaviour` that occurs anywhere in a run."""
    if table not in _kinds:
        _kinds[table] = np.flatnonzero(np.bincount(table.kind)).tolist()
    return _kinds[table]


def objects_job(run: Run, generation: int) -> Job[list[Located]]:
    """The objects of a generation, barriers aside. The job holds nothing of Blender's."""
    scenario = run.scenario
    barriers = Pattern.union(part.pattern for part in scenario.parts if part.barrier)
    return splitting_between(cells_of(run, generation), scenario.world, barriers)


def look_at(view: Any, camera: Object, run: Run, found: Located, generation: int) -> None:
    """Look at an object from where a viewport's `RegionView3D` looks now. The scene's camera does not move."""
    sites, space = found.pattern.cells, run.scenario.world.space
    if space.wraps:  # keep to one side of a seam
        sites = sites[(2 * np.abs(sites - sites[0]) < space.sides).all(axis=1)]
    low, high = (end(sites - run.origin, axis=0) for end in (np.min, np.max))
    centre = Vector(((low + high) / 2 + (0, 0, generation * run.settings.stack)).tolist())
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
        if camera:
            view.view_rotation = camera.matrix_world.to_quaternion()
    matrix = run.to_world
    view.view_location = matrix @ centre
    view.view_distance = ROOM * (np.linalg.norm(high - low) + 2) * matrix.median_scale
