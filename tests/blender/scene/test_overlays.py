"""The rule card, legend, graph and labels show what the engine says, wherever the camera is."""

import json
import subprocess
import sys
from itertools import combinations
from random import Random

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import arrays, compat
from bl_ext.user_default.life3d.addon.run import Run, lessons, placement, timing
from bl_ext.user_default.life3d.addon.run.materials import surface
from bl_ext.user_default.life3d.addon.scene import roles
from bl_ext.user_default.life3d.addon.scene.new_scene import with_scene_hints
from bl_ext.user_default.life3d.addon.scene.overlays import listing
from bl_ext.user_default.life3d.addon.scene.overlays.storage import Piece
from bl_ext.user_default.life3d.engine import Pattern, presets
from bl_ext.user_default.life3d.engine.analysis.objects import split
from mathutils import Matrix

ALL = {"rule_card": True, "legend": True, "graph": True, "labels": True}
WITHOUT = """
import bpy, json
bpy.ops.wm.open_mainfile(filepath={blend!r})
bpy.context.scene.frame_set({frame})
shown = bpy.data.objects["Overlays"].evaluated_get(bpy.context.evaluated_depsgraph_get())
places = [(shown.matrix_world @ vertex.co)[:] for vertex in shown.data.vertices]
json.dump([hasattr(bpy.types.Object, "life3d"), places, bpy.data.objects[{empty!r}].location[:]], open({answer!r}, "w"))
"""


def stage(name="figure-10", **view):
    scenario = presets.load(name).scenario
    return seen.stage_scenario(scenario.pattern, scenario.world, scenario.generations, **scenario.view.stated() | view)


def overlays():
    return roles.find(bpy.context.scene, "Overlays")


def rows():
    return listing.listed(bpy.context.scene)


class Shown:
    """The overlays' points, in the camera's frame."""

    def __init__(self):
        block = overlays().evaluated_get(bpy.context.evaluated_depsgraph_get())
        self.mesh = block.data
        self.world = placement.moved(arrays.read_attribute(self.mesh, "position"), block.matrix_world)
        self.is_card = self["piece"] == Piece.CARDS

    def __getitem__(self, name):
        name = f"life_{name}"
        return arrays.read_attribute(self.mesh, name) if name in self.mesh.attributes else np.zeros(len(self.world))

    def box(self, chosen):
        places = seen.on_screen(self.world[chosen])
        return np.array([places.min(axis=0), places.max(axis=0)])

    def labels(self):
        """The box of each tag, the place that it points at, and how far it has grown."""
        anchors = self["anchor"].reshape(len(self.world), -1)
        owns = [~self.is_card & (anchors == one).all(axis=1) for one in np.unique(anchors[~self.is_card], axis=0)]
        tail, grown = self["tail"] > 0, self["shown"]
        return [(self.box(own & ~tail), self.box(own & tail).mean(axis=0), grown[own][0]) for own in owns]

    def number(self):
        return sum(int(place) * int(digit) for place, digit in set(zip(self["place"], self["digit"] % 10, strict=True)))


def generation_shown(run):
    """Cells ease from one generation to the next, and the captions' counter with them."""
    time = seen.real_mesh(run).attributes["life_generation"].data[0].value
    assert abs(time - timing.generation_now(Run(run), bpy.context.scene)) < 0.5
    return int(time + 0.5)


def census(run):
    """The sites in the scene of each of Figure 10's objects. The first two are whole up to generation 12."""
    scenario, generation = presets.load("figure-10").scenario, generation_shown(run)
    objects = [scenario.world.advance(part.pattern, generation) for part in scenario.parts]
    if Pattern.union(objects) != (cells := seen.expected(run, generation)):
        objects = [found.pattern for found in split(cells, scenario.world, 8) if found.species.period]
    return [placement.moved(each.cells - Run(run).origin, Run(run).to_world) for each in objects]


def assert_right(run, frames):
    """Returns how many labels were checked."""
    checked = 0
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        shown, objects = Shown(), [seen.on_screen(sites) for sites in census(run)]
        generation = generation_shown(run)
        assert shown.number() == len(seen.expected(run, generation)), frame
        labels = shown.labels()
        assert len(labels) == len(objects), frame
        for _, tip, grown in labels:
            cells = min(objects, key=lambda cells: np.linalg.norm(cells.mean(axis=0) - tip))
            size = np.ptp(cells, axis=0).max()
            assert abs(tip[0] - cells[:, 0].mean()) < size / 2 and tip[1] > cells[:, 1].mean(), frame
            assert grown < 1 or tip[1] < cells[:, 1].max() + size, frame
            checked += 1
    return checked


def overlap(one, other):
    return (np.minimum(one[1], other[1]) > np.maximum(one[0], other[0]) + 1e-3).all()


