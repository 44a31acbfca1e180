"""What the mouse points at."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Region
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from mathutils import Matrix

from ...engine.seeds.drawing import Ray
from ..blender.context import required


def ray_through(region: Region, point: Sequence[float], to_world: Matrix, origin: Sequence[int]) -> Ray:
    """From a point of a viewport, in the coordinates of a run's sites."""
    inverse, view = to_world.inverted_safe(), (region, required(region.data), list(point))
    start, direction = region_2d_to_origin_3d(*view), region_2d_to_vector_3d(*view)
    return Ray(np.array(inverse @ start, float) + origin, np.array(inverse.to_3x3() @ direction, float))
