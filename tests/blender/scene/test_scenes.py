"""Deleting runs, and runs in several scenes."""

import bpy
import moves
import pytest
import seen
from bl_ext.user_default.life3d.addon.run import Run, parts
from bl_ext.user_default.life3d.addon.run.parts import parts_of
from bl_ext.user_default.life3d.addon.scene.new_scene import present_bake
from bl_ext.user_default.life3d.engine import presets
from bl_ext.user_default.life3d.engine.film.bake import bake_job
from bl_ext.user_default.life3d.engine.jobs import finish


def plays(run):
    last = Run(run).table.generations
    return seen.cells(run, last) == seen.expected(run, last)


def test_a_run_that_is_added_after_its_end_says_where_it_is():
    bake, scene = finish(bake_job(presets.load("4555-implosion").scenario)), bpy.context.scene
    scene.frame_start = 11
    assert present_bake(bpy.context, bake, staged=False) == ""
    scene.frame_set(1000)
    assert present_bake(bpy.context, bake, staged=False).endswith("It starts on frame 11")


def test_a_deleted_run_leaves_nothing_once_purged_and_undo_brings_it_back():
    bpy.data.orphans_purge(do_recursive=True)
    before, name = seen.datablocks(), seen.add().name
    bpy.ops.ed.undo_push()
    moves.call(bpy.ops.object.delete)
    assert "Select a Life3D run" in moves.call(bpy.ops.life3d.simulate)
    bpy.ops.ed.undo()
    assert plays(bpy.data.objects[name]) and bpy.ops.life3d.simulate() == {"FINISHED"}
    bpy.ops.object.delete()
    bpy.data.orphans_purge(do_recursive=True)
    assert seen.datablocks() == before


def test_a_staged_scene_outlives_its_run_and_its_parts_become_meshes():
    run, stored = seen.new_scene(), bpy.context.scene.life3d
    stored.captions = True
    bpy.ops.life3d.edit_parts()
    left = parts_of(Run(run))
    bpy.data.objects.remove(run)
    with moves.no_traceback():
        stored.camera, stored.loop, stored.captions, stored.aspect = "orbit", True, False, "square"
        left[0].life3d_part.phase = 1
    assert not any(map(parts.is_part, left))
    assert not any(getattr(bpy.ops.life3d, name).poll() for name in ("simulate", "simulate_parts", "frame", "census"))
    assert plays(seen.add())


def test_each_staged_scene_changes_alone():
    first, scene = seen.new_scene(), bpy.context.scene
    second = seen.new_scene()
    ranges, facts = moves.snapshot()
    second.life3d.generations, second.life3d.frames = 9, 2
    bpy.ops.life3d.simulate()
    ranges_now, facts_now = moves.snapshot()
    assert ranges_now[scene.name] == ranges[scene.name] and bpy.context.scene.frame_end < scene.frame_end
    assert all(facts_now[name] == facts[name] for name in scene.objects.keys())  # noqa: SIM118
    bpy.data.scenes.remove(bpy.context.scene)
    bpy.context.window.scene = scene
    assert seen.active() == first and plays(first)


@pytest.mark.parametrize("kind", ["LINK_COPY", "FULL_COPY"])
def test_a_copied_scene_shares_its_run_or_has_its_own(kind):
    first, scene = seen.new_scene(generations=20), bpy.context.scene
    scene.life3d.captions = True
    end, before = scene.frame_end, moves.snapshot()[1]
    bpy.ops.scene.new(type=kind)
    second = seen.active()
    second.life3d.generations = 9
    bpy.ops.life3d.simulate()
    assert plays(second) and bpy.context.scene.frame_end < end
    bpy.context.window.scene = scene
    assert plays(first)
    if kind == "LINK_COPY":
        assert first == second and scene.frame_end < end
    else:
        assert scene.frame_end == end and moves.snapshot()[1].items() >= before.items()


def test_a_run_that_would_end_past_the_last_frame_changes_nothing():
    run = seen.new_scene("blinker")
    run.life3d.frames, run.life3d.generations = 1000, 2000
    before = moves.snapshot()
    assert "past frame 1,048,574" in moves.call(bpy.ops.life3d.simulate)
    assert moves.snapshot() == before
