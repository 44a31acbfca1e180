"""What makes depth and motion readable: a floor, lattice points or a cage. They keep near the focus."""

from math import gcd
from typing import Any

import bpy
import numpy as np

from ...engine.lattices import Array
from .. import compat
from ..looks import Look, linear
from ..nodes import TAG, Socket, Tree, shared
from ..view import CHOICES
from . import crew
from .lighting import backdrop_colour
from .shots import Shot

GUIDE = "Guide"
FADE = 1.15  # radii from the focus, where the floor is gone
_FLOOR_MARKS, _LATTICE_POINTS = 22, 6  # each way from the focus


@shared("Life3D Guide")
def _group(tree: Tree) -> None:
    """A floor, lattice points or a cage around the focus of a Life 3D scene."""
    tree.input("Geometry", "Geometry")
    style = tree.input("Style", "Int", ", ".join(f"{n} {name}" for n, name in enumerate(CHOICES["guide"])))
    focus = tree.add("GeometryNodeObjectInfo", tree.input("Focus", "Object"), transform_space="RELATIVE")["Location"]
    radius, spacing = tree.input("Radius", "Float", "Where it fades out"), tree.input("Spacing", "Float", "In sites")
    level = tree.input("Level", "Float", "The floor's height")
    low, high = tree.input("Cage Low", "Vector"), tree.input("Cage High", "Vector")
    ground, ink = tree.input("Floor", "Material"), tree.input("Marks", "Material")
    position = tree.add("GeometryNodeInputPosition")

    def scattered(points: Socket, centre: Socket, offset: Socket, mark: Socket) -> Socket:
        points = tree.add("GeometryNodeSetPosition", points, Offset=offset)
        size = tree.math("DISTANCE", position, centre).remap(radius, radius * 0.15, curve="SMOOTHSTEP")
        marks = tree.add(
            "GeometryNodeInstanceOnPoints", points, size > 0.02, mark, Scale=size * tree.math("POWER", spacing, 0.7)
        )
        return tree.add("GeometryNodeSetMaterial", tree.add("GeometryNodeRealizeInstances", marks), Material=ink)

    with tree.frame("Floor"):
        snapped = tree.math("SNAP", focus, spacing) + 0.5  # between sites
        below = focus * (1, 1, 0) + tree.xyz(z=level)
        sheet = tree.add("GeometryNodeMeshGrid", radius * 80, radius * 80, 2, 2)
        uv = position / (radius * (2 * FADE)) + (0.5, 0.5, 0)
        sheet = tree.add(
            "GeometryNodeStoreNamedAttribute", sheet, None, "UVMap", uv, data_type="FLOAT2", domain="CORNER"
        )
        sheet = tree.add(
            "GeometryNodeSetMaterial", tree.add("GeometryNodeSetPosition", sheet, Offset=below), Material=ground
        )
        side, count = spacing * (2 * _FLOOR_MARKS), 2 * _FLOOR_MARKS + 1
        cross = tree.join(
            *(tree.add("GeometryNodeMeshCube", size) for size in ((0.2, 0.028, 0.01), (0.028, 0.2, 0.012)))
        )
        grid = tree.add("GeometryNodeMeshGrid", side, side, count, count)
        floor = tree.join(sheet, scattered(grid, below, snapped * (1, 1, 0) + tree.xyz(z=level), cross))
    with tree.frame("Lattice points"):
        count = 2 * _LATTICE_POINTS + 1
        index = tree.add("GeometryNodeInputIndex")
        steps = tree.xyz(index % count, index // count % count, index // count**2) - _LATTICE_POINTS
        star = tree.join(*(tree.add("GeometryNodeMeshCube", tuple(size)) for size in 0.007 + 0.09 * np.eye(3)))
        lattice = scattered(tree.add("GeometryNodePoints", count**3, steps * spacing), focus, snapped, star)
    with tree.frame("Cage"):
        box = tree.add("GeometryNodeSetPosition", tree.add("GeometryNodeMeshCube", high - low), Offset=(low + high) / 2)
        edges = tree.add(
            "GeometryNodeMeshToCurve",
            tree.add(
                "GeometryNodeSplitEdges", tree.add("GeometryNodeDeleteGeometry", box, mode="ONLY_FACE", domain="FACE")
            ),
        )
        bars = tree.add(
            "GeometryNodeCurveToMesh", edges, tree.add("GeometryNodeCurvePrimitiveCircle", 6, radius * 0.0012)
        )
        cage = tree.join(floor, tree.add("GeometryNodeSetMaterial", bars, Material=ink))
    tree.output("Geometry", style.pick(floor, lattice, cage, None))


def build(scene: Any) -> None:
    guide = crew.hire_nodes(scene, GUIDE, _group())
    guide.visible_shadow = guide.visible_diffuse = False


def mend(scene: Any, focus: Any, look: Look) -> None:
    """Put back a node group or material that was deleted. A deleted guide stays deleted."""
    if nodes := crew.mend_nodes(crew.find(scene, GUIDE), _group):
        compat.set_inputs(nodes, {"Focus": compat.get_input(nodes, "Focus") or focus})
        if not all(compat.get_input(nodes, name) for name in ("Floor", "Marks")):
            apply(scene, look)


def fitting(shot: Shot, level: float) -> str:
    """A floor, unless it would be too far below to see."""
    return "floor" if ((shot.focus[:, 2] - level) < 0.3 * shot.distance.max()).all() else "lattice"


def place(scene: Any, style: str, shot: Shot, level: float, cage: Array, loop: Array | None) -> None:
    if not (nodes := crew.nodes_of(crew.find(scene, GUIDE))):
        return
    distance = float(shot.distance.max())
    radius, steps = (0.62 * distance, _LATTICE_POINTS) if style == "lattice" else (0.8 * distance, _FLOOR_MARKS)
    spacing = int(np.ceil(radius / (steps - 1)))
    if loop is not None and (travel := gcd(*np.round(loop).astype(int).tolist())):
        # The marks must be where they were when the loop starts again.
        spacing = min((n for n in range(1, travel + 1) if travel % n == 0), key=lambda n: abs(n - spacing - 0.1))
        radius = min(radius, spacing * (steps - 1))
    values = {"Radius": float(radius), "Spacing": float(spacing), "Level": level}
    compat.set_inputs(nodes, values | {"Cage Low": cage[0].tolist(), "Cage High": cage[1].tolist()})
    compat.set_inputs(nodes, {"Style": list(CHOICES["guide"]).index(style)})


def apply(scene: Any, look: Look) -> None:
    if not (nodes := crew.nodes_of(crew.find(scene, GUIDE))):
        return
    if floor := own_material(nodes, "Floor"):
        _floor(floor, look)
    if marks := own_material(nodes, "Marks"):
        flat_colour(marks, look.marks)


def own_material(nodes: Any, name: str) -> Any:
    """The material in a modifier's input, made if missing; None if the user chose their own."""
    material = compat.get_input(nodes, name)
    if material and not material.get(TAG):
        return None
    if not material or material.users > 1:
        material = bpy.data.materials.new(f"Life3D {name}")
        material[TAG] = True
        compat.set_inputs(nodes, {name: material})
    material.cycles.emission_sampling, material.roughness, material.specular_intensity = "NONE", 1, 0
    return material


def flat_colour(material: Any, colour: str) -> None:
    material.diffuse_color = linear(colour)
    with Tree(compat.node_tree(material)) as tree:
        tree.add("ShaderNodeOutputMaterial", tree.add("ShaderNodeEmission", linear(colour)))


def _floor(material: Any, look: Look) -> None:
    """It fades into the backdrop's colour, so there is no horizon. Transparency would be noisy in EEVEE."""
    material.diffuse_color = linear(look.floor)
    with Tree(compat.node_tree(material)) as tree:
        uv = tree.add("ShaderNodeAttribute", attribute_name="UVMap")["Vector"]
        reach = tree.math("DISTANCE", uv, (0.5, 0.5, 0))
        solid = tree.add("ShaderNodeBsdfDiffuse", linear(look.floor))
        if look.gloss:
            solid = tree.add(
                "ShaderNodeMixShader", look.gloss, solid, tree.add("ShaderNodeBsdfAnisotropic", Roughness=0.12)
            )
        fade = reach.remap(0, 0.5, curve="SMOOTHSTEP")
        tree.add(
            "ShaderNodeOutputMaterial",
            tree.add("ShaderNodeMixShader", fade, solid, tree.add("ShaderNodeEmission", backdrop_colour(tree, look))),
        )
