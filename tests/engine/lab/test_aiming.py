"""Foreseeing endings, aiming a part and searching its placings, against plain stepping."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from life3d.engine import LifeError, Pattern, Torus, World, census, collisions, presets
from life3d.engine.analysis.species import named
from life3d.engine.jobs import finish
from life3d.engine.lab.aiming import aim, survivors, survivors_job
from life3d.engine.lab.composing import body_of, pose_as
from life3d.engine.lab.encounters import Outcome, grouped
from life3d.engine.lab.forecasts import forecast
from life3d.engine.scenario import Part, Scenario

PAIRS = ["figure-10", "5766-collision", "fcc-collision", "figure-6"]
CONWAY = World("B3/S23")
GLIDER, BLOCK = (named(name, CONWAY.rule) for name in ("Glider", "Block"))
steps = st.tuples(*[st.integers(-3, 3)] * 3)


def seed_of(*patterns, world=CONWAY):
    return Scenario(parts=tuple(Part("Part", pattern) for pattern in patterns), world=world, generations=1)


def with_third(name, turn=0, step=(0, 0, 0)):
    two = presets.load(name).scenario
    third = two.parts[0].pattern.transform(two.world.rule.lattice.symmetries[turn]).shift(2 * np.array(step))
    return replace(two, parts=(*two.parts, Part("Third", third)), generations=1)


@cache
def search(name):
    return survivors(with_third(name), 2, reach=1)


def meets_nothing(patterns, index, world, generations):
    rest = Pattern.union(patterns[:index] + patterns[index + 1 :])
    runs = (world.run(seed, generations) for seed in (rest | patterns[index], rest, patterns[index]))
    return all(whole == a | b and not a & b for whole, a, b in zip(*runs, strict=True))


def check_against_the_oracle(hit):
    patterns, world = [entrant.at(0) for entrant in hit.entrants], hit.world
    assert len(hit.start) == sum(map(len, patterns))
    whole = oracle.run(hit.start, world, hit.settled)
    free = [oracle.as_dict(Pattern.union(entrant.at(g) for entrant in hit.entrants)) for g in range(len(whole))]
    assert hit.impact == next((g for g in range(len(whole)) if whole[g] != free[g]), 0)
    assert whole[-1] == oracle.as_dict(hit.result)
    assert hit.peak >= max(map(len, whole))
    for later in (0, 120):
        assert census(world.advance(hit.result, later), world) == hit.census


@settings(max_examples=14)
@given(st.sampled_from(PAIRS), st.integers(0, 47), steps)
def test_a_forecast_is_what_stepping_gives(name, turn, step):
    scenario = with_third(name, turn, step)
    patterns = [part.pattern for part in scenario.parts]
    assume(len(scenario.pattern) == sum(map(len, patterns)))
    found = forecast(scenario)
    check_against_the_oracle(found.ending)
    length = found.ending.settled + 30
    assert found.untouched == tuple(at for at in range(3) if meets_nothing(patterns, at, scenario.world, length))


def test_an_impact_thousands_of_generations_away_is_foreseen():
    figure = presets.load("figure-10").scenario
    glider, blinker = figure.parts
    far = glider._replace(pattern=body_of(glider.pattern, figure.world.rule).at(-4000))
    found = forecast(replace(figure, parts=(far, blinker)))
    assert (found.ending.summary, found.ending.impact, found.untouched) == ("Turned 120\u00b0: Glider", 4013, ())


def test_an_eater_meets_something_and_a_bystander_eats_nothing():
    eater = presets.load("5766-eater").scenario
    block = named("Block", eater.world.rule)
    bystanders = tuple(Part("Block", block.shift(0, 0, 50 * n)) for n in (1, 2, 3))
    found = forecast(replace(eater, parts=(*bystanders, *eater.parts)))
    assert (found.ending.outcome, found.untouched) == (Outcome.EATEN, (0, 1, 2))
    flash = presets.load("4555-flash").scenario
    found = forecast(replace(flash, parts=(*flash.parts, Part("A", named("Form A", flash.world.rule).shift(0, 0, 60)))))
    assert (found.ending.summary, found.untouched) == ("Debris: Form A", (2,))


def test_parts_that_do_not_repeat_have_an_ending_too():
    found = forecast(seed_of(Pattern([(0, 0, 0), (1, 0, 0), (0, 1, 0)]), BLOCK.shift(20, 0, 0)))
    assert (found.ending.summary, found.untouched) == ("Debris: 2 x Block", (0, 1))
    ending = forecast(presets.load("b-heptomino").scenario).ending
    assert (ending.outcome, ending.settled, len(ending.gliders)) == (Outcome.SURVIVING, 148, 2)
    assert forecast(presets.load("gosper-gun").scenario).ending.outcome is Outcome.UNRESOLVED


@settings(max_examples=12)
@given(st.sampled_from(PAIRS), st.integers(0, 47), steps, st.booleans())
def test_an_aimed_part_keeps_its_heading_and_meets_the_others(name, turn, step, alone):
    scenario = with_third(name, turn, 9 * np.array(step))
    scenario = replace(scenario, parts=scenario.parts[alone:])
    *others, part = (part.pattern for part in scenario.parts)
    courses = [body_of(pattern, scenario.world.rule).displacement for pattern in (*others, part)]
    assume(courses[-1] not in courses[:-1])
    hit = aim(scenario, len(others))
    *stayed, moved = patterns = [entrant.at(0) for entrant in hit.entrants]
    assert stayed == others and moved == part.shift(moved.cells[0] - part.cells[0])
    assert scenario.world.rule.lattice.holds(moved.cells).all()
    assert not any(meets_nothing(patterns, at, scenario.world, hit.settled) for at in range(len(patterns)))
    check_against_the_oracle(hit)


def test_a_part_at_rest_is_put_in_a_gliders_way():
    hit = aim(seed_of(GLIDER, BLOCK.shift(-30, 7, 0), BLOCK.shift(200, -500, 0)), 1)
    assert forecast(hit.scenario()).untouched == (2,)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.sampled_from(PAIRS), st.integers(0, 10**6), st.booleans())
def test_a_survivor_ends_as_listed_and_needs_every_part(name, number, any_of_them):
    hits = search(name) if any_of_them else [best for best, *_ in grouped(search(name))]
    hit = hits[number % len(hits)]
    check_against_the_oracle(hit)
    again = forecast(hit.scenario())
    assert (again.ending.summary, again.ending.settled, again.untouched) == (hit.summary, hit.settled, ())


def test_the_search_misses_no_placing_and_repeats_none():
    """A glider that is aimed at a block crosses every lane that touches it, and so has all the Lab's endings."""
    hits = survivors(seed_of(BLOCK, GLIDER.shift(-9, 3, 0)), 1, reach=4, turning=False)
    assert len({hit.start for hit in hits}) == len(hits)
    assert [hit.interest for hit in hits] == sorted((hit.interest for hit in hits), reverse=True)
    from_afar = collisions(GLIDER, BLOCK, CONWAY)
    assert {hit.summary for hit in hits} == {hit.summary for hit in from_afar}


