"""A run's own shader group, with its colour ramps, and the swatch materials that all use it.

The swatches render alike. They differ only in the colour that Solid mode shows.
"""

from typing import Any

import bpy
import numpy as np
from bpy.types import Material

from ....engine.analysis.kinds import Behaviour
from ....engine.film.looks import BARRIER, PALETTES, Palette, linear
from ...blender import compat
from ...blender.nodes import TAG, Tree, is_intact
from .. import Run
from ..instancing.shapes import SWATCHES, TONES
from ..storage import FORMAT
from .finishes import FINISHES, blend, cell_attribute, tune_cycles

_RAMPS = {"Gradient": "LINEAR", "Kinds": "CONSTANT"}  # with their interpolation


def ramp(run: Run) -> Any:
    """The Color Ramp node that colours the run, or None if it was deleted."""
    surface = run.settings.surface
    return surface.nodes.get("Kinds" if run.settings.colour == "kind" else "Gradient") if surface else None


def ensure_materials(run: Run) -> None:
    """Make the run's surface follow its look and colouring. What is missing or shared is made anew."""
    stored = run.settings
    before = [swatch.material for swatch in stored.swatches]
    if not stored.surface:
        stored.surface = _surface(run.name)
        apply_palette(run)
    elif stored.surface.library or _is_shared(run):
        _copy_surface(stored)
    _ensure_ramps(stored.surface, PALETTES[stored.palette])
    if choice := stored.surface.nodes.get("Choice"):
        choice.inputs[0].default_value = stored.colour == "kind"
    _ensure_finish(stored.surface, stored.look)
    while len(stored.swatches) < len(SWATCHES):
        stored.swatches.add()
    for swatch in stored.swatches:
        if not swatch.material or not any(
            node.type == "GROUP" and node.node_tree == stored.surface for node in swatch.material.node_tree.nodes
        ):
            swatch.material = _swatch(stored.surface)
    # A material that the user put on the modifier stays.
    vacant = [name for name in SWATCHES if run.input(name, None) in (None, *before)]
    run.set_inputs({name: material for name, material in _materials(run).items() if name in vacant})
    match_swatches(run)


def separate(run: Run) -> None:
    """Give a duplicate a surface of its own, so that its ramp colours it alone."""
    if run.settings.format <= FORMAT and run.object.is_editable and not run.object.override_library and _is_shared(run):
        ensure_materials(run)


def _is_shared(run: Run) -> bool:
    group = run.settings.surface
    if not group or group.users <= 1 + sum(bool(swatch.material) for swatch in run.settings.swatches):
        return False
    return any(other != run and other.settings.surface == group for other in bpy.data.objects)


def apply_material(run: Run) -> None:
    run.set_inputs(_materials(run))


def apply_palette(run: Run) -> None:
    for name in _RAMPS:
        _fill(run.settings.surface.nodes[name], name, PALETTES[run.settings.palette])


def _ensure_ramps(group: Any, palette: Palette) -> None:
    """A new ramp gets the palette's colours, and its usual links where those are vacant."""
    tree, nodes = Tree(group), group.nodes
    for number, name in enumerate(_RAMPS):
        if name not in nodes:
            made = tree.add("ShaderNodeValToRGB", cell_attribute(tree, "life_tone"), name=name, label=name, width=190)
            made.raw.node.color_ramp.interpolation = _RAMPS[name]
            _fill(made.raw.node, name, palette)
            vacant = [socket for socket in nodes["Choice"].inputs if socket.type == "RGBA"] if "Choice" in nodes else []
            if vacant and not vacant[number].is_linked:
                tree.feed(vacant[number], made)


def _ensure_finish(group: Any, look: str) -> None:
    """A finish of the user's own stays."""
    if not (node := group.nodes.get("Finish")):
        return
    finish = node.node_tree
    if not finish or not is_intact(finish) or finish.get(TAG) not in (None, f"Life3D {look.title()}"):
        node.node_tree = FINISHES[look]()
        if not finish and {"Colour", "Output"} <= set(group.nodes.keys()):  # its links went with it
            group.links.new(group.nodes["Colour"].outputs[2], node.inputs[0])
            group.links.new(node.outputs[0], group.nodes["Output"].inputs[0])


def stale_swatches(run: Run) -> list[tuple[Any, Any]]:
    """Each swatch whose Solid colour no longer matches the ramp, with the colour it should have."""
    if not (node := ramp(run)):
        return []
    colours = [node.color_ramp.evaluate((tone + 0.5) / TONES) for tone in range(TONES)] + [linear(BARRIER)]
    return [
        (swatch.material, colour)
        for swatch, colour in zip(run.settings.swatches, colours, strict=False)
        if swatch.material and not np.allclose(swatch.material.diffuse_color, colour, atol=1e-4)
    ]


def match_swatches(run: Run) -> None:
    for material, colour in stale_swatches(run):
        material.diffuse_color = colour


def _copy_surface(stored: Any) -> None:
    """With its swatches, and whatever the user has done to those."""
    shared, stored.surface = stored.surface, stored.surface.copy()
    for swatch in stored.swatches:
        if swatch.material:
            swatch.material = with_surface(swatch.material, shared, stored.surface)


def with_surface(material: Material, old: Any, new: Any) -> Any:
    """A copy of a swatch that uses another shader group."""
    copy = material.copy()
    for node in copy.node_tree.nodes:
        if node.type == "GROUP" and node.node_tree == old:
            node.node_tree = new
    return copy


def _materials(run: Run) -> dict[str, Any]:
    stored = run.settings
    return {name: stored.material or swatch.material for name, swatch in zip(SWATCHES, stored.swatches, strict=False)}


def _surface(name: str) -> Any:
    group = compat.new_group(f"{name} Surface", "ShaderNodeTree")
    with Tree(group) as tree:
        with tree.frame("Attributes"):
            tone, kind = cell_attribute(tree, "life_tone"), cell_attribute(tree, "life_kind")
        with tree.frame("Colour"):
            gradient, kinds = (
                tree.add("ShaderNodeValToRGB", tone, name=n, label=n, width=190) for n in ("Gradient", "Kinds")
            )
            kinds.raw.node.color_ramp.interpolation = "CONSTANT"
            colour = blend(0.0, gradient, kinds)
            colour.raw.node.name = "Choice"
            colour = blend(tree.math("GREATER_THAN", kind, Behaviour.BARRIER - 0.5), colour, linear(BARRIER))
            colour.raw.node.name = "Colour"
        finish = tree.group(FINISHES["studio"](), colour, name="Finish")
        tree.output("Surface", finish)
        finish.raw.links[0].to_node.name = "Output"
    return group


def _swatch(surface: Any) -> Any:
    material: Material = bpy.data.materials.new(".Life3D Swatch")  # the dot keeps it out of menus
    material.roughness, material.use_raytrace_refraction = 0.35, True
    tune_cycles(material, emission_sampling="NONE")  # or every cell would be a lamp to sample
    with Tree(compat.node_tree(material)) as tree:
        tree.add("ShaderNodeOutputMaterial", tree.group(surface))
    return material


def _fill(node: Any, name: str, palette: Palette) -> None:
    colours = palette.kinds if name == "Kinds" else palette.gradient
    steps = len(colours) if name == "Kinds" else len(colours) - 1
    elements = node.color_ramp.elements
    while len(elements) > 1:
        elements.remove(elements[-1])
    elements[0].position = 0
    for index, colour in enumerate(colours):
        (elements.new(index / steps) if index else elements[0]).color = linear(colour)
