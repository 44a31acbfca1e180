"""A huge run's modifier, tried on small runs that are made to count as huge."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.nodes import Tree, tag_of
from bl_ext.user_default.life3d.addon.features.export.export_copy import ExportCopy
from bl_ext.user_default.life3d.addon.run import Run, lessons, storage, timing
from bl_ext.user_default.life3d.addon.run.instancing.cells import HUGE, NAME
from bl_ext.user_default.life3d.engine import LifeError, Pattern, World
from bl_ext.user_default.life3d.engine.film import budget, burial, table

SIDE = 12
ALL = SIDE**3


@pytest.fixture
def block(monkeypatch):
    """A solid that grows by a layer a generation, and is buried below two."""
    monkeypatch.setattr(table, "HUGE_ROWS", 1000)
    monkeypatch.setattr(burial, "DEPTH", 2)
    monkeypatch.setattr(budget, "_LIFETIMES_PER_CELL", 4000)
    return seen.add_scenario(Pattern.from_grid(np.ones((SIDE,) * 3, bool)), World("B1-26/S0-26"), 1, motion="grow")


def drawn(run):
    return len(seen.instances(run)[0])


def test_buried_cells_are_drawn_only_when_something_could_show_or_count_them(block):
    run, shell = Run(block), ALL - (SIDE - 4) ** 3
    assert len(seen.cells(block, 1)) == (SIDE + 2) ** 3 - (SIDE - 2) ** 3
    timing.go_to(run, bpy.context.scene, 0)
    assert drawn(block) == shell
    for name, value in (("Cutaway", 0.001), ("Size", 0.5), ("Bonds", True), ("Fade", 0.5), ("Show Buried", True)):
        usual = run.input(name)
        run.set_inputs({name: value})
        assert drawn(block) == ALL, name
        run.set_inputs({name: usual})
    own = bpy.data.materials.new("Own")
    colours = ("colour", "neighbours"), ("colour", "distance")
    for name, value in (("look", "glass"), ("material", own), ("shape", "sphere"), *colours):
        usual = getattr(block.life3d, name)
        setattr(block.life3d, name, value)
        assert drawn(block) == ALL, name
        setattr(block.life3d, name, usual)
        assert drawn(block) == shell, name

    storage.clear_cache()
    assert run.table.cells(0) == seen.expected(block, 0)
    assert run.table.history.populations.tolist() == [ALL, (SIDE + 2) ** 3]
    run.set_inputs({"Preview Cells": 100})
    assert len(ExportCopy(run, bpy.data.scenes.new("Export")).as_points()().sites) == ALL

    block.life3d.look = "glass"
    lessons.begin(run)
    assert drawn(block) == ALL and not run.input("Explain") and not run.input("Marker")


def test_the_viewport_draws_a_sample_of_larger_points_and_a_render_draws_all(block):
    group = bpy.data.node_groups.new("Probe", "GeometryNodeTree")
    with Tree(group) as tree:
        points = tree.input("Geometry", "Geometry").store(width=tree.add("GeometryNodeInputRadius") * 2)
        tree.output("Geometry", tree.add("GeometryNodePointsToVertices", points))
    bpy.context.scene.cycles.use_denoising = False
    run, picture = Run(block), seen.picture("CYCLES", (48, 27), 1)
    run.set_inputs({"Preview Cells": ALL // 8})
    assert np.array_equal(seen.picture("CYCLES", (48, 27), 1), picture)
    block.modifiers.new("Probe", "NODES").node_group = group
    sample = Pattern(seen.vertices(block))
    assert len(sample) == ALL // 8 and sample <= seen.expected(block, 0)
    assert seen.real_mesh(block).attributes["width"].data[0].value == pytest.approx(2 * 0.92)


def test_a_run_keeps_its_budget_and_is_plain_again_once_it_is_small(block):
    run = Run(block)
    assert tag_of(run.modifier.node_group) == HUGE and block.life3d.budget == min(4000 * ALL, budget.largest_budget())
    run.set_inputs({"Trails": 3})
    table.HUGE_ROWS = 10**6
    bpy.ops.life3d.simulate()
    assert tag_of(run.modifier.node_group) == NAME and run.input("Trails") == 3
    assert "buried_until" not in run.mesh.attributes and seen.cells(block, 1) == seen.expected(block, 1)


def test_colouring_by_fate_is_refused(block, capfd):
    block.life3d.colour = "fate"
    assert "too large to colour by fate" in capfd.readouterr().err
    assert block.life3d.colour == "age" and tag_of(Run(block).modifier.node_group) == HUGE
    before = seen.datablocks()
    with pytest.raises(LifeError, match="too large to colour by fate"):
        seen.add_scenario(Run(block).scenario.pattern, World("4555"), 1, colour="fate")
    assert seen.datablocks() == before
