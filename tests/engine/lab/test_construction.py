"""Gliders build exactly the dots that are asked for, and erase them."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np
import oracle
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from life3d.engine import BudgetError, LifeError, Pattern, World, construct, split
from life3d.engine.jobs import finish
from life3d.engine.lab.construction import MAX_DOTS, ORDERS, construction_job, drafting, timetable, traffic
from life3d.engine.seeds.lettering import dots_of

BAYS = World("5766")
RULES = ["5766", "4555", "FCC 3333", "B3/S23", "Life.011 4544", "Life.110 4544"]
WORD = dots_of("HI 3D")


def block(*sides):
    return np.indices(sides).reshape(3, -1).T


def shapes_of(depth):
    points = st.tuples(st.integers(-1, 2), st.integers(0, depth - 1), st.integers(5, 7))
    return st.lists(st.lists(points, min_size=1, max_size=9, unique=True), min_size=1, max_size=2)


def beside_dots(pattern, points, built):
    """Assert that there is a copy of one dot at each point, and return what else there is."""
    sites, everywhere = np.array(points) * built.pitch, np.concatenate(built.shapes) * built.pitch
    low, high = built.bounds[0] - everywhere.min(axis=0), built.bounds[1] - everywhere.max(axis=0)
    around = pattern.shift(-sites[0])
    dot = around.where(((low <= around.cells) & (around.cells <= high)).all(axis=1))
    assert [found.species for found in split(dot, built.world)] == [built.dot]
    dots = Pattern.union(dot.shift(site) for site in sites)
    assert dots <= pattern
    return pattern - dots


def assert_stands(pattern, points, built):
    assert not beside_dots(pattern, points, built)


def count_gliders(pattern, world):
    """Assert that there is nothing else."""
    objects = split(pattern, world)
    assert all(any(found.displacement) for found in objects)
    return len(objects)


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES)
@settings(max_examples=3, phases=[Phase.generate])  # shrinking would take minutes
@given(data=st.data(), order=st.sampled_from(list(ORDERS)), seed=st.integers(0, 99), erase=st.booleans())
def test_random_shapes_stand_under_plain_stepping(rule, data, order, seed, erase):
    world = World(rule)
    shapes = data.draw(shapes_of(1 if world.rule.lattice.flat else 2))
    built = finish(construction_job(shapes, world, order=order, generations=30, seed=seed, erase=erase))
    dots = sum(map(len, shapes))
    assert count_gliders(built.start, world) == built.gliders == 3 * dots - (0 if erase else len(shapes[-1]))
    frames = oracle.run(built.start, world, built.settled)
    assert Pattern(frames[-1]) == built.result
    assert not (built.result if erase else beside_dots(built.result, built.shapes[-1], built))
    for points, generations in zip(built.shapes, built.standing, strict=True):
        for generation in generations:
            count_gliders(beside_dots(Pattern(frames[generation]), points, built), world)


@pytest.mark.parametrize(("rule", "dot", "pitch"), [("5766", "Small ball", 5), ("FCC 3333", "Tetrahedron", 4)])
def test_a_word_is_bold_and_its_gliders_come_from_all_sides(rule, dot, pitch):
    built = construct(WORD, World(rule))
    assert (built.dot.name, built.pitch, built.note) == (dot, pitch, "")
    assert_stands(built.result, WORD, built)
    assert built.bounds == built.result.bounds
    headings = Counter(found.displacement for found in split(built.start, built.world))
    assert len(headings) >= 8
    assert max(headings.values()) < built.gliders / 3


def test_a_solid_is_built_from_within_and_erased_from_without():
    built = construct(block(4, 4, 4), BAYS, erase=True)
    whole = BAYS.advance(built.start, built.standing[0][0])
    assert count_gliders(beside_dots(whole, block(4, 4, 4), built), BAYS) == 64
    assert not BAYS.advance(built.start, built.settled)


def test_dots_may_lie_far_apart_and_far_out():
    points = np.array([[0, 0, 0], [1, 0, 0], [999, 249, 0], [249, 0, 249]]) + 900_000
    built = construct(points, BAYS)
    assert_stands(built.result, points, built)


def test_a_2d_rule_lays_an_upright_word_down():
    upright, world = dots_of("L"), World("B3/S23")
    built = construct(upright, world)
    assert_stands(built.result, upright[:, [0, 2, 1]], built)
    assert construct(upright[:, [0, 2, 1]], world).start == built.start


def test_orders():
    def births(order):
        built = construct(block(40, 1, 1) - (20, 0, 0), BAYS, order=order, generations=300)
        history = BAYS.run(built.start, built.settled)
        last = history.rows(built.settled)
        return history.sites[last, 0], history.births[last]

    x, born = births("sweep")
    assert np.corrcoef(x, born)[0, 1] > 0.95
    x, born = births("centre")
    assert np.corrcoef(abs(x), born)[0, 1] > 0.9
    x, born = births("random")
    assert abs(np.corrcoef(x, born)[0, 1]) < 0.4
    assert np.ptp(born) > 200
    assert births("together")[1].min() > 200


def test_a_duration_is_kept_or_noted():
    built = construct(WORD, BAYS, generations=200)
    assert 170 <= built.settled <= 200
    assert not built.note
    hurried = construct(WORD, BAYS, generations=10)
    assert hurried.note.startswith(f"Building takes {hurried.settled} generations, not 10")
    assert hurried.result == built.result


def test_the_seed_decides_the_gliders():
    first, again, other = (construct(WORD[:20], BAYS, seed=seed) for seed in (1, 1, 2))
    assert first.start == again.start != other.start
    assert first.result == other.result


def test_each_part_builds_and_erases_its_own_dots():
    shapes = [dots_of("I"), dots_of("-")]
    built = finish(construction_job(shapes, BAYS))
    scenario = built.scenario("Two", [0] * len(shapes[0]) + [3, 3, 1, 1])
    assert (scenario.title, scenario.pattern, scenario.view.colour) == ("Two", built.start, "part")
    assert scenario.generations > built.settled
    erased, right, unused, left = (BAYS.advance(part.pattern, built.settled) for part in scenario.parts)
    assert not erased
    assert not unused
    assert_stands(left, shapes[1][:2], built)
    assert_stands(right, shapes[1][2:], built)
    for groups in ([0], [-1] * 22, [0.5] * 22):
        with pytest.raises(LifeError, match="22 whole numbers"):
            built.scenario("Two", groups)


def test_parts_are_bands_from_left_to_right():
    built = construct(block(16, 1, 1), BAYS)
    bands = [BAYS.advance(part.pattern, built.settled).bounds for part in built.scenario().parts]
    assert len(bands) == 8
    assert all(left[1][0] < right[0][0] for left, right in pairwise(bands))


@pytest.mark.parametrize("rule", ["5766", "Life.110 4544"])
def test_a_run_stays_within_the_budget(rule, monkeypatch):
    world = World(rule)
    scenario = construct(WORD[:8], world).scenario()
    budget = len(world.run(scenario.pattern, scenario.generations).births) - 1
    monkeypatch.setattr(drafting, "CELL_BUDGET", budget)
    try:
        tighter = construct(WORD[:8], world).scenario()
    except BudgetError:
        return
    assert world.run(tighter.pattern, tighter.generations, budget).complete


def test_a_crowded_shape_gets_a_wider_pitch(monkeypatch):
    monkeypatch.setattr("life3d.engine.lab.construction.planning._PATIENCE", 60)
    built = construct(block(8, 1, 8), BAYS)
    assert built.pitch > 5
    assert_stands(built.result, block(8, 1, 8), built)


def test_a_plan_that_fails_its_simulation_is_not_returned(monkeypatch):
    monkeypatch.setattr(timetable.Traffic, "first_free", lambda self, choices, earliest, step: earliest)
    with pytest.raises(LifeError, match="did not leave exactly the dots"):
        construct(block(6, 1, 6), BAYS, order="together")


def test_progress_is_frequent_and_never_falls():
    shares = []
    finish(construction_job([WORD], BAYS, generations=60), shares.append)
    assert len(shares) > len(WORD)
    assert 0 <= shares[0] <= shares[-1] <= 1
    assert np.diff(shares).min() > -1e-9


@given(st.integers(0, 10**6))
def test_the_first_free_start_is_that_of_trying_each(seed):
    random = np.random.default_rng(seed)
    low = random.integers(-5, 6, (5, 3))
    first = random.integers(0, 20, (5, 1))
    velocities = random.integers(-1, 2, (5, 3))  # whole, and so every meeting is seen at some half generation
    boxes = np.hstack([low, low + 2, velocities, first, first + random.integers(0, 20, (5, 1))]).astype(float)
    sky = traffic.Traffic(4, low * random.choice([0, 1, 100]))  # grades too few, fine enough, and coarse
    sky.add(boxes[1:], 0)

    def meets(start):
        ours, times = boxes[0], np.arange(0, 100, 0.5)[:, None, None]
        apart = ours[:3] + ours[6:9] * (times - start) - boxes[1:, :3] - boxes[1:, 6:9] * times
        now = times[:, 0]
        both = (ours[9] <= now - start) & (now - start <= ours[10]) & (boxes[1:, 9] <= now) & (now <= boxes[1:, 10])
        return (both & (abs(apart) <= 4).all(axis=2)).any()

    assert sky.first_free(boxes[None, :1], np.array([1]), 2)[0] == next(s for s in range(1, 99, 2) if not meets(s))


@pytest.mark.parametrize(
    ("shapes", "world", "options", "message"),
    [
        ([], BAYS, {}, "nothing to build"),
        ([WORD, []], BAYS, {}, "at least one dot"),
        ([[[1, 2]]], BAYS, {}, "three integers"),
        ([5], BAYS, {}, "three integers"),
        ([[[0.5, 0, 0]]], BAYS, {}, "whole numbers"),
        ([[[1, 2, 3], [0, 0, 0], [1, 2, 3]]], BAYS, {}, "(1, 2, 3) is given twice"),
        ([[[0, 0, 0], [0, 1000, 0]]], BAYS, {}, "span 1 x 1,001 x 1"),
        ([[[10**7, 0, 0]]], BAYS, {}, "within 1,000,000"),
        ([block(100, 100, 100)], BAYS, {}, f"up to {MAX_DOTS:,} dots in one run, not 1,000,000"),
        ([block(40, 1, 40)], BAYS, {"generations": 5000}, "5,000,000 cell lifetimes"),
        ([WORD] * 29, BAYS, {}, "5,000,000 cell lifetimes"),
        ([block(2, 2, 2)], World("B3/S23"), {}, "only flat shapes"),
        ([WORD], World("4556"), {}, "No glider is known under rule 4556"),
        ([WORD], World("4455"), {}, "no two known gliders collide"),
        ([WORD], World("5766", "torus 40"), {}, "unbounded space"),
        ([WORD], BAYS, {"order": "spiral"}, "Choose from sweep, centre"),
        ([WORD], BAYS, {"generations": 0}, "from 1 to 5,000"),
        ([WORD], BAYS, {"seed": -1}, "random seed"),
    ],
)
def test_refusals(shapes, world, options, message):
    with pytest.raises(LifeError, match=re.escape(message)):
        finish(construction_job(shapes, world, **options))
