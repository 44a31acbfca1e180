"""A part of a run's seed as an ordinary object: a child of the run, whose place and turn are the part's own."""

import re
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..engine import FCC, Pattern, Rule, World, archive
from ..engine.lab.bodies import Body
from ..engine.lab.composing import MAX_CELLS, body_of, nearest_site, nearest_symmetry
from ..engine.lattices import Array, Lattice, Symmetry, Vector, vector
from ..engine.scenario import Part, Scenario
from . import arrays, placement, storage
from .nodes import TAG
from .placement import SITE

_COLOURS = {"Life3D Part": (1.0, 0.72, 0.25, 0.25), "Life3D Heading": (1.0, 0.72, 0.25, 1.0)}
_SKIN = 1.04  # a little larger than the cells, so that a click finds the part and not the run
_ANCHORS = (0, 4, 2, 1)  # among the corners of the first cube
_VERTICES = "life3d_vertices"  # how many were drawn
_ARROW, _COURSE = 2.5, 14  # sites from a glider's edge to its arrow's tip, and to the end of its course


def stored(block: Any) -> Any:
    return block.life3d_part


def is_part(block: Any) -> bool:
    """A part that has been taken from its run is just a mesh."""
    return bool(block) and block.type == "MESH" and storage.is_run(block.parent) and stored(block).is_part


def of(run: Any) -> list[Any]:
    return sorted(filter(is_part, run.children), key=lambda part: (stored(part).order, part.name))


def create(run: Any, part: Part, rule: Rule, order: int) -> Any:
    """An object for a part, where the part lies."""
    centre = nearest_site(
        np.mean(np.subtract(part.pattern.bounds, storage.origin(run), dtype=np.int64), axis=0), rule.lattice
    )
    local = part._replace(pattern=part.pattern.shift(-np.add(centre, storage.origin(run), dtype=np.int64)))
    made: Any = bpy.data.objects.new(part.name, bpy.data.meshes.new(part.name))
    made.parent, made.location, made.hide_render = run, centre, True
    made.matrix_parent_inverse = storage.to_local(run)
    made.visible_shadow = made.display.show_shadows = False
    stored(made).cells = archive.pack(Scenario(parts=(local,), world=World(rule), generations=0))
    stored(made).is_part, stored(made).order = True, order
    run.users_collection[0].objects.link(made)
    redraw(made)
    return made


def remove(part: Any) -> None:
    mesh = part.data
    bpy.data.objects.remove(part)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)


@lru_cache(maxsize=1024)
def _unpacked(cells: bytes) -> tuple[Part, Rule]:
    scenario = archive.unpack(cells)
    return scenario.parts[0], scenario.world.rule


def rule_of(part: Any) -> Rule:
    return _unpacked(stored(part).cells)[1]


def body(part: Any) -> Body | None:
    """In the object's own space, at phase 0. None if it does not repeat."""
    local, rule = _unpacked(stored(part).cells)
    return body_of(local.pattern, rule)


def cells(part: Any) -> Pattern:
    """In the object's own space, in its present phase."""
    found = body(part)
    return found.at(stored(part).phase % found.period) if found else _unpacked(stored(part).cells)[0].pattern


def pose(part: Any) -> tuple[Symmetry, Vector]:
    """The turn and the site, less the run's origin, that are nearest to where the object shows its cells."""
    matrix = _parent_to_sites(part) @ part.matrix_basis @ _applied(part)
    return _nearest(tuple(map(tuple, matrix)), rule_of(part).lattice)


def _parent_to_sites(part: Any) -> Any:
    return storage.to_local(part.parent).inverted_safe() @ part.matrix_parent_inverse


def _applied(part: Any) -> Any:
    """What Apply Transform and Set Origin have done to the part's mesh. Other edits to it count for nothing."""
    mesh = part.data
    if part.mode != "EDIT" and SITE in mesh.attributes and len(mesh.vertices) == mesh.get(_VERTICES):
        matrix = placement.read(mesh, _ANCHORS)
        if matrix.is_identity or _lies_as(mesh, matrix):
            return matrix
    return Matrix.Identity(4)


def _lies_as(mesh: Any, matrix: Matrix) -> bool:
    """Whether all the vertices have moved alike."""
    sites, places = (arrays.read_attribute(mesh, name) for name in (SITE, "position"))
    return bool(matrix.determinant()) and placement.agree(sites, places, matrix)


@lru_cache(maxsize=1024)  # the sidebar asks for every part's each time it is drawn
def _nearest(rows: tuple[tuple[float, ...], ...], lattice: Lattice) -> tuple[Symmetry, Vector]:
    matrix = np.array(rows, dtype=float)
    return nearest_symmetry(matrix[:3, :3], lattice.symmetries), nearest_site(matrix[:3, 3], lattice)


