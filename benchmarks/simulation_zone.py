"""What a Blender user would build instead of Life3D: a tuned Geometry Nodes simulation zone on a torus.

There is a point for each site. The sum of a site's neighbours is separable, so a generation takes six look-ups, whose
indices are worked out once. Only the states change, at a byte a site, and nothing is drawn.
"""

from typing import Any

import bpy
import numpy as np
from bl_ext.user_default.life3d.addon.blender import arrays
from bl_ext.user_default.life3d.addon.blender.nodes import Socket, Tree
from bl_ext.user_default.life3d.engine import Rule
from bl_ext.user_default.life3d.engine.lattices import Array

_STEPS = [(axis, step) for axis in range(3) for step in (-1, 1)]


def simulate(grid: Array, rule: Rule, generations: int) -> Any:
    """Play to the last generation, after which every frame is in the cache. The rule's counts must be ranges."""
    mesh, numbers = bpy.data.meshes.new("Sites"), np.arange(grid.size, dtype=np.int32).reshape(grid.shape)
    mesh.vertices.add(grid.size)
    arrays.write_attribute(mesh, "position", "FLOAT_VECTOR", np.indices(grid.shape, np.int32).reshape(3, -1).T)
    arrays.write_attribute(mesh, "alive", "INT", grid)
    for axis, step in _STEPS:
        arrays.write_attribute(mesh, f"beside {axis} {step}", "INT", np.roll(numbers, step, axis))
    block, scene = bpy.data.objects.new("Life", mesh), bpy.context.scene
    scene.collection.objects.link(block)
    block.modifiers.new("Life", "NODES").node_group = _zone(rule)
    scene.frame_end = generations
    for frame in range(1, generations + 1):
        scene.frame_set(frame)
    return block


def states(block: Any, shape: tuple[int, ...]) -> Array:
    mesh = block.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return arrays.read(mesh.attributes["now"].data, "value", (), bool).reshape(shape).astype(np.uint8)


def _zone(rule: Rule) -> Any:
    group = bpy.data.node_groups.new("Life", "GeometryNodeTree")
    with Tree(group) as tree:
        seed = tree.input("Geometry", "Geometry").store(now=tree.attribute("alive", "INT") > 0)
        start, end = (group.nodes.new(f"GeometryNodeSimulation{name}") for name in ("Input", "Output"))
        start.pair_with_output(end)
        tree.feed(start.inputs["Geometry"], seed)
        alive = total = tree.attribute("now", "BOOLEAN")
        for axis in range(3):
            indices = (tree.attribute(f"beside {axis} {step}", "INT") for step in (-1, 1))
            low, high = (tree.add("GeometryNodeFieldAtIndex", Index=at, Value=total, data_type="INT") for at in indices)
            total = total + low + high
        born = (total > min(rule.birth) - 1) & (total <= max(rule.birth))
        survives = (total > min(rule.survive)) & (total <= max(rule.survive) + 1)
        tree.feed(end.inputs["Geometry"], Socket(tree, start.outputs["Geometry"]).store(now=alive.pick(born, survives)))
        tree.output("Geometry", Socket(tree, end.outputs["Geometry"]))
    return group
