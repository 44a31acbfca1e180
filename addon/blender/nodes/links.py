"""Following the links of a tree that is there already."""

from bpy.types import NodeSocket

from ..context import required


def targets_of(output: NodeSocket) -> list[NodeSocket]:
    return [required(link.to_socket) for link in required(output.links)]


def source_of(socket: NodeSocket) -> NodeSocket | None:
    """The output that feeds an input, if any does."""
    return next((link.from_socket for link in required(socket.links)), None)
