"""Changes that are simulated at once. tests/window/test_live_window.py makes them with a real mouse."""

import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.blender import compat
from bl_ext.user_default.life3d.addon.run import Run, timing
from bl_ext.user_default.life3d.addon.scene import camera, roles
from bl_ext.user_default.life3d.addon.ui import attempts, earlier_seeds, live, soups
from bl_ext.user_default.life3d.engine import FCC, Box, Pattern, Rule, Torus, soup


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    bpy.context.window_manager.property_unset("life3d_soup")
    monkeypatch.setattr(live, "PATIENCE", 100)
    yield
    bpy.context.window_manager.property_unset("life3d_soup")  # it outlasts a file


def by_hand(settings, **values):
    """What a button's callback does, and a script's leaves out."""
    for name, value in values.items():
        setattr(settings, name, value)
        live.catch_up(Run(settings.id_data))


def small_soup(staged=False):
    chosen = bpy.context.window_manager.life3d_soup
    chosen.size, chosen.generations, chosen.automatic = (10, 10, 10), 6, False
    bpy.ops.life3d.soup(staged=staged)
    return seen.active()


def camera_keys():
    rig = (roles.find(bpy.context.scene, role) for role in (camera.FOCUS, camera.CAMERA))
    return [key.co[:] for each in rig for curve in compat.fcurves(each.animation_data) for key in curve.keyframe_points]


def test_the_frame_and_the_camera_stay_until_simulate():
    run, scene = small_soup(staged=True), bpy.context.scene
    scene.frame_set(17)
    keys, end = camera_keys(), scene.frame_end
    by_hand(run.life3d, rule="4556", generations=9)
    by_hand(run.life3d_rule, states=3)
    by_hand(run.life3d_soup, size=(16, 16, 16), seed=4)
    assert (scene.frame_current, camera_keys(), scene.life3d.unframed) == (17, keys, True)
    assert (run.name, scene.name, scene.frame_end > end) == ("Soup 4", "Soup 4", True)
    assert Run(run).scenario.world.rule == Rule((4, 5), (5, 6), states=3)
    assert seen.cells(run, 0) == soup(16, 0.2, 4)
    assert seen.cells(run, 9) == seen.expected(run, 9)
    bpy.ops.life3d.simulate()
    assert not scene.life3d.unframed
    seen.assert_action_in_view(run, 1)


def test_a_script_pays_only_for_simulate():
    run = small_soup()
    stamp, chosen = run.life3d.stamp, bpy.context.window_manager.life3d_soup
    run.life3d.rule, run.life3d.generations, chosen.seed = "5766", 3, 9
    assert run.life3d.stamp == stamp
    bpy.ops.life3d.simulate()
    assert (seen.cells(run, 0), Run(run).table.generations) == (soup(10, 0.2, 0), 3)
    run.life3d_soup.seed = 2
    bpy.ops.life3d.simulate()
    bpy.ops.life3d.soup()
    assert [seen.cells(each, 0) for each in (run, seen.active())] == [soup(10, 0.2, 2), soup(10, 0.2, 9)]


def test_what_is_wrong_or_slow_waits_and_loses_nothing(monkeypatch):
    run = seen.add("4555-glider", generations=4)
    stamp = run.life3d.stamp
    for rule in ("45", "", "walrus", "FCC 3333"):
        by_hand(run.life3d, rule=rule)
        assert (run.life3d.stamp, run.life3d.rule) == (stamp, rule)
    by_hand(run.life3d, rule="4555", space="box 1")
    assert run.life3d.stamp == stamp
    by_hand(run.life3d, space="unbounded")
    monkeypatch.setattr(live, "PATIENCE", 0)
    by_hand(run.life3d, generations=8)
    assert (run.life3d.stamp, attempts.refusal(live._key(Run(run)))) == (stamp, attempts.TOO_SLOW)
    monkeypatch.setattr(live, "PATIENCE", 100)
    run.shape_key_add()
    by_hand(run.life3d, generations=9)
    assert run.life3d.stamp == stamp and run.data.shape_keys


def test_a_live_change_leaves_costly_analyses_to_simulate():
    run = small_soup()
    by_hand(run.life3d_soup, size=(22, 22, 22))
    assert 4000 < len(Run(run).table.history.births) < 30_000
    assert (run.life3d.analysed, seen.cells(run, 2)) == ({"bud"}, seen.expected(run, 2))
    by_hand(run.life3d_soup, size=(36, 36, 36))
    assert run.life3d.analysed == set()
    by_hand(run.life3d_soup, size=(22, 22, 22))
    bpy.ops.life3d.simulate()
    assert "kind" in run.life3d.analysed
    by_hand(run.life3d_soup, size=(8, 8, 8))
    assert "kind" in run.life3d.analysed


def test_a_huge_soup_is_not_even_begun():
    run = small_soup()
    by_hand(run.life3d_soup, size=(500, 500, 500))
    assert attempts.refusal(live._key(Run(run))) == attempts.TOO_SLOW
    by_hand(run.life3d_soup, size=(8, 8, 8))
    assert seen.cells(run, 0) == soup(8, 0.2, 0)


@pytest.mark.parametrize("edit", ["draw", "compose"])
def test_a_soup_that_was_worked_on_is_never_replaced(edit):
    run = small_soup()
    run.life3d_soup.seed = 1  # and not yet simulated
    bpy.ops.life3d.edit_cells(cells="20 0 0") if edit == "draw" else bpy.ops.life3d.edit_parts()
    seed = Run(run).scenario.pattern
    by_hand(run.life3d_soup, seed=2)
    bpy.ops.life3d.simulate()
    assert Run(run).scenario.pattern == seed >= soup(10, 0.2, 0)


def test_a_soup_follows_its_lattice_and_keeps_a_typed_space_after_saving(tmp_path):
    small_soup()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "soup.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "soup.blend"))
    soups.storage.clear_cache()
    run = seen.active()
    by_hand(run.life3d, space="box 30")
    by_hand(run.life3d_soup, seed=3)
    assert (Run(run).scenario.world.space, seen.cells(run, 0)) == (Box(30, 30, 30), soup(10, 0.2, 3))
    by_hand(run.life3d_soup, space="torus", size=(9, 9, 9))
    by_hand(run.life3d, rule="FCC 3333")
    assert (Run(run).scenario.world.space, run.life3d.shape) == (Torus(10, 10, 10), "sphere")
    assert seen.cells(run, 0) == soup(9, 0.2, 3, FCC)


def test_drawing_on_a_later_generation_keeps_the_seeds_before_it(monkeypatch):
    monkeypatch.setattr(earlier_seeds, "MOST_KEPT", 3)
    run, seeds = small_soup(staged=True), []
    keys = camera_keys()
    for x in range(30, 34):
        seeds.append(Run(run).scenario.pattern)
        shown = seen.cells(run, 1)
        bpy.ops.life3d.edit_cells(cells=f"{x} 0 0", as_shown=True)
        assert seen.cells(run) == shown | Pattern([(x, 0, 0)])
    assert (camera_keys(), timing.nearest_generation(Run(run), bpy.context.scene)) == (keys, 0)
    bpy.ops.life3d.earlier_seed()
    assert seen.cells(run) == seeds[-1]
    bpy.ops.life3d.earlier_seed(first=True)
    assert seen.cells(run) == seeds[0]
    assert soups.is_soup(Run(run)) and not bpy.ops.life3d.earlier_seed.poll()
