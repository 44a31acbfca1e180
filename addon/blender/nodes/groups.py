"""Node groups of which a file needs only one copy. They are known by a tag, whatever users rename them to."""

from collections.abc import Callable

import bpy
from bpy.types import ID, Node, NodeTree

from .. import compat
from ..tags import tags
from .batching import build_batched
from .builder import Tree

TAG = "life3d"  # the custom property that marks a datablock as ours, and names a group
REVISION = "life3d_revision"  # tells a group from an earlier release's of the same name


def shared(
    name: str, tree_type: str = "GeometryNodeTree", revision: int = 1
) -> Callable[[Callable[[Tree], None]], Callable[[], NodeTree]]:
    """Turns a function that fills a tree into one that returns the file's only copy of that group."""

    def decorate(build: Callable[[Tree], None]) -> Callable[[], NodeTree]:
        def get() -> NodeTree:
            for group in bpy.data.node_groups:
                if tag_of(group) == name and revision_of(group) == revision and not group.library and is_intact(group):
                    return group
            group = compat.new_group(name, tree_type)
            group[TAG], group[REVISION], group.description = name, revision, (build.__doc__ or "").partition("\n")[0]
            build_batched(group, build)
            return group

        return get

    return decorate


def tag_of(block: ID) -> str | bool | None:
    """Ours for a group; for another datablock of ours it may be just True. None for the user's own."""
    return tags(block).get(TAG)


def revision_of(group: NodeTree) -> int:
    return int(tags(group).get(REVISION, 1))


def group_in(node: Node) -> NodeTree | None:
    return getattr(node, "node_tree", None)


def is_intact(group: NodeTree) -> bool:
    """Whether no group inside this one has been deleted."""
    inner = (group_in(node) for node in group.nodes if hasattr(node, "node_tree"))
    return all(each is not None and is_intact(each) for each in inner)
