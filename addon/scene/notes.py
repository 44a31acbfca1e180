"""The text of a lesson: a count on each cell, and the label of the explained site.

It is an object of its own, a child of the run, so that it casts no shadow and the run does not depend on the camera.
The run tells it what to write through lone vertices: `life_note` is the size of a count, or -1 for the label, and
`life_pitch` is the length of a site. `life_gap` spans the gap between two exploded layers.
"""

import bpy
from bpy.types import Object

from ...engine.fates import WORDS, Fate
from ..blender import compat
from ..blender.context import required
from ..blender.nodes import Socket, Tree, is_intact, shared, tag_of
from ..blender.objects import add_nodes_modifier
from ..run import Run
from . import lens, roles
from .guide import GUIDE
from .lettering import filled
from .materials import flat_material, paint_flat

_GROUP = "Life3D Notes"
_COLOURS = {"Ink": "ffffff", "Plate": "17181c"}  # they lie on cells of any colour, and so do not follow the look
_CAPITAL = 0.68  # of Blender's own font, at size 1
_LABEL, _PADDING = 0.062, 0.05  # the label's capitals, in halves of the picture's shorter side
_BENEATH = 2.0  # sites from the explained one to its label
_DISC, _DIGITS, _BEFORE = 0.2, 0.22, 0.56  # sites: a radius, a height, and the distance from a cell's centre


def _centred(tree: Tree, text: Socket | str, capital: float) -> Socket:
    """All its lines lie on one another."""
    letters = tree.add("GeometryNodeStringToCurves", text, capital / _CAPITAL, Line_Spacing=0.0)
    compat.centre_text(letters.node)
    return letters


def _plate(tree: Tree, half_width: Socket, radius: float) -> Socket:
    """A disc that is drawn out sideways."""
    x = tree.add("ShaderNodeSeparateXYZ", tree.add("GeometryNodeInputPosition"))
    disc = tree.add("GeometryNodeMeshCircle", 30, radius, fill_type="NGON")  # with no vertex at its top
    return tree.add("GeometryNodeSetPosition", disc, Offset=tree.xyz(tree.math("SIGN", x) * half_width))


@shared("Life3D Counts")
def _counts(tree: Tree) -> None:
    """A number on a disc, before each point and facing the camera."""
    points, ink, plate = (
        tree.input("Points", "Geometry"),
        tree.input("Ink", "Material"),
        tree.input("Plate", "Material"),
    )
    with tree.frame("The numbers from 0 to 26"):
        lines = _centred(tree, "\n".join(map(str, range(27))), _DIGITS)
        numbered = tree.add(
            "GeometryNodeStoreNamedAttribute",
            lines,
            None,
            "life_line",
            lines["Line"],
            data_type="INT",
            domain="INSTANCE",
        )
        digits = tree.add("GeometryNodeTransform", filled(numbered), Translation=(0, -_DIGITS / 2, 0.02))
        numbers = tree.add(
            "GeometryNodeSplitToInstances", digits.with_material(ink), None, tree.attribute("life_line", "INT")
        )
    with tree.frame("Before each cell"):
        eye, position, size = lens.Lens(tree), tree.add("GeometryNodeInputPosition"), tree.attribute("life_note")
        pitch = tree.attribute("life_pitch")
        camera = tree.add("FunctionNodeSeparateTransform", eye.matrix)
        backward = tree.add("FunctionNodeRotateVector", (0, 0, 1), camera["Rotation"])
        to_camera = eye.orthographic.pick(tree.math("NORMALIZE", camera - position), backward)
        points = tree.add("GeometryNodeSetPosition", points, Offset=to_camera * (pitch * _BEFORE))
        placing = {"Rotation": camera["Rotation"], "Scale": size * pitch}
        count = tree.attribute("life_count", "INT")
        texts = tree.add("GeometryNodeInstanceOnPoints", points, None, numbers, True, count, **placing)
        disc = _plate(tree, tree.value(0), _DISC).with_material(plate)
        discs = tree.add("GeometryNodeInstanceOnPoints", points, Instance=disc, **placing)
    tree.output("Mesh", tree.add("GeometryNodeRealizeInstances", tree.join(texts, discs)))


