"""The objects of a staged scene, found by their role so that users may rename them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any
from uuid import uuid4

import bpy
from bpy.types import Object, Scene

from ..blender import ownership
from ..blender.tags import tags
from ..ui.operators import Status

_ROLE = "life3d_role"
_STAGING = "life3d_staging"  # on a scene and its members: tells them from the members of other scenes


def find(scene: Scene, role: str) -> Any:
    """A duplicate has its original's role until `dismiss_copies`, so the oldest counts."""
    staging = scene.get(_STAGING)
    members = [member for member in scene.objects if member.get(_ROLE) == role and member.get(_STAGING) == staging]
    return min(members, key=lambda member: member.session_uid if staging else 0, default=None)


def begin(scene: Scene) -> None:
    scene[_STAGING] = uuid4().hex


def adopt(scene: Scene) -> None:
    """In a scene of format 1, each role is the first's that has it. Linked copies of the scene share their members."""
    members = {member[_ROLE]: member for member in reversed(scene.objects[:]) if _ROLE in member}
    scene[_STAGING] = "format 1"
    for role, member in members.items():
        assign(scene, member, role)


def assign(scene: Scene, member: Object, role: str) -> None:
    member[_ROLE] = role
    if _STAGING in scene:
        member[_STAGING] = scene[_STAGING]


def clear_copies() -> None:
    """Take the role from each duplicate, since age is not saved with a file."""
    holders = defaultdict(list)
    for member in bpy.data.objects:
        if _ROLE in tags(member) and member.is_editable:
            holders[member[_ROLE], tags(member).get(_STAGING)].append(member)
    for (role, _), members in holders.items():
        if len(members) > 1:
            chosen = {scene: found for scene in bpy.data.scenes if (found := find(scene, role))}
            for member in set(members).difference(chosen.values()).intersection(_objects_in(chosen)):
                del member[_ROLE]


def _objects_in(scenes: Iterable[Any]) -> Status:
    return {member for scene in scenes for member in scene.objects}


def create(scene: Scene, role: str, data: Any = None, parent: Object = None) -> Any:
    member = bpy.data.objects.new(role, data)
    member.parent = parent
    assign(scene, member, role)
    scene.collection.objects.link(member)
    return member


def create_with_nodes(scene: Scene, role: str, group: Any, parent: Object = None) -> Any:
    """An object that is all Geometry Nodes, and that clicks in the viewport pass through."""
    member = create(scene, role, bpy.data.meshes.new(role), parent)
    member.modifiers.new(role, "NODES").node_group = group
    member.hide_select, member.display.show_shadows = True, False
    return member


def nodes_of(member: Object) -> Any:
    """The modifier that `hire_nodes` made, unless the user has removed it or its group."""
    return next((m for m in getattr(member, "modifiers", ()) if m.type == "NODES" and m.node_group), None)


def mend_nodes(member: Object, group: Callable[[], Any]) -> Any:
    """Like `nodes_of`, after putting back a deleted group."""
    for modifier in getattr(member, "modifiers", ())[:1]:
        if modifier.type == "NODES" and not modifier.node_group:
            modifier.node_group = group()
            ownership.forget_inputs(member)
    return nodes_of(member)
