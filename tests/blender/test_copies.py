"""Lessons, overlays, effects and edits, as users duplicate, append and link them, and mix in objects of their own."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import arrays, strips
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.run import Run, lessons, timing
from bl_ext.user_default.life3d.addon.scene import notes, roles
from shots import shot

life3d = bpy.ops.life3d


def update():
    bpy.context.view_layer.update()
    bpy.context.view_layer.update()  # for what the first made the add-on change


def duplicate(block, linked=False):
    select_only(block, bpy.context.view_layer)
    bpy.ops.object.duplicate(linked=linked)
    update()
    return bpy.context.object


def take_from_a_file(block, folder, link):
    """Into a new scene."""
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "other.blend"), copy=True, compress=False)
    bpy.context.window.scene = shot("Mine")
    (bpy.ops.wm.link if link else bpy.ops.wm.append)(directory=f"{folder}/other.blend/Object/", filename=block.name)
    update()
    [run] = Run.among(bpy.context.scene.objects)
    select_only(run.object, bpy.context.view_layer)
    return run


def test_a_duplicate_and_an_appended_run_have_a_whole_lesson_of_their_own_and_the_users_objects_stay(tmp_path):
    first, cube = Run(seen.add("4555-glider", generations=4)), bpy.data.objects["Cube"]
    life3d.explain_cell()
    life3d.add_slicer(kind="box")
    site, cells = lessons.explained_site(first), seen.cells(first.object)
    copies = [Run(duplicate(first.object, linked)) for linked in (False, True)]
    for copy in copies:
        copy.object.location.x += 20
        assert lessons.explained_site(copy) == site and seen.cells(copy.object) == cells
        assert len(copy.object.children) == 3 and notes.find(copy)
    copies[0].set_inputs({"Slicer": first.input("Slicer")})
    copies[1].set_inputs({"Slicer": cube, "Marker": cube})
    select_only(copies[1].object, bpy.context.view_layer)
    life3d.add_slicer(kind="sweep")
    life3d.explain_cell()
    assert cube.matrix_basis.is_identity and not cube.parent and not cube.animation_data
    assert copies[0].input("Slicer") == first.input("Slicer")
    appended = take_from_a_file(first.object, tmp_path, link=False)
    assert lessons.explained_site(appended) == site and notes.find(appended)


def test_overlays_keep_time_with_a_linked_run_and_a_duplicated_empty_goes_on_following(tmp_path):
    block = seen.add("4555-glider", generations=8)
    life3d.add_empties()
    empties = block.children[0], duplicate(block.children[0])
    life3d.simulate()
    timing.go_to(Run(block), bpy.context.scene, 8)
    assert empties[0].location == empties[1].location and all(empty["present"] for empty in empties)
    run, scene = take_from_a_file(block, tmp_path, link=True), bpy.context.scene
    scene.camera.location.z = 60
    life3d.label_objects()
    places = []
    for generation in (0, 8):
        timing.go_to(run, scene, generation)
        shown = roles.find(scene, "Overlays").evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        tip = arrays.read_attribute(shown, "life_anchor")[0, :2]
        places.append(tip - seen.on_screen(seen.matrices(run.object)[:, :3, 3]).mean(axis=0) * (2, 1))
    assert np.allclose(*places, atol=0.02)


def test_deleted_nodes_of_the_labels_come_back_when_they_are_asked_for_again():
    run, scene = Run(seen.add("4555-glider", generations=4)), bpy.context.scene
    run.object.scale = (0.2,) * 3

    def ask():
        life3d.explain_cell()
        life3d.label_objects()
        blocks, graph = (notes.find(run), roles.find(scene, "Overlays")), bpy.context.evaluated_depsgraph_get()
        return [len(block.evaluated_get(graph).data.polygons) for block in blocks]

    faces = ask()
    roles.find(scene, "Overlays").modifiers.clear()
    bpy.data.node_groups.remove(bpy.data.node_groups["Life3D Explanation"])
    assert ask() == faces and all(faces)


@pytest.mark.parametrize("whole_scene", [True, False])
def test_a_copy_of_an_object_with_its_effect_goes_its_own_way(whole_scene):
    first, cube = bpy.context.scene, bpy.data.objects["Cube"]
    life3d.reveal(style="melt", resolution=4, original="hand_over", duration=10, hold=4)
    first.frame_set(50)
    cube.select_set(True)
    bpy.ops.scene.new(type="FULL_COPY") if whole_scene else bpy.ops.object.duplicate()
    copy = Run(bpy.data.objects["Cube Reveal.001"])
    copy.settings.start, shape = 100, copy.object.parent
    update()
    for scene, block, hidden in ((first, cube, False), (bpy.context.scene, shape, True)):
        scene.frame_set(50)
        assert block.hide_render == hidden
    bpy.data.objects.remove(copy.object)
    update()
    assert not shape.hide_render and not shape.animation_data and cube.animation_data


def test_a_scene_with_an_edits_settings_is_a_shot_like_any_other():
    camera = shot("A").camera
    life3d.add_to_edit()
    life3d.show_edit()
    bpy.ops.scene.new(type="EMPTY")
    bpy.context.scene.name, bpy.context.scene.camera = "B", camera
    life3d.add_to_edit(fade=0)
    assert [strip.scene.name for strip in strips.top_level(bpy.data.scenes["Edit"])] == ["A", "B"]
