"""Plain things to do with any object."""

from typing import TypeVar

from bpy.types import ID, Collection, NodesModifier, Object, ViewLayer
from mathutils import Matrix

from .context import Context

Data = TypeVar("Data", bound=ID)


def data_of(block: Object, kind: type[Data]) -> Data:
    """The mesh, camera or light of an object that is known to have one."""
    assert isinstance(block.data, kind)
    return block.data


def is_shared(block: ID) -> bool:
    """Whether a change to it would reach another user, or is not ours to make."""
    return block.users > 1 + block.use_fake_user or bool(block.library)


def world_matrix(block: Object) -> Matrix:
    """Blender keeps `matrix_world` up only for the objects that it evaluates, and so not for disabled ones."""
    if block.constraints or block.rigid_body or block.parent_type != "OBJECT":
        return block.matrix_world
    above = world_matrix(block.parent) @ block.matrix_parent_inverse if block.parent else Matrix.Identity(4)
    return above @ block.matrix_basis


def add_nodes_modifier(block: Object, name: str) -> NodesModifier:
    modifier = block.modifiers.new(name, "NODES")
    assert isinstance(modifier, NodesModifier)
    return modifier


def collection_for_new(context: Context) -> Collection:
    return context.collection if context.collection and context.collection.is_editable else context.scene.collection


def select_only(block: Object, view_layer: ViewLayer) -> None:
    view_layer.update()
    if block.name in view_layer.objects:
        for other in view_layer.objects.selected[:]:
            other.select_set(False, view_layer=view_layer)
        block.select_set(True, view_layer=view_layer)
        view_layer.objects.active = block
