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
038e4fa5 096d16fa 0a69e092 163261d3 1724b64d 17316100 1744fdfc 19b8389f 21efc525 254ee556 27deac74 2d267429 2e74e092
30c4979a 326caed1 3c8da71f 3e499134 4417be6d 45c8e0fc 4936c1b7 52f4ff3e 63460fb8 6c6be3ce 6e62ad98 7149f277 728a6e9c
754c98a0 789a08d3 8056a512 82da304a 8737df13 9695362f 96e8e344 9b3a20f7 9fdaca1a a0a44490 a70a5885 ab828252 bd79f528
c0d12b9b c4415e0c c4e972f0 c6061c9c cd3884e0 ce823911 ce8b7379 d20eac46 d725266b ea234bed eb7faecd ee672a95 f046aeb9
f2393199 f37ae4ba f5e8f9dd f7e03b7d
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
