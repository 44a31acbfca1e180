"""The two colour ramps in a run's shader group."""

from collections.abc import Sequence

import numpy as np
from bpy.types import ColorRamp, Node, NodeTree, ShaderNodeValToRGB

from ....engine.film.palettes import Palette, linear, web
from ....engine.lattices import Array
from ...blender.context import required
from ...blender.nodes import Socket, Tree
from .finishes import cell_attribute

GRADIENT, KINDS = NAMES = "Gradient", "Kinds"
_CHOICE_INPUTS = {GRADIENT: "A_Color", KINDS: "B_Color"}


def find(group: NodeTree | None, name: str) -> ShaderNodeValToRGB | None:
    node = group.nodes.get(name) if group else None
    return node if isinstance(node, ShaderNodeValToRGB) else None


def add(tree: Tree, name: str, tone: Socket, palette: Palette) -> Socket:
    ramp = tree.add("ShaderNodeValToRGB", tone, name=name, label=name, width=190)
    ramp.node.color_ramp.interpolation = "CONSTANT" if name == KINDS else "LINEAR"
    fill(ramp.node, palette)
    return ramp


def restore(group: NodeTree, palette: Palette) -> None:
    """A deleted ramp comes back with the palette's colours, and with its usual link if that is vacant."""
    tree, choice = Tree(group), group.nodes.get("Choice")
    for name in NAMES:
        if name not in group.nodes:
            ramp = add(tree, name, cell_attribute(tree, "life_tone"), palette)
            if choice:
                _feed_if_vacant(choice, _CHOICE_INPUTS[name], ramp)


def _feed_if_vacant(node: Node, identifier: str, value: Socket) -> None:
    for socket in node.inputs:
        if socket.identifier == identifier and not socket.is_linked:
            value.tree.feed(socket, value)


def fill(node: ShaderNodeValToRGB, palette: Palette) -> None:
    if node.name == KINDS:
        _fill(node, palette.kinds, np.arange(len(palette.kinds), dtype=float) / len(palette.kinds))
    else:
        if steps(node):
            required(node.color_ramp).interpolation = "LINEAR"
        _fill(node, palette.gradient, np.linspace(0, 1, len(palette.gradient)))


def fill_steps(node: ShaderNodeValToRGB, colours: Sequence[str]) -> None:
    """A flat colour around each of as many even places, which are where a seed's parts fall."""
    required(node.color_ramp).interpolation = "CONSTANT"
    _fill(node, colours, _step_starts(len(colours)))


def steps(node: ShaderNodeValToRGB) -> list[str]:
    """The colours of a ramp that `fill_steps` laid out. None of any other."""
    ramp = required(node.color_ramp)
    is_stepped = np.allclose([stop.position for stop in ramp.elements], _step_starts(len(ramp.elements)), atol=1e-4)
    return [
        web(np.array(stop.color, float)) for stop in ramp.elements if is_stepped and ramp.interpolation == "CONSTANT"
    ]


def _step_starts(count: int) -> Array:
    starts: Array = np.maximum(np.arange(count, dtype=float) - 0.5, 0) / max(count - 1, 1)
    return starts


def _fill(node: ShaderNodeValToRGB, colours: Sequence[str], positions: Array) -> None:
    elements = required(node.color_ramp).elements
    while len(elements) > 1:
        elements.remove(elements[-1])
    elements[0].position = 0
    for index, colour in enumerate(colours):
        (elements.new(positions[index]) if index else elements[0]).color[:] = linear(colour)


def copy(source: ColorRamp, target: ColorRamp) -> None:
    for setting in ("color_mode", "interpolation", "hue_interpolation"):
        setattr(target, setting, getattr(source, setting))
    while len(target.elements) > 1:
        target.elements.remove(target.elements[-1])
    target.elements[0].position = source.elements[0].position
    for number, stop in enumerate(source.elements):
        (target.elements.new(stop.position) if number else target.elements[0]).color = stop.color
