"""Lays nodes out from left to right, frame by frame."""

from collections import defaultdict

from bpy.types import Node, NodeTree

_COLUMN, _GAP, _ROW = 220, 100, 23


def arrange(tree: NodeTree, frames: dict[Node | None, list[Node]]) -> None:
    """`frames` maps each frame, or None, to its nodes. Both are in the order they were made."""
    readers = defaultdict(list)
    for link in tree.links:
        readers[link.from_node].append(link.to_node)
    loose = frames.pop(None, [])
    inputs = [node for node in loose if node.bl_idname == "NodeGroupInput"]
    left, places = 0, {}
    for frame, nodes in [(None, inputs), *frames.items(), (None, [node for node in loose if node not in inputs])]:
        # A node stands just left of its earliest reader.
        steps = dict.fromkeys(nodes, 0)
        for node in nodes[::-1] * 2:  # twice, since a few are made before what they read
            steps[node] = max((steps[reader] + 1 for reader in readers[node] if reader in steps), default=0)
        width = max(steps.values(), default=0)
        tops: dict[int, int] = defaultdict(int)
        for node, step in steps.items():
            node.parent, places[node] = frame, (left + (width - step) * _COLUMN, tops[step])
            tops[step] -= 110 + _ROW * sum(socket.enabled for socket in [*node.inputs, *node.outputs])
        left += (width + 1) * _COLUMN + _GAP
    # Setting one node's location updates the whole tree.
    tree.nodes.foreach_set("location", [at for node in tree.nodes for at in places.get(node, (0, 0))])
