"""Lifting Conway's Life into 5766."""

import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.engine import Pattern, presets
from bl_ext.user_default.life3d.engine.barriers import lift


def census_at(generation):
    bpy.ops.life3d.go_to(generation=generation)
    assert bpy.ops.life3d.census() == {"FINISHED"}
    return {row.name: row.count for row in bpy.context.window_manager.life3d_census.rows}


@pytest.mark.parametrize("barriers", ["finite", "endless", "none"])
def test_lifting_makes_a_new_scene(barriers):
    flat = seen.add("gosper-gun", generations=30)
    assert bpy.ops.life3d.lift(barriers=barriers) == {"FINISHED"}
    run = seen.active()
    scenario, shown = Run(run).scenario, seen.cells(run, 30)
    walls = Pattern.union(part.pattern for part in scenario.parts if part.barrier)
    assert (shown - walls == lift(seen.expected(flat, 30))) == (barriers != "none")
    assert ("at generation 1." in scenario.story) == (barriers == "none")
    assert Run(flat).scenario.pattern == presets.load("gosper-gun").pattern
    assert not bpy.ops.life3d.lift.poll()


def test_selected_runs_are_stacked():
    first, _ = seen.add("pulsar"), seen.add("toad")
    first.select_set(True)
    bpy.ops.life3d.lift()
    assert census_at(5) == {"Pulsar": 1, "Toad": 1}
