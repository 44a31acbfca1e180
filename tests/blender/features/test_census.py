"""The census of the generation on screen."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.features.census.objects import population
from bl_ext.user_default.life3d.addon.features.identify import LastAnswer
from bl_ext.user_default.life3d.addon.run import Run, timing


def census_at(generation):
    bpy.ops.life3d.go_to(generation=generation)
    assert bpy.ops.life3d.census() == {"FINISHED"}
    return {row.name: row.count for row in bpy.context.window_manager.life3d_census.rows}


def in_viewport():
    screen = bpy.context.window_manager.windows[0].screen
    return bpy.context.temp_override(area=next(area for area in screen.areas if area.type == "VIEW_3D"))


@pytest.mark.parametrize("preset", ["figure-10", "445"])
def test_the_generation_and_its_cells_are_those_shown(preset):
    run = seen.add(preset, generations=20)
    for generation in (0, 13, 20):
        bpy.ops.life3d.go_to(generation=generation)
        assert timing.nearest_generation(Run(run), bpy.context.scene) == generation
        assert Run(run).table.cells(generation) == Run(run).table.history[generation]
        assert population(Run(run), generation) == len(seen.expected(run, generation))


def test_the_census_lists_the_present_generation_without_barriers():
    seen.add("figure-6")
    assert census_at(0) == {"Glider": 1, "Clock": 1}
    assert census_at(26) == {"Lens": 1}
    seen.add("parallel-universes", generations=4)
    assert set(census_at(3)) == {"Pulsar", "Kok's galaxy", "Pentadecathlon", "Queen bee shuttle"}


@pytest.mark.parametrize(
    ("preset", "row", "answer"),
    [
        ("spindle-gun", "Spindle gun", "A period-7 gun: Spindle gun. It fires 2 x Bobbin every 7 generations"),
        ("space-rake", "Rake, 62 cells", "A period-20 rake, c/2 orthogonal. It fires Glider every 20 generations"),
    ],
)
def test_the_census_and_identify_know_emitters(preset, row, answer):
    seen.add(preset, generations=20)
    assert census_at(7)[row] == 1
    bpy.ops.life3d.identify_seed()
    assert LastAnswer.get().text == answer


def test_the_lens_frames_each_object_in_turn_and_leaves_the_camera():
    run = seen.add("gosper-gun")
    run.location, run.scale = (5, 0, 2), (0.5, 0.5, 0.5)
    camera = bpy.context.scene.camera.matrix_world.copy()
    assert census_at(90)["Glider"] == 3
    code = bpy.context.window_manager.life3d_census.rows["Glider"].code
    visited = set()
    with in_viewport():
        view = bpy.context.space_data.region_3d
        view.view_perspective = "CAMERA"
        for _ in range(4):
            bpy.ops.life3d.frame_object(code=code)
            site = np.array(run.matrix_world.inverted() @ view.view_location) + Run(run).origin
            assert (np.abs(seen.expected(run, 90).cells - site).max(axis=1) < 1.1).sum() == 5
            visited.add(tuple(site.round()))
        bpy.ops.life3d.go_to(generation=10)
        assert not bpy.ops.life3d.frame_object.poll()
    assert len(visited) == 3
    assert bpy.context.scene.camera.matrix_world == camera
