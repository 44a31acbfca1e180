"""Ribbons, flashes and sheets, as Blender shows them."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, storage, timing
from bl_ext.user_default.life3d.engine import Pattern, presets
from bl_ext.user_default.life3d.engine.film.marks import Sort, of_sort, ribbon_ends


@pytest.mark.main_flow
@pytest.mark.parametrize(("generation", "length"), [(0, 1000), (8, 4), (30, 1000), (40, 10)])
def test_each_ribbon_reaches_from_its_tail_to_its_head_and_tapers(generation, length):
    run = seen.add("figure-10")
    Run(run).set_inputs({"Flash": False, "Ribbons": length})
    seen.cells(run, generation)
    storage.clear_cache()
    table = Run(run).table
    wanted = [ends for mark in of_sort(table.marks, Sort.RIBBON) if len(ends := ribbon_ends(mark, generation, length))]
    for (tail, head), vertices in zip(wanted, np.split(seen.vertices(run) - table.origin, len(wanted)), strict=True):
        along = (vertices - tail) @ (head - tail) / np.sum((head - tail) ** 2)
        widths = np.linalg.norm(vertices - tail - np.outer(along, head - tail), axis=1)
        assert (along.min(), along.max()) == pytest.approx((0, 1), abs=1e-3)
        assert widths[along < 0.3].max() < widths.max() / 2 < 0.2


@pytest.mark.parametrize("colour", ["glider", "part", "kind"])
def test_a_ribbon_has_the_colour_of_its_glider(colour):
    run = seen.add("5766-ricochet")
    run.life3d.colour = colour
    Run(run).set_inputs({"Flash": False, "Ribbons": 5})
    seen.cells(run, Run(run).table.generations)
    (tone,) = {item.value for item in seen.real_mesh(run).attributes["life_tone"].data}
    kinds, tones = seen.attribute(run, "life_kind"), seen.attribute(run, "life_tone")
    assert [tones[site] for site in kinds if kinds[site] == 6] == pytest.approx([tone] * 10, abs=0.02)


def test_the_flash_is_largest_on_the_markers_frame_and_lights_the_cells():
    run, scene = seen.new_scene("figure-10"), bpy.context.scene
    Run(run).set_inputs({"Ribbons": 0})
    marker, place = scene.timeline_markers["Impact"].frame, of_sort(Run(run).table.marks, Sort.FLASH)[0].place
    glows = []
    for frame in range(marker - 8, marker + 40):
        scene.frame_set(frame)
        glows.append(max(seen.attribute(run, "life_glow").values()))
        if frame == marker:
            star = seen.vertices(run) - Run(run).origin - place
        assert bool(len(seen.vertices(run))) == (-0.45 < timing.generation_at(Run(run), frame) - 13 < 2.6)
    assert np.argmax(glows) == 8 and np.abs(star.mean(axis=0)).max() < 0.2 < 4 < np.linalg.norm(star, axis=1).max()


@pytest.mark.parametrize("name", ["gun-between-barriers", "gun-in-slab"])
@pytest.mark.parametrize("engine", ["BLENDER_WORKBENCH", "CYCLES"])
def test_barriers_are_two_sheets_that_show_and_hide_nothing(name, engine):
    run, scene = seen.new_scene(name, generations=30), bpy.context.scene
    assert seen.cells(run, 30) == seen.expected(run, 30) - presets.load(name).scenario.barriers
    assert set(seen.vertices(run)[:, 2].round()) == {-2, 3}
    with_sheets = seen.picture(engine, (160, 90), 8)
    Run(run).set_inputs({"Sheets": False, "Barrier Size": 0.0})
    without = seen.picture(engine, (160, 90), 8)
    cells = np.ptp(without, axis=2) > 0.25
    assert cells.sum() > 30 and np.abs((with_sheets - without)[cells].mean(axis=0)).max() < 0.06
    assert (np.abs(with_sheets - without).max(axis=2) > 0.025).mean() > 0.12
    scene.frame_set(scene.frame_start)
    assert abs(scene.camera.matrix_world.col[2].z) < 1e-3  # it opens edge-on


def test_a_barrier_that_is_broken_turns_into_its_cells():
    run = seen.add("gun-between-barriers", generations=6)
    assert bpy.ops.life3d.edit_cells(cells="[(1, 8, 0), (1, 9, 0), (2, 8, 0), (2, 9, 0)]") == {"FINISHED"}
    assert seen.cells(run, 6) == seen.expected(run, 6) and not len(seen.vertices(run))


def test_before_generation_0_the_gliders_are_on_their_way_under_the_true_rule():
    run = seen.add("4555-collision")
    run.animation_data_clear()
    Run(run).set_inputs({"Generation": -37.0})
    scenario = Run(run).scenario
    assert scenario.world.advance(seen.cells(run), 37) == scenario.pattern != Pattern()
