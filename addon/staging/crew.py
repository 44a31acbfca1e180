"""The objects of a staged scene, found by their role so that users may rename them."""

from collections.abc import Callable
from typing import Any

import bpy

_ROLE = "life3d_role"


def find(scene: Any, role: str) -> Any:
    return next((member for member in scene.objects if member.get(_ROLE) == role), None)


def cast(member: Any, role: str) -> None:
    member[_ROLE] = role


def hire(scene: Any, role: str, data: Any = None, parent: Any = None) -> Any:
    member = bpy.data.objects.new(role, data)
    member.parent = parent
    cast(member, role)
    scene.collection.objects.link(member)
    return member


def hire_nodes(scene: Any, role: str, group: Any, parent: Any = None) -> Any:
    """An object that is all Geometry Nodes, and that clicks in the viewport pass through."""
    member = hire(scene, role, bpy.data.meshes.new(role), parent)
    member.modifiers.new(role, "NODES").node_group = group
    member.hide_select, member.display.show_shadows = True, False
    return member


def nodes_of(member: Any) -> Any:
    """The modifier that `hire_nodes` made, unless the user has removed it or its group."""
    return next((m for m in getattr(member, "modifiers", ()) if m.type == "NODES" and m.node_group), None)


def mend_nodes(member: Any, group: Callable[[], Any]) -> Any:
    """Like `nodes_of`, after putting back a deleted group."""
    for modifier in getattr(member, "modifiers", ())[:1]:
        if modifier.type == "NODES" and not modifier.node_group:
            modifier.node_group = group()
    return nodes_of(member)
