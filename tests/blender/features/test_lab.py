"""The Collision Lab."""

import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.features.lab.settings import Findings
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.run.parts import parts_of


def stored():
    return bpy.context.window_manager.life3d_lab


def editing(preset="figure-10", start=seen.add):
    run = start(preset)
    assert bpy.ops.life3d.edit_parts() == {"FINISHED"}
    return run, parts_of(Run(run))


def test_a_click_shows_the_collision_with_its_marker():
    home = bpy.context.scene
    assert bpy.ops.life3d.collide() == {"FINISHED"}
    assert stored().rows[0].name == "Turned 120\u00b0: Glider"
    assert bpy.context.scene == home
    stored().row = 0
    scene, run, hit = bpy.context.scene, seen.active(), Findings.get().groups[0][0]
    assert (scene.name, len(home.objects)) == ("Collision Lab", 3)
    impact = Run(run).scenario.view.impact
    assert scene.timeline_markers["Impact"].frame == timing.frame_of(Run(run), impact)
    assert seen.cells(run, impact - hit.impact) == hit.start
    assert seen.cells(run, impact + hit.duration) == hit.result
    assert scene.frame_end > timing.frame_of(Run(run), impact + hit.duration + 19)


def test_the_bestiarys_rules_and_gliders_are_offered():
    stored().rule = "8855"
    stored().glider = stored().target = "Butterfly"
    assert bpy.ops.life3d.collide() == {"FINISHED"}
    assert [entrant.name for entrant in Findings.get().hits[0].entrants] == ["Butterfly", "Butterfly"]
    stored().rule, stored().glider, stored().target = "4555", "Glider", "Blinker"


def test_browsing_reuses_the_scene_until_it_is_kept_or_edited():
    bpy.ops.life3d.collide(rule="5766", glider="Glider", target="Clock")
    stored().outcome, stored().order = "reflected", "duration"
    assert [row.name for row in stored().rows] == ["Reflected: Glider"]
    stored().row = 0
    run = seen.active()
    run.life3d.look, first = "neon", Run(run).scenario.pattern
    stored().variant = 999
    assert stored().variant == len(Findings.get().groups[0]) > 1
    assert (len(bpy.data.scenes), run.life3d.look) == (2, "neon")
    assert Run(run).scenario.pattern != first

    bpy.ops.life3d.collide(rule="FCC 3333", glider="Big glider", target="Tetrahedron")
    stored().row = 0
    assert (len(bpy.data.scenes), run.life3d.shape) == (2, "sphere")
    for adopt in (bpy.ops.life3d.keep_collision, bpy.ops.life3d.edit_parts):
        run, scenes = seen.active(), len(bpy.data.scenes)
        stamp = run.life3d.stamp
        adopt()
        stored().row = 1
        assert (len(bpy.data.scenes), run.life3d.stamp) == (scenes + 1, stamp)


def test_the_users_own_runs_and_parts_can_collide():
    glider = seen.add("5766-glider")
    _, (_, clock) = editing("figure-6")
    stored().rule = "5766"
    stored().glider, stored().target = f"own:{glider.name}", f"own:{clock.name}"
    bpy.ops.life3d.collide()
    assert len(Findings.get().hits) == 292
    with pytest.raises(RuntimeError, match="must be a glider"):
        bpy.ops.life3d.collide(glider="Block")
    assert len(Findings.get().hits) == 292
