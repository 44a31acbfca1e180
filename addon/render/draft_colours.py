"""Gives a draft's cells the colours of their shaders, which Workbench cannot run.

Workbench shows a material's active image. So the cells become real mesh, each face's colour is worked out by nodes,
and its UV points to that colour in an image of them all.
"""

import bpy
import numpy as np
from bpy.types import Image

from ..blender import arrays, compat
from ..blender.context import required
from ..blender.nodes import Socket, Tree
from ..blender.objects import add_nodes_modifier
from ..run import Run
from ..run.instancing.modifier import is_outdated
from ..run.materials import surface
from ..run.materials.finishes import body_colour
from ..run.materials.painting import ramp_colour
from ..run.styling import most_cells

_MOST_CELLS = 60_000  # more are so small that the swatches' steps do not show
_LEVELS, _TILES, _GAMMA = 64, 8, 2.2  # of each channel; the image has a tile of red and green for each level of blue
_SIDE = _LEVELS * _TILES
_FLASH = (8, 8, 8, 1)  # the image's upper half is so much brighter, which hides that a flash is shaded
_IMAGE = "Life3D Colours"


def paint(run: Run) -> None:
    """Unless the run is very large, or has materials of the user's. It then keeps its swatches' colours."""
    has_own = run.settings.material or (run.settings.shape == "object" and run.input("Own Materials"))
    if has_own or not run.object.is_editable or is_outdated(run.object) or not surface.ramp(run):
        return
    if most_cells(run) > _MOST_CELLS and run.settings.shape != "skin":
        return
    group = compat.new_group("Draft Colours", "GeometryNodeTree")
    with Tree(group) as tree:
        mesh = tree.add("GeometryNodeRealizeInstances", tree.input("Geometry", "Geometry"))
        colour = body_colour(run.settings.look, ramp_colour(tree, run), tree.attribute)
        is_flash = tree.attribute("life_glow") > (1 if run.settings.look == "print" else 0.99)
        place = tree.add(
            "GeometryNodeFieldOnDomain", _place_in_image(colour, is_flash), data_type="FLOAT_VECTOR", domain="FACE"
        )
        stored = "GeometryNodeStoreNamedAttribute", mesh, None, "UVMap", place
        tree.output("Geometry", tree.add(*stored, data_type="FLOAT2", domain="CORNER"))
    add_nodes_modifier(run.object, "Draft Colours").node_group = group
    image = bpy.data.images.get(_IMAGE) or _all_colours()
    for swatch in run.settings.swatches:
        if swatch.material:
            nodes = required(swatch.material.node_tree)
            nodes.nodes.active = Tree(nodes).add("ShaderNodeTexImage", image=image, interpolation="Closest").node


def _place_in_image(colour: Socket, is_flash: Socket) -> Socket:
    tree = colour.tree
    channels = tree.add("ShaderNodeSeparateXYZ", colour)
    red, green, blue = (
        tree.math("ROUND", tree.math("POWER", channels[axis].clamp(), 1 / _GAMMA) * (_LEVELS - 1)) for axis in "XYZ"
    )
    tile = tree.xyz(blue % _TILES, tree.math("FLOOR", blue / _TILES) + is_flash * _TILES)
    return (tile * _LEVELS + tree.xyz(red, green) + 0.5) / (_SIDE, 2 * _SIDE, 1)


def _all_colours() -> Image:
    rows, columns = np.indices((_SIDE, _SIDE), np.int64)
    levels = columns % _LEVELS, rows % _LEVELS, rows // _LEVELS * _TILES + columns // _LEVELS
    image = bpy.data.images.new(_IMAGE, _SIDE, 2 * _SIDE, float_buffer=True)
    colours = np.dstack([*((level / (_LEVELS - 1)) ** _GAMMA for level in levels), np.ones(rows.shape)])
    arrays.write_pixels(image, np.vstack([colours, colours * _FLASH]))
    return image
