"""The census list, the lift and the soup maker."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon import storage, timing
from bl_ext.user_default.life3d.addon.actions import readout, runs
from bl_ext.user_default.life3d.engine import FCC, Pattern, Torus, presets, soup
from bl_ext.user_default.life3d.engine.barriers import lift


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
        assert timing.nearest_generation(run, bpy.context.scene) == generation
        assert readout.cells(run, generation) == storage.table(run).history[generation]
        assert readout.population(run, generation) == len(seen.expected(run, generation))


def test_the_census_lists_the_present_generation_without_barriers():
    seen.add("figure-6")
    assert census_at(0) == {"Glider": 1, "Clock": 1}
    assert census_at(26) == {"Lens": 1}
    seen.add("parallel-universes", generations=4)
    assert set(census_at(3)) == {"Pulsar", "Kok's galaxy", "Pentadecathlon", "Queen bee shuttle"}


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
            site = np.array(run.matrix_world.inverted() @ view.view_location) + storage.origin(run)
            assert (np.abs(seen.expected(run, 90).cells - site).max(axis=1) < 1.1).sum() == 5
            visited.add(tuple(site.round()))
        bpy.ops.life3d.go_to(generation=10)
        assert not bpy.ops.life3d.frame_object.poll()
    assert len(visited) == 3
    assert bpy.context.scene.camera.matrix_world == camera


@pytest.mark.parametrize("barriers", ["finite", "endless", "none"])
def test_lifting_makes_a_new_scene(barriers):
    flat = seen.add("gosper-gun", generations=30)
    assert bpy.ops.life3d.lift(barriers=barriers) == {"FINISHED"}
    run = runs.active(bpy.context)
    scenario, shown = storage.scenario(run), seen.cells(run, 30)
    walls = Pattern.union(part.pattern for part in scenario.parts if part.barrier)
    assert (shown - walls == lift(seen.expected(flat, 30))) == (barriers != "none")
    assert ("at generation 1." in scenario.story) == (barriers == "none")
    assert storage.scenario(flat).pattern == presets.load("gosper-gun").pattern
    assert not bpy.ops.life3d.lift.poll()


def test_selected_runs_are_stacked():
    first, _ = seen.add("pulsar"), seen.add("toad")
    first.select_set(True)
    bpy.ops.life3d.lift()
    assert census_at(5) == {"Pulsar": 1, "Toad": 1}


def test_the_soup_maker():
    chosen = bpy.context.window_manager.life3d_soup
    bpy.ops.life3d.soup()
    assert storage.table(runs.active(bpy.context)).history.populations[10] > 500
    chosen.rule, chosen.size, chosen.space, chosen.generations = "FCC 3333", (9, 9, 7), "torus", 3
    chosen.automatic, chosen.density, chosen.symmetry, chosen.stirring, chosen.seed = False, 5, "xy", 2, 7
    bpy.ops.life3d.soup(staged=True)
    run = runs.active(bpy.context)
    assert seen.cells(run, 0) == soup((9, 9, 7), 0.05, 7, FCC, "xy", 2) != Pattern()
    assert storage.scenario(run).world.space == Torus(10, 10, 8)
    chosen.rule = "walrus"
    with pytest.raises(RuntimeError, match="walrus"):
        bpy.ops.life3d.soup()
