"""A throwaway copy of a run, from which exports read what it shows without touching it or its scene."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Mesh, Object, Scene

from ....engine import LifeError
from ....engine.analysis.kinds import Behaviour
from ....engine.film.populations import cells_shown, trail_marks
from ....engine.hints import CHOICES
from ....engine.lattices import Array
from ...blender import arrays, compat
from ...blender.context import required
from ...blender.nodes import Socket, Tree
from ...blender.objects import add_nodes_modifier, data_of
from ...blender.translations import pgettext_rpt
from ...blender.updates import without_updates
from ...run import Run
from ...run.instancing.shapes import TONES, shape
from ...run.materials import surface
from ...run.materials.painting import ramp_colour
from ...run.placement import SITE

COLOUR = "Colour"
FINE_FACES, MAX_FACES = 3_000_000, 10_000_000
NO_LIMIT = 2**31 - 1


class Shown(NamedTuple):
    """Cells, by their sites less the run's origin."""

    sites: Array
    scales: Array
    tones: Array
    kinds: Array
    colours: Array

    @property
    def swatches(self) -> Array:
        steps = np.minimum((self.tones * TONES).astype(np.int32), TONES - 1)
        return np.where(self.kinds == Behaviour.BARRIER, TONES, steps)

    def take(self, rows: Array) -> "Shown":
        return Shown(*(column.take(rows, axis=0) for column in self))


_SHOWN_ATTRIBUTES = ("position", "life_scale", "life_tone", "life_kind", COLOUR)
_NOTHING = Shown(np.zeros((0, 3), np.int32), np.zeros(0), np.zeros(0), np.zeros(0, np.int32), np.zeros((0, 4)))


def check_exportable(run: Run) -> None:
    run.check_readable()
    if not run.modifier or not surface.ramp(run):
        raise LifeError("The run's modifier or colour ramp was deleted. Simulate it again to restore it")


class ExportCopy:
    """`run` is the copy, alone in `scene`. A last modifier of its own turns the cells into what is wanted."""

    def __init__(self, original: Run, scene: Scene) -> None:
        self.run, self.scene = Run(original.object.copy()), scene
        block, cells = self.run.object, required(self.run.modifier)
        block.hide_viewport = block.hide_render = False
        scene.collection.objects.link(block)
        cells.show_viewport = cells.show_render = True
        self._last = add_nodes_modifier(block, "Export")
        self.run.set_inputs({"Clock": False, "Notes": False, "Viewport Limit": NO_LIMIT})
        self.run.set_inputs({"Show Buried": True, "Preview Cells": 0})
        if original.settings.shape == "points":
            self.run.set_inputs({"Shape": list(CHOICES["shape"]).index("sphere")})

    def freeze(self, generation: float) -> None:
        self.run.object.animation_data_clear()
        self.run.set_inputs({"Generation": float(generation), "Fade": 0.0})

    def evaluated(self) -> Object:
        layer = self.scene.view_layers[0]
        layer.update()
        return self.run.object.evaluated_get(required(layer.depsgraph))

    def _end_with(self, build: Callable[[Socket], Socket], own_modifiers: bool = False) -> None:
        """The user's modifiers may turn the cells into anything, so they count only for a plain mesh."""
        for other in self.run.object.modifiers:
            if not own_modifiers and other not in (self._last, self.run.modifier):
                other.show_viewport = False
        group = compat.new_group("Export", "GeometryNodeTree")
        with Tree(group) as tree:
            tree.output("Geometry", build(tree.input("Geometry", "Geometry")))
        self._last.node_group = group

    def _painted(self, mesh: Socket, name: str = COLOUR, **options: str) -> Socket:
        tree, colour = mesh.tree, ramp_colour(mesh.tree, self.run)
        options = {"data_type": "FLOAT_COLOR"} | options
        return tree.add("GeometryNodeStoreNamedAttribute", mesh, Name=name, Value=colour, **options)

    def as_points(self) -> Callable[[], Shown]:
        """Returns what reads the cells of the scene's frame."""

        def build(cells: Socket) -> Socket:
            tree = cells.tree
            scale = tree.add("ShaderNodeSeparateXYZ", tree.add("GeometryNodeInputInstanceScale"))
            cells = tree.add(
                "GeometryNodeStoreNamedAttribute", cells, Name="life_scale", Value=scale, domain="INSTANCE"
            )
            points = tree.add("GeometryNodePointsToVertices", tree.add("GeometryNodeInstancesToPoints", cells))
            return self._painted(points)

        def read() -> Shown:
            mesh = data_of(self.evaluated(), Mesh)
            if not mesh.vertices:
                return _NOTHING
            places, *others = (arrays.read_attribute(mesh, name) for name in _SHOWN_ATTRIBUTES)
            return Shown(np.rint(places).astype(np.int32), *others)

        if not self.run.to_local.is_identity:
            mesh = self.run.object.data = self.run.mesh.copy()
            arrays.write_attribute(mesh, "position", "FLOAT_VECTOR", arrays.read_attribute(mesh, SITE))
        self.run.set_inputs({"Trails": 0, "Bonds": False, "Motion": 0, "Ribbons": 0, "Flash": False})
        self.run.set_inputs({"Sheets": False, "Realize": False})
        if self.run.settings.shape == "skin":
            self.run.set_inputs({"Shape": 0})
        self._end_with(build)
        return read

    def as_mesh(self, name: str = COLOUR, **options: str) -> None:
        """`name` and `options` are those of the colour attribute."""

        def build(cells: Socket) -> Socket:
            mesh = self._painted(cells.tree.add("GeometryNodeRealizeInstances", cells), name, **options)
            # The looks find a cube's edges from its own coordinates, which only an instance has, or Realize keeps.
            return (
                mesh
                if self.run.input("Realize")
                else cells.tree.add("GeometryNodeRemoveAttribute", mesh, Name="life_edged")
            )

        self._end_with(build, own_modifiers=True)

    def as_one_cell(self, low_poly: bool) -> Mesh:
        """Returns the cell's mesh, which lasts until the copy next changes."""
        inputs = [self.run.input(name, None) for name in ("Shape", "Object")]
        is_fcc = int(self.run.scenario.world.rule.lattice.is_fcc)
        self._end_with(lambda cells: cells.tree.group(shape(), *inputs, is_fcc, low_poly))
        return data_of(self.evaluated(), Mesh)


