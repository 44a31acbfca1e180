"""Runs in Blender: the recipe of docs/guide/nodes.md, for its pictures and its test."""

import bpy
from bpy.types import NodeTree, Object

PRESET, ATTRIBUTE = "crystal-growth-1", "life_age"
RANGE = {"From Min": 0, "From Max": 6, "To Min": 0.25, "To Max": 1}


def add_to(run: Object) -> NodeTree:
    """Give a run a second modifier, under which young cells are small."""
    bpy.context.view_layer.objects.active = run
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = run.modifiers[-1].node_group
    cells, output = (next(node for node in tree.nodes if node.type == kind) for kind in ("GROUP_INPUT", "GROUP_OUTPUT"))
    scale = tree.nodes.new("GeometryNodeScaleInstances")
    age = tree.nodes.new("GeometryNodeInputNamedAttribute")
    size = tree.nodes.new("ShaderNodeMapRange")
    age.inputs["Name"].default_value = ATTRIBUTE
    for name, value in RANGE.items():
        size.inputs[name].default_value = value
    tree.links.new(cells.outputs["Geometry"], scale.inputs["Instances"])
    tree.links.new(age.outputs["Attribute"], size.inputs["Value"])
    tree.links.new(size.outputs["Result"], scale.inputs["Scale"])
    tree.links.new(scale.outputs["Instances"], output.inputs["Geometry"])
    cells.location, age.location, size.location = (-400, 100), (-400, -40), (-200, 20)
    scale.location, output.location = (0, 160), (200, 160)
    return tree
