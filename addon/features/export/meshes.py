"""What a run shows now, as a real mesh: cell by cell, or fused for printing."""

from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Mesh
from mathutils import Matrix, Vector

from ....engine import LifeError, Pattern
from ....engine.analysis.kinds import Behaviour
from ....engine.formats import fusing
from ....engine.jobs import Job
from ....engine.lattices import Lattice
from ....engine.packing import Packing, firsts
from ...blender import arrays
from ...blender.context import Context, required
from ...blender.objects import collection_for_new, data_of, select_only
from ...blender.translations import pgettext_rpt
from ...run import Run
from ...run.instancing.shapes import SWATCHES
from ...run.materials import surface
from .export_copy import COLOUR, Shown, cells_at, export_copy, extra_faces, needs_low_poly


class Fused(NamedTuple):
    solid: fusing.Solid
    cells: Shown  # in the order that the solid's owners go by

    @property
    def warning(self) -> str | None:
        pieces = self.solid.pieces
        warning = pgettext_rpt("The cells form {pieces:,} pieces that do not touch")
        return warning.format(pieces=pieces) if pieces > 1 else None


def plain(run: Run, generation: float) -> Mesh:
    """A new mesh of the run's cells, trails and bonds, in the run's own space."""
    now = np.array([generation], dtype=float)
    low_poly = needs_low_poly(run, int(cells_at(run, now)[0]), extra_faces(run, now))
    limit = {}
    if low_poly:
        # The viewport takes the low-poly shape above its limit, and points above ten times that.
        # A skin's faces go by the limit too, so it gets the highest that will do.
        count = len(_shown(run, generation).sites)
        limit["Viewport Limit"] = max(count - 1, 0) if run.settings.shape == "skin" else count // 10
    with export_copy(run) as copy:
        copy.freeze(generation)
        copy.run.set_inputs(limit)
        copy.as_mesh()
        evaluated = copy.evaluated()
        if not data_of(evaluated, Mesh).vertices:
            raise LifeError("The run shows no cells on this frame")
        return bpy.data.meshes.new_from_object(evaluated)


def _shown(run: Run, generation: float) -> Shown:
    with export_copy(run) as copy:
        copy.freeze(generation)
        copy.run.set_inputs({"Explain": False})  # which passes off the cells that it dims as a barrier's
        return copy.as_points()()


def fusing_job(run: Run, generation: int, joint: float) -> Job[Fused]:
    """A generation without its barriers. The job holds nothing of Blender's."""
    fusing.check(int(cells_at(run, np.array([generation], float))[0]))
    return _fuse_job(_shown(run, generation), run.scenario.world.rule.lattice, joint)


def _fuse_job(cells: Shown, lattice: Lattice, joint: float) -> Job[Fused]:
    rows = np.flatnonzero(cells.kinds != Behaviour.BARRIER)
    columns = cells.sites[rows].T.astype(np.int64)
    keys = Packing(columns).pack(columns)
    order = keys.argsort()
    cells = cells.take(rows[order[firsts(keys[order])]])
    return Fused((yield from fusing.fusing(Pattern(cells.sites), lattice, joint)), cells)


def solid(run: Run, fused: Fused) -> tuple[Mesh, Vector]:
    """A new mesh, and where its origin lies in the run's space: among the cells, where floats are finest."""
    (vertices, faces, owners, _), cells = fused
    centre = (cells.sites.min(axis=0) + cells.sites.max(axis=0)) // 2
    corners = np.ones(faces.shape, bool)
    corners[:, 3] = faces[:, 2] != faces[:, 3]
    sizes = corners[:, 3] + np.int32(3)
    mesh = bpy.data.meshes.new(run.name)
    mesh.vertices.add(len(vertices))
    mesh.loops.add(int(sizes.sum(dtype=np.int64)))
    mesh.polygons.add(len(faces))
    arrays.write_attribute(mesh, "position", "FLOAT_VECTOR", vertices - centre)
    arrays.write_attribute(mesh, ".corner_vert", "INT", faces[corners])
    arrays.write(mesh.polygons, "loop_start", sizes.cumsum(dtype=np.int32) - sizes, np.intc)
    mesh.update(calc_edges=True)
    mesh.shade_flat()
    for name, kind, values in (
        ("material_index", "INT", cells.swatches),
        ("life_kind", "INT", cells.kinds),
        ("life_tone", "FLOAT", cells.tones),
    ):
        arrays.write_attribute(mesh, name, kind, values[owners], "FACE")
    colours = cells.colours.take(owners.repeat(sizes), axis=0)
    arrays.write_attribute(mesh, COLOUR, "FLOAT_COLOR", colours, "CORNER")
    for name in SWATCHES:
        mesh.materials.append(run.input(name, None))
    matrix = run.to_local
    mesh.transform(matrix.to_3x3().to_4x4())
    if matrix.is_negative:
        mesh.flip_normals()
    return mesh, matrix @ Vector(centre.tolist())


def add(context: Context, run: Run, mesh: Mesh, suffix: str, offset: Vector | None = None) -> None:
    """Put a mesh where the run is, selected as any added object is."""
    mesh.name = f"{run.name} {suffix}"
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = COLOUR
    _own_materials(mesh, run)
    block = bpy.data.objects.new(mesh.name, mesh)
    block.matrix_world = run.object.matrix_world @ Matrix.Translation(offset or Vector())
    collection_for_new(context).objects.link(block)
    select_only(block, context.view_layer)


def _own_materials(mesh: Mesh, run: Run) -> None:
    """Copy the run's swatches, so that the mesh keeps its colours when the run gets others."""
    swatches, shared = {swatch.material for swatch in run.settings.swatches}, required(run.settings.surface)
    slots = {slot: material for slot, material in enumerate(mesh.materials) if material and material in swatches}
    group = shared.copy() if slots else shared
    for slot, material in slots.items():
        mesh.materials[slot] = surface.with_surface(material, shared, group)
