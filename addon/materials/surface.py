"""A run's own shader group, with its colour ramps, and the swatch materials that all use it.

The swatches render alike. They differ only in the colour that Solid mode shows.
"""

from typing import Any

import bpy
import numpy as np

from ...engine.analysis.kinds import Behaviour
from .. import compat
from ..instancing import modifier
from ..instancing.shapes import SWATCHES, TONES
from ..looks import BARRIER, PALETTES, Palette, linear
from ..nodes import TAG, Tree, intact
from ..storage import FORMAT, settings
from .finishes import FINISHES, blend, cell_attribute, tune_cycles

_RAMPS = {"Gradient": "LINEAR", "Kinds": "CONSTANT"}  # with their interpolation


def ramp(run: Any) -> Any:
    """The Color Ramp node that colours the run, or None if it was deleted."""
    surface = settings(run).surface
    return surface.nodes.get("Kinds" if settings(run).colour == "kind" else "Gradient") if surface else None


def dress(run: Any) -> None:
    """Make the run's surface follow its look and colouring. What is missing or shared is made anew."""
    stored = settings(run)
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
    vacant = [name for name in SWATCHES if modifier.get(run, name, None) in (None, *before)]
    modifier.put(run, {name: material for name, material in _materials(run).items() if name in vacant})
    match_swatches(run)


def separate(run: Any) -> None:
    """Give a duplicate a surface of its own, so that its ramp colours it alone."""
    if settings(run).format <= FORMAT and run.is_editable and not run.override_library and _is_shared(run):
        dress(run)


def _is_shared(run: Any) -> bool:
    group = settings(run).surface
    if not group or group.users <= 1 + sum(bool(swatch.material) for swatch in settings(run).swatches):
        return False
    return any(other != run and settings(other).surface == group for other in bpy.data.objects)


def apply_material(run: Any) -> None:
    modifier.put(run, _materials(run))


def apply_palette(run: Any) -> None:
    for name in _RAMPS:
        _fill(settings(run).surface.nodes[name], name, PALETTES[settings(run).palette])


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
    if not finish or not intact(finish) or finish.get(TAG) not in (None, f"Life3D {look.title()}"):
        node.node_tree = FINISHES[look]()
        if not finish and {"Colour", "Output"} <= set(group.nodes.keys()):  # its links went with it
            group.links.new(group.nodes["Colour"].outputs[2], node.inputs[0])
            group.links.new(node.outputs[0], group.nodes["Output"].inputs[0])


def stale_swatches(run: Any) -> list[tuple[Any, Any]]:
    """Each swatch whose Solid colour no longer matches the ramp, with the colour it should have."""
    if not (node := ramp(run)):
        return []
    colours = [node.color_ramp.evaluate((tone + 0.5) / TONES) for tone in range(TONES)] + [linear(BARRIER)]
    return [
        (swatch.material, colour)
        for swatch, colour in zip(settings(run).swatches, colours, strict=False)
        if swatch.material and not np.allclose(swatch.material.diffuse_color, colour, atol=1e-4)
    ]


def match_swatches(run: Any) -> None:
    for material, colour in stale_swatches(run):
        material.diffuse_color = colour


def _copy_surface(stored: Any) -> None:
    """With its swatches, and whatever the user has done to those."""
    shared, stored.surface = stored.surface, stored.surface.copy()
    for swatch in stored.swatches:
        if swatch.material:
            swatch.material = with_surface(swatch.material, shared, stored.surface)


def with_surface(material: Any, old: Any, new: Any) -> Any:
    """A copy of a swatch that uses another shader group."""
    copy = material.copy()
    for node in copy.node_tree.nodes:
        if node.type == "GROUP" and node.node_tree == old:
            node.node_tree = new
    return copy


def _materials(run: Any) -> dict[str, Any]:
    stored = settings(run)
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
    material: Any = bpy.data.materials.new(".Life3D Swatch")  # the dot keeps it out of menus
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