def set_pose(part: Any, symmetry: Symmetry, site: Vector) -> None:
    rows = [(*row, at) for row, at in zip(symmetry, site, strict=True)]
    wanted = _parent_to_sites(part).inverted_safe() @ Matrix([*rows, (0, 0, 0, 1)]) @ _applied(part).inverted_safe()
    if not np.allclose(wanted, part.matrix_basis, rtol=0, atol=1e-4):
        part.matrix_basis = wanted


def placed(part: Any) -> tuple[Part, Body | None]:
    """The part as the seed should hold it, and its free flight from there."""
    symmetry, site = pose(part)
    at = vector(np.add(site, storage.origin(part.parent), dtype=np.int64))
    local, found = _placed(stored(part).cells, stored(part).phase, symmetry, at)
    return local._replace(name=re.sub(r"\.\d{3,}$", "", part.name)), found


@lru_cache(maxsize=1024)  # most parts are where they were
def _placed(packed: bytes, phase: int, symmetry: Symmetry, at: Vector) -> tuple[Part, Body | None]:
    local, rule = _unpacked(packed)
    if found := body_of(local.pattern, rule):
        found = found.later(phase % found.period).transform(symmetry).shift(at)
    return local._replace(pattern=found.phases[0] if found else local.pattern.transform(symmetry).shift(at)), found


def looks_right(part: Any) -> bool:
    """False once the mesh has been edited, and would show the part where it is not."""
    mesh = part.data
    return SITE in mesh.attributes and len(mesh.vertices) == mesh.get(_VERTICES) and _lies_as(mesh, _applied(part))


def redraw(part: Any) -> None:
    """Give the object the shape of its cells and, if it glides, an arrow along its course."""
    points, edges, polygons, solid = _outline(part)
    matrix = _applied(part)
    if part.data.users > 1:
        part.data = part.data.copy()
    part.data.clear_geometry()
    part.data.from_pydata(placement.moved(np.array(points, dtype=float), matrix).tolist(), edges, polygons)
    _store_sites(part.data, points)
    if not part.data.materials:
        for name in _COLOURS:
            part.data.materials.append(_material(name))
    for polygon in part.data.polygons[solid:]:
        polygon.material_index = 1


def add_sites(part: Any) -> None:
    """For a part of format 1, whose mesh has positions alone."""
    points = _outline(part).points
    if SITE not in part.data.attributes and len(points) == len(part.data.vertices):
        _store_sites(part.data, points)


def _store_sites(mesh: Any, points: list[list[float]]) -> None:
    arrays.write_attribute(mesh, SITE, "FLOAT_VECTOR", np.array(points, dtype=float))
    mesh[_VERTICES] = len(points)


class _Outline(NamedTuple):
    points: list[list[float]]
    edges: list[tuple[int, int]]
    polygons: list[list[int]]
    solid: int  # how many of the polygons are cells; the rest are the arrow


def _outline(part: Any) -> _Outline:
    pattern, found = cells(part), body(part)
    corners, faces = _cell(rule_of(part).lattice)
    if len(pattern) <= MAX_CELLS:
        points = (pattern.cells[:, None] + corners * _SKIN).reshape(-1, 3).tolist()
        offsets = len(corners) * np.arange(len(pattern), dtype=np.int64)
        polygons = (faces + offsets[:, None, None]).reshape(-1, 4).tolist()
    else:
        points, polygons = (np.mean(pattern.bounds, axis=0) + _CUBE * pattern.size).tolist(), _CUBE_FACES.tolist()
    edges, solid = [], len(polygons)
    if found and any(found.displacement):
        first = len(points)
        points += _arrow(pattern, found.displacement).tolist()
        edges = [(first, first + 1), (first + 2, first + 3)]
        polygons += [[first + 2, first + 4 + k, first + 4 + (k + 1) % 8] for k in range(8)]
        polygons.append(list(range(first + 11, first + 3, -1)))
    return _Outline(points, edges, polygons, solid)


_CUBE = np.array(list(product((-0.5, 0.5), repeat=3)), dtype=float)
_CUBE_FACES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)], dtype=np.int64
)


def _cell(lattice: Lattice) -> tuple[Array, Array]:
    """The corners and faces of a cube or, on FCC, of the rhombic dodecahedron that holds a sphere."""
    if not lattice.even:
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
    ring = (edge + _ARROW - 1.4) * way + 0.55 * (np.cos(angles) * side + np.sin(angles) * np.cross(way, side))
    points: Array = centre + np.vstack(
        [np.outer(edge + np.array([0, _ARROW - 1.4, _ARROW, _COURSE], dtype=float), way), ring]
    )
    return points


def _material(name: str) -> Any:
    materials: Any = bpy.data.materials
    material = next((m for m in materials if m.get(TAG) == name and not m.library), None)
    if not material:
        material = materials.new(name)
        material[TAG], material.diffuse_color = name, _COLOURS[name]
    return material