def test_labels_and_the_number_are_the_engines_at_shuffled_frames_however_the_run_is_timed():
    run, scene, random = stage(**ALL, camera="still"), bpy.context.scene, Random(2)
    assert assert_right(run, random.sample(range(1, scene.frame_end), 7)) > 4
    run.life3d.direction, run.life3d.hold_start = "reverse", 20
    assert assert_right(run, [scene.frame_end, 1, 19, *random.sample(range(1, scene.frame_end), 3)]) > 4
    timing.curve(Run(run)).keyframe_points[-1].co = 60, 5
    assert assert_right(run, [90, 33, 58]) > 2


def test_in_a_users_scene_with_their_own_camera_and_a_turned_run():
    run, scene = seen.add("figure-10"), bpy.context.scene
    run.scale, run.rotation_euler, camera = (0.12,) * 3, (0.3, 0.2, 1), scene.camera.matrix_basis.copy()
    scene.life3d.graph = True
    assert bpy.ops.life3d.label_objects() == bpy.ops.life3d.add_empties() == {"FINISHED"}
    frames = [timing.frame_of(Run(run), generation) for generation in (30, 4)]
    assert assert_right(run, frames) == 3
    bpy.ops.object.transform_apply()
    assert assert_right(run, frames) == 3
    assert scene.camera.matrix_basis == camera and scene.camera.data.shift_x == 0
    for frame in frames:
        scene.frame_set(frame)
        places = [empty.matrix_world.translation for empty in run.children if empty["present"]]
        gaps = np.linalg.norm(np.array(places)[:, None] - [sites.mean(axis=0) for sites in census(run)], axis=2)
        assert gaps.shape[0] == gaps.shape[1] and gaps.min(axis=0).max() < 0.12
    scene.collection.children[0].objects.unlink(run)
    bpy.context.view_layer.update()
    assert overlays().hide_render
    seen.add("fcc-little-glider")
    assert bpy.ops.life3d.overlay_run() == {"FINISHED"} and not overlays().hide_render
    assert [row.text for row in rows()] == ["Little glider"] and Shown().number() == 7


def test_labels_and_empties_follow_keyed_layers_and_a_label_goes_with_what_the_slicer_takes():
    block, scene = seen.add("figure-10"), bpy.context.scene
    run, block.scale = Run(block), (0.05,) * 3
    bpy.ops.object.transform_apply()
    bpy.ops.life3d.label_objects()
    bpy.ops.life3d.add_empties()
    bpy.ops.life3d.explode()
    for frame, gap in ((-9, 3.0), (1, 0.0)):
        run.set_inputs({"Explode": gap})
        block.keyframe_insert(compat.input_path(run.modifier, "Explode"), frame=frame)
    bpy.context.view_layer.update()
    for frame in (-9, 1):
        scene.frame_set(frame)
        matrix = run.to_world @ lessons.exploding(run)
        objects = [placement.moved(part.pattern.cells - run.origin, matrix) for part in run.scenario.parts]
        tips = np.array([tip for _, tip, _ in Shown().labels()])
        empties = np.array([empty.matrix_world.translation for empty in block.children if empty["present"]])
        for cells in objects:
            across, up = seen.on_screen(cells).T
            assert np.linalg.norm(tips - (across.mean(), up.max()), axis=1).min() < np.ptp(up)
            assert np.linalg.norm(empties - cells.mean(axis=0), axis=1).min() < 0.08
    assert block.children[0].animation_data.drivers.find("delta_location", index=2).driver.is_simple_expression
    bpy.ops.life3d.add_slicer(kind="box")
    run.input("Slicer").matrix_world = Matrix.LocRotScale(objects[0].mean(axis=0), None, (0.15,) * 3)
    for cut, left in (("inside_box", objects[1]), ("outside_box", objects[0])):
        block.life3d.slicer_cut = cut
        bpy.context.view_layer.update()
        [(_, tip, grown)] = Shown().labels()
        assert grown == 1 and abs(tip[0] - seen.on_screen(left)[:, 0].mean()) < 0.02
    seen.add("blinker").scale = (0.2,) * 3
    bpy.ops.life3d.overlay_run()
    assert len(Shown().labels()) == 1


def test_nothing_collides_or_leaves_the_picture_in_any_shape():
    stage("4555-forms", **ALL, captions=True, heading="A long heading " * 5)
    scene = bpy.context.scene
    for scene.render.resolution_x, scene.render.resolution_y in ((1920, 1080), (1080, 1920), (900, 900)):
        scene.frame_set(9)
        shown, words = Shown(), seen.caption_places()
        boxes = [shown.box(shown.is_card), *(box for box, _, grown in shown.labels() if grown > 0.5)]
        assert len(boxes) > 3 and np.abs(boxes).max() < 1
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))
        assert not any(((low < words) & (words < high)).all(axis=1).any() for low, high in boxes)