@shared("Life3D Explanation")
def _label(tree: Tree) -> None:
    """A count and a fate in words, held in the picture beneath a point."""
    point, run = tree.input("Point", "Geometry"), tree.input("Run", "Object")
    size, ink, plate = tree.input("Size", "Float"), tree.input("Ink", "Material"), tree.input("Plate", "Material")
    position = tree.add("GeometryNodeInputPosition")
    with tree.frame("Words"):
        count, fate = (point.sample(tree.attribute(name, "INT"), 0) for name in ("life_count", "life_fate"))

        def text(words: str) -> Socket:
            return tree.add("FunctionNodeInputString", string=words)

        noun = count.compare("EQUAL", 1).pick(text("neighbours:"), text("neighbour:"))
        parts = [tree.add("FunctionNodeValueToString", count), noun, fate.pick(*(text(WORDS[each]) for each in Fate))]
        words = tree.add("GeometryNodeStringJoin", " ", parts)
        letters = filled(_centred(tree, words, _LABEL))
        letters = tree.add("GeometryNodeTransform", letters, Translation=(0, -_LABEL * 0.44, 0))
        half_width = tree.add("ShaderNodeSeparateXYZ", tree.add("GeometryNodeBoundBox", letters)["Max"])
        behind = tree.add(
            "GeometryNodeTransform", _plate(tree, half_width - 0.02, _LABEL / 2 + _PADDING), Translation=(0, 0, 1)
        )
        label = tree.join(letters.with_material(ink), behind.with_material(plate))
    with tree.frame("Place in the picture"):
        eye, site, pitch = lens.Lens(tree), point.sample(position, 0), point.sample(tree.attribute("life_pitch"), 0)
        upward = tree.add(
            "FunctionNodeRotateVector", (0, 1, 0), tree.add("FunctionNodeSeparateTransform", eye.matrix)["Rotation"]
        )
        gap = point.sample(tree.attribute("life_gap", "FLOAT_VECTOR"), 0)
        lowest_layer = site - gap * tree.math("SIGN", tree.math("DOT_PRODUCT", gap, upward))
        middle, distance = eye.seen(lowest_layer - upward * (pitch * _BENEATH))
        sides = eye.frame["Sides"] - (lens.MARGIN / 2, lens.MARGIN / 2, 0)
        scale = size.min(tree.add("ShaderNodeSeparateXYZ", sides) / (half_width + 2 * _PADDING))
        half = tree.xyz(half_width + 2 * _PADDING, _LABEL / 2 + _PADDING) * scale
        below = middle - half * (0, 1, 0)
        flat = position * (1, 1, 0) * scale + below.min(sides - half).max(half - sides)
        seen = tree.add("ShaderNodeSeparateXYZ", eye.frame["Sides"] - tree.math("ABSOLUTE", eye.seen(site)[0]))
        is_in_sight = (seen.min(seen["Y"]) > 0.0) & (distance > 0.0)
    with tree.frame("Distance"):
        depth = lens.distance_for(eye, label, flat, run, tree.input("Guide", "Object"), "FACES")
        # A viewport seldom looks through the camera, so there the label stays by its site.
        beside = (distance - pitch * (_BENEATH + 1)).max(depth)
        depth = tree.add("GeometryNodeIsViewport").pick(depth, beside)
        layer = tree.add("ShaderNodeSeparateXYZ", position)["Z"] * lens.layer_step(eye, depth)
        held = tree.add("GeometryNodeSetPosition", label, Position=eye.place(flat, depth + layer))
    tree.output("Mesh", is_in_sight.pick(None, held))


@shared(_GROUP)
def _group(tree: Tree) -> None:
    """The counts on a Life3D run's cells, and the label of its explained site."""
    tree.input("Geometry", "Geometry")
    run, guide = tree.input("Run", "Object"), tree.input("Guide", "Object", "The floor, which must not hide the label")
    size = tree.input("Label Size", "Float", default_value=1, min_value=0, max_value=4)
    materials = [tree.input(name, "Material") for name in _COLOURS]
    shown, note = (
        tree.add("GeometryNodeObjectInfo", run, transform_space="RELATIVE")["Geometry"],
        tree.attribute("life_note"),
    )
    mesh = tree.add("GeometryNodeSeparateComponents", shown)
    cells, site = (tree.add("GeometryNodeMeshToPoints", mesh, chosen) for chosen in (note > 0.0, note < 0.0))

    def has_any(points: Socket) -> Socket:
        return tree.add("GeometryNodeAttributeDomainSize", points, component="POINTCLOUD") > 0

    counts = has_any(cells).pick(None, tree.group(_counts(), cells, *materials))
    label = has_any(site).pick(None, tree.group(_label(), site, run, size, *materials, guide))
    tree.output("Geometry", tree.join(counts, label))


def find(run: Run) -> Object | None:
    for child in run.object.children:
        modifier = roles.modifier_of(child)
        if modifier and tag_of(required(modifier.node_group)) == _GROUP and child.users_scene:
            return child
    return None


def ensure(run: Run) -> None:
    if not (block := find(run)):
        block = bpy.data.objects.new(f"{run.name} Notes", bpy.data.meshes.new("Notes"))
        block.parent, block.hide_select = run.object, True
        roles.show_only_to_camera(block)
        required(block.display).show_shadows = False
        for collection in run.object.users_collection:
            collection.objects.link(block)
        modifier = add_nodes_modifier(block, "Notes")
        modifier.node_group = _group()
        for name, colour in _COLOURS.items():
            compat.set_inputs(modifier, {name: flat_material(name)})
            paint_flat(modifier, name, colour)
    if not is_intact(required((modifier := required(roles.modifier_of(block))).node_group)):
        modifier.node_group = _group()
    guides = (roles.find(scene, GUIDE) for scene in run.object.users_scene)
    compat.set_inputs(modifier, {"Run": run.object, "Guide": next(guides, None)})
    run.set_inputs({"Notes": True})
