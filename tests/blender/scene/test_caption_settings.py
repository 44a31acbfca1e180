"""The captions' words, font and size: from the sidebar, from hints, and in older files."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.scene import roles
from bl_ext.user_default.life3d.engine import LifeError, presets

FIXTURES = Path(__file__).parents[2] / "fixtures"
FONT = Path(bpy.utils.system_resource("DATAFILES", path="fonts"), "DejaVuSansMono.woff2")
LONG = "Éléphant à Zürich, Łódź: a title that goes on and on " * 4


def staged(**view):
    blinker = presets.load("blinker").scenario
    seen.stage_scenario(blinker.pattern, blinker.world, 2, **{"captions": True} | view)
    return bpy.context.scene


def modifier(scene):
    return roles.modifier_of(roles.find(scene, "Captions"))


def same(first, second):
    return first.shape == second.shape and np.allclose(first, second, atol=2e-3)


def test_size_is_that_of_the_capitals_in_any_font_and_empty_lines_are_left_out():
    settings = staged(heading="H", subheading="", counter="").life3d
    usual = seen.caption_places()
    assert len(usual) == 12 and np.allclose((usual[:, 1].max(), np.ptp(usual[:, 1])), (0.91, 0.088), atol=2e-3)
    settings.caption_size, settings.caption_font = 2, bpy.data.fonts.load(str(FONT))
    assert np.ptp(seen.caption_places()[:, 1]) == pytest.approx(0.176, abs=2e-3)
    settings.heading, settings.subheading = "", "H"
    assert seen.caption_places()[:, 1].max() == pytest.approx(0.91, abs=2e-3)


def test_the_words_follow_the_run_until_they_are_changed_even_while_hidden():
    run, settings = seen.new_scene("4555-glider", generations=2), bpy.context.scene.life3d
    title = settings.heading
    settings.counter = "Step"
    assert title and roles.find(bpy.context.scene, "Captions").hide_render
    settings.captions, run.life3d.rule = True, "5766"
    bpy.ops.life3d.simulate()
    assert (settings.subheading, settings.counter) == ("Rule 5766", "Step")
    settings.subheading, run.life3d.rule = "Mine", "4555"
    bpy.ops.life3d.simulate()
    assert settings.subheading == compat.get_input(modifier(bpy.context.scene), "Subtitle") == "Mine"


def test_any_text_keeps_clear_of_a_phones_controls():
    settings = staged().life3d
    settings.aspect = "portrait"
    for text, size, blur in (("Short", 1, 0), (LONG, 1, 0.5), (LONG, 3, 0), ("W" * 90, 3, 1), ("ÉÅ", 3, 0)):
        settings.heading = settings.subheading = settings.counter = text
        settings.caption_size, settings.depth_of_field = size, blur
        across, up = (seen.caption_places().T + 1) / 2
        assert 0.05 < across.min() < 0.08 and across.max() < 0.88, text
        assert up.min() > 0.35 and 0.83 < up.max() < 0.86, text
        assert len(text) < 9 or across.max() > 0.6  # wrapped to the width, and not shrunk to a column


def test_one_scenes_font_is_not_anothers():
    first = staged()
    plain = seen.caption_places()
    first.life3d.caption_font = bpy.data.fonts.load(str(FONT))
    mono = seen.caption_places()
    assert not same(mono, plain) and first.life3d.caption_font.packed_file
    bpy.ops.scene.new(type="FULL_COPY")
    assert same(seen.caption_places(), mono)
    bpy.context.scene.life3d.caption_font = None
    assert same(seen.caption_places(), plain)
    staged()
    assert same(seen.caption_places(), plain)
    bpy.context.window.scene = first
    assert same(seen.caption_places(), mono)


def test_a_hinted_font_outlives_its_file(tmp_path):
    font = shutil.copy(FONT, tmp_path / "é font.woff2")
    settings = staged(font=str(font), heading="Ça", counter="Step", caption_size=2).life3d
    assert (settings.heading, settings.counter, settings.caption_size) == ("Ça", "Step", 2)
    before = seen.caption_places()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    font.unlink()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert same(seen.caption_places(), before)
    bpy.ops.life3d.stage()
    assert same(seen.caption_places(), before)


def test_a_missing_or_bad_font_is_refused_and_leaves_nothing(tmp_path):
    (tmp_path / "bad.ttf").write_bytes(FONT.read_bytes()[:300])
    before = seen.datablocks(), len(bpy.data.fonts)
    for name, fault in (("none.ttf", "does not exist"), ("bad.ttf", "not a font")):
        with pytest.raises(LifeError, match=fault):
            staged(font=str(tmp_path / name))
    assert (seen.datablocks(), len(bpy.data.fonts)) == before


@pytest.mark.parametrize("number", [1, 2])
def test_old_captions_stay_until_a_new_setting_is_changed(number):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / f"format-{number}.blend"))
    scene = bpy.context.window.scene = bpy.data.scenes["Collision"]
    old, ink = modifier(scene).node_group, compat.get_input(modifier(scene), "Ink")
    scene.life3d.heading, scene.life3d.caption_size = "Mine", 1
    bpy.ops.life3d.frame()
    before = seen.caption_places()
    assert modifier(scene).node_group == old and before[:, 1].min() < -0.9
    scene.life3d.counter = ""
    assert modifier(scene).node_group != old and old.use_fake_user
    assert (scene.life3d.heading, scene.life3d.caption_size) == ("Mine", 1)
    assert compat.get_input(modifier(scene), "Ink") == ink
    assert np.allclose(seen.caption_places().min(axis=0), (before[:, 0].min(), 0.71), atol=0.03)
