"""A group that is built in a batch is the one that Blender's own updates would give."""

import bpy
import pytest
from bl_ext.user_default.life3d.addon.blender.nodes import Tree, groups
from bl_ext.user_default.life3d.addon.blender.nodes.batching import build_batched
from bl_ext.user_default.life3d.addon.run.instancing.cells import cells
from bl_ext.user_default.life3d.addon.run.materials.finishes import neon


def one_at_a_time(group, build):
    with Tree(group) as tree:
        build(tree)


def described(socket):
    value = getattr(socket, "default_value", None)
    return socket.identifier, socket.enabled, socket.display_shape, value[:] if hasattr(value, "__len__") else value


def built_afresh():
    bpy.data.batch_remove(bpy.data.node_groups)
    cells(), neon()
    return {
        group.name: (
            [
                (node.name, node.location[:], node.parent and node.parent.name, [*map(described, node.inputs)])
                for node in group.nodes
            ],
            [
                (link.from_socket.path_from_id(), link.to_socket.path_from_id(), link.multi_input_sort_id)
                for link in group.links
                if link.is_valid
            ],
        )
        for group in bpy.data.node_groups
    }


def test_batched_groups_equal_plain_ones_and_nothing_else_is_left(monkeypatch):
    batched = built_afresh()
    monkeypatch.setattr(groups, "build_batched", one_at_a_time)
    assert len(batched) > 20 and batched == built_afresh()


def test_blender_does_not_update_between_the_changes():
    """If it does, groups are still right, but take twice as long to build."""
    had_third_input = []

    def build(tree):
        node = (tree.value(1) + 1.0).node
        tree.changes.append(lambda: setattr(node, "operation", "MULTIPLY_ADD"))
        tree.changes.append(lambda: had_third_input.append(node.inputs[2].enabled))

    build_batched(group := bpy.data.node_groups.new("Sum", "GeometryNodeTree"), build)
    assert had_third_input == [False] and group.links[0].to_node.inputs[2].enabled


def test_a_change_that_fails_raises_and_spoils_no_later_group():
    group, before = bpy.data.node_groups.new("Sum", "GeometryNodeTree"), len(bpy.data.node_groups)
    with pytest.raises(TypeError):
        build_batched(group, lambda tree: tree.value(1) + "one")
    assert len(bpy.data.node_groups) == before
    assert neon().links
