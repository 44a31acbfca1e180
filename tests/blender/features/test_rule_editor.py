"""The Rule Editor, and random rules."""

import bpy
import numpy as np
import seen
from bl_ext.user_default.life3d.addon.features.rule_editor import surprise
from bl_ext.user_default.life3d.engine import FCC, Pattern, Rule


def test_the_toggles_and_the_text_stay_in_step():
    editor = bpy.context.window_manager.life3d_rule
    editor.survive[6] = True
    assert editor.text == "4655"
    run = seen.add("4555-glider")
    assert editor.text == "4555"
    run.life3d.rule = "Coral"
    assert (np.flatnonzero(editor.birth[:]).tolist(), editor.states) == ([6, 7, 9, 12], 4)
    editor.birth[0] = editor.birth[26] = True
    assert run.life3d.rule == "5-8/6-7,9,12,26/4/M"
    editor.lattice, editor.states = "FCC", 2
    assert Rule.parse(run.life3d.rule) == Rule(range(5, 9), [6, 7, 9, 12], FCC)


def test_a_surprise_runs():
    bpy.context.window_manager.life3d_rule.lattice = "Faces"
    bpy.ops.life3d.surprise()
    first = list(surprise.Surprises.get().offered)
    bpy.ops.life3d.run_surprise(index=3)
    run = seen.active()
    assert run.life3d.rule == str(first[3].world.rule)
    assert len(seen.cells(run, 240)) >= 50
    bpy.ops.life3d.surprise()
    assert surprise.Surprises.get().offered[0].title != first[0].title


def test_surprises_take_each_others_place_until_one_is_changed(monkeypatch):
    monkeypatch.setattr(surprise, "_COUNT", 2)
    editor = bpy.context.window_manager.life3d_rule
    editor.text, editor.random_seed = "B3/S23", 0
    bpy.ops.life3d.surprise()
    for index, offered in enumerate(surprise.Surprises.get().offered):
        bpy.ops.life3d.run_surprise(index=index, in_place=True)
        assert (len(bpy.data.scenes), seen.active().life3d.rule) == (2, str(offered.world.rule))
        assert Pattern(surprise.Surprises.get().portraits[index].cells) <= seen.cells(seen.active(), 240)
    bpy.ops.life3d.edit_cells(cells="50 50 0")
    bpy.ops.life3d.run_surprise(index=0, in_place=True)
    assert len(bpy.data.scenes) == 3
