"""The edits of a scenario."""

from dataclasses import replace

import numpy as np

from life3d.engine import Box, Pattern, Region, Rule, Slab, World, lift, presets
from life3d.engine.hints import ViewHints


def test_barriers_and_living_parts_make_up_the_seed():
    scenario = presets.load("gun-between-barriers").scenario
    (gun,) = scenario.living_parts
    assert gun.name == "Gun and eater" and scenario.pattern - scenario.barriers == gun.pattern


def test_another_rule_ends_the_story_and_the_barriers():
    scenario = presets.load("gun-between-barriers").scenario
    same, other = (scenario.with_world(Rule.parse(rule)) for rule in ("5766", "4555"))
    assert (same.story, same.barriers) == (scenario.story, scenario.barriers)
    assert (other.story, other.barriers, other.pattern, other.world) == ("", Pattern(), scenario.pattern, World("4555"))


def test_without_its_story_it_keeps_its_other_hints():
    scenario = presets.load("figure-10").scenario
    for camera, left in (("collision", None), ("still", "still")):
        told = replace(scenario, view=ViewHints(camera=camera, impact=4, look="neon"))
        assert told.without_story().view == ViewHints(camera=left, look="neon")


def test_a_seed_moves_to_the_middle_of_a_new_space_only_if_it_lies_outside():
    scenario = presets.load("conway-glider").scenario
    scenario = scenario.shifted(np.negative(scenario.pattern.bounds[0]))
    assert scenario.with_world(space=Box(9, 9)).pattern.bounds == ((0, 0, 0), (2, 2, 0))
    assert scenario.shifted((7, 0, 0)).with_world(space=Box(9, 9)).pattern.bounds == ((3, 3, 0), (5, 5, 0))


def test_conways_life_is_doubled_between_barriers():
    flat = presets.load("conway-glider").scenario
    lifted = flat.with_world(space=Slab())
    assert (lifted.pattern, lifted.world) == (lift(flat.pattern), World("5766", Slab()))


def test_walls_cut_off_the_cells_outside_them():
    scenario, region = presets.load("4555-soup").scenario, Region.of(np.ones((4, 4, 4), bool))
    confined = scenario.confined(region)
    assert confined.world.space == region and confined.pattern == scenario.pattern & region.sites != Pattern()
