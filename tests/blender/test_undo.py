"""One undo step for each action that changes the file, and none for any other."""

from random import Random

import bpy
import moves
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.blender.updates import without_updates
from bl_ext.user_default.life3d.addon.features.export import saving
from bl_ext.user_default.life3d.addon.features.rule_editor import surprise
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.addon.scene import camera, roles

# They need a mouse, a viewport, a clipboard or an interrupted render: tests/window/test_interruptions.py has them.
IN_THE_WINDOW = {"stroke", "pick_site", "frame_object", "paste", "render", "resume", "discard_render"}


def run():
    return seen.active()


def lengthen():
    run().life3d.generations += 3


def hold_longer():
    bpy.context.scene.frame_end += 5


def edit_timing():
    timing.curve(Run(run())).keyframe_points[-1].co.x += 9


def edit_camera():
    roles.find(bpy.context.scene, camera.CAMERA).animation_data_clear()
    roles.find(bpy.context.scene, camera.FOCUS).animation_data_clear()


def move_part():
    parts_of(Run(run()))[0].location.x += 2.2


def go_on():
    bpy.context.scene.frame_set(timing.frame_of(Run(run()), 3))


def pick_ending():
    with without_updates():  # or the row would show itself
        bpy.context.window_manager.life3d_lab.row = 0


def pick_survivor():
    with without_updates():
        bpy.context.window_manager.life3d_aiming.row = 0


def nudge_light():
    bpy.data.objects["Light"].location.x += 1


def take_cube():
    select_only(bpy.data.objects["Cube"], bpy.context.view_layer)


def swell_cube():
    bpy.data.objects["Cube"].scale = 6, 6, 6


GLIDER = {"preset": "4555-glider", "generations": 8}
# Each tour is a list of operators, with their options if these matter, and of things to do by hand.
TOURS = {
    "staged": [
        ("new_scene", {"generations": 8}),
        *(
            lengthen,
            "simulate",
            edit_timing,
            "reset_timing",
            "fit_to_range",
            "update_look",
            edit_camera,
            "frame",
            "stage",
        ),
        *("edit_parts", "add_part", move_part, "simulate_parts", "close_parts", "save_preset"),
    ],
    "added": [
        ("add", GLIDER),
        *("find_preset", "go_to", "census", "identify_seed", "copy", "stop", go_on, "take_generation"),
        *(go_on, "take_generation", "earlier_seed"),
        *(swell_cube, "bound_by_object", take_cube, ("seed_from_object", {"resolution": 5, "generations": 2})),
        *(take_cube, ("reveal", {"style": "flow", "original": "hand_over"}), "dissolve"),
        *(("draw", {"blank": True}), ("edit_cells", {"cells": "[(0, 0, 0), (1, 0, 0)]"})),
        *(("add", GLIDER), "label_objects", "add_empties", ("add", {"preset": "blinker"}), "overlay_run"),
    ],
    "files": [
        ("import_pattern", {"flat": "flat", "generations": 4}),
        *("export_pattern", "export_table", "lift", ("add", {**GLIDER, "generations": 1})),
        *("export_stl", "export_gltf", "export_alembic", "export_usd", "make_solid", ("add", GLIDER), "make_mesh"),
    ],
    "taught": [
        ("add", GLIDER),
        *("explain_cell", "stop_explaining", "colour_by_fate", "count_neighbours", "add_slicer", "explode", "phases"),
    ],
    "aimed": [
        ("add", {"preset": "figure-10"}),
        "edit_parts",
        "aim_part",
        "find_survivors",
        pick_survivor,
        "place_survivor",
    ],
    "edit": [("new_scene", GLIDER), "add_to_edit", hold_longer, "fit_edit", hold_longer, "show_edit", "show_shot"],
    "found": ["collide", pick_ending, "show_collision", "keep_collision", "soup", "surprise", "run_surprise", "build"],
    "discovered": ["discover", "show_find", "keep_find"],
}
STEPS = {tour: [(step, {}) if isinstance(step, str) else step for step in steps] for tour, steps in TOURS.items()}


def test_the_tours_leave_out_no_operator():
    toured = {step[0] for steps in STEPS.values() for step in steps if not callable(step)}
    assert toured | IN_THE_WINDOW == set(dir(bpy.ops.life3d))


@moves.own_presets_removed()
@pytest.mark.parametrize("tour", STEPS)
def test_undo_and_redo_around_every_operator(tour, tmp_path, monkeypatch):
    monkeypatch.setattr(surprise, "_COUNT", 1)
    random, lacking = Random(3), [f"export_{name.lower()}" for name in saving.missing_formats()]
    states = []
    for step in (nudge_light, nudge_light, *STEPS[tour]):  # steps to go back over, for an operator that makes none
        if callable(step):
            step()
            bpy.ops.ed.undo_push()
            states.append(moves.snapshot())
        elif (name := step[0]) not in lacking:
            operator = getattr(bpy.ops.life3d, name)
            assert moves.call(operator, **moves.arguments(name, random, tmp_path) | step[1]) is None
            if (after := moves.snapshot()) != states[-1]:
                states.append(after)
            for back, state in ((bpy.ops.ed.undo, states[-2]), (bpy.ops.ed.redo, states[-1])):
                back()
                assert moves.snapshot() == state, name
                assert_runs_play()


def assert_runs_play():
    frame = bpy.context.scene.frame_current
    for shown in filter(Run.of, bpy.context.scene.objects):
        last = Run(shown).table.generations
        if timing.has_our_keyframes(Run(shown)) and not Run(shown).input("Slice"):
            assert seen.cells(shown, last) == seen.expected(shown, last)
    bpy.context.scene.frame_set(frame)
