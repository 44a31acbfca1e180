"""Compose's ending, Aim at the Impact and Find Survivors."""

from math import radians

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.objects import select_only
from bl_ext.user_default.life3d.addon.features.compose import forecasts, panel
from bl_ext.user_default.life3d.addon.run import Run, composition
from bl_ext.user_default.life3d.addon.run.composition import PartsState
from bl_ext.user_default.life3d.addon.ui import pictures
from bl_ext.user_default.life3d.engine.lab.pictures import ending_picture
from test_compose import drawn_cells, editing, let_go


def foreseen(run):
    outlook = forecasts.outlook(Run(run))
    while forecasts.work():
        pass
    return outlook


def with_third(preset="figure-10", part="Glider", start=seen.add):
    run, objects = editing(preset, start)
    bpy.ops.life3d.add_part(part=part)
    bpy.context.object.location.x += 40
    bpy.context.object.life3d_part.heading = "+X +Y"
    let_go()
    return run, objects, bpy.context.object


def test_the_ending_follows_the_parts_and_names_those_that_miss():
    run, (glider, blinker) = editing()
    assert (foreseen(run).forecast.ending.summary, foreseen(run).untouched) == ("Turned 120\u00b0: Glider", ())
    glider.location.y += 100
    glider.location.z += 100
    ending = foreseen(run).forecast.ending  # before it is let go
    assert (ending.summary, ending.impact) == ("Turned 120\u00b0: Glider", 413)
    assert "after the run's end" in panel.ending_details(Run(run), ending)
    blinker.location.x += 20
    assert panel.untouched_warning(foreseen(run)) == "Glider and Blinker meet nothing."
    blinker.location = glider.location
    assert (foreseen(run).forecast, foreseen(run).refusal) == (None, "Two parts overlap")


def test_headings_are_named_as_the_scene_shows_them():
    run, (glider,) = editing("4555-glider")
    run.rotation_euler = radians(90), 0, radians(-90)
    for name, course in {"+X -Z": (1, 0, -1), "-X -Y": (-1, -1, 0), "+Y +Z": (0, 1, 1)}.items():
        glider.life3d_part.heading = name
        let_go()
        travel = np.subtract(*(seen.cells(run, generation).cells[0] for generation in (4, 0)))
        assert np.allclose(np.array(run.matrix_world)[:3, :3] @ travel, course, atol=1e-4)
        assert glider.life3d_part.heading == name
        assert panel.ending_details(Run(run), foreseen(run).forecast.ending).split()[-2:] == f"{name}.".split()


@pytest.mark.parametrize(("preset", "part"), [("figure-10", "Glider"), ("fcc-collision", "Big glider")])
def test_an_aimed_part_arrives(preset, part):
    run, _, third = with_third(preset, part, seen.new_scene)
    assert foreseen(run).untouched == (third.name,)
    before = Run(run).scenario.parts[:2]
    assert bpy.ops.life3d.aim_part() == {"FINISHED"}
    assert (foreseen(run).untouched, third.life3d_part.heading, Run(run).scenario.parts[:2]) == ((), "+X +Y", before)
    assert composition.state(Run(run)) is PartsState.CURRENT
    assert drawn_cells(run) == seen.cells(run, 0)


def test_a_click_in_the_list_places_the_part_for_that_ending():
    run, (glider, _), third = with_third()
    run.life3d.generations = 5
    bpy.ops.life3d.simulate()
    settings = bpy.context.window_manager.life3d_aiming
    settings.reach = 1
    bpy.ops.life3d.find_survivors()
    for row, variant in ((0, 1), (3, 1), (len(settings.rows) - 1, 7)):
        settings.row = row
        settings.variant = variant
        hit = settings.picked()
        assert drawn_cells(run) == seen.cells(run, 0) == hit.start
        assert seen.cells(run, hit.settled) == hit.result
        assert foreseen(run).forecast.ending.summary == settings.rows[row].name
        assert run.life3d.generations == Run(run).table.generations >= hit.generations
        assert composition.state(Run(run)) is PartsState.CURRENT

    third.location.x += 9
    assert bpy.ops.life3d.place_survivor.poll()
    select_only(glider, bpy.context.view_layer)
    assert not bpy.ops.life3d.place_survivor.poll()
    select_only(third, bpy.context.view_layer)
    glider.location.x += 1
    assert not bpy.ops.life3d.place_survivor.poll()
    settings.property_unset("reach")


def test_a_refusal_moves_nothing():
    run, _ = editing("4555-glider")
    assert not bpy.ops.life3d.aim_part.poll()
    bpy.ops.object.duplicate()
    bpy.context.object.location.x += 20
    let_go()
    before = drawn_cells(run)
    with pytest.raises(RuntimeError, match="on this heading"):
        bpy.ops.life3d.aim_part()
    assert drawn_cells(run) == seen.cells(run, 0) == before


def test_pictures_are_made_only_when_asked_for_and_follow_a_part():
    pictures.forget_pictures()
    run, (glider, _) = editing()
    bpy.ops.life3d.collide()
    hit, rule = foreseen(run).forecast.ending, Run(run).scenario.world.rule
    assert not pictures._icons
    for _ in range(2):
        pictures.ending_icon(hit)
    (preview,) = pictures._previews().values()
    shown = np.reshape(preview.image_pixels_float[:], (*preview.image_size, 4))[::-1]
    assert np.allclose(shown, ending_picture(hit), atol=0.005)
    for phase in (0, 1, 0):
        glider.life3d_part.phase = phase
        pictures.entrant_icon(f"own:{glider.name}", rule)
    assert len(pictures._previews()) == 3