@contextmanager
def export_copy(run: Run) -> Iterator[ExportCopy]:
    """Whatever is made for the copy goes with it."""
    check_exportable(run)
    collections = bpy.data.objects, bpy.data.scenes, bpy.data.node_groups, bpy.data.actions
    before = {block for blocks in collections for block in blocks}
    copy = None
    try:
        with without_updates():  # or the copy would be taken for a duplicate of the user's
            yield (copy := ExportCopy(run, bpy.data.scenes.new("Export")))
    finally:
        if copy and copy.run.mesh != run.mesh:
            bpy.data.meshes.remove(copy.run.mesh)
        bpy.data.batch_remove([block for blocks in collections for block in blocks if block not in before])


def needs_low_poly(run: Run, cells: int, extra: int = 0, most: float = MAX_FACES) -> bool:
    """Whether so many cells should take the shape with few faces. Refuses more than `most`, `extra` included."""
    with export_copy(run) as copy:
        required(copy.run.modifier).show_viewport = False  # the cells themselves may be too many to make
        faces = cells * len(copy.as_one_cell(low_poly=False).polygons) + extra
        if low_poly := faces > FINE_FACES:
            faces = cells * len(copy.as_one_cell(low_poly=True).polygons) + extra
    if faces > most:
        raise LifeError(
            pgettext_rpt(
                "That would take about {faces:,} faces, and the limit is {most:,}. "
                "Use cubes, no trails or bonds, or fewer cells or frames"
            ).format(faces=faces, most=most)
        )
    return low_poly


def cells_at(run: Run, generations: Array) -> Array:
    return cells_shown(run.table.history.populations, generations, run.input("Stack"))


def extra_faces(run: Run, generations: Array) -> int:
    """Roughly how many trails and bonds add over those generations: some 40 a bead, and a cell's rods."""
    rods = int(cells_at(run, generations).sum(dtype=np.int64)) if run.input("Bonds") else 0
    beads = 0 if run.input("Stack") else trail_marks(run.table.history, generations, run.input("Trails"))
    return 40 * (rods + beads)
