"""The shape Skin."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.engine import Pattern, World
from mathutils.bvhtree import BVHTree

needs_volumes = pytest.mark.skipif(not bpy.app.build_options.openvdb, reason="This Blender cannot make a skin")


def skinned(name):
    run = seen.new_scene(name)
    run.life3d.shape = "skin"
    Run(run).set_inputs({"Ribbons": 0, "Flash": False})
    return run


@pytest.mark.main_flow
def test_it_holds_every_cell_or_else_shows_them_all():
    run = skinned("figure-10")
    shown = seen.cells(run, 6)
    if not bpy.app.build_options.openvdb:
        assert shown == seen.expected(run, 6)
        return
    surface = BVHTree.FromObject(run, bpy.context.evaluated_depsgraph_get())
    for cell in seen.expected(run, 6).cells - Run(run).origin:
        place, normal, _, distance = surface.find_nearest(cell)
        assert np.dot(np.array(place) - cell, normal) > 0 and distance < 1.3
    assert not shown and len(seen.real_mesh(run).polygons) > 1000


@needs_volumes
def test_it_keeps_each_gliders_colour():
    run = skinned("figure-10")
    seen.cells(run, 2)
    tones = np.array([item.value for item in seen.real_mesh(run).attributes["life_tone"].data])
    assert set(tones.round(3)) == {0, 1}


@needs_volumes
@pytest.mark.parametrize("colour", ["age", "kind"])
def test_it_does_not_flicker(colour):
    run, scene = skinned("figure-10"), bpy.context.scene
    run.life3d.colour, scene.life3d.camera, scene.life3d.guide = colour, "still", "none"
    Run(run).set_inputs({"Hold": 0.0})
    pictures = []
    for time in np.linspace(12, 13.5, 19):
        timing.go_to(Run(run), scene, time)
        pictures.append(seen.picture("CYCLES", (64, 36), 8))
    changes = np.abs(np.diff(pictures, axis=0)).sum(axis=(1, 2, 3))
    assert changes.max() < 0.3 * np.abs(pictures[12] - pictures[0]).sum()


@needs_volumes
def test_a_still_life_has_the_same_skin_on_every_frame_and_exports():
    run = skinned("5766-ball")
    seen.cells(run, 2)
    before = seen.vertices(run)
    timing.go_to(Run(run), bpy.context.scene, 5.4)
    assert np.array_equal(seen.vertices(run), before)
    assert bpy.ops.life3d.make_mesh() == {"FINISHED"} and len(bpy.context.object.data.vertices) == len(before)


def test_the_viewport_does_not_realize_more_cells_than_it_would_draw():
    run = Run(seen.add_scenario(Pattern(np.argwhere(np.ones((3, 3, 3)))), World("B/S0-26"), 1, realize=True))
    for limit, is_real in ((2, True), (1, False)):
        run.set_inputs({"Viewport Limit": limit})
        assert bool(seen.real_mesh(run.object).polygons) == is_real


@needs_volumes
def test_a_skin_is_made_coarser_by_its_area_and_then_gives_way():
    def faces(run, limit):
        run.set_inputs({"Viewport Limit": limit, "Skin Detail": 0.2, "Render Limit": 0})  # as in a draft
        return len(seen.real_mesh(run.object).polygons)

    block = np.argwhere(np.ones((7, 7, 7)))
    solid, scattered = (
        Run(seen.add_scenario(Pattern(block * gap), World("B/S0-26"), 1, shape="skin")) for gap in (1, 3)
    )
    assert faces(solid, 400) == faces(solid, 15_000) > 5000
    assert 5000 < faces(scattered, 400) <= 400 * 50 < faces(scattered, 15_000)
    assert faces(scattered, 50) == 0 and len(seen.cells(scattered.object)) == len(block)
    assert bpy.ops.life3d.make_mesh() == {"FINISHED"}  # which the viewport's limit does not touch
    assert len(bpy.context.object.data.polygons) == faces(scattered, 15_000)
