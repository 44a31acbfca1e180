"""Where a mesh's sites lie in its object's own space.

They start one unit apart, along the object's axes. Apply Transform and Set Origin then move the mesh's vertices,
but not its `site` attribute. Four vertices that span a box, the anchors, tell what was done.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from bpy.types import FloatVectorAttribute, Mesh, Object
from mathutils import Matrix

from ...engine.film import anchors
from ...engine.lattices import Array
from ..blender.tags import tags

SITE = "site"
_NOTED = "life3d_placement"


def read(mesh: Mesh, anchor_vertices: Sequence[int]) -> Matrix:
    """From sites to the object's own space."""
    sites, positions = _sites_and_positions(mesh, anchor_vertices)
    if sites == positions:
        return Matrix.Identity(4)
    return Matrix(anchors.from_anchors(np.array(sites, float), np.array(positions, float)).tolist())


def nearest_axes(to_world: Matrix) -> Array:
    """Its columns are the directions along a run's axes that are nearest to the scene's X, Y and Z."""
    turn = np.array(to_world.to_3x3().normalized(), float).T
    orders = (np.eye(3)[list(order)] for order in permutations(range(3)))
    nearest = max(orders, key=lambda axes: np.abs(axes * turn).sum(dtype=float))
    return np.where(turn < 0, -nearest, nearest)


def holds_for(mesh: Mesh, matrix: Matrix, vertices: Sequence[int]) -> bool:
    """Whether some vertices have all moved as a matrix says. If not, the mesh was edited."""
    sites, positions = _sites_and_positions(mesh, vertices)
    return anchors.agree(np.array(sites, float), np.array(positions, float), as_array(matrix))


def _sites_and_positions(mesh: Mesh, vertices: Sequence[int]) -> tuple[list[tuple[float, ...]], ...]:
    sites = mesh.attributes[SITE]
    assert isinstance(sites, FloatVectorAttribute)
    items, points = sites.data, mesh.vertices
    return [items[index].vector[:] for index in vertices], [points[index].co[:] for index in vertices]


def noted(block: Object) -> Matrix:
    numbers = tags(block).get(_NOTED)
    return Matrix([numbers[at : at + 4] for at in range(0, 16, 4)]) if numbers else Matrix.Identity(4)


def note(block: Object, matrix: Matrix) -> None:
    """Keep a placement on the object, for when its mesh has been edited and can no longer tell."""
    if matrix != noted(block):
        block[_NOTED] = as_array(matrix).ravel().tolist()


def as_array(matrix: Matrix) -> Array:
    return np.array(matrix, float)


def moved(points: Array, matrix: Matrix) -> Array:
    return anchors.moved(points, as_array(matrix))