def test_the_camera_makes_room_for_cards_and_all_is_as_before_once_they_are_off():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    assert not overlays() and not run.children
    scene.frame_set(40)
    before = seen.on_screen(seen.matrices(run)[:, :3, 3])
    scene.life3d.rule_card = scene.life3d.graph = True
    for frame in (1, 120, scene.frame_end):
        scene.frame_set(frame)
        shown = Shown()
        assert seen.on_screen(seen.matrices(run)[:, :3, 3])[:, 0].max() < shown.box(shown.is_card)[0, 0]
    hints = with_scene_hints(Run(run).scenario, scene, Run(run)).view
    assert (hints.rule_card, hints.graph, hints.labels) == (True, True, False)
    scene.life3d.rule_card = scene.life3d.graph = False
    scene.frame_set(40)
    assert np.allclose(seen.on_screen(seen.matrices(run)[:, :3, 3]), before, atol=1e-3)
    evaluated = [block.name for block in bpy.context.evaluated_depsgraph_get().ids]
    assert "Overlays" not in evaluated and "Life3D Overlays" not in evaluated and not Run(run).input("Clock")


def test_they_follow_the_rule_and_the_colours_and_keep_the_users_texts():
    run, scene = stage(**ALL, colour="age"), bpy.context.scene

    def assert_legend_has_the_ramp(count):
        bpy.context.view_layer.update()
        tones = {each["life3d_paint"]: each.diffuse_color for each in overlays().data.materials}
        tones = {tone: colour for tone, colour in tones.items() if isinstance(tone, float)}
        assert len(tones) == count
        assert all(np.allclose(colour, surface.ramp(Run(run)).evaluate(tone)) for tone, colour in tones.items())

    run.life3d.palette = "moss"
    assert_legend_has_the_ramp(14)
    surface.ramp(Run(run)).elements[0].color = 1, 0, 0, 1
    assert_legend_has_the_ramp(14)
    run.life3d.colour = "kind"
    assert_legend_has_the_ramp(len(Run(run).table.kinds))

    rows()[0].text, rows()[2].text = "", "Their child"
    bpy.ops.life3d.add_empties()
    assert len(Shown().labels()) == 1
    empties, faces = set(run.children), len(overlays().data.polygons)
    for rule, generations, texts in (("5766", 9, None), ("4555", 55, ["", "Glider", "Their child"])):
        run.life3d.rule, run.life3d.generations = rule, generations
        assert bpy.ops.life3d.simulate() == {"FINISHED"}
        assert [row.text for row in rows()] == texts if texts else len(overlays().data.polygons) != faces
    timing.go_to(Run(run), scene, 55)
    assert len(Shown().labels()) == 1 and set(run.children) == empties
    assert [empty.name for empty in empties if empty["present"]] == ["Their child"]


def test_a_crowd_gets_only_so_many_labels():
    blinker = presets.load("blinker").scenario
    seed = Pattern.union(blinker.pattern.shift(9 * x, 9 * y, 0) for x in range(9) for y in range(9))
    seen.stage_scenario(seed, blinker.world, 6, labels=True)
    assert 1 < len(Shown().labels()) <= 4
    compat.set_inputs(roles.modifier_of(overlays()), {"Most Labels": 1})
    assert len(Shown().labels()) == 1


def test_a_saved_file_shows_them_without_the_extension(tmp_path):
    run, blend, answer = stage(**ALL), str(tmp_path / "scene.blend"), tmp_path / "shown.json"
    bpy.ops.life3d.add_empties()
    bpy.ops.wm.save_as_mainfile(filepath=blend, copy=True)
    empty, frame = next(child for child in run.children if "Glider" in child.name), timing.frame_of(Run(run), 25)
    plain = [bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec", "--python-expr"]
    code = WITHOUT.format(blend=blend, frame=frame, empty=empty.name, answer=str(answer))
    subprocess.run([*(plain if bpy.app.binary_path else [sys.executable, "-P", "-c"]), code], check=True)
    has_extension, places, location = json.loads(answer.read_text())
    bpy.context.scene.frame_set(frame)
    assert not has_extension and np.allclose(places, Shown().world, atol=1e-3) and np.allclose(location, empty.location)


@pytest.mark.main_flow
def test_labels_come_in_with_a_loops_gliders_and_fade_with_its_cells():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    scene.life3d.loop = scene.life3d.labels = True
    scene.frame_set(timing.frame_of(Run(run), -2))
    assert len(Shown().labels()) == 2
    scene.frame_set(scene.frame_end - 6)
    [(_, _, grown)] = Shown().labels()
    assert grown == pytest.approx(1 - Run(run).input("Fade")) and grown < 0.6
