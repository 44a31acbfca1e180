"""The materials of the floor, the guide's marks and the captions."""

from collections.abc import Sequence

import bpy
from bpy.types import Material, NodesModifier, NodeTree

from ...engine.film.looks import Look
from ...engine.film.palettes import linear
from ..blender import compat, ownership
from ..blender.context import required
from ..blender.nodes import TAG, Socket, Tree, tag_of, targets_of
from ..blender.objects import is_shared
from .lighting import backdrop_colour, paint_backdrop


def paint_floor(modifier: NodesModifier, look: Look) -> None:
    if floor := _own_material(modifier, "Floor"):
        nodes = required(floor.node_tree)
        ownership.write(floor, {"diffuse_color": linear(look.floor)})
        ownership.write_sockets(nodes, "BSDF_DIFFUSE", {"Color": linear(look.floor)})
        paint_backdrop(nodes, look)
        _polish(nodes, look.gloss)


def paint_flat(modifier: NodesModifier, name: str, colour: str) -> None:
    if material := _own_material(modifier, name):
        set_flat_colour(material, linear(colour))


def set_flat_colour(material: Material, colour: Sequence[float]) -> None:
    ownership.write(material, {"diffuse_color": colour})
    ownership.write_sockets(required(material.node_tree), "EMISSION", {"Color": colour})


def _own_material(modifier: NodesModifier, name: str) -> Material | None:
    """The material in a modifier's input, for it alone; None if the user chose their own."""
    material: Material | None = compat.get_input(modifier, name)
    if not material or not tag_of(material):
        return None
    if is_shared(material):
        compat.set_inputs(modifier, {name: (material := material.copy())})
    return material


def _new_material(name: str) -> Material:
    material = bpy.data.materials.new(f"Life3D {name}")
    material[TAG], material.roughness, material.specular_intensity = True, 1, 0
    compat.tune_cycles(material, emission_sampling="NONE")
    return material


def flat_material(name: str) -> Material:
    material = _new_material(name)
    with Tree(compat.cleared_node_tree(material)) as tree:
        tree.add("ShaderNodeOutputMaterial", tree.add("ShaderNodeEmission"))
    return material


def floor_material(name: str) -> Material:
    """It fades into the backdrop's colour, so there is no horizon. Transparency would be noisy in EEVEE."""
    material = _new_material(name)
    with Tree(compat.cleared_node_tree(material)) as tree:
        uv = tree.add("ShaderNodeAttribute", attribute_name="UVMap")["Vector"]
        fade = tree.math("DISTANCE", uv, (0.5, 0.5, 0)).remap(0, 0.5, curve="SMOOTHSTEP")
        solid, beyond = tree.add("ShaderNodeBsdfDiffuse"), tree.add("ShaderNodeEmission", backdrop_colour(tree))
        tree.add("ShaderNodeOutputMaterial", tree.add("ShaderNodeMixShader", fade, solid, beyond))
    return material


def _polish(nodes: NodeTree, gloss: float) -> None:
    """The floor gets its glossy layer with the first look that has one."""
    if gloss and not ownership.first_node(nodes, "BSDF_GLOSSY") and not ownership.recorded(nodes, "polished"):
        _add_gloss(nodes)
    shiny = ownership.first_node(nodes, "BSDF_GLOSSY")
    for target in targets_of(shiny.outputs[0])[:1] if shiny else ():
        if (mix := required(target.node)).bl_idname == "ShaderNodeMixShader":
            ownership.write(mix.inputs[0], {"default_value": gloss}, "gloss ")


def _add_gloss(nodes: NodeTree) -> None:
    matt, tree = ownership.first_node(nodes, "BSDF_DIFFUSE"), Tree(nodes)
    if matt and (targets := targets_of(matt.outputs[0])):
        layer = tree.add("ShaderNodeBsdfAnisotropic", Roughness=0.12)
        mixed = tree.add("ShaderNodeMixShader", 0.0, Socket(tree, matt.outputs[0]), layer)
        tree.feed(targets[0], mixed)
        x, y = matt.location[:]
        layer.node.location, mixed.node.location = (x, y - 300), (x + 220, y - 300)
        ownership.record(nodes, "polished", True)
