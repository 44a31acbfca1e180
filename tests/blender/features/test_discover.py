"""The Discover panel's operators."""

import bpy
import moves
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender.user_folder import user_folder
from bl_ext.user_default.life3d.addon.features.discover.settings import Discoveries
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.addon.ui.pictures import find_icon
from bl_ext.user_default.life3d.engine import Rule, identify
from bl_ext.user_default.life3d.engine.lab import hunt
from bl_ext.user_default.life3d.engine.library import presets


def settings():
    return bpy.context.window_manager.life3d_discover


@moves.own_presets_removed()
def test_a_find_plays_and_is_kept():
    home = bpy.context.scene
    settings().soups = 3000
    assert bpy.ops.life3d.discover() == {"FINISHED"}
    glider, longest = Discoveries.get().finds
    assert (glider.title, longest.title, settings().seed) == ("Glider", "Longest life", 1)
    assert not bpy.ops.life3d.keep_find.poll()
    for find in (longest, glider):
        find_icon(find)
        bpy.ops.life3d.show_find(key=find.key)
        assert (bpy.context.scene.name, len(bpy.data.scenes), len(home.objects)) == ("Discover", 2, 3)
        assert seen.cells(seen.active(), 0) == find.scenario().pattern

    bpy.ops.life3d.keep_find()
    (path,) = user_folder("presets").glob("*.toml")
    kept = presets.parse(path.read_text("utf-8"), path.stem, path.parent).scenario
    assert (kept.title, identify(kept.pattern, kept.world).speed) == ("Glider of 4555", "c/4 diagonal")
    bpy.ops.life3d.show_find(key=longest.key)
    assert len(bpy.data.scenes) == 3


def test_searching_again_adds_and_a_bad_rule_loses_nothing():
    settings().soups, settings().symmetry = 500, "C1"
    for _ in range(2):
        bpy.ops.life3d.discover()
    settings().rule, settings().page = "no rule", 99
    with pytest.raises(RuntimeError, match="Not a rule"):
        bpy.ops.life3d.discover()
    assert (Discoveries.get().soups, settings().page) == (1000, 1)


def test_a_hunt_lists_its_gun_first(monkeypatch):
    monkeypatch.setattr(hunt, "random_rule", lambda *_: Rule.parse("B5,8,10/S8"))
    settings().mode, settings().rules, settings().seed = "hunt", 1, 1
    bpy.ops.life3d.discover()
    bpy.ops.life3d.show_find()
    run = seen.active()
    assert (Run(run).scenario.story[:14], run.life3d.colour) == ("A period-7 gun", "kind")
    assert seen.cells(run, 35) == seen.expected(run, 35)
    assert len(seen.cells(run, 35)) > len(seen.cells(run, 14))
