"""A frame counts as a repeat only if Blender would render the same pixels again."""

import bpy
import exhibits as x
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat, strips
from bl_ext.user_default.life3d.addon.render import frames
from bl_ext.user_default.life3d.addon.render.job import RenderJob, rendered
from bl_ext.user_default.life3d.addon.render.repeats import Repeats
from bl_ext.user_default.life3d.engine.jobs import finish


def originals(scene):
    repeats = Repeats(scene)
    return [repeats.original(frame) for frame in range(scene.frame_start, scene.frame_end + 1)]


def f12(scene, folder):
    scene.render.filepath, scene.render.image_settings.color_mode = str(folder / "f12.png"), "RGB"
    pictures = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        bpy.ops.render.render(write_still=True, scene=scene.name)
        pictures.append(seen.pixels(folder / "f12.png"))
    return pictures


def first_equal(pictures):
    return [next(n for n, other in enumerate(pictures, 1) if np.array_equal(other, each)) for each in pictures]


def turning_cube():
    """It waits until frame 2, turns, and waits from frame 4."""
    scene, cube = x.studio(), x.cube(x.centre(0))
    for frame, turn in ((2, 0), (4, 0.7)):
        cube.rotation_euler.y = turn
        cube.keyframe_insert("rotation_euler", frame=frame)
    return scene


def setting(path, value):
    owner, name = path.split(".")
    return lambda *_: setattr(getattr(bpy.context.scene, owner), name, value)


def driver(expression, path=None):
    def add(place, _folder):
        added = x.cube(place).driver_add("location", 2).driver
        added.expression = expression
        if path:
            target = added.variables.new().targets[0]
            target.id_type, target.id, target.data_path = "SCENE", bpy.context.scene, path

    return add


def scene_time_in_a_nested_group(place, _folder):
    outer, inner = (bpy.data.node_groups.new(name, "GeometryNodeTree") for name in "AB")
    inner.nodes.new("GeometryNodeInputSceneTime")
    outer.nodes.new("GeometryNodeGroup").node_tree = inner
    x.cube(place).modifiers.new("Nodes", "NODES").node_group = outer


def driven_shader(place, _folder):
    value = x.cube(place).active_material.node_tree.nodes.new("ShaderNodeValue")
    value.outputs[0].driver_add("default_value").driver.expression = "frame"


def keyed_shader(place, _folder):
    value = x.cube(place).active_material.node_tree.nodes.new("ShaderNodeValue").outputs[0]
    for frame in (0, 9):
        value.default_value = frame
        value.keyframe_insert("default_value", frame=frame)


def noise_on_one_keyframe(place, _folder):
    cube = x.cube(place)
    cube.keyframe_insert("location", index=0)
    compat.fcurves(cube.animation_data)[0].modifiers.new("NOISE")


def nla_strip(place, folder):
    data = x.keyed_cube(place, folder).animation_data
    data.nla_tracks.new().strips.new("Turn", 1, data.action)
    data.action = None


def keyed_in_an_instanced_collection(place, folder):
    scene, cube, empty = bpy.context.scene, x.keyed_cube(place, folder), bpy.data.objects.new("Instance", None)
    cube.users_collection[0].objects.unlink(cube)
    empty.instance_type, empty.instance_collection = "COLLECTION", bpy.data.collections.new("Apart")
    empty.instance_collection.objects.link(cube)
    scene.collection.objects.link(empty)


def wave(place, _folder):
    x.card(place).modifiers.new("Wave", "WAVE")


def time_in_the_compositor(*_):
    compat.add_bloom(bpy.context.scene).nodes.new("CompositorNodeTime")


def keyed_stamp(*_):
    bpy.context.scene.render.keyframe_insert("use_stamp")


def cut_in_a_composited_scene(*_):
    scene, other = bpy.context.scene, bpy.data.scenes.new("Other")
    other.timeline_markers.new("Cut", frame=5).camera = scene.camera
    next(node for node in compat.add_bloom(scene).nodes if node.type == "R_LAYERS").scene = other


CHANGING = (
    *(x.keyed_cube, x.linked_library, keyed_shader, noise_on_one_keyframe, nla_strip, keyed_in_an_instanced_collection),
    *(x.python_driver, driver("frame / 9"), driver("var", "frame_current"), driven_shader),
    *(x.cloth, x.soft_body, x.rigid_body, x.particles, x.simulation_zone, wave, x.image_sequence),
    *(scene_time_in_a_nested_group, time_in_the_compositor, keyed_stamp, cut_in_a_composited_scene),
    *(setting(f"render.use_{name}", True) for name in ("stamp", "motion_blur", "freestyle")),
    *(setting("cycles.use_animated_seed", True), setting("render.frame_map_new", 150)),
)


