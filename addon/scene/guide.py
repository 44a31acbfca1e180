"""What makes depth and motion readable: a floor, lattice points or a cage. They keep near the focus."""

from math import gcd

import numpy as np
from bpy.types import NodesModifier, Object, Scene

from ...engine.film.looks import Look
from ...engine.film.shots import Shot
from ...engine.hints import CHOICES
from ...engine.lattices import Array
from ..blender import compat, ownership
from ..blender.nodes import Socket, Tree, shared
from . import roles
from .materials import flat_material, floor_material, paint_flat, paint_floor

GUIDE = "Guide"
FADE = 1.15  # radii from the focus, where the floor is gone
_FLOOR_MARKS, _LATTICE_POINTS = 22, 6  # each way from the focus


@shared("Life3D Guide")
def _group(tree: Tree) -> None:
    """A floor, lattice points or a cage around the focus of a Life3D scene."""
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


def build(scene: Scene) -> None:
    guide = roles.create_with_nodes(scene, GUIDE, _group())
    guide.visible_shadow = guide.visible_diffuse = False


def mend(scene: Scene, focus: Object | None, look: Look) -> None:
    """Put back a node group or material that was deleted. A deleted guide stays deleted."""
    if modifier := roles.mended_modifier_of(roles.find(scene, GUIDE), _group):
        compat.set_inputs(modifier, {"Focus": compat.get_input(modifier, "Focus") or focus})
        makers = {"Floor": floor_material, "Marks": flat_material}
        if missing := {name: make(name) for name, make in makers.items() if not compat.get_input(modifier, name)}:
            compat.set_inputs(modifier, missing)
            apply(scene, look)


def suitable_style(shot: Shot, level: float) -> str:
    """A floor, unless it would be too far below to see."""
    return "floor" if ((shot.focus[:, 2] - level) < 0.3 * shot.distance.max()).all() else "lattice"


def place(scene: Scene, style: str, shot: Shot, level: float, cage: Array, loop_travel: Array | None) -> None:
    if not (modifier := roles.modifier_of(roles.find(scene, GUIDE))):
        return
    distance = float(shot.distance.max())
    radius, steps = (0.62 * distance, _LATTICE_POINTS) if style == "lattice" else (0.8 * distance, _FLOOR_MARKS)
    spacing = int(np.ceil(radius / (steps - 1)))
    if loop_travel is not None and (travel := gcd(*np.round(loop_travel).astype(np.int64).tolist())):
        spacing = _nearest_divisor(travel, spacing)  # so the marks are where they were when the loop starts again
        radius = min(radius, spacing * (steps - 1))
    ownership.write_inputs(modifier, {"Radius": float(radius), "Spacing": float(spacing), "Level": level})
    ownership.write_inputs(modifier, {"Cage Low": cage[0].tolist(), "Cage High": cage[1].tolist()})
    ownership.write_inputs(modifier, {"Style": list(CHOICES["guide"]).index(style)})


def _nearest_divisor(number: int, wanted: int) -> int:
    """The larger, of two as near."""
    divisors = [divisor for divisor in range(1, number + 1) if number % divisor == 0]
    return min(divisors, key=lambda divisor: (abs(divisor - wanted), -divisor))


def has_floor(modifier: NodesModifier) -> bool:
    return list(CHOICES["guide"])[compat.get_input(modifier, "Style")] in ("floor", "cage")


def take_style_back(scene: Scene) -> None:
    """The user has chosen a guide in the sidebar, which now counts for more than what they typed in the modifier."""
    if modifier := roles.modifier_of(roles.find(scene, GUIDE)):
        ownership.write_inputs(modifier, {"Style": compat.get_input(modifier, "Style")}, always=True)


def apply(scene: Scene, look: Look) -> None:
    if modifier := roles.modifier_of(roles.find(scene, GUIDE)):
        paint_flat(modifier, "Marks", look.marks)
        paint_floor(modifier, look)
