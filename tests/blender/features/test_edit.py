"""Add to Edit: what Blender's own render makes of the edit."""

import bpy
import numpy as np
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat, strips
from bl_ext.user_default.life3d.addon.features.edit import fitting
from shots import beep, picture, shot

add = bpy.ops.life3d.add_to_edit
KHRONOS = "Khronos PBR Neutral"


def edit():
    return bpy.data.scenes["Edit"]


def timeline():
    return [(each.type, (span := strips.frames(each)).start, span.stop) for each in strips.top_level(edit())]


def assert_same(ours, theirs):
    assert np.abs(ours - theirs).max() < 1.5


def save(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "film.blend"))


def grade(scene):
    view = scene.view_settings
    view.use_white_balance, view.white_balance_temperature, view.white_balance_tint = True, 4500, 25
    view.use_curve_mapping = True
    view.curve_mapping.black_level, view.curve_mapping.white_level = (0.02, 0.05, 0), (0.9, 1, 1.2)
    view.curve_mapping.curves[3].points.new(0.3, 0.5)
    view.curve_mapping.curves[1].points.new(0.4, 0.2).handle_type = "VECTOR"
    view.curve_mapping.update()


def test_shots_follow_one_another_through_a_cross_fade_and_stay_as_they_were():
    first = shot("A")
    add()
    second = shot("B", colour=(0.9, 0.1), start=5)
    add(fade=4 / 24)
    assert timeline() == [("SCENE", 1, 9), ("SCENE", 5, 13), ("CROSS", 5, 9)] and edit().frame_end == 12
    assert bpy.context.scene == second and not first.sequence_editor and not second.sequence_editor
    assert_same(picture(edit(), 3), picture(first, 3))
    assert_same(picture(edit(), 12), picture(second, 12))
    green = [picture(edit(), frame)[8, 16, 1] for frame in range(5, 10)]
    assert np.diff(green).min() > 10


@pytest.mark.parametrize("views", [(KHRONOS, KHRONOS), (KHRONOS, "Standard", "AgX")])
def test_each_shot_looks_as_it_does_alone(views):
    scenes = []
    for number, view in enumerate(views):
        scenes.append(shot(view, frames=4, view=view, size=(32 << number, 16 << number), start=3))
        add(fade=0)
    for number, scene in enumerate(scenes):
        assert_same(picture(edit(), 4 * number + 2)[1:-1, 1:-1], picture(scene, 4)[0, 0])


