"""The title, the rule and the generation, as geometry that rides with the camera."""

from bpy.types import Camera, Object, Scene
from mathutils import Vector

from ...engine.film.looks import Look
from ...engine.scenario import Scenario
from ..blender import compat, ownership
from ..blender.context import required
from ..blender.nodes import Socket, Tree, revision_of, shared
from ..run import Run
from . import lens, roles
from .guide import GUIDE
from .materials import flat_material, paint_flat

CAPTIONS = "Captions"
GROUP, NEWEST = "Life3D Captions", 2  # revision


@shared(GROUP, revision=NEWEST)
def _group(tree: Tree) -> None:
    """A title with a line beneath it, and a run's generation."""
    tree.input("Geometry", "Geometry")
    run, title, subtitle = tree.input("Run", "Object"), tree.input("Title", "String"), tree.input("Subtitle", "String")
    corner = tree.group(lens.picture(), tree.input("Corner", "Vector", "The text's top right; zero for automatic"))
    ink, rig = tree.input("Ink", "Material"), tree.input("Camera", "Object", "The object's parent")
    guide = tree.input("Guide", "Object", "The floor, which must not hide the text")

    def line(text: Socket, size: float, place: Socket) -> Socket:
        letters = tree.add("GeometryNodeRealizeInstances", tree.add("GeometryNodeStringToCurves", text, size))
        filled = tree.add("GeometryNodeFillCurve", letters)
        width = tree.add("ShaderNodeSeparateXYZ", tree.add("GeometryNodeBoundBox", filled)["Max"])
        fit = (tree.add("ShaderNodeSeparateXYZ", corner) * 2 / width).min(1)
        return tree.add("GeometryNodeTransform", filled, Translation=place, Scale=fit)

    with tree.frame("Generation"):
        clock = tree.add("GeometryNodeObjectInfo", run)["Geometry"].sample(tree.attribute("life_generation"), 0)
        nearest = tree.add("FunctionNodeValueToString", tree.math("FLOOR", clock + 0.5))
        words = [tree.add("FunctionNodeInputString", string="Generation"), nearest]
        counter = line(tree.add("GeometryNodeStringJoin", " ", words), 0.085, corner * (-1, -1, 0))
    with tree.frame("Title"):
        top = corner * (-1, 1, 0)
        heading = line(title, 0.125, top - (0, 0.09, 0)), line(subtitle, 0.075, top - (0, 0.195, 0))
    text = tree.add("GeometryNodeSetMaterial", tree.join(*heading, counter), Material=ink)
    tree.output("Geometry", tree.group(lens.in_view(), text, rig, run, guide))


def show(scene: Scene, run: Run, scenario: Scenario, look: Look, wanted: bool, always: bool = False) -> None:
    """Hiding keeps the object, with any words that the user gave it. `always` overrides the user's own hiding."""
    captions = roles.find(scene, CAPTIONS)
    if not captions and wanted and scene.camera:
        captions = roles.create_with_nodes(scene, CAPTIONS, _group())
        captions.visible_shadow = captions.visible_diffuse = captions.visible_glossy = False
        captions.visible_transmission = False
    if not captions or not (modifier := roles.mended_modifier_of(captions, _group)):
        run.set_owned_inputs({"Clock": wanted}, always)
        return
    objects: dict[str, Object | None] = {"Run": run.object}
    if revision_of(required(modifier.node_group)) == NEWEST:
        if not compat.get_input(modifier, "Camera"):  # they are new, or their camera was deleted
            captions.parent = captions.parent or scene.camera
        objects |= {"Camera": captions.parent, "Guide": roles.find(scene, GUIDE)}
    compat.set_inputs(modifier, {name: compat.get_input(modifier, name) or block for name, block in objects.items()})
    ownership.write_inputs(modifier, {"Title": scenario.title, "Subtitle": f"Rule {scenario.world.rule}"})
    if not compat.get_input(modifier, "Ink"):
        compat.set_inputs(modifier, {"Ink": flat_material("Ink")})
    follow_settings(captions, run, look, wanted, always)


def follow_settings(captions: Object, run: Run, look: Look, wanted: bool, always: bool = False) -> None:
    run.set_owned_inputs({"Clock": wanted}, always)
    ownership.write(captions, {"hide_render": not wanted, "hide_viewport": not wanted}, always=always)
    if captions.parent and isinstance(viewer := captions.parent.data, Camera):
        depth = 1.5 * viewer.clip_start
        # Only together do the two keep the text's size.
        location, scale = (0, 0, -depth), (depth * lens.UNIT,) * 3
        if ownership.claim(captions, "place", captions.location[:] + captions.scale[:], (*location, *scale)):
            captions.location, captions.scale = Vector(location), Vector(scale)
    if modifier := roles.modifier_of(captions):
        paint_flat(modifier, "Ink", look.ink)
