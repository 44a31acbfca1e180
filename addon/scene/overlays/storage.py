"""Shapes in a mesh, with a flat material for each paint."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

import bpy
import numpy as np
from bpy.types import Material, Mesh

from ....engine.film.shapes import Paint, Shape
from ...blender import arrays
from ...blender.nodes import Socket, Tree
from ...blender.tags import tags
from ..materials import flat_material, set_flat_colour

_PAINT = "life3d_paint"  # on a material
_WHOLE = ("piece", "place", "digit", "count", "text", "kin")
_VECTORS = (
    "wide",
    "tall",
    "units",
    "start",
    "velocity",
    "reach_x",
    "reach_y",
    "reach_z",
    "layer_step",
    "parting",
    "half",
    "anchor",
    "leader",
    "away",
    "span",
    "bracket",
)


class Piece(IntEnum):
    """What a point of the mesh belongs to."""

    CARDS = 0
    POPULATIONS = 1  # one for each generation
    TEXTS = 2  # each different label, around the origin
    STAYS = 3


def field(tree: Tree, name: str) -> Socket:
    """An attribute of the shapes, for nodes."""
    return tree.attribute(f"life_{name}", _data_type(name))


def piece(mesh: Socket, which: Piece) -> Socket:
    return mesh.where(field(mesh.tree, "piece").compare("EQUAL", int(which)))


def _data_type(name: str) -> str:
    return "INT" if name in _WHOLE else "FLOAT_VECTOR" if name in _VECTORS else "FLOAT"


def write(mesh: Mesh, shapes: Sequence[Shape]) -> None:
    """A paint keeps its material, with whatever the user has done to that.

    Those no longer used are left for saving to drop. This runs in Blender's updates, where other handlers would crash
    on a datablock that had been removed.
    """
    spare = [material for material in bpy.data.materials if not material.users and not material.library]
    before = {tags(material).get(_PAINT): material for material in (*spare, *mesh.materials) if material}
    used = list(dict.fromkeys(shape.paint for shape in shapes))
    mesh.clear_geometry()
    mesh.materials.clear()
    for paint in used:
        mesh.materials.append(before.get(paint) or _new_material(paint))
    if not shapes:
        return
    starts = np.cumsum([0, *(len(shape.points) for shape in shapes)], dtype=np.int64)
    triangles = np.vstack([shape.triangles + start for shape, start in zip(shapes, starts, strict=False)])
    mesh.from_pydata(np.vstack([shape.points for shape in shapes]).tolist(), [], triangles.tolist())
    slots = np.repeat([used.index(shape.paint) for shape in shapes], [len(shape.triangles) for shape in shapes])
    arrays.write(mesh.polygons, "material_index", slots, np.intc)
    for name in sorted({name for shape in shapes for name in shape.attributes}):
        values = np.zeros((starts[-1], 3) if name in _VECTORS else starts[-1])
        for shape, start in zip(shapes, starts, strict=False):
            values[start : start + len(shape.points)] = shape.attributes.get(name, 0)
        arrays.write_attribute(mesh, f"life_{name}", _data_type(name), values)
    mesh.update()


def _new_material(paint: Paint) -> Material:
    material = flat_material(paint.title() if isinstance(paint, str) else "Tone")
    material.name, material[_PAINT] = f".{material.name}", paint  # the dot keeps it out of menus
    return material


def paints(mesh: Mesh) -> list[Paint]:
    return [tags(material)[_PAINT] for material in mesh.materials if material and _PAINT in tags(material)]


def repaint(mesh: Mesh, colours: Mapping[Paint, Sequence[float]]) -> None:
    """A copy of the scene, which shares the materials at first, gets its own."""
    for slot, material in enumerate(mesh.materials):
        if material and (paint := tags(material).get(_PAINT)) is not None:
            if material.users > 1:
                mesh.materials[slot] = material = material.copy()
            set_flat_colour(material, colours[paint])
