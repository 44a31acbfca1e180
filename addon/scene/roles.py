"""The objects of a staged scene, found by their role so that users may rename them."""

from collections import defaultdict
from collections.abc import Callable
from uuid import uuid4

import bpy
from bpy.types import ID, NodesModifier, NodeTree, Object, Scene

from ..blender import ownership
from ..blender.context import required
from ..blender.objects import add_nodes_modifier
from ..blender.tags import tags

_ROLE = "life3d_role"
_STAGING = "life3d_staging"  # on a scene and its members: tells them from the members of other scenes


def find(scene: Scene, role: str) -> Object | None:
    """A duplicate has its original's role until `clear_copies`, so the oldest counts."""
    staging = tags(scene).get(_STAGING)
    members = [
        member for member in scene.objects if tags(member).get(_ROLE) == role and tags(member).get(_STAGING) == staging
    ]
    return min(members, key=lambda member: member.session_uid if staging else 0, default=None)


def has_role(block: Object) -> bool:
    return _ROLE in tags(block)


def begin(scene: Scene) -> None:
    scene[_STAGING] = uuid4().hex


def adopt(scene: Scene) -> None:
    """In a scene of format 1, each role is the first's that has it. Linked copies of the scene share their members."""
    members = {member[_ROLE]: member for member in reversed(scene.objects[:]) if _ROLE in tags(member)}
    scene[_STAGING] = "format 1"
    for role, member in members.items():
        assign(scene, member, role)


def assign(scene: Scene, member: Object, role: str) -> None:
    member[_ROLE] = role
    if _STAGING in tags(scene):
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
            in_those_scenes = {member for scene in chosen for member in scene.objects}
            for member in in_those_scenes.intersection(members).difference(chosen.values()):
                del member[_ROLE]


def create(scene: Scene, role: str, data: ID | None = None, parent: Object | None = None) -> Object:
    member = bpy.data.objects.new(role, data)
    member.parent = parent
    assign(scene, member, role)
    scene.collection.objects.link(member)
    return member


def create_with_nodes(scene: Scene, role: str, group: NodeTree) -> Object:
    """An object that is all Geometry Nodes, and that clicks in the viewport pass through."""
    member = create(scene, role, bpy.data.meshes.new(role))
    add_nodes_modifier(member, role).node_group = group
    member.hide_select, required(member.display).show_shadows = True, False
    return member


def show_only_to_camera(member: Object) -> None:
    member.visible_shadow = member.visible_diffuse = member.visible_glossy = member.visible_transmission = False


def modifier_of(member: Object | None) -> NodesModifier | None:
    """The one that `create_with_nodes` made, unless the user has removed it or its group."""
    modifiers = member.modifiers[:] if member else []
    return next((each for each in modifiers if isinstance(each, NodesModifier) and each.node_group), None)


def mended_modifier_of(member: Object | None, group: Callable[[], NodeTree]) -> NodesModifier | None:
    """The same, after putting back a deleted group."""
    if member and member.modifiers and isinstance(first := member.modifiers[0], NodesModifier) and not first.node_group:
        first.node_group = group()
        ownership.forget_inputs(member)
    return modifier_of(member)
