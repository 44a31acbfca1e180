"""An object's faces as an array."""

import numpy as np
from bpy.types import Depsgraph, Object
from mathutils import Matrix

from ...engine import LifeError
from ...engine.lattices import Array
from . import arrays
from .translations import pgettext_rpt


def triangles(block: Object, depsgraph: Depsgraph, axes: Matrix) -> Array:
    """An object's faces, after its modifiers, in the coordinates whose matrix to the world is `axes`."""
    evaluated = block.evaluated_get(depsgraph)
    mesh = evaluated.to_mesh()
    try:
        if not mesh or not len(mesh.loop_triangles):
            raise LifeError(pgettext_rpt('"{name}" has no faces').format(name=block.name))
        points = arrays.read_attribute(mesh, "position")
        corners = arrays.read(mesh.loop_triangles, "vertices", (3,), np.intc)
    finally:
        evaluated.to_mesh_clear()
    matrix = np.array(axes.inverted_safe() @ evaluated.matrix_world, dtype=float)
    faces: Array = (points @ matrix[:3, :3].T + matrix[:3, 3])[corners]
    return faces
