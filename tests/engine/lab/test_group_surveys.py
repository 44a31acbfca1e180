"""Surveys by symmetry group, and the rule hunt."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from life3d.engine import CUBIC, FCC, SQUARE, LifeError, Rule, World, census, identify
from life3d.engine.batch import Batch
from life3d.engine.jobs import finish
from life3d.engine.lab import hunt
from life3d.engine.lab.finds import finds_in
from life3d.engine.lab.following import Follower
from life3d.engine.lab.settling import Fate
from life3d.engine.lab.soup_series import GroupRecipe
from life3d.engine.lab.survey import sift_soups_job, survey
from life3d.engine.lab.survey_results import record_job
from life3d.engine.lab.tallies import Tally

BAYS = Rule.parse("4555")


@pytest.mark.parametrize(
    ("rule", "group", "size"),
    [("B5,8,10/S8", "D4h-corner", 8), ("FCC 4633", "C3v-cell", 10), ("B3/S23", "C2-cell", 16), ("4/4/5/M", "C1", 4)],
)
def test_the_sieve_agrees_with_stepping_each_soup(rule, group, size):
    recipe, world = GroupRecipe(Rule.parse(rule), size, None, 3, group), World(rule)
    sifted = finish(sift_soups_job(recipe, 0, 41, limit=50))
    rest = {int(number): batch.pattern(index) for batch in sifted.rest(2, 8) for index, number in enumerate(batch.ids)}
    assert sorted(rest) == np.flatnonzero(sifted.fates == Fate.UNSETTLED).tolist()
    for number, (fate, age) in enumerate(zip(sifted.fates, sifted.ages.tolist(), strict=True)):
        later = world.advance(recipe.soup(number), age)
        if fate == Fate.UNSETTLED:
            assert later == rest[number]
        else:
            assert bool(later) == (fate == Fate.SETTLED) and world.advance(later, 12) == later


@pytest.mark.parametrize(("rule", "group"), [("3,6/5/2/M", "C4v-edge-z"), ("B36/S23", "C2")])
def test_a_soup_has_the_same_outcome_alone_as_among_others(rule, group):
    recipe, world = GroupRecipe(Rule.parse(rule), 10, None, 0, group), World(rule)
    soups = [soup for number in range(9, 40) if (soup := world.advance(recipe.soup(number), 24))]
    limits = 190 + 7 * (np.arange(len(soups), dtype=np.int64) % 5)
    together = finish(Follower(world, 1200).outcomes_job(Batch.of(soups), limits))
    assert len({outcome.fate for outcome in together}) > 1 and any(outcome.species for outcome in together)
    for soup, limit, outcome in zip(soups[:5], limits.tolist(), together, strict=False):
        assert finish(Follower(world, 1200).outcomes_job(Batch.of([soup]), limit)) == [outcome]


def test_a_soup_keeps_its_cells_whichever_groups_are_chosen():
    alone, third = (GroupRecipe(BAYS, 10, None, 0, symmetry) for symmetry in ("Cs-face-x", "polar"))
    assert alone.soup(70_001) == third.soup(2 + 22 * 70_001)
    assert [len(third.soup(number)) for number in (0, 2, 21, 10**6)] == [49, 30, 32, 84]
    assert len(GroupRecipe(BAYS, 3, 1, 0, "Oh-cell").soup(5)) == 27
    assert not GroupRecipe(BAYS, 3, 0, 0, "Oh-cell").soup(5)


@pytest.mark.parametrize("rule", ["4555", "B3/S23"])
def test_the_portions_hold_each_soup_once(rule):
    recipe = GroupRecipe(Rule.parse(rule), 10, None, 0, "C4v,C1")
    for soups in (1, 2, 3072, 3073, 24_578, 400_000):
        portions = [recipe.numbers(portion, soups) for portion in recipe.portions(soups)]
        assert all(portions) and sorted(number for portion in portions for number in portion) == list(range(soups))


def test_gliders_are_where_the_survey_says_on_any_executor():
    found = survey(BAYS, 5001, symmetry="Cs-face-x,C2v-edge-z")
    assert (found.soups, found.died + found.settled, found.gliders[0].name) == (5001, 5001, "Glider")
    for species in found.gliders:
        assert species in census(World(BAYS).advance(found.recipe.soup(found.first[species]), 200), World(BAYS))
    with ThreadPoolExecutor(2) as pool:
        assert survey(BAYS, 5001, symmetry="Cs-face-x,C2v-edge-z", executor=pool) == found


@pytest.mark.parametrize("symmetry", ["x", "C4v"])
def test_the_record_is_the_longest_life(symmetry):
    found = survey(BAYS, 60, symmetry=symmetry)
    lives = [identify(found.recipe.soup(number), World(BAYS)).settles for number in range(60)]
    record = finish(record_job(found))
    assert record.generations == lives[record.soup] == max(lives)


def test_a_hunt_stops_at_a_gun_which_fires(monkeypatch):
    rules = [Rule.parse(text) for text in ("B5-9/S4-9", "B5,7/S2,12,13", "B5,8,10/S8", "4555")]
    monkeypatch.setattr(hunt, "random_rule", lambda lattice, seed, number: rules[number])
    best, *_ = hunt.hunt(4, seed=1, until_gun=True, tally=(tally := Tally()))
    assert [found.soups > 0 for found in tally.surveys()] == [False, True, True]
    scenario = finds_in(best)[0].scenario()
    assert identify(scenario.pattern, scenario.world, 64).description == "period-7 gun"
    assert len(scenario.world.advance(scenario.pattern, 140)) > 20 * len(scenario.pattern)


def test_random_rules_differ_and_can_grow():
    for lattice, least in ((CUBIC, 5), (FCC, 3), (SQUARE, 3)):
        rules = {hunt.random_rule(lattice, seed, number) for seed in range(5) for number in range(6)}
        assert len(rules) > 25 and {(rule.lattice, min(rule.birth)) for rule in rules} == {(lattice, least)}


@pytest.mark.parametrize("bad", [{"size": 17}, {"density": 2}, {"seed": -1}, {"symmetry": "C5"}, {"budget": 0}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(LifeError):
        survey(BAYS, 10, **{"symmetry": "any"} | bad)
