"""A part of a run's seed as an ordinary object: a child of the run, whose place and turn are the part's own."""

import re
from functools import lru_cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix

from ...engine import Pattern, Rule, World, archive
from ...engine.film.outlines import outline
from ...engine.lab.bodies import Body
from ...engine.lab.composing import body_of, nearest_site, nearest_symmetry
from ...engine.lattices import Lattice, Symmetry, Vector, vector
from ...engine.scenario import Part, Scenario
from ..blender import arrays
from ..blender.nodes import TAG
from . import Run, placement
from .placement import SITE

_COLOURS = {"Life3D Part": (1.0, 0.72, 0.25, 0.25), "Life3D Heading": (1.0, 0.72, 0.25, 1.0)}
_ANCHORS = (0, 4, 2, 1)  # among the corners of the first cube
_VERTICES = "life3d_vertices"  # how many were drawn


def part_settings(block: Any) -> Any:
    return block.life3d_part


def is_part(block: Any) -> bool:
    """A part that has been taken from its run is just a mesh."""
    return bool(block) and block.type == "MESH" and Run.of(block.parent) and part_settings(block).is_part


def parts_of(run: Run) -> list[Any]:
    return sorted(filter(is_part, run.object.children), key=lambda part: (part_settings(part).order, part.name))


def create(run: Run, part: Part, rule: Rule, order: int) -> Any:
    """An object for a part, where the part lies."""
    centre = nearest_site(np.mean(np.subtract(part.pattern.bounds, run.origin, dtype=np.int64), axis=0), rule.lattice)
    local = part._replace(pattern=part.pattern.shift(-np.add(centre, run.origin, dtype=np.int64)))
    made: Any = bpy.data.objects.new(part.name, bpy.data.meshes.new(part.name))
    made.parent, made.location, made.hide_render = run, centre, True
    made.matrix_parent_inverse = run.to_local
    made.visible_shadow = made.display.show_shadows = False
    part_settings(made).cells = archive.pack(Scenario(parts=(local,), world=World(rule), generations=0))
    part_settings(made).is_part, part_settings(made).order = True, order
    run.object.users_collection[0].objects.link(made)
    redraw(made)
    return made


def remove(part: Object) -> None:
    mesh = part.data
    bpy.data.objects.remove(part)
    if not mesh.users:
        bpy.data.meshes.remove(mesh)


@lru_cache(maxsize=1024)
def _unpacked(cells: bytes) -> tuple[Part, Rule]:
    scenario = archive.unpack(cells)
    return scenario.parts[0], scenario.world.rule


def rule_of(part: Object) -> Rule:
    return _unpacked(part_settings(part).cells)[1]


def body(part: Object) -> Body | None:
    """In the object's own space, at phase 0. None if it does not repeat."""
    local, rule = _unpacked(part_settings(part).cells)
    return body_of(local.pattern, rule)


def cells(part: Object) -> Pattern:
    """In the object's own space, in its present phase."""
    found = body(part)
    return (
        found.at(part_settings(part).phase % found.period) if found else _unpacked(part_settings(part).cells)[0].pattern
    )


def pose(part: Object) -> tuple[Symmetry, Vector]:
    """The turn and the site, less the run's origin, that are nearest to where the object shows its cells."""
    matrix = _parent_to_sites(part) @ part.matrix_basis @ _applied(part)
    return _nearest(tuple(map(tuple, matrix)), rule_of(part).lattice)


def _parent_to_sites(part: Object) -> Any:
    return part.parent.to_local.inverted_safe() @ part.matrix_parent_inverse


def _applied(part: Object) -> Any:
    """What Apply Transform and Set Origin have done to the part's mesh. Other edits to it count for nothing."""
    mesh = part.data
    if part.mode != "EDIT" and SITE in mesh.attributes and len(mesh.vertices) == mesh.get(_VERTICES):
        matrix = placement.read(mesh, _ANCHORS)
        if matrix.is_identity or _lies_as(mesh, matrix):
            return matrix
    return Matrix.Identity(4)


def _lies_as(mesh: Mesh, matrix: Matrix) -> bool:
    """Whether all the vertices have moved alike."""
    sites, places = (arrays.read_attribute(mesh, name) for name in (SITE, "position"))
    return bool(matrix.determinant()) and placement.agree(sites, places, matrix)


@lru_cache(maxsize=1024)  # the sidebar asks for every part's each time it is drawn
def _nearest(rows: tuple[tuple[float, ...], ...], lattice: Lattice) -> tuple[Symmetry, Vector]:
    matrix = np.array(rows, dtype=float)
    return nearest_symmetry(matrix[:3, :3], lattice.symmetries), nearest_site(matrix[:3, 3], lattice)


def set_pose(part: Object, symmetry: Symmetry, site: Vector) -> None:
    rows = [(*row, at) for row, at in zip(symmetry, site, strict=True)]
    wanted = _parent_to_sites(part).inverted_safe() @ Matrix([*rows, (0, 0, 0, 1)]) @ _applied(part).inverted_safe()
    if not np.allclose(wanted, part.matrix_basis, rtol=0, atol=1e-4):
        part.matrix_basis = wanted


def placed(part: Object) -> tuple[Part, Body | None]:
    """The part as the seed should hold it, and its free flight from there."""
    symmetry, site = pose(part)
    at = vector(np.add(site, part.parent.origin, dtype=np.int64))
    local, found = _placed(part_settings(part).cells, part_settings(part).phase, symmetry, at)
    return local._replace(name=re.sub(r"\.\d{3,}$", "", part.name)), found


@lru_cache(maxsize=1024)  # most parts are where they were
def _placed(packed: bytes, phase: int, symmetry: Symmetry, at: Vector) -> tuple[Part, Body | None]:
    local, rule = _unpacked(packed)
    if found := body_of(local.pattern, rule):
        found = found.later(phase % found.period).transform(symmetry).shift(at)
    return local._replace(pattern=found.phases[0] if found else local.pattern.transform(symmetry).shift(at)), found


def looks_right(part: Object) -> bool:
    """False once the mesh has been edited, and would show the part where it is not."""
    mesh = part.data
    return SITE in mesh.attributes and len(mesh.vertices) == mesh.get(_VERTICES) and _lies_as(mesh, _applied(part))


def redraw(part: Object) -> None:
    """Give the object the shape of its cells and, if it glides, an arrow along its course."""
    points, edges, polygons, solid = outline(part)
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


def add_sites(part: Object) -> None:
    """For a part of format 1, whose mesh has positions alone."""
    points = outline(part).points
    if SITE not in part.data.attributes and len(points) == len(part.data.vertices):
        _store_sites(part.data, points)


def _store_sites(mesh: Mesh, points: list[list[float]]) -> None:
    arrays.write_attribute(mesh, SITE, "FLOAT_VECTOR", np.array(points, dtype=float))
    mesh[_VERTICES] = len(points)


def _material(name: str) -> Any:
    materials: Any = bpy.data.materials
    material = next((m for m in materials if m.get(TAG) == name and not m.library), None)
    if not material:
        material = materials.new(name)
        material[TAG], material.diffuse_color = name, _COLOURS[name]
    return material
