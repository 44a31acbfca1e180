"""Adds the nodes of format 2 to the groups of format 1. They are not replaced, since users may have edited them."""

from bpy.types import (
    Node,
    NodeGroupInput,
    NodeGroupOutput,
    NodeSocket,
    NodeSocketString,
    NodeTree,
)

from ...blender.context import required
from ...blender.nodes import REVISION, Socket, Tree, group_in, revision_of, source_of, tag_of, targets_of
from ...run.instancing import reading
from ...scene import captions, lens

_READERS = ("Life3D Moment", "Life3D Stack")
_AMENDED = 2  # the revision that a group of cells then has
_GAP = 260  # between nodes


def amend_cells(group: NodeTree) -> None:
    """It still plays a mesh of format 1 afterwards."""
    if _is_due(group):
        for inner in map(group_in, group.nodes):
            if inner and tag_of(inner) in _READERS and _is_due(inner):
                _read_sites(inner)
        _end_with(group, reading.placed(), "Table")
        group[REVISION] = _AMENDED


def amend_captions(group: NodeTree) -> None:
    if not _is_due(group):
        return
    tree = Tree(group)
    for source in [node for node in group.nodes if isinstance(node, NodeGroupInput)]:
        targets = targets_of(source.outputs["Corner"])
        corner = tree.group(lens.picture(), Socket(tree, source.outputs["Corner"]))
        corner.node.location = source.location.x, source.location.y + _GAP
        for target in targets:
            tree.feed(target, corner)
    for name in ("Camera", "Guide"):
        tree.raw.interface.new_socket(name, socket_type="NodeSocketObject")
    _end_with(group, lens.in_view(), "Camera", "Run", "Guide")
    group[REVISION] = captions.NEWEST


def _is_due(group: NodeTree) -> bool:
    return revision_of(group) == 1 and not group.library


def _read_sites(group: NodeTree) -> None:
    """In place of each node that samples the table's positions."""
    tree = Tree(group)
    for sample in list(filter(_samples_position, group.nodes)):
        table, row = (Socket(tree, source_of(sample.inputs[name])) for name in ("Geometry", "Index"))
        site = tree.group(reading.site(), table, row)
        site.node.parent, site.node.location = sample.parent, sample.location
        for target in targets_of(sample.outputs["Value"]):
            tree.feed(target, site)
        group.nodes.remove(sample)
    group[REVISION] = _AMENDED


def _samples_position(node: Node) -> bool:
    if node.bl_idname != "GeometryNodeSampleIndex" or not all(
        source_of(socket) for socket in node.inputs if socket.enabled
    ):
        return False
    source = required(required(source_of(node.inputs["Value"])).node)
    return source.bl_idname == "GeometryNodeInputNamedAttribute" and _text_of(source.inputs[0]) == "position"


def _text_of(socket: NodeSocket) -> str:
    return socket.default_value if isinstance(socket, NodeSocketString) else ""


def _end_with(group: NodeTree, last: NodeTree, *inputs: str) -> None:
    """Pass a group's result through another group."""
    tree = Tree(group)
    for output in [node for node in group.nodes if isinstance(node, NodeGroupOutput) and source_of(node.inputs[0])]:
        source = tree.add("NodeGroupInput")
        result = tree.group(last, Socket(tree, source_of(output.inputs[0])), *(source[name] for name in inputs))
        tree.feed(output.inputs[0], result)
        result.node.location = source.node.location = output.location
        source.node.location.y -= _GAP
        output.location.x += _GAP
