"""Asking before a run gives up a node group that its user has edited."""

from math import inf
from time import monotonic

from bpy.types import NodeTree, Object

from ....engine import LifeError
from ...blender.nodes import fingerprint, groups_within
from ...blender.translations import pgettext_rpt
from .modifier import find_modifier

# The fingerprints of the cells' groups, and of those within them, as each release built them. Add, and never remove.
_FINGERPRINTS = """
00555c62 0d49d219 0ee3989c 16b656d7 1733640c 318879fa 397c6459 39f0bff6 3cf5ca4d 42d4abe8 4adf07e0 4fea834c 52cb57e8
53aea625 554cad95 5603ab81 5d2123a3 612935c2 627b27de 650ab606 6e8653c2 72a5d49b 74fe2983 786d0232 79157617 7fc6cea1
8c361cff 99c4bbf1 99db45eb 9fa821e9 a1099a73 a4a48819 abe78232 b0043131 b06f8fd7 b4b956dd bd0b0ca5 bf7502fd c54e9d16
c55d4b27 cc61b688 ce442f76 d4899182 d95b66b9 db8d4c4b dcdc0d40 deb737c5 df455d95 ead4fa82 ee2119ef ef0744af f34a5d04
f353b957 f363f410 f6052d75 f7ccf9d3 ff490e2f
"""
AS_BUILT = frozenset(_FINGERPRINTS.split())
_PATIENCE = 600  # seconds for which doing it again is an answer; a huge run takes minutes to simulate
_asked: dict[int, float] = {}  # when, by the session_uid of the run's object


def edited_groups(old: NodeTree, new: NodeTree) -> list[str]:
    """The names of those that a change from `old` to `new` would take out of the picture."""
    leaving = groups_within(old) - groups_within(new)
    return sorted(group.name for group in leaving if fingerprint(group) not in AS_BUILT)


def ask_before_change(block: Object, new: NodeTree) -> None:
    """Refuses the first time, since a menu and a script cannot open a dialog."""
    modifier = find_modifier(block)
    edited = edited_groups(modifier.node_group, new) if modifier and modifier.node_group else []
    if edited and monotonic() > _asked.get(block.session_uid, -inf) + _PATIENCE:
        _asked[block.session_uid] = monotonic()
        words = pgettext_rpt(
            'This needs another node group, so your edits to "{name}" would stay in the file but no longer show. '
            "Do it again to go on"
        )
        raise LifeError(words.format(name=edited[0]))
