"""Telling one node group from another, whichever Blender built, saved or opened it."""

from collections import defaultdict
from typing import Any
from zlib import crc32

from bpy.types import NodeTree

from .groups import group_in, tag_of

_IDLE = ("NodeFrame", "GeometryNodeViewer")
_TRIPLES = ("VECTOR", "ROTATION")
# All values count only in these, since Blender gives other nodes new inputs from one version to the next.
_STEADY_NODES = (
    *("ShaderNode", "FunctionNode", "GeometryNodeGroup", "GeometryNodeSwitch", "GeometryNodeIndexSwitch"),
    *("GeometryNodeMeshCube", "GeometryNodeMeshCylinder", "GeometryNodeMeshUVSphere", "GeometryNodeMeshCone"),
    "GeometryNodeInputNamed",
)
# In any other node these count, which every version has.
_STEADY_INPUTS = {
    *("Position", "Start Location", "Radius", "Resolution", "Fill Caps", "Shade Smooth", "Count"),
    *("Amount", "Density", "Threshold", "Adaptivity", "Weight", "Iterations", "Name", "Value", "Index", "Group ID"),
    *("Pick Instance", "As Instance", "Realize All", "Depth"),
}
# So does a value that moves, turns or scales. These do nothing, and only some versions switch them off when unused.
_NEUTRAL = {"Offset": (0, 0, 0), "Translation": (0, 0, 0), "Rotation": (0, 0, 0), "Scale": (1, 1, 1)}
# What a node shows above its inputs.
_OPTIONS = (
    *("use_clamp", "clamp", "clamp_type", "interpolation_type", "rounding_mode", "domain", "integer", "string"),
    *("transform_space", "noise_dimensions", "axis", "pivot_axis", "fill_type"),
)


def groups_within(group: NodeTree) -> set[NodeTree]:
    """Itself included."""
    return {group}.union(*map(groups_within, {inner for node in group.nodes if (inner := group_in(node))}))


def fingerprint(group: NodeTree) -> str:
    """Of its own nodes, links and values, and of whether any is animated. Names, places and frames do not count."""
    sources = defaultdict(list)
    for link in group.links:
        if not link.is_muted and link.from_node and link.from_socket:
            is_input = link.from_node.bl_idname == "NodeGroupInput"
            sources[link.to_socket].append(link.from_socket.name if is_input else _kind(link.from_node))

    def describe(node: Any) -> str:
        if node.bl_idname == "ShaderNodeValue":
            return f"{_kind(node)} {_value(node.outputs[0])}"
        inputs = [each for each in node.inputs if each.enabled and (each in sources or _value_counts(node, each))]
        values = [sorted(sources[each]) if each in sources else _value(each) for each in inputs]
        return f"{_kind(node)} {[getattr(node, name, None) for name in _OPTIONS]} {values}"

    nodes = sorted(describe(node) for node in group.nodes if node.bl_idname not in _IDLE)
    animation = group.animation_data
    is_animated = bool(animation and (animation.action or animation.drivers))
    return f"{crc32(repr((nodes, is_animated)).encode()):08x}"


def _kind(node: Any) -> str:
    inner = group_in(node)
    return f"{node.bl_idname} {getattr(node, 'operation', '')} {tag_of(inner) if inner else ''} {node.mute}"


def _value_counts(node: Any, socket: Any) -> bool:
    if node.bl_idname.startswith(_STEADY_NODES) or socket.name in _STEADY_INPUTS:
        return True
    return socket.type in _TRIPLES and socket.name in _NEUTRAL and socket.default_value[:] != _NEUTRAL[socket.name]


def _value(socket: Any) -> str:
    if socket.type in ("VALUE", "INT", "BOOLEAN", *_TRIPLES):
        numbers = socket.default_value if socket.type in _TRIPLES else [socket.default_value]
        return " ".join(f"{number:.4g}" for number in numbers)
    return str(socket.default_value) if socket.type == "STRING" else ""
