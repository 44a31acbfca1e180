"""An object's faces are those that it shows, its instances' too."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import triangles as module
from bl_ext.user_default.life3d.addon.blender.nodes import Tree
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run import Run
from mathutils import Matrix


def faces(block):
    return module.triangles(block, bpy.context.evaluated_depsgraph_get(), Matrix())


def as_set(triangles):
    return sorted(map(sorted, (triangles.round(3) + 0.0).tolist()))


def add_nodes(block, make):
    group = bpy.data.node_groups.new("Own", "GeometryNodeTree")
    with Tree(group) as tree:
        tree.output("Geometry", make(tree, tree.input("Geometry", "Geometry")))
    block.modifiers.new("Own", "NODES").node_group = group


def with_cubes_at_corners(tree, geometry):
    return tree.join(
        geometry, tree.add("GeometryNodeInstanceOnPoints", geometry, Instance=tree.add("GeometryNodeMeshCube"))
    )


def instanced_logo():
    """A text and a mirrored cube that overlap, in a collection that is in no scene."""
    collection = bpy.data.collections.new("Logo")
    text = bpy.data.objects.new("Text", bpy.data.curves.new("Text", "FONT"))
    text.data.body, text.location.x = "I", 2
    mirrored = bpy.data.objects["Cube"].copy()
    mirrored.location.x, mirrored.scale.y = 0.5, -1
    for block in (text, mirrored, bpy.data.objects["Cube"].copy()):
        collection.objects.link(block)
    bpy.ops.object.collection_instance_add(collection="Logo", location=(0, 5, 0))
    return bpy.context.object


@pytest.mark.parametrize("add", [bpy.ops.mesh.primitive_cube_add, bpy.ops.object.text_add])
def test_instances_of_nodes_have_the_faces_that_realizing_them_gives(add):
    add(location=(1, 2, 3), rotation=(0.3, 0, 1))
    block = bpy.context.object
    own = len(faces(block))
    add_nodes(block, with_cubes_at_corners)
    instanced = faces(block)
    add_nodes(block, lambda tree, geometry: tree.add("GeometryNodeRealizeInstances", geometry))
    assert len(instanced) > own and np.allclose(as_set(instanced), as_set(faces(block)), atol=2e-3)


def test_a_collections_instance_has_the_faces_of_its_objects_once():
    instanced = faces(instanced_logo())
    bpy.context.scene.collection.children.link(collection := bpy.data.collections["Logo"])
    assert as_set(instanced - (0, 5, 0)) == as_set(np.concatenate([faces(block) for block in collection.objects]))


def test_a_mirrored_copy_does_not_hollow_what_it_overlaps():
    instanced_logo()
    bpy.data.objects.remove(bpy.data.objects["Text"])
    bpy.ops.life3d.seed_from_object(resolution=10, generations=0)
    assert len(Run(seen.active()).scenario.pattern) == 10 * 8 * 8


@pytest.mark.parametrize("original", ["hide", "hand_over"])
def test_a_second_effect_finds_the_instances_that_the_first_has_hidden(original):
    logo, wholes = instanced_logo(), []
    for effect in ("reveal", "dissolve"):
        getattr(bpy.ops.life3d, effect)(style="flow", resolution=12, original=original)
        wholes.append(Run(seen.active()).table.history[-1].cells.tolist())
        bpy.context.scene.frame_set(1)
        assert not logo.visible_get()
    assert wholes[0] == wholes[1] and len(wholes[0]) > 300


def test_too_many_instances_are_refused_and_particles_do_not_count(monkeypatch):
    monkeypatch.setattr(module, "MAX_INSTANCED", 8 * 12 - 1)
    add_nodes(cube := bpy.data.objects["Cube"], with_cubes_at_corners)
    select_only(cube, bpy.context.view_layer)
    with pytest.raises(RuntimeError, match="more than 95 triangles"):
        bpy.ops.life3d.reveal()
    cube.modifiers.clear()
    add_nodes(cube, lambda _, geometry: geometry)
    bpy.ops.mesh.primitive_monkey_add()
    hair = cube.modifiers.new("Hair", "PARTICLE_SYSTEM").particle_system.settings
    hair.type, hair.render_type, hair.instance_object = "HAIR", "OBJECT", bpy.context.object
    assert len(faces(cube)) == 12
