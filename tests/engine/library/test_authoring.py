"""Scenarios written as presets."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import scenes

from life3d.engine import LifeError, presets, soup
from life3d.engine.hints import ViewHints
from life3d.engine.library.authoring import add_preset, as_toml, own_presets
from life3d.engine.region import Region
from life3d.engine.scenario import Part, Scenario


@settings(max_examples=30)
@given(scenes(), st.text(), st.text(min_size=1))
def test_a_preset_reads_back_as_it_was_written(scene, story, name):
    world, pattern = scene
    view = ViewHints(impact=3, bonds=True, cutaway=0.5, look="neon")
    scenario = Scenario(parts=(Part(name, pattern),), world=world, generations=7, story=story, view=view)
    if isinstance(world.space, Region):
        with pytest.raises(LifeError, match="mesh"):
            as_toml(scenario)
        return
    back = presets.parse(as_toml(scenario), "mine").scenario
    assert (back.parts, back.world, back.generations, back.story, back.view) == (scenario.parts, world, 7, story, view)


@pytest.mark.parametrize("title", ["../../up", "CON", "", 'a/b\\c:*?"', "x" * 500, "Größe"])
def test_any_title_is_kept_in_the_folder_and_replaces_nothing(tmp_path, title):
    scenario = replace(presets.load("figure-10").scenario, title=title)
    paths = [add_preset(scenario, tmp_path), add_preset(replace(scenario, generations=5), tmp_path)]
    assert sorted(paths) == own_presets(tmp_path)
    saved = [presets.parse(path.read_text("utf-8"), path.stem) for path in paths]
    assert [(preset.title, preset.generations) for preset in saved] == [(title, 40), (title, 5)]


def test_a_huge_seed_is_refused(tmp_path):
    with pytest.raises(LifeError, match="pattern file"):
        add_preset(replace(presets.load("figure-10").scenario, parts=(Part("Soup", soup(70, 0.9)),)), tmp_path)
    assert not list(tmp_path.iterdir())
