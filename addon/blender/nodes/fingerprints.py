"""Telling one node group from another, whichever Blender built, saved or opened it."""

from collections import defaultdict
from typing import Any
from zlib import crc32

from bpy.types import NodeTree

from .groups import group_in, tag_of

_IDLE = ("NodeFrame", "GeometryNodeViewer")
_TRIPLES = ("VECTOR", "ROTATION")
# All values count only in these, since Blender gives other nodes new inputs from one version to the next.
_STEADY = (
    *("ShaderNode", "FunctionNode", "GeometryNodeGroup", "GeometryNodeSwitch", "GeometryNodeIndexSwitch"),
    *("GeometryNodeMeshCube", "GeometryNodeMeshCylinder", "GeometryNodeMeshUVSphere", "GeometryNodeInputNamed"),
)
# In any other node, a value counts if it moves, turns or scales. These do nothing:
_NEUTRAL = {"Offset": (0, 0, 0), "Translation": (0, 0, 0), "Rotation": (0, 0, 0), "Scale": (1, 1, 1)}


def groups_within(group: NodeTree) -> set[NodeTree]:
    """Itself included."""
    return {group}.union(*map(groups_within, {inner for node in group.nodes if (inner := group_in(node))}))


def fingerprint(group: NodeTree) -> str:
    """Of its own nodes, links and values. Names, places and frames do not count."""
    sources = defaultdict(list)
    for link in group.links:
        if not link.is_muted and link.from_node and link.from_socket:
            is_input = link.from_node.bl_idname == "NodeGroupInput"
            sources[link.to_socket].append(link.from_socket.name if is_input else _kind(link.from_node))

    def describe(node: Any) -> str:
        is_steady = node.bl_idname.startswith(_STEADY)
        inputs = [each for each in node.inputs if each.enabled and (each in sources or is_steady or _transforms(each))]
        return f"{_kind(node)} {[sorted(sources[each]) if each in sources else _value(each) for each in inputs]}"

    nodes = sorted(describe(node) for node in group.nodes if node.bl_idname not in _IDLE)
    return f"{crc32(repr(nodes).encode()):08x}"


def _kind(node: Any) -> str:
    inner = group_in(node)
    return f"{node.bl_idname} {getattr(node, 'operation', '')} {tag_of(inner) if inner else ''} {node.mute}"


def _transforms(socket: Any) -> bool:
    return socket.type in _TRIPLES and socket.name in _NEUTRAL and socket.default_value[:] != _NEUTRAL[socket.name]


def _value(socket: Any) -> str:
    if socket.type in ("VALUE", "INT", "BOOLEAN", *_TRIPLES):
        numbers = socket.default_value if socket.type in _TRIPLES else [socket.default_value]
        return " ".join(f"{number:.4g}" for number in numbers)
    return str(socket.default_value) if socket.type == "STRING" else ""