def test_every_heading_and_phase_is_tried():
    hits = survivors(presets.load("figure-10").scenario, 0, reach=0)
    courses = [course for course in product((-1, 0, 1), repeat=3) if course.count(0) == 1]
    assert {(hit.entrants[0].displacement, hit.entrants[0].time) for hit in hits} == set(product(courses, range(4)))


def test_the_search_reports_its_progress():
    done = []
    hits = finish(survivors_job(with_third("figure-10"), 2, reach=1), done.append)
    assert hits == search("figure-10")
    assert len(done) > 20 and done[0] >= 0 and done[-1] <= 1 and np.diff(done).min() > -0.1


@settings(max_examples=20)
@given(st.sampled_from(PAIRS), st.integers(0, 47), st.integers(-9, 9), steps)
def test_a_pose_is_found_for_any_image_of_a_body(name, turn, time, step):
    scenario = presets.load(name).scenario
    lattice, body = scenario.world.rule.lattice, body_of(scenario.parts[0].pattern, scenario.world.rule)
    wanted = body.at(time).transform(lattice.symmetries[turn]).shift(2 * np.array(step))
    symmetry, phase, offset = pose_as(wanted, body, lattice.symmetries[turn], lattice)
    assert symmetry == lattice.symmetries[turn] and body.at(phase).transform(symmetry).shift(offset) == wanted


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: aim(seed_of(GLIDER), 0), "Add another part"),
        (lambda: aim(seed_of(GLIDER, BLOCK), 2), "index from 0 to 1"),
        (lambda: aim(seed_of(BLOCK, BLOCK.shift(9, 0, 0)), 0), "must be a glider"),
        (lambda: aim(seed_of(GLIDER, GLIDER.shift(20, 0, 0)), 0), "on this heading"),
        (lambda: aim(seed_of(GLIDER, Pattern([(9, 9, 0)])), 0), "no glider, oscillator or still life"),
        (lambda: aim(seed_of(GLIDER, BLOCK.shift(10**6, 0, 0)), 0), "Move the parts closer"),
        (lambda: survivors(seed_of(GLIDER, BLOCK), 0, reach=9), "from 0 to 8"),
        (lambda: survivors(presets.load("4555-fireworks").scenario, 0, reach=8), "too many"),
        (lambda: forecast(seed_of(BLOCK, BLOCK)), "overlap"),
        (lambda: forecast(seed_of(BLOCK, world=World("B3/S23", Torus(9, 9, 1)))), "unbounded space"),
        (lambda: forecast(presets.load("gun-between-barriers").scenario), "without barriers"),
    ],
)
def test_what_cannot_be_done_is_refused(call, message):
    with pytest.raises(LifeError, match=message):
        call()


@pytest.mark.parametrize("name", ["4555-three-to-two", "5766-pearl", "fcc-fusion"])
def test_a_preset_of_three_gliders_needs_them_all(name):
    scenario = presets.load(name).scenario
    found = forecast(scenario)
    assert len(scenario.parts) == 3 and not found.untouched
    for left_out in scenario.parts:
        two = forecast(replace(scenario, parts=tuple(part for part in scenario.parts if part != left_out)))
        assert two.ending.result != found.ending.result


def test_no_two_little_gliders_make_a_big_one():
    world = World("FCC 3333")
    little = named("Little glider", world.rule)
    assert not any("Big glider" in hit.leaves for hit in collisions(little, little, world))
