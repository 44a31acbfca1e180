"""Finding a run's modifier, and putting it back if it was deleted."""

from bpy.types import NodesModifier, NodeTree, Object

from ...blender import ownership
from ...blender.context import required
from ...blender.nodes import is_intact, revision_of, tag_of
from ...blender.objects import add_nodes_modifier
from .cells import NAME, NEWEST, TEACHING, cells, teaching_cells

_LABEL = "Life 3D"
_WITH_ANCHORS = 2  # the first revision that can play the mesh that Simulate writes


def find_modifier(block: Object) -> NodesModifier | None:
    for modifier in block.modifiers:
        group = modifier.node_group if isinstance(modifier, NodesModifier) else None
        if isinstance(modifier, NodesModifier) and group and tag_of(group) in (NAME, TEACHING):
            return modifier
    return None


def ensure_modifier(block: Object) -> bool:
    """Whether it had to be made anew, and so has default inputs."""
    if modifier := find_modifier(block):
        group = required(modifier.node_group)
        if revision_of(group) < _WITH_ANCHORS or not is_intact(group):
            modifier.node_group = teaching_cells() if tag_of(group) == TEACHING else cells()
        return False
    emptied = block.modifiers.get(_LABEL)
    if not isinstance(emptied, NodesModifier) or emptied.node_group:
        emptied = add_nodes_modifier(block, _LABEL)
        block.modifiers.move(len(block.modifiers) - 1, 0)
    emptied.node_group = cells()
    ownership.forget_inputs(block)
    return True


def is_outdated(block: Object) -> bool:
    modifier = find_modifier(block)
    return modifier is not None and revision_of(required(modifier.node_group)) < NEWEST


def renew_modifier(block: Object) -> None:
    """Take this release's group, which shows the same."""
    if is_outdated(block):
        _change_group(required(find_modifier(block)), cells())


def can_teach(block: Object) -> bool:
    modifier = find_modifier(block)
    return modifier is not None and tag_of(required(modifier.node_group)) == TEACHING


def make_teaching(block: Object) -> None:
    """Take the group that shows the same, and has the inputs of a lesson too."""
    if (modifier := find_modifier(block)) and not can_teach(block):
        _change_group(modifier, teaching_cells())


def _change_group(modifier: NodesModifier, group: NodeTree) -> None:
    """The old one stays in the file, with any edits of the user's."""
    if (old := required(modifier.node_group)).is_editable:
        old.use_fake_user = True
    modifier.node_group = group
