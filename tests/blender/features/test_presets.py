import bpy
import pytest
import seen
from bl_ext.user_default.life3d.addon.features.presets import catalogue, gallery, operators, picker
from bl_ext.user_default.life3d.addon.run import Run
from bl_ext.user_default.life3d.addon.scene.staging import staged_run
from bl_ext.user_default.life3d.engine import presets
from bl_ext.user_default.life3d.engine.library.index import START_HERE

MINE = 'format = 1\ntitle = "Dot"\ngroup = "Lesson 1"\nrule = "5867"\ngenerations = 1\n[[parts]]\ncells = [[0, 0, 0]]'


@pytest.fixture
def chosen():
    """As in a new Blender: the window manager outlasts a file."""
    settings = bpy.context.window_manager.life3d
    for name in ("preset", "shelf_key", "words"):
        settings.property_unset(name)
    return settings


def shown(chosen):
    return [preset.name for preset in picker.chosen_shelf(chosen).presets]


def test_it_opens_on_start_here_and_every_preset_is_in_one_group_and_under_one_rule(chosen):
    assert (shown(chosen), chosen.preset, chosen.shelf) == (list(START_HERE), "figure-10", "Start Here")
    _, *shelves = catalogue.shelves().values()
    assert all(shelf.presets and shelf.about for shelf in shelves)
    for by_rule in (False, True):
        names = [preset.name for shelf in shelves if bool(shelf.rule) == by_rule for preset in shelf.presets]
        assert sorted(names) == list(presets.names())
    assert catalogue.shelves()["rule 4555"][:2] == ("Bays's Life 4555", "Survives on 4-5, born on 5")


def test_a_shelf_and_a_preset_follow_each_other(chosen):
    chosen.shelf = "Collisions"
    assert chosen.preset == "figure-10"
    bpy.ops.life3d.find_preset(preset="figure-6")
    assert (chosen.shelf, chosen.preset) == ("Collisions", "figure-6")
    bpy.ops.life3d.find_preset(preset="pulsar")
    assert chosen.shelf == "Conway: Small Patterns"
    chosen.shelf = "rule FCC 3333"
    assert Run(seen.add("", generations=1)).scenario.world.rule.name == "FCC 3333"
    with pytest.raises(RuntimeError, match="no preset"):
        bpy.ops.life3d.find_preset(preset="walrus")


@pytest.mark.parametrize(
    ("words", "first"),
    [("supernova", "fcc-implosion"), ("showpieces 4555", "4555-fireworks"), ("13-26/13-14", "clouds")],
)
def test_search(chosen, words, first):
    chosen.typed = words
    assert shown(chosen)[0] == chosen.preset == first
    chosen.typed = "walrus"
    assert chosen.preset == first
    chosen.shelf = "Start Here"
    assert shown(chosen) == list(START_HERE)


def test_the_users_own_have_their_shelves_while_their_files_last(chosen, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "user_folder", lambda _: tmp_path)
    for name, text in (("dot", MINE), ("clouds", MINE), ("broken", "format = ")):
        (tmp_path / f"{name}.toml").write_text(text)
    assert [fault.partition(":")[0] for fault in catalogue.read_own_presets().faults] == ["broken.toml", "clouds.toml"]
    for chosen.shelf in ("My Presets", "Lesson 1", "rule 5867"):
        assert (shown(chosen), chosen.preset) == (["dot"], "dot")
    (tmp_path / "dot.toml").unlink()
    catalogue.read_own_presets()
    assert (chosen.shelf, picker.chosen_preset(chosen).name) == ("Start Here", "figure-10")
    assert "My Presets" not in catalogue.shelves()


def test_every_shelf_fits_a_small_window():
    across, down = 1280 / 20 - 3, 720 / 20 - 5
    for shelf in catalogue.shelves().values():
        columns, side = gallery.grid(len(shelf.presets), across, down)
        assert side >= 5 and columns * (side + 0.8) <= across and -(-len(shelf.presets) // columns) * (side + 2) <= down


def test_a_named_rule_keeps_its_name(tmp_path, monkeypatch):
    for module in (catalogue, operators):
        monkeypatch.setattr(module, "user_folder", lambda _: tmp_path)
    bpy.ops.life3d.new_scene(preset="crystal-growth-1", generations=2)
    scene = bpy.context.window_manager.windows[0].scene
    scene.life3d.captions, settings = True, staged_run(scene).settings
    assert (settings.rule, scene.life3d.subheading) == ("Crystal Growth 1", "Rule: Crystal Growth 1")
    settings.rule = "clouds"
    bpy.ops.life3d.simulate()
    bpy.ops.life3d.save_preset(title="Mine")
    assert 'rule = "Clouds"' in (tmp_path / "my-mine.toml").read_text()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "named.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "named.blend"))
    scene = bpy.data.scenes["Crystal Growth 1"]
    assert (staged_run(scene).settings.rule, scene.life3d.subheading) == ("Clouds", "Rule: Clouds")
