"""A film has the pixels of Blender's own render, whatever is in the scene, and leaves the user's things alone."""

from pathlib import Path

import bpy
import exhibits as x
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.render.job import rendered

PICTURES = (
    x.painted_image,
    x.painted_float_image,
    x.packed_image_resized_and_painted,
    x.image_file_painted_over,
    x.image_at_a_relative_path,
)
BAKED = x.cloth_baked_to_disk, x.simulation_zone_baked_to_disk
UNBAKED = x.cloth, x.cloth_with_an_empty_disk_cache, x.soft_body, x.rigid_body, x.particles, x.simulation_zone
ANIMATED = x.image_sequence, x.linked_library, x.python_driver, x.driver_of_a_registered_script


def new_compositor(scene):
    """A tree with a glow, and the node that takes its result."""
    compat.add_bloom(scene)
    tree = compat.compositor(scene)
    glare = next(node for node in tree.nodes if node.type == "GLARE")
    return tree, glare.outputs[0].links[0].to_node


def a_still_at_the_end(scene):
    scene.life3d.format, scene.frame_current = "still", x.LAST


def a_still_between_negative_frames(scene):
    scene.life3d.format = "still"
    scene.frame_set(-3, subframe=0.5)


def persistent_data(scene):
    scene.render.use_persistent_data = True


def a_late_start_and_a_step(scene):
    scene.frame_start, scene.frame_step = 2, 2
    for thing in scene.objects:
        if not thing.library:
            thing.update_tag(refresh={"DATA"})  # a new start does not by itself clear a simulation zone


def time_stretching(scene):
    scene.render.frame_map_old, scene.render.frame_map_new = 100, 150


def motion_blur(scene):
    scene.render.use_motion_blur = True


def workbench(scene):
    scene.render.engine, scene.display.shading.color_type, scene.display.render_aa = (
        "BLENDER_WORKBENCH",
        "TEXTURE",
        "OFF",
    )


def camera_markers(scene):
    other = scene.camera.copy()
    other.location.x += 1
    scene.collection.objects.link(other)
    for frame, camera in ((1, scene.camera), (4, other)):
        scene.timeline_markers.new("Cut", frame=frame).camera = camera


def colour_management(scene):
    view = scene.view_settings
    view.view_transform, view.look, view.exposure, view.gamma = "Filmic", "High Contrast", -1, 1.3


def an_odd_border_of_wide_pixels_at_a_percentage(scene):
    render = scene.render
    render.use_border = render.use_crop_to_border = True
    render.border_max_x, render.border_max_y, render.pixel_aspect_x, render.resolution_percentage = 0.71, 0.9, 2, 77
    scene.camera.data.ortho_scale *= 2


def only_the_second_view_layer(scene):
    layer = bpy.context.window_manager.windows[0].view_layer = scene.view_layers.new("Black")
    layer.material_override = x.black()
    scene.render.use_single_layer = True


def two_view_layers_composited(scene):
    scene.view_layers.new("Black").material_override = x.black()
    tree, _ = new_compositor(scene)
    next(node for node in tree.nodes if node.type == "R_LAYERS").layer = "Black"


def file_outputs_in_a_group(scene):
    tree, _ = new_compositor(scene)
    group = bpy.data.node_groups.new("Passes", "CompositorNodeTree")
    group.interface.new_socket("Image", in_out="INPUT", socket_type="NodeSocketColor")
    inner = tree.nodes.new("CompositorNodeGroup")
    inner.node_tree = group
    layers = next(node for node in tree.nodes if node.type == "R_LAYERS")
    tree.links.new(layers.outputs["Image"], inner.inputs[0])
    for holder, source in ((tree, layers), (group, group.nodes.new("NodeGroupInput"))):
        node = holder.nodes.new("CompositorNodeOutputFile")
        if hasattr(node, "directory"):
            node.directory = "//passes"
            node.file_output_items.new("RGBA", "Image")
        else:
            node.base_path = "//passes"
        holder.links.new(source.outputs[0], node.inputs[0])


def a_strip_over_another_scene(scene):
    other = scene.copy()
    other.view_settings.exposure = 0
    strips = compat.strips(scene)
    strips.new_scene("Shot", other, channel=1, frame_start=1)
    picture = strips.new_image("Logo", x.picture_file(Path(bpy.data.filepath).with_name("logo.png"), 9), 2, 1)
    picture.transform.scale_x = picture.transform.scale_y = 8
    picture.blend_type, scene.render.resolution_percentage, scene.frame_end = "ALPHA_OVER", 50, 3


def the_sequencer_and_compositor_switched_off(scene):
    a_strip_over_another_scene(scene)
    new_compositor(scene)
    scene.render.use_sequencer = scene.render.use_compositing = False


def another_scene_than_the_first(scene):
    bpy.data.scenes.new("A scene that sorts first")
    scene.name = 'Ünder "quotes"'


