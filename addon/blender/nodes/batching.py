"""All the links and values of a new node group, for the price of one update.

Blender goes through a whole tree after each new link or value, so building one takes quadratic time. But it starts no
update while another is running, so that Python may change trees from `NodeTree.update`. So the changes wait until the
nodes are there, and are then made from the update of an empty tree, the trigger, which is there only for that.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import bpy
from bpy.types import NodeTree

from .. import compat
from .builder import Tree, Value

_due: deque[Callable[[], None]] = deque()
_triggers: list[Any] = []  # the one that is in use, if any


class _Trigger(NodeTree):
    bl_idname, bl_label, bl_icon = "Life3DTrigger", "Life3D", "NONE"

    def update(self) -> None:
        _make_changes()


class _WaitingTree(Tree):
    def __init__(self, raw: NodeTree) -> None:
        super().__init__(raw)
        self.changes: list[Callable[[], None]] = []

    def connect(self, target: Any, value: Value) -> None:
        self.changes.append(partial(super().connect, target, value))


def build_batched(group: Any, build: Callable[[Tree], None]) -> None:
    """Fill an empty group, and lay it out. `build` cannot read back the links and values that it feeds."""
    with _trigger() as trigger:
        build(tree := _WaitingTree(group))
        _due.extend([*tree.changes, tree.lay_out])
        try:
            trigger.interface_update(bpy.context)
            _make_changes()  # Blender only prints an error from a callback, so a change that failed there raises here
        finally:
            _due.clear()
        group.interface_update(bpy.context)


def _make_changes() -> None:
    while _due:
        _due[0]()
        _due.popleft()


@contextmanager
def _trigger() -> Iterator[Any]:
    """A group and those within it share one, since removing it goes through the whole file."""
    with ExitStack() as undo:
        if not _triggers:
            bpy.utils.register_class(_Trigger)
            undo.callback(bpy.utils.unregister_class, _Trigger)
            _triggers.append(compat.new_group("Life3D Trigger", _Trigger.bl_idname))
            undo.callback(lambda: bpy.data.node_groups.remove(_triggers.pop()))
        yield _triggers[0]