@pytest.mark.parametrize("add", CHANGING)
def test_whatever_follows_time_prevents_a_repeat(add, tmp_path):
    scene = turning_cube()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert originals(scene) == [1, 1, 3, 4, 4, 4]
    add(x.centre(1), tmp_path)
    assert originals(scene) == [1, 2, 3, 4, 5, 6]


def test_a_script_that_runs_on_each_frame_prevents_a_repeat():
    scene = turning_cube()
    bpy.app.handlers.frame_change_pre.append(lambda *_: None)
    try:
        assert originals(scene) == [1, 2, 3, 4, 5, 6]
    finally:
        bpy.app.handlers.frame_change_pre.pop()


def test_a_cut_ends_a_hold_and_another_scene_does_not(tmp_path):
    scene = turning_cube()
    other = scene.camera.copy()
    other.location.x += 1
    scene.collection.objects.link(other)
    for frame, camera in ((1, scene.camera), (6, other)):
        scene.timeline_markers.new("Cut", frame=frame).camera = camera
    cloth = x.cloth(x.centre(1), tmp_path).id_data
    cloth.users_collection[0].objects.unlink(cloth)
    bpy.data.scenes.new("Other").collection.objects.link(cloth)
    scene.view_layers[0].update()
    assert originals(scene) == first_equal(f12(scene, tmp_path)) == [1, 1, 3, 4, 4, 6]


def test_the_holds_of_a_staged_scene_are_repeats(tmp_path):
    seen.new_scene("4555-glider", generations=2)
    scene, settings = bpy.context.scene, seen.active().life3d
    scene.life3d.camera, scene.life3d.captions = "still", True
    settings.frames, settings.hold_start, settings.hold_end = 1, 2, 2
    scene.render.engine, scene.display.render_aa, scene.render.resolution_percentage = "BLENDER_WORKBENCH", "OFF", 10
    scene.frame_end = 7
    assert originals(scene) == first_equal(f12(scene, tmp_path)) == [1, 1, 1, 4, 5, 5, 5]


def edit_of_a_turning_cube():
    shot = turning_cube()
    bpy.ops.life3d.add_to_edit(title="A cube", hold=3 / 24, fade=2 / 24)
    edit = bpy.data.scenes["Edit"]
    return edit, next(strip for strip in strips.top_level(edit) if getattr(strip, "scene", None) == shot)


def test_cards_and_held_shots_repeat_in_an_edit(tmp_path):
    edit, strip = edit_of_a_turning_cube()
    bpy.context.window_manager.windows[0].scene = edit
    found, pictures = originals(edit), f12(edit, tmp_path)
    assert found == [1, 1, 1, 4, 5, 6, 7, *((7, 7) if hasattr(strip, "retiming_keys") else (8, 9))]
    assert all(np.array_equal(each, pictures[first - 1]) for each, first in zip(pictures, found, strict=True))
    assert not np.array_equal(pictures[5], pictures[6])


@pytest.mark.parametrize(("name", "value"), [("use_reverse_frames", True), ("strobe", 2), (compat.STRIP_TRIM_START, 1)])
def test_a_shot_that_is_played_otherwise_does_not_repeat(name, value):
    edit, strip = edit_of_a_turning_cube()
    setattr(strip, name, value)
    assert originals(edit)[5:8] == [6, 7, 8]


class Listener:
    """Stands for the job that a worker reports to."""

    def tell(self, **_):
        pass

    def stop_if_gone(self):
        pass


def test_a_resumed_film_copies_its_repeats_and_equals_f12(tmp_path):
    scene, render_job = turning_cube(), RenderJob(tmp_path / "film", "good")
    render_job.take_folder.mkdir(parents=True)
    interrupted = frames.frames_job(scene, render_job, Listener(), "a card")
    while len(rendered(render_job.take_folder)) < 4:
        next(interrupted)
    interrupted.close()
    render_job.frame(1).write_bytes(b"cut short")
    finish(frames.frames_job(scene, render_job, Listener(), "a card"))
    paths = rendered(render_job.take_folder)
    assert np.array_equal([seen.pixels(path) for path in paths], f12(scene, tmp_path))
    assert paths[3].read_bytes() == paths[5].read_bytes()  # a rendered one would name its own frame
