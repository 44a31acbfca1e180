"""The material of a barrier's pane: a tint that hides nothing and casts no shadow."""

import bpy
from bpy.types import Material

from ....engine.film.looks import SHEET
from ....engine.film.palettes import linear
from ...blender import compat
from ...blender.nodes import Tree
from .finishes import blend

_OPACITY = 0.028  # of each of a pane's two faces


def sheet_material() -> Material:
    material = bpy.data.materials.new("Life3D Sheet")
    material.diffuse_color[:] = *linear(SHEET)[:3], 2 * _OPACITY
    material.surface_render_method, material.roughness, material.specular_intensity = "BLENDED", 1, 0
    compat.tune_cycles(material, emission_sampling="NONE")
    with Tree(compat.cleared_node_tree(material)) as tree:
        # Added, not mixed: Cycles picks among mixed shaders at random, which is noisy.
        seen = tree.add("ShaderNodeLightPath")["Is Camera Ray"]
        clear = tree.add("ShaderNodeBsdfTransparent", blend(seen * (3 * _OPACITY), (1, 1, 1, 1), linear(SHEET)))
        tint = tree.add("ShaderNodeEmission", linear(SHEET), seen * (_OPACITY / 2))
        tree.add("ShaderNodeOutputMaterial", tree.add("ShaderNodeAddShader", clear, tint))
    return material
