"""Finding a run's modifier, and putting it back if it was deleted."""

from bpy.types import NodesModifier, NodeTree, Object

from ...blender import compat, ownership
from ...blender.context import required
from ...blender.nodes import is_intact, revision_of, tag_of
from ...blender.objects import add_nodes_modifier
from .cells import HUGE, NAME, NEWEST, TEACHING, cells, huge_cells, teaching_cells

_GROUPS = {NAME: cells, TEACHING: teaching_cells, HUGE: huge_cells}
_LABEL, _EARLIER_LABEL = "Life3D", "Life 3D"
_WITH_ANCHORS = 2  # the first revision that can play the mesh that Simulate writes


def find_modifier(block: Object) -> NodesModifier | None:
    for modifier in block.modifiers:
        group = modifier.node_group if isinstance(modifier, NodesModifier) else None
        if isinstance(modifier, NodesModifier) and group and tag_of(group) in _GROUPS:
            return modifier
    return None


def ensure_modifier(block: Object) -> bool:
    """Whether it had to be made anew, and so has default inputs."""
    if modifier := find_modifier(block):
        group = required(modifier.node_group)
        if revision_of(group) < _WITH_ANCHORS or not is_intact(group):
            modifier.node_group = _GROUPS[str(tag_of(group))]()
        return False
    emptied = block.modifiers.get(label := _label_for(block))
    if not isinstance(emptied, NodesModifier) or emptied.node_group:
        emptied = add_nodes_modifier(block, label)
        block.modifiers.move(len(block.modifiers) - 1, 0)
    emptied.node_group = cells()
    ownership.forget_inputs(block)
    return True


def _label_for(block: Object) -> str:
    """A run from before 1.2.0 keeps its modifier's name, since its keyframes go by that."""
    is_keyed = any(f'["{_EARLIER_LABEL}"]' in curve.data_path for curve in compat.fcurves(block.animation_data))
    return _EARLIER_LABEL if is_keyed or _EARLIER_LABEL in block.modifiers else _LABEL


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


def is_for_huge_run(block: Object) -> bool:
    modifier = find_modifier(block)
    return modifier is not None and tag_of(required(modifier.node_group)) == HUGE


def group_for_size(block: Object, is_huge: bool) -> NodeTree | None:
    """None if the run's own will do. A lesson keeps every cell."""
    modifier = find_modifier(block)
    if not modifier or tag_of(required(modifier.node_group)) != (NAME if is_huge else HUGE):
        return None
    return huge_cells() if is_huge else cells()


def suit_size(block: Object, is_huge: bool) -> bool:
    """Take the group for a huge run, or give it up; and tell whether that was needed."""
    if group := group_for_size(block, is_huge):
        _change_group(required(find_modifier(block)), group)
    return group is not None


def _change_group(modifier: NodesModifier, group: NodeTree) -> None:
    """The old one stays in the file, with any edits of the user's."""
    if (old := required(modifier.node_group)).is_editable:
        old.use_fake_user = True
    if tag_of(old) == HUGE:  # values go by their place, and this one's is Explain's in a lesson
        compat.set_inputs(modifier, {"Show Buried": False})
    modifier.node_group = group
