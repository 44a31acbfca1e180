"""A part of a run's seed as an ordinary object: a child of the run, whose place and turn are the part's own."""

import re
from functools import lru_cache
from typing import Protocol

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object
from mathutils import Matrix

from ...engine import Pattern, Rule, World, archive
from ...engine.film import anchors
from ...engine.film.outlines import Outline, outline
from ...engine.lab.bodies import Body
from ...engine.lab.composing import body_of, nearest_site, nearest_symmetry, pose_as
from ...engine.lattices import SYMMETRIES, Lattice, Symmetry, Vector, vector
from ...engine.scenario import Part, Scenario
from ..blender import arrays
from ..blender.context import required
from ..blender.nodes import TAG, tag_of
from ..blender.objects import data_of
from ..blender.tags import tags
from . import Run, placement
from .placement import SITE

ATTRIBUTE = "life3d_part"
_COLOURS = {"Life3D Part": (1.0, 0.72, 0.25, 0.25), "Life3D Heading": (1.0, 0.72, 0.25, 1.0)}
_ANCHORS = (0, 4, 2, 1)  # among the corners of the first cube
_VERTICES = "life3d_vertices"  # how many were drawn


class PartSettings(Protocol):
    """`Object.life3d_part`, which `features.compose` declares."""

    is_part: bool
    cells: bytes
    order: int
    phase: int
    # On a run.
    stamp: str
    seed: str
    layout: str


def part_settings(block: Object) -> PartSettings:
    settings: PartSettings = getattr(block, ATTRIBUTE)
    return settings


def is_part(block: Object) -> bool:
    """A part that has been taken from its run is just a mesh."""
    return block.type == "MESH" and Run.of(block.parent) is not None and part_settings(block).is_part


def parts_of(run: Run) -> list[Object]:
    return sorted(filter(is_part, run.object.children), key=lambda part: (part_settings(part).order, part.name))


def _run_of(part: Object) -> Run:
    return Run(required(part.parent))


def create(run: Run, part: Part, rule: Rule, order: int) -> Object:
    """An object for a part, where the part lies."""
    centre = nearest_site(np.mean(np.subtract(part.pattern.bounds, run.origin, dtype=np.int64), axis=0), rule.lattice)
    local = part._replace(pattern=part.pattern.shift(-np.add(centre, run.origin, dtype=np.int64)))
    block = bpy.data.objects.new(part.name, bpy.data.meshes.new(part.name))
    block.parent, block.location, block.hide_render = run.object, centre, True
    block.matrix_parent_inverse = run.to_local
    block.visible_shadow = required(block.display).show_shadows = False
    part_settings(block).cells = archive.pack(Scenario(parts=(local,), world=World(rule), generations=0))
    part_settings(block).is_part, part_settings(block).order = True, order
    run.object.users_collection[0].objects.link(block)
    redraw(block)
    return block


def remove(part: Object) -> None:
    mesh = data_of(part, Mesh)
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


def displacement(part: Object) -> Vector:
    """How far it glides in a period, in the object's own space."""
    found = body(part)
    return found.displacement if found else (0, 0, 0)


def pose(part: Object, to_sites: Matrix | None = None) -> tuple[Symmetry, Vector]:
    """The turn and the site, less the run's origin, that are nearest to where the object shows its cells.

    For many parts, pass `local_to_sites` of their run, which takes as long as the rest.
    """
    matrix = (
        (to_sites or local_to_sites(_run_of(part))) @ part.matrix_parent_inverse @ part.matrix_basis @ _applied(part)
    )
    return _nearest(tuple(row[:] for row in matrix[:]), rule_of(part).lattice)


def local_to_sites(run: Run) -> Matrix:
    return run.to_local.inverted_safe()


def _applied(part: Object) -> Matrix:
    """What Apply Transform and Set Origin have done to the part's mesh. Other edits to it count for nothing."""
    mesh = data_of(part, Mesh)
    if part.mode != "EDIT" and SITE in mesh.attributes and len(mesh.vertices) == tags(mesh).get(_VERTICES):
        matrix = placement.read(mesh, _ANCHORS)
        if matrix.is_identity or _lies_as(mesh, matrix):
            return matrix
    return Matrix.Identity(4)


