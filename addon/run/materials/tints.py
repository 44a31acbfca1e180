"""Materials that hide nothing and cast no shadow: for a barrier's pane, and for ghosts."""

from collections.abc import Sequence

import bpy
from bpy.types import Material

from ...blender import compat, ownership
from ...blender.context import required
from ...blender.nodes import Tree
from .finishes import blend

_ABSORBED = 3  # for each unit of opacity


def tint_material(name: str, colour: Sequence[float], opacity: float) -> Material:
    """`colour` is linear RGBA. `opacity` is that of one face, and a ray passes through two."""
    material = bpy.data.materials.new(f"Life3D {name}")
    material.surface_render_method, material.roughness, material.specular_intensity = "BLENDED", 1, 0
    compat.tune_cycles(material, emission_sampling="NONE")
    with Tree(compat.cleared_node_tree(material)) as tree:
        # Added, not mixed: Cycles picks among mixed shaders at random, which is noisy.
        seen = tree.add("ShaderNodeLightPath")["Is Camera Ray"]
        clear = tree.add("ShaderNodeBsdfTransparent", blend(seen * (_ABSORBED * opacity), (1, 1, 1, 1), colour))
        tint = tree.add("ShaderNodeEmission", colour, seen * (opacity * (0.5 + 1.5 * opacity)))
        tree.add("ShaderNodeOutputMaterial", tree.add("ShaderNodeAddShader", clear, tint))
    paint_tint(material, colour, opacity)
    return material


def paint_tint(material: Material, colour: Sequence[float], opacity: float) -> None:
    """What the user has changed in it stays."""
    nodes = required(material.node_tree)
    ownership.write(material, {"diffuse_color": (*colour[:3], 2 * opacity)})
    ownership.write_sockets(nodes, "MIX", {"B_Color": colour})
    ownership.write_sockets(nodes, "EMISSION", {"Color": colour})