# What is in each scene, and how it is set up.
SCENES = {
    "everything": ((*PICTURES, *BAKED, *UNBAKED, *ANIMATED), (a_late_start_and_a_step, persistent_data)),
    "a still of physics": ((*UNBAKED, x.liquid), (a_still_at_the_end, motion_blur, another_scene_than_the_first)),
    "solid": (PICTURES, (workbench, a_still_at_the_end)),
    # No particles: in stretched time, those of 4.3 differ from one playing to the next.
    "time": (
        (x.keyed_cube, x.cloth, x.rigid_body, x.simulation_zone),
        (time_stretching, a_late_start_and_a_step, camera_markers, colour_management),
    ),
    "negative": ((x.keyed_cube, x.painted_image), (a_still_between_negative_frames, only_the_second_view_layer)),
    "border": (
        (x.cloth, x.keyed_cube, x.painted_image),
        (an_odd_border_of_wide_pixels_at_a_percentage, two_view_layers_composited),
    ),
    "passes": ((x.keyed_cube,), (file_outputs_in_a_group, a_still_at_the_end)),
    "sequencer": ((x.keyed_cube,), (a_strip_over_another_scene,)),
    "switches": ((x.keyed_cube,), (the_sequencer_and_compositor_switched_off,)),
}


def open_file(folder, things, trusted=True):
    """A compressed file, saved and opened as a user would, with things added since."""
    x.studio()
    folder.mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "my scene.blend"), compress=True)
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath, use_scripts=trusted)
    for number, add in enumerate(things):
        add(x.centre(number), folder)
    bpy.context.scene.frame_set(1)
    return bpy.context.scene


def users_things(folder):
    files = {(path.name, path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}
    images = [(i.name, i.filepath, i.is_dirty, i.packed_file, i.is_dirty and i.pixels[:]) for i in bpy.data.images]
    return files, images, seen.datablocks(), bpy.data.filepath, bpy.context.scene.frame_current_final


def film(scene, folder):
    bpy.ops.life3d.render(filepath=str(folder / "film"), quality="good")
    paths = [folder / "film.png"] if scene.life3d.format == "still" else rendered(folder / "film")
    return np.array([seen.pixels(path) for path in paths])


def f12(scene, folder):
    """Play the scene, as a user must for its physics, and then render each frame."""
    still = scene.life3d.format == "still"
    frames = [scene.frame_current] if still else range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    subframe, pictures = scene.frame_subframe, []
    for frame in range(1, x.LAST + 2):
        scene.frame_set(frame)
    scene.render.use_persistent_data = False
    scene.render.filepath, scene.render.image_settings.color_mode = str(folder / "f12.png"), "RGB"
    for frame in frames:
        scene.frame_set(frame, subframe=subframe)
        bpy.ops.render.render(write_still=True)
        pictures.append(seen.pixels(folder / "f12.png"))
    return np.array(pictures)


def differing(things, ours, theirs):
    assert ours.shape == theirs.shape
    wrong = np.abs(ours - theirs) > 1.5 / 255
    return [add.__name__ for number, add in enumerate(things) if x.tile(wrong, number).any()] or wrong.any()


@pytest.mark.parametrize("name", SCENES)
def test_a_film_equals_f12(name, tmp_path):
    things, settings = SCENES[name]
    scene = open_file(tmp_path / "project", things)
    for apply in settings:
        apply(scene)
    bpy.context.view_layer.update()
    before = users_things(tmp_path / "project")
    ours = film(scene, tmp_path / "elsewhere" / "deeper")
    for now, then in zip(users_things(tmp_path / "project"), before, strict=True):
        assert now == then
    theirs = f12(scene, tmp_path)
    assert not differing(things, ours, theirs) and np.ptp(theirs[..., :3]) > 0.1
    if name == "everything":  # nothing is equal just because it is missing
        for number, add in enumerate(things):
            shown = x.tile(theirs, number)[..., :3]
            assert shown.std() > 0.02 and (np.abs(shown[0] - shown[-1]).max() > 0.1) == (add not in PICTURES), add
        bpy.ops.wm.save_mainfile()
        assert not Path(bpy.data.filepath).read_bytes().startswith(b"BLENDER")  # it is still compressed
    if name == "passes":
        assert list((tmp_path / "project" / "passes").iterdir())


def test_scripts_that_may_not_run_here_do_not_run_in_the_film(tmp_path):
    """Even one that Blender has not yet met, and so has not blocked."""
    scene = open_file(tmp_path / "project", [x.keyed_cube], trusted=False)
    text = bpy.data.texts.new("intruder.py")
    text.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    text.use_module = True
    a_still_at_the_end(scene)
    assert not bpy.app.autoexec_fail
    film(scene, tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_file_without_scripts_is_not_asked_about_them(tmp_path):
    scene = open_file(tmp_path / "project", [], trusted=False)
    x.cube(x.centre(0)).driver_add("rotation_euler", 1).driver.expression = "sin(frame % 4) ** 2"
    a_still_at_the_end(scene)
    assert not differing([], film(scene, tmp_path), f12(scene, tmp_path)) and not bpy.app.autoexec_fail


def test_what_a_copy_cannot_hold_is_refused_by_name(tmp_path):
    scene = open_file(tmp_path / "project", [x.driver_of_a_registered_script])
    bpy.data.texts["turn.py"].use_module = False
    with pytest.raises(RuntimeError, match="driver uses turn"):
        film(scene, tmp_path)
    image = bpy.data.images.new("Skin", 2, 2, tiled=True)
    image.tiles.new(1002)
    x.show(x.paint(image, 1), x.centre(1))
    with pytest.raises(RuntimeError, match="Save the image Skin"):
        film(scene, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["project"]
