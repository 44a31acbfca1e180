"""The objects of a generation, and pointing the viewport at one."""

import numpy as np
from bpy.types import Object, RegionView3D
from mathutils import Vector

from ....engine.analysis.objects import Located, splitting
from ....engine.jobs import Job
from ...run import Run, lessons

ROOM = 3.0  # the viewport's distance from an object, in its own widths


def population(run: Run, generation: int) -> int:
    return int(run.table.history.populations[generation])


def objects_job(run: Run, generation: int) -> Job[list[Located]]:
    """The objects of a generation, barriers aside. The job holds nothing of Blender's."""
    scenario = run.scenario
    return splitting(run.table.cells(generation), scenario.world, barriers=scenario.barriers)


def look_at(view: RegionView3D, camera: Object | None, run: Run, found: Located, generation: int) -> None:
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
    matrix, layers = run.to_world, lessons.exploding(run)
    view.view_location = matrix @ layers @ centre
    view.view_distance = ROOM * ((layers.to_3x3() @ Vector((high - low).tolist())).length + 2) * matrix.median_scale
