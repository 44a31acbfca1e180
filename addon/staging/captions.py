"""The title, the rule and the generation, as geometry that rides with the camera."""

from typing import Any

from ...engine.scenario import Scenario
from .. import compat
from ..instancing import modifier
from ..looks import Look
from ..nodes import Socket, Tree, shared
from . import camera, crew
from .guide import flat_colour, own_material

CAPTIONS = "Captions"
_MARGIN = 0.09  # of half the frame's shorter side, which is the captions' unit


@shared("Life3D Captions")
def _group(tree: Tree) -> None:
    """A title with a line beneath it, and a run's generation."""
    tree.input("Geometry", "Geometry")
    run, title, subtitle = tree.input("Run", "Object"), tree.input("Title", "String"), tree.input("Subtitle", "String")
    corner, ink = tree.input("Corner", "Vector", "The top right of the text's area"), tree.input("Ink", "Material")

    def line(text: Socket, size: float, place: Socket) -> Socket:
        letters = tree.add("GeometryNodeRealizeInstances", tree.add("GeometryNodeStringToCurves", text, size))
        filled = tree.add("GeometryNodeFillCurve", letters)
        width = tree.add("ShaderNodeSeparateXYZ", tree.add("GeometryNodeBoundBox", filled)["Max"])
        fit = (tree.add("ShaderNodeSeparateXYZ", corner) * 2 / width).min(1)
        return tree.add("GeometryNodeTransform", filled, Translation=place, Scale=fit)

    with tree.frame("Generation"):
        clock = tree.add("GeometryNodeObjectInfo", run)["Geometry"].sample(tree.attribute("life_generation"), 0)
        words = [tree.add("FunctionNodeInputString", string="Generation"), tree.add("FunctionNodeValueToString", clock)]
        counter = line(tree.add("GeometryNodeStringJoin", " ", words), 0.085, corner * (-1, -1, 0))
    with tree.frame("Title"):
        top = corner * (-1, 1, 0)
        heading = line(title, 0.125, top - (0, 0.09, 0)), line(subtitle, 0.075, top - (0, 0.195, 0))
    tree.output("Geometry", tree.add("GeometryNodeSetMaterial", tree.join(*heading, counter), Material=ink))


def show(scene: Any, run: Any, scenario: Scenario, look: Look, wanted: bool) -> None:
    """Hiding keeps the object, with any words that the user gave it."""
    captions, viewer = crew.find(scene, CAPTIONS), scene.camera
    modifier.put(run, {"Clock": wanted})
    if not captions and wanted:
        captions = crew.hire_nodes(scene, CAPTIONS, _group())
        captions.visible_shadow = captions.visible_diffuse = captions.visible_glossy = False
        captions.visible_transmission = False
    if not (nodes := crew.mend_nodes(captions, _group)) or not viewer:
        return
    captions.hide_render = captions.hide_viewport = not wanted
    across, up = camera.lens(scene, viewer)
    depth, unit = 1.5 * viewer.data.clip_start, min(across, up)
    captions.parent, captions.location, captions.scale = viewer, (0, 0, -depth), (depth * unit,) * 3
    compat.set_inputs(nodes, {"Run": run, "Corner": (across / unit - _MARGIN, up / unit - _MARGIN, 0.0)})
    for name, text in {"Title": scenario.title, "Subtitle": f"Rule {scenario.world.rule}"}.items():
        if compat.get_input(nodes, name) == captions.get(name, ""):
            compat.set_inputs(nodes, {name: text})
            captions[name] = text
    if ink := own_material(nodes, "Ink"):
        flat_colour(ink, look.ink)
