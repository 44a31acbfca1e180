from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from life3d.engine import Pattern, Rule, World, presets, soup
from life3d.engine.analysis.objects import split
from life3d.engine.film.bake import bake_job
from life3d.engine.film.flights import Follower
from life3d.engine.film.labels import MAX_LABELS, labels_job
from life3d.engine.jobs import finish
from life3d.engine.scenario import Part, Scenario
from life3d.engine.spaces import Torus

BLOCK = Pattern([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)])


def labels_of(scenario):
    return finish(labels_job(scenario, finish(bake_job(scenario)).table))


@cache
def of_preset(name):
    return labels_of(presets.load(name).scenario)


def flat(seed, generations, rule="B3/S23", space=None):
    return Scenario(parts=(Part("Seed", seed),), world=World(Rule.parse(rule), space), generations=generations)


def timeline(labels):
    return sorted((label.name, [stay[:2] for stay in label.stays]) for label in labels)


def present(labels, generation):
    return [
        (label, stay.start + label.velocity * generation)
        for label in labels
        for stay in label.stays
        if stay.first <= generation <= stay.last
    ]


def is_around(label, middle, found):
    return found.species == label.species and (np.abs(found.pattern.cells - middle) < label.reach).all()


def test_figure_10_has_a_glider_and_a_blinker_and_then_a_new_glider():
    assert timeline(of_preset("figure-10")) == [("Blinker", [(0, 12)]), ("Glider", [(0, 12)]), ("Glider", [(19, 40)])]


def test_a_gun_and_its_eater_are_named_apart_though_together_they_are_one_oscillator():
    gliders = [("Glider", [(first, first + 6)]) for first in (15, 45, 75)]
    assert timeline(of_preset("gun-between-barriers")) == [
        ("Eater", [(0, 90)]),
        *gliders,
        ("Gosper glider gun", [(0, 90)]),
    ]


@pytest.mark.parametrize("name", ["figure-10", "fcc-little-glider", "4555-forms", "gosper-gun", "fcc-collision"])
def test_each_label_is_around_an_object_of_that_generations_census(name):
    scenario, checked = presets.load(name).scenario, 0
    for generation in Random(1).sample(range(scenario.generations + 1), 5):
        objects = split(scenario.world.advance(scenario.pattern, generation), scenario.world, 32)
        for label, middle in present(of_preset(name), generation):
            assert any(is_around(label, middle, found) for found in objects), (generation, label.name)
            checked += 1
    assert checked


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.sampled_from(["B3/S23", "B36/S23", "B2/S345/C4"]))
def test_in_any_soup_a_labels_box_holds_a_phase_of_its_species(seed, rule):
    grid = np.random.default_rng(seed).random((9, 9, 1)) < 0.4
    scenario = flat(Pattern.from_grid(grid), 40, rule)
    history, labels = scenario.world.run(scenario.pattern, 40), labels_of(scenario)
    for label in labels:
        for generation in {end for stay in label.stays for end in stay[:2]}:
            [(_, middle)], cells = present([label], generation), history[generation]
            inside = cells.where((np.abs(cells.cells - middle) < label.reach).all(axis=1))
            symmetries = scenario.world.rule.lattice.symmetries
            forms = [phase.transform(turn) for phase in label.species.phases for turn in symmetries]
            assert any(form.shift(at - form.cells[0]) <= inside for form in forms for at in inside.cells)


@pytest.mark.parametrize("rule", ["B3/S23", "2D 23/3/3"])
def test_a_still_life_is_labelled_for_as_long_as_nothing_touches_it(rule):
    scenario = flat(soup((30, 30, 1), 0.3, 5, Rule.parse(rule).lattice), 80, rule)
    history = scenario.world.run(scenario.pattern, 80)
    follower, stills = Follower(history, scenario.world), []
    for generation in (20, 50, 80):
        stills += [
            (one, generation) for one in split(history[generation], scenario.world, 2) if one.species.period == 1
        ]
    assert len(stills) > 3
    for found, generation in stills:
        around = Pattern.union(found.pattern.shift(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1))
        broken = [now for now in range(81) if history[now] & around != found.pattern]
        flight = finish(follower.flight_job(found, generation))
        first = max((now + 1 for now in broken if now <= generation), default=0)
        last = min((now - 1 for now in broken if now >= generation), default=80)
        assert (flight and (flight.first, flight.last)) == (None if generation in broken else (first, last))


def test_a_label_crosses_the_seam_of_a_torus_with_its_glider():
    glider = presets.load("conway-glider").pattern
    scenario = flat(glider.shift(-np.array(glider.bounds[0]) + (4, 4, 0)), 100, space=Torus(12, 12, 1))
    [label] = labels_of(scenario)
    for generation, cells in enumerate(scenario.world.run(scenario.pattern, 100)):
        [(_, middle)] = present([label], generation)
        assert (np.abs((cells.cells - middle + 6) % 12 - 6) < label.reach).all()
        assert (middle >= -0.5).all() and (middle < 11.5).all()


def test_an_object_keeps_its_key_in_a_longer_run():
    longer = labels_of(replace(presets.load("figure-10").scenario, generations=67))
    assert {label.key for label in longer} == {label.key for label in of_preset("figure-10")}


def test_a_rare_species_comes_before_the_second_of_a_common_one():
    blocks = Pattern.union(BLOCK.shift(6 * x, 6 * y, 0) for x in range(20) for y in range(20))
    labels = labels_of(flat(blocks | Pattern([(x, -9, 0) for x in range(3)]), 4))
    assert [label.name for label in labels[:3]] == ["Blinker", "Block", "Block"] and len(labels) <= MAX_LABELS


@pytest.mark.parametrize(("seed", "names"), [(Pattern(), []), (BLOCK, ["Block"])])
def test_a_run_without_a_step(seed, names):
    assert [label.name for label in labels_of(flat(seed, 0))] == names
