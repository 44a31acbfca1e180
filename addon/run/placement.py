"""Where a mesh's sites lie in its object's own space.

They start one unit apart, along the object's axes. Apply Transform and Set Origin then move the mesh's vertices,
but not its `site` attribute. Four vertices that span a box, the anchors, tell what was done.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix

from ...engine.lattices import Array

SITE = "site"
ANCHORS = 4  # a corner of the box, and its neighbours along X, Y and Z
_SLACK, _ROUNDING = 0.05, 1e-5  # of a site, and of a coordinate


def anchors_around(sites: Array) -> Array:
    """A wide box tells the turn and the scale more exactly than a small one."""
    low, high = np.transpose([(line.min(), line.max()) if len(line) else (0, 0) for line in sites.T])
    anchors: Array = low - 0.5 + np.vstack([np.zeros(3), np.diag(high - low + 1.0)])
    return anchors


def read(mesh: Mesh, anchors: Sequence[int]) -> Matrix:
    """From sites to the object's own space. `anchors` are the indices of those vertices."""
    column: Any = mesh.attributes[SITE]
    sites = [column.data[index].vector for index in anchors]
    places = [mesh.vertices[index].co for index in anchors]
    if places == sites:
        return Matrix.Identity(4)
    corner, place = np.array(sites[0], dtype=float), np.array(places[0], dtype=float)
    axes = (np.array(places[1:], dtype=float) - place).T / (np.diag(sites[1:]) - corner)
    return matrix_of(axes, place - axes @ corner)


def holds_for(mesh: Mesh, matrix: Matrix, vertices: Sequence[int]) -> bool:
    """Whether some vertices have all moved as a matrix says. If not, the mesh was edited."""
    column: Any = mesh.attributes[SITE]
    sites = np.array([column.data[index].vector for index in vertices], float)
    return agree(sites, np.array([mesh.vertices[index].co for index in vertices], float), matrix)


def agree(sites: Array, places: Array, matrix: Matrix) -> bool:
    slack = _SLACK * matrix.median_scale + _ROUNDING * np.abs(places).max(initial=0)
    return bool(np.abs(moved(sites, matrix) - places).max(initial=0) <= slack)


def world_matrix(block: Object) -> Matrix:
    """Blender keeps `matrix_world` up only for the objects that it evaluates, and so not for disabled ones."""
    if block.constraints or block.rigid_body or block.parent_type != "OBJECT":
        return block.matrix_world
    above = world_matrix(block.parent) @ block.matrix_parent_inverse if block.parent else Matrix.Identity(4)
    return above @ block.matrix_basis


def fit(sites: Array, places: Array) -> Matrix:
    """The map that takes sites to places. Across a flat set of sites, it keeps to the scale along them."""
    centre, spread = sites.mean(axis=0), sites - sites.mean(axis=0)
    axes = np.linalg.lstsq(spread, places - places.mean(axis=0), rcond=None)[0].T
    left, scales, right = np.linalg.svd(axes)
    if (rank := np.linalg.matrix_rank(spread)) < 3:
        scales[rank:] = scales[:rank].mean() if rank else 1
        left[:, 2] *= np.sign(np.linalg.det(left @ right))
        axes = left * scales @ right
    return matrix_of(axes, places.mean(axis=0) - axes @ centre)


def matrix_of(axes: Array, shift: Array) -> Matrix:
    return Matrix([*np.column_stack([axes, shift]).tolist(), (0, 0, 0, 1)])


def moved(points: Array, matrix: Matrix) -> Array:
    if matrix.is_identity:
        return points
    numbers = np.array(matrix, dtype=float)
    result: Array = points @ numbers[:3, :3].T + numbers[:3, 3]
    return result
