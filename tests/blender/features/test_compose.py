"""Rearranging a seed by hand."""

from math import radians

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.blender.user_folder import user_folder
from bl_ext.user_default.life3d.addon.features.compose import auto_simulate
from bl_ext.user_default.life3d.addon.run import Run, composition, parts, timing
from bl_ext.user_default.life3d.addon.run.composition import PartsState
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.engine import Pattern, identify, presets


def editing(preset="figure-10", start=seen.add):
    run = start(preset)
    assert bpy.ops.life3d.edit_parts() == {"FINISHED"}
    return run, parts_of(Run(run))


def let_go():
    """What the window's timer does once a drag has ended."""
    auto_simulate.simulate_if_moved()


def drawn_cells(run):
    """The sites at which the part objects' meshes show a cell, as Blender places them."""
    bpy.context.view_layer.update()
    found = []
    for part in parts_of(Run(run)):
        corners = 14 if parts.rule_of(part).lattice.is_fcc else 8
        points = [run.matrix_world.inverted() @ part.matrix_world @ vertex.co for vertex in part.data.vertices]
        found.append(np.array(points)[: corners * len(parts.cells(part))].reshape(-1, corners, 3).mean(axis=1))
    centres = np.concatenate(found)
    assert np.allclose(centres, centres.round(), atol=1e-3)
    return Pattern(centres.round().astype(int) + Run(run).origin)


@pytest.mark.parametrize("preset", ["figure-10", "fcc-collision", "gun-between-barriers"])
def test_parts_start_as_the_seed(preset):
    run, objects = editing(preset)
    before = Run(run).scenario
    assert drawn_cells(run) == before.pattern
    assert composition.state(Run(run)) is PartsState.CURRENT
    assert all(part.hide_render for part in objects)
    bpy.ops.life3d.simulate_parts()
    assert Run(run).scenario.parts == before.parts
    assert Run(run).scenario.view.impact == before.view.impact


@pytest.mark.parametrize("preset", ["figure-10", "fcc-collision", "fish-synthesis"])
def test_moved_turned_and_mirrored_parts_snap_and_simulate(preset):
    run, objects = editing(preset)
    run.location, run.rotation_euler, run.scale = (3, 1, 2), (0.3, 0.2, 0.1), (0.5, 0.5, 0.5)
    random = np.random.default_rng(1)
    for part in objects * 2:
        before = Run(run).scenario.pattern
        part.location = random.uniform(-30, 30, 3)
        part.rotation_euler, part.scale = random.uniform(0, 6, 3), random.choice([-1.3, 0.8], 3)
        part.life3d_part.phase += 1
        let_go()
        assert before != Run(run).scenario.pattern == drawn_cells(run) == seen.cells(run, 0)
        assert seen.cells(run, 5) == seen.expected(run, 5)


def test_applying_a_transform_leaves_the_part_showing_the_truth():
    run, (glider, _) = editing()
    glider.rotation_euler.x = radians(90)
    bpy.ops.object.transform_apply()
    let_go()
    assert drawn_cells(run) == seen.cells(run, 0)


def test_a_glider_flies_where_it_is_aimed():
    run, (glider,) = editing("4555-glider")
    glider.rotation_euler.z = radians(90)
    for name, course in {"+X -Z": (1, 0, -1), "-X -Y": (-1, -1, 0), "+Y +Z": (0, 1, 1)}.items():
        glider.life3d_part.heading = name
        let_go()
        scenario = Run(run).scenario
        assert (glider.life3d_part.heading, identify(scenario.pattern, scenario.world).displacement) == (name, course)
        bpy.context.view_layer.update()
        start, end = (glider.matrix_world @ glider.data.vertices[i].co for i in (80, 83))
        assert np.allclose((end - start).normalized(), np.divide(course, 2**0.5), atol=1e-4)


def test_duplicating_adding_and_deleting_parts_and_the_marker():
    run, (glider, blinker) = editing(start=seen.new_scene)
    scene = bpy.context.scene
    glider.location.y += 2
    glider.location.z += 2
    let_go()
    assert scene.timeline_markers["Impact"].frame == timing.frame_of(Run(run), 13 + 8)

    bpy.ops.object.duplicate()
    let_go()
    assert Run(run).scenario.view.impact == 0
    bpy.context.object.location.x += 40
    bpy.ops.life3d.add_part(part="Form A")
    let_go()
    assert [part.name for part in Run(run).scenario.parts] == ["Glider", "Glider", "Blinker", "Form A"]
    assert len(Run(run).scenario.pattern) == 33

    select_only(blinker, bpy.context.view_layer)
    bpy.ops.object.delete()
    let_go()
    assert len(seen.cells(run, 0)) == 26
    assert "Impact" not in scene.timeline_markers
    bpy.ops.life3d.close_parts()
    let_go()
    assert (run.children, len(seen.cells(run, 0))) == ((), 26)


def test_parts_never_undo_another_change_or_lose_a_setting():
    run, (glider, _) = editing()
    run.life3d.generations = 77
    glider.location.x += 1
    let_go()
    assert run.life3d.generations == 77
    bpy.ops.life3d.simulate()
    assert composition.state(Run(run)) is PartsState.CURRENT

    run.life3d.rule = "5766"
    bpy.ops.life3d.simulate()
    stamp = run.life3d.stamp
    glider.location.x += 1
    let_go()
    assert (composition.state(Run(run)), run.life3d.stamp) == (PartsState.OUTDATED, stamp)
    bpy.ops.life3d.edit_parts()
    assert (composition.state(Run(run)), len(run.children)) == (PartsState.CURRENT, 2)


def test_a_slow_or_impossible_layout_waits(monkeypatch):
    run, (glider, _) = editing()
    monkeypatch.setattr(auto_simulate, "PATIENCE", 0)
    glider.location.x += 3
    let_go()
    assert composition.state(Run(run)) is PartsState.MOVED
    assert not bpy.ops.life3d.close_parts.poll()
    assert not bpy.ops.life3d.save_preset.poll()
    bpy.ops.life3d.simulate_parts()
    assert drawn_cells(run) == seen.cells(run, 0)

    run.life3d.space = "box 20"
    bpy.ops.life3d.simulate()
    stamp = run.life3d.stamp
    glider.location.x += 50
    let_go()
    assert run.life3d.stamp == stamp
    assert "outside the box" in auto_simulate.refusal(Run(run))


def test_parts_outlive_saving(tmp_path):
    editing("fcc-collision")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "parts.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "parts.blend"))
    run = seen.active()
    assert composition.state(Run(run)) is PartsState.CURRENT
    parts_of(Run(run))[0].location.x += 2
    let_go()
    assert presets.load("fcc-collision").pattern != drawn_cells(run) == seen.cells(run, 0)


def test_a_composition_becomes_a_preset_outside_the_extensions_folder():
    run, (glider, _) = editing()
    run.life3d.look = "glass"
    glider.location.x += 1
    let_go()
    assert bpy.ops.life3d.save_preset(title="Near Miss") == {"FINISHED"}
    path = user_folder("presets") / "my-near-miss.toml"
    try:
        assert not path.is_relative_to(presets.FOLDER.parent)
        assert bpy.context.window_manager.life3d.preset == "my-near-miss"
        again = seen.new_scene("my-near-miss")
        assert (Run(again).scenario.parts, again.life3d.look) == (Run(run).scenario.parts, "glass")
    finally:
        path.unlink()
