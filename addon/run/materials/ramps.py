"""The two colour ramps in a run's shader group."""

from bpy.types import ColorRamp, Node, NodeTree, ShaderNodeValToRGB

from ....engine.film.palettes import Palette, linear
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
    colours = palette.kinds if node.name == KINDS else palette.gradient
    steps = len(colours) if node.name == KINDS else len(colours) - 1
    elements = required(node.color_ramp).elements
    while len(elements) > 1:
        elements.remove(elements[-1])
    elements[0].position = 0
    for index, colour in enumerate(colours):
        (elements.new(index / steps) if index else elements[0]).color[:] = linear(colour)


def copy(source: ColorRamp, target: ColorRamp) -> None:
    for setting in ("color_mode", "interpolation", "hue_interpolation"):
        setattr(target, setting, getattr(source, setting))
    while len(target.elements) > 1:
        target.elements.remove(target.elements[-1])
    target.elements[0].position = source.elements[0].position
    for number, stop in enumerate(source.elements):
        (target.elements.new(stop.position) if number else target.elements[0]).color = stop.color