def test_no_frame_renders_a_shot_twice():
    for name, view, fps in (("A", KHRONOS, 24), ("B", "Standard", 48), ("C", KHRONOS, 12)):
        shot(name, frames=fps // 3, view=view, fps=fps)
        add(fade=2 / 24)
    names = []
    bpy.app.handlers.render_pre.append(lambda scene, *_: names.append(scene.name))  # the next file drops it
    for frame, shown in ((2, "A"), (8, "AB"), (10, "B"), (14, "BC"), (17, "C")):
        names.clear()
        picture(edit(), frame)
        assert sorted(names) == [*shown, "Edit"]


def test_a_view_that_changes_later_is_followed(tmp_path):
    scenes = []
    for name in "AB":
        scenes.append(shot(name, frames=4, view=KHRONOS))
        add(fade=0)
    before = len(bpy.data.scenes)
    for view in ("Standard", KHRONOS):
        scenes[1].view_settings.view_transform = view
        save(tmp_path)
        assert_same(picture(edit(), 2), picture(scenes[0], 2))
        assert_same(picture(edit(), 6), picture(scenes[1], 2))
    assert len(bpy.data.scenes) == before


@pytest.mark.skipif(not compat.HAS_COMPOSITOR_MODIFIER, reason="Blender 4 can only warn")
def test_a_graded_shot_keeps_its_grade():
    shot("A")
    add()
    view = (graded := shot("B", view="AgX")).view_settings
    view.look, view.exposure, view.gamma = "AgX - Punchy", 0.7, 1.2
    grade(graded)
    add(fade=0)
    assert_same(picture(edit(), 10), picture(graded, 2))


def test_shots_with_the_same_curves_and_white_balance_give_them_to_the_edit_and_take_them_back(tmp_path):
    grade(graded := shot("A"))
    add()
    assert_same(picture(edit(), 6), picture(graded, 6))
    points = graded.view_settings.curve_mapping.curves[3].points
    points.remove(points[1])
    graded.view_settings.curve_mapping.update()
    graded.view_settings.use_white_balance = False
    save(tmp_path)
    assert_same(picture(edit(), 6), picture(graded, 6))
    assert not fitting.fit(edit())
    graded.keyframe_insert("view_settings.exposure")
    assert "will look different" in fitting.fit(edit())


@pytest.mark.parametrize("views", [("AgX",), ("AgX", "Standard")])
def test_a_grade_of_the_whole_edit_stays_and_goes_on_top_of_the_shots_views(views, tmp_path):
    for view in views:
        shot(view, view=view)
        add(fade=0)
    edit().view_settings.exposure = 0.5
    graded = picture(edit(), 2)
    save(tmp_path)
    assert edit().view_settings.exposure == 0.5
    assert_same(picture(edit(), 2), graded)


def test_another_shape_is_shown_whole_and_another_rate_at_its_own_speed():
    shot("A", frames=4)
    add()
    fast = shot("B", frames=16, size=(64, 64), fps=48)
    fast.render.resolution_percentage = 50
    add(fade=0)
    slow = shot("C", frames=4, fps=12)
    add(fade=2 / 24)
    assert edit().frame_end == 4 + 8 + 8 - 2
    seen_at_9 = picture(edit(), 9)
    assert_same(seen_at_9[1:-1, 9:23], picture(fast, 9)[0, 0])
    assert seen_at_9[:, :7].max() == seen_at_9[:, 25:].max() == 0
    assert_same(picture(edit(), 15), picture(slow, 3))


def test_a_frame_rate_that_changes_later_is_followed(tmp_path):
    first = shot("A")
    add()
    second = shot("B", colour=(0.9, 0.1))
    add(fade=2 / 24)
    first.render.fps = 12
    save(tmp_path)
    assert_same(picture(edit(), 13), picture(first, 7))
    assert_same(picture(edit(), 15), picture(first, 8))  # the fade's first frame
    assert_same(picture(edit(), 17), picture(second, 3))


@pytest.mark.parametrize("frames", [14, 6])
@pytest.mark.parametrize("view", ["Standard", KHRONOS])
def test_a_new_length_moves_what_follows(frames, view, tmp_path):
    first = shot("A", view=view)
    add()
    second = shot("B", colour=(0.9, 0.1))
    add(title="B", hold=2 / 24, fade=2 / 24)
    channels, first.frame_end = [each.channel for each in strips.top_level(edit())], frames
    save(tmp_path)
    spans = ("META", -1, 5), ("CROSS", -1, 1), ("SCENE", 3, 11), ("CROSS", 3, 5)
    assert timeline() == [("SCENE", 1, frames + 1), *((kind, frames + a, frames + b) for kind, a, b in spans)]
    assert channels == [each.channel for each in strips.top_level(edit())] and edit().frame_end == frames + 10
    assert_same(picture(edit(), frames - 2), picture(first, frames - 2))
    assert_same(picture(edit(), frames + 10), picture(second, 8))


def test_the_users_strips_move_only_when_asked_and_a_trimmed_shot_stays(tmp_path):
    first = shot("A")
    add()
    second = shot("B")
    add(fade=0)
    compat.new_effect(compat.strips(edit()), "Mine", "TEXT", 9, range(10, 12))
    strips.set_length(compat.strips(edit())["B"], 5)
    first.frame_end, second.frame_end, edit().frame_end, before = 12, 20, 40, timeline()
    save(tmp_path)
    assert timeline() == before
    bpy.ops.life3d.fit_edit()
    assert timeline() == [("SCENE", 1, 13), ("SCENE", 13, 18), ("TEXT", 14, 16)] and edit().frame_end == 40


@pytest.mark.parametrize("size", [(320, 180), (180, 320), (200, 200)])
@pytest.mark.parametrize("title", ["Life", "Pneumonoultramicroscopic " + "and many words more " * 6])
def test_a_card_shows_its_words_within_the_picture(size, title):
    shot("A", size=size).life3d.edit_title = title
    add(subtitle="Survives on 4-5, born on 5")
    card = picture(edit(), 2)
    rows, columns = np.nonzero(np.abs(card - card[0, 0]).max(axis=2) > 20)
    assert size[0] * 0.04 < columns.min() < columns.max() < size[0] * 0.96
    assert size[1] * 0.04 < rows.min() < rows.max() < size[1] * 0.96
    compat.strips_in(strips.top_level(edit())[0])["Title"].text = ""
    assert np.abs(picture(edit(), 2) - card).max() > 50
    assert all(font.packed_file for font in bpy.data.fonts)


def test_an_edit_of_the_users_is_added_to_after_its_last_picture(tmp_path):
    mine = bpy.data.scenes.new("Edit")
    mine.frame_end, view = 10, mine.view_settings.view_transform
    compat.new_effect(compat.strips(mine), "Mine", "COLOR", 1, range(1, 11))
    compat.strips(mine).new_sound("Music", beep(tmp_path / "music.wav", 0), 2, 1)
    shot("A")
    add(edit="Edit", fade=2 / 24)
    assert timeline() == [("COLOR", 1, 11), ("SOUND", 1, 49), ("SCENE", 9, 17), ("CROSS", 9, 11)]
    assert (mine.frame_end, mine.view_settings.view_transform) == (16, view)


def test_going_to_the_edit_and_back():
    shot("A")
    add()
    bpy.ops.life3d.show_edit()
    assert bpy.context.scene == edit() and not add.poll() and bpy.ops.life3d.render.poll()
    bpy.ops.life3d.show_shot(scene="A")
    assert bpy.context.scene.name == "A"


def test_a_refusal_leaves_nothing_behind(tmp_path):
    shot("A")
    (tmp_path / "notes.wav").write_text("No sound")
    before = seen.datablocks(), len(bpy.data.scenes)
    for options, fault in (
        ({"sound": str(tmp_path / "gone.wav")}, "does not exist"),
        ({"sound": str(tmp_path / "notes.wav")}, "not a sound"),
        ({"title": "x" * 600}, "too long"),
        ({"edit": "A"}, "not an edit"),
    ):
        with pytest.raises(RuntimeError, match=fault):
            add(**options)
    assert (seen.datablocks(), len(bpy.data.scenes)) == before