def _lies_as(mesh: Mesh, matrix: Matrix) -> bool:
    """Whether all the vertices have moved alike."""
    sites, places = (arrays.read_attribute(mesh, name) for name in (SITE, "position"))
    if matrix.is_identity and np.array_equal(sites, places):
        return True
    return bool(matrix.determinant()) and anchors.agree(sites, places, placement.as_array(matrix))


@lru_cache(maxsize=1024)  # the sidebar asks for every part's each time it is drawn
def _nearest(rows: tuple[tuple[float, ...], ...], lattice: Lattice) -> tuple[Symmetry, Vector]:
    matrix = np.array(rows, dtype=float)
    return nearest_symmetry(matrix[:3, :3], lattice.symmetries), nearest_site(matrix[:3, 3], lattice)


def set_pose(part: Object, symmetry: Symmetry, site: Vector, to_sites: Matrix | None = None) -> None:
    rows = [(*row, at) for row, at in zip(symmetry, site, strict=True)]
    above = (to_sites or local_to_sites(_run_of(part))) @ part.matrix_parent_inverse
    wanted = above.inverted_safe() @ Matrix([*rows, (0, 0, 0, 1)]) @ _applied(part).inverted_safe()
    if not np.allclose(placement.as_array(wanted), placement.as_array(part.matrix_basis), rtol=0, atol=1e-4):
        part.matrix_basis = wanted


def lay_as(part: Object, pattern: Pattern) -> None:
    """Move, turn and phase a periodic part, so that the seed would hold it as this pattern."""
    symmetry, phase, at = pose_as(pattern, required(body(part)), pose(part)[0], rule_of(part).lattice)
    set_pose(part, symmetry, vector(np.subtract(at, _run_of(part).origin, dtype=np.int64)))
    part_settings(part).phase = phase


def scene_turn(run: Run) -> Symmetry:
    """From the lattice's axes to the scene's that lie nearest to them."""
    return nearest_symmetry(placement.as_array(run.to_world)[:3, :3], SYMMETRIES)


def placed(part: Object, to_sites: Matrix) -> tuple[Part, Body | None]:
    """The part as the seed should hold it, and its free flight from there."""
    symmetry, site = pose(part, to_sites)
    at = vector(np.add(site, _run_of(part).origin, dtype=np.int64))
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
    mesh = data_of(part, Mesh)
    return (
        SITE in mesh.attributes and len(mesh.vertices) == tags(mesh).get(_VERTICES) and _lies_as(mesh, _applied(part))
    )


def redraw(part: Object) -> None:
    """Give the object the shape of its cells and, if it glides, an arrow along its course."""
    shape, matrix = _outline(part), _applied(part)
    if data_of(part, Mesh).users > 1:
        part.data = data_of(part, Mesh).copy()
    mesh = data_of(part, Mesh)
    mesh.clear_geometry()
    mesh.from_pydata(placement.moved(np.array(shape.points, float), matrix).tolist(), shape.edges, shape.polygons)
    _store_sites(mesh, shape.points)
    if not mesh.materials:
        for name in _COLOURS:
            mesh.materials.append(_material(name))
    for polygon in mesh.polygons[shape.cell_faces :]:
        polygon.material_index = 1


def add_sites(part: Object) -> None:
    """For a part of format 1, whose mesh has positions alone."""
    mesh, points = data_of(part, Mesh), _outline(part).points
    if SITE not in mesh.attributes and len(points) == len(mesh.vertices):
        _store_sites(mesh, points)


def _outline(part: Object) -> Outline:
    return outline(cells(part), rule_of(part).lattice, displacement(part))


def _store_sites(mesh: Mesh, points: list[list[float]]) -> None:
    arrays.write_attribute(mesh, SITE, "FLOAT_VECTOR", np.array(points, dtype=float))
    mesh[_VERTICES] = len(points)


def _material(name: str) -> Material:
    material = next((each for each in bpy.data.materials if tag_of(each) == name and not each.library), None)
    if not material:
        material = bpy.data.materials.new(name)
        material[TAG], material.diffuse_color[:] = name, _COLOURS[name]
    return material
