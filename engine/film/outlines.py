"""The mesh that stands for a part of a seed: its cells and, if it glides, an arrow along its course."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..lab.composing import MAX_CELLS
from ..lattices import FCC, Array, Lattice, Vector
from ..pattern import Pattern

_SKIN = 1.04  # a little larger than the cells, so that a click finds the part and not the run
_ARROW, _COURSE = 2.5, 14  # sites from a glider's edge to its arrow's tip, and to the end of its course
_HEAD = 1.4  # the length of the arrow's head
_CUBE = np.array(list(product((-0.5, 0.5), repeat=3)), dtype=float)
_CUBE_FACES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)], dtype=np.int64
)


class Outline(NamedTuple):
    points: list[list[float]]
    edges: list[tuple[int, int]]
    polygons: list[list[int]]
    cell_faces: int  # how many of the polygons are cells; the rest are the arrow


def outline(pattern: Pattern, lattice: Lattice, displacement: Vector) -> Outline:
    """It begins with the corners of a cube."""
    corners, faces = _cell(lattice)
    if len(pattern) <= MAX_CELLS:
        points = (pattern.cells[:, None] + corners * _SKIN).reshape(-1, 3).tolist()
        offsets = len(corners) * np.arange(len(pattern), dtype=np.int64)
        polygons = (faces + offsets[:, None, None]).reshape(-1, 4).tolist()
    else:
        points, polygons = (np.mean(pattern.bounds, axis=0) + _CUBE * pattern.size).tolist(), _CUBE_FACES.tolist()
    edges, cell_faces = [], len(polygons)
    if any(displacement):
        first = len(points)
        points += _arrow(pattern, displacement).tolist()
        edges = [(first, first + 1), (first + 2, first + 3)]
        polygons += [[first + 2, first + 4 + k, first + 4 + (k + 1) % 8] for k in range(8)]
        polygons.append(list(range(first + 11, first + 3, -1)))
    return Outline(points, edges, polygons, cell_faces)


def _cell(lattice: Lattice) -> tuple[Array, Array]:
    """The corners and faces of a cube or, on FCC, of the rhombic dodecahedron that holds a sphere."""
    if not lattice.is_fcc:
        return _CUBE, _CUBE_FACES
    corners, faces = np.vstack([_CUBE, np.eye(3), -np.eye(3)]), []
    for step in FCC.offsets:
        near, far, tip, other = np.flatnonzero(corners @ step == 1)
        outward = np.cross(corners[tip] - corners[near], corners[far] - corners[near]) @ step > 0
        faces.append((near, tip, far, other) if outward else (near, other, far, tip))
    return corners, np.array(faces, dtype=np.int64)


def _arrow(pattern: Pattern, displacement: Vector) -> Array:
    """The ends of a shaft, a head's tip and the end of the course, then a ring for the head's base."""
    centre, way = pattern.cells.mean(axis=0), np.divide(displacement, np.linalg.norm(displacement))
    edge = ((pattern.cells - centre) @ way).max() + 0.9
    side = np.cross(way, np.eye(3)[np.abs(way).argmin()])
    side /= np.linalg.norm(side)
    angles = np.arange(8, dtype=float)[:, None] * np.pi / 4
    ring = (edge + _ARROW - _HEAD) * way + 0.55 * (np.cos(angles) * side + np.sin(angles) * np.cross(way, side))
    points: Array = centre + np.vstack(
        [np.outer(edge + np.array([0, _ARROW - _HEAD, _ARROW, _COURSE], dtype=float), way), ring]
    )
    return points
