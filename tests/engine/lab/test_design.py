"""Designs by a SAT solver, against trying every pattern."""

from itertools import combinations, product

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from life3d.cli.sat import Glucose
from life3d.engine import LifeError, Pattern, Rule, World
from life3d.engine.analysis.objects import split
from life3d.engine.analysis.species import named
from life3d.engine.jobs import finish
from life3d.engine.lab.design.formula import FALSE, TRUE, Formula, Steps
from life3d.engine.lab.design.periodic import Wanted, designing
from life3d.engine.lab.design.solving import Attempt
from life3d.engine.lab.design.still import WantedStill, supporting
from life3d.engine.lattices import CUBIC, FCC, SQUARE, cubic


def designs(rule, period, displacement=(0, 0, 0), seconds=600, **options):
    wanted = Wanted(rule=Rule.parse(rule), period=period, displacement=displacement, **options)
    return finish(designing(wanted, Glucose, seconds))


def still(rule, shape, seconds=600, **options):
    return finish(supporting(WantedStill(rule=Rule.parse(rule), shape=shape, **options), Glucose, seconds))


def is_possible(formula, *literals):
    solver = Glucose()
    solver.add([*formula.clauses, *([literal] for literal in literals)])
    return finish(Attempt(solver, 10_000).solving(Formula())) is not None


def subsets(sites):
    return (cells for size in range(len(sites) + 1) for cells in combinations(sites, size))


def stepped(cells, world, generations=1):
    return Pattern(list(oracle.run(Pattern(cells), world, generations)[-1]))


@given(st.sampled_from([CUBIC, FCC, SQUARE, cubic("001"), cubic("110")]), st.data())
def test_the_clauses_allow_the_rules_outcome_and_no_other(lattice, data):
    most = len(lattice.offsets)
    rule = Rule(data.draw(st.sets(st.integers(0, most))), data.draw(st.sets(st.integers(1, most))), lattice)
    formula = Formula()
    steps = Steps(formula, rule)
    later, *variables = formula.new_variables(9)
    holding = {TRUE, *data.draw(st.sets(st.sampled_from(variables)))}
    # As under a symmetry, and at the edge of a box, sites share variables or have none.
    around = [data.draw(st.sampled_from([*variables, TRUE, FALSE])) for _ in steps.offsets]
    steps.require(around, later)
    cells = {offset: 1 for offset, literal in zip(steps.offsets, around, strict=True) if literal in holding}
    lives = (0, 0, 0) in oracle.step(cells, World(rule))
    values = [variable if variable in holding else -variable for variable in variables]
    assert (is_possible(formula, *values, later), is_possible(formula, *values, -later)) == (lives, not lives)


@given(st.lists(st.integers(2, 6), max_size=12), st.sets(st.integers(2, 6)), st.integers(1, 8))
def test_at_most_counts_each_mention(literals, holding, most):
    formula = Formula()
    values = [variable if variable in holding else -variable for variable in formula.new_variables(5)]
    formula.require_at_most(literals, most)
    assert is_possible(formula, *values) == (sum(literal in holding for literal in literals) <= most)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "period", "displacement", "start"),
    [
        ("B3/S23", 4, (1, 1, 0), (3, 3, 1)),
        ("B3/S23", 4, (0, 2, 0), (3, 3, 1)),
        ("2D B34/S34", 2, (0, 0, 0), (3, 3, 1)),
        ("2D B2/S", 1, (-1, 0, 0), (2, 4, 1)),
        ("FCC 3333", 2, (0, 0, 0), (2, 2, 4)),
    ],
)
def test_all_that_is_in_a_box_is_found(rule, period, displacement, start):
    world, expected = World(rule), set()
    for corner in (0, 1):
        box = Pattern(list(product(*map(range, start)))).shift(corner, 0, 0)
        for cells in subsets(list(box.where(world.rule.lattice.holds(box.cells)))):
            if cells and stepped(cells, world, period) == Pattern(cells).shift(displacement):
                expected |= {one.species for one in split(Pattern(cells), world) if one.species.period == period}
    result = designs(rule, period, displacement, start=start, box=tuple(side + 2 for side in start), count=999)
    assert not result.out_of_time
    assert sorted(each.species.code for each in result.found) == sorted(species.code for species in expected)
    assert bool(expected) == (displacement != (0, 2, 0))


@pytest.mark.parametrize(
    ("rule", "period", "displacement", "options", "name"),
    [
        ("4555", 4, (0, -1, 1), {"box": (4, 4, 4), "glide": True}, "Glider"),
        ("FCC 3333", 2, (-1, 0, -1), {"box": (4, 4, 4), "symmetry": "Cs,Cs.d"}, "Little glider"),
        ("B3/S23", 4, (0, -2, 0), {"box": (5, 6, 1), "glide": True, "max_cells": 9}, "Lightweight spaceship"),
        ("4555", 2, (0, 0, 0), {"box": (3, 3, 3), "symmetry": "C2v", "max_cells": 7}, "Blinker"),
    ],
)
def test_a_design_moves_as_was_asked(rule, period, displacement, options, name):
    (design,) = designs(rule, period, displacement, **options).found
    assert stepped(design.pattern, World(rule), period) == design.pattern.shift(displacement)
    assert design.species.name == name
    assert design.glide == options.get("glide", False)


def test_the_solver_comes_back_even_if_its_budget_is_lost():
    holes, solver = range(14), Glucose()
    pigeons = [[1 + 14 * pigeon + hole for hole in holes] for pigeon in range(15)]
    solver.add([*pigeons, *([-a[hole], -b[hole]] for a, b in combinations(pigeons, 2) for hole in holes)])
    assert solver.solve(-1) is None  # python-sat's number for no budget


def test_a_shorter_period_will_not_do():
    assert designs("6855", 2, (1, 1, 0), box=(4, 4, 4), symmetry="Cs").found
    doubled = designs("6855", 4, (2, 2, 0), box=(4, 4, 4), symmetry="Cs")
    assert (doubled.found, doubled.out_of_time) == ([], False)


def test_running_out_of_time_is_not_none():
    hard = designs("4555", 5, (1, 0, 0), seconds=0.1, box=(8, 8, 8))
    assert (hard.found, hard.out_of_time) == ([], True)
    lost = still("4555", Pattern((3 * x, 0, 0) for x in range(200)), seconds=0.01)
    assert (lost.support, lost.out_of_time) == (None, True)


@settings(max_examples=25)
@given(st.sets(st.tuples(st.integers(0, 1), st.integers(0, 1), st.just(0)), min_size=1), st.integers(1, 3), st.data())
def test_a_support_is_found_exactly_if_there_is_one(cells, most, data):
    world = World(Rule(data.draw(st.sets(st.integers(1, 4))) | {3}, data.draw(st.sets(st.integers(2, 4))), SQUARE))
    shape = Pattern(list(cells))
    near = Pattern.union(shape.shift(step) for step in SQUARE.offsets) - shape
    supports = [Pattern(extra) for size in range(most + 1) for extra in combinations(near, size)]
    working = [extra for extra in supports if stepped(whole := shape | extra, world) == whole]
    result = still(str(world.rule), shape, margin=1, max_cells=most, symmetry="C1")
    assert not result.out_of_time
    assert result.support in (working or [None])
    assert not any(other <= result.support and other != result.support for other in working)


def test_a_support_has_the_shapes_symmetry_and_keeps_off_its_bare_side():
    ring = Pattern((x, 0, z) for x, z in product(range(-9, 10), repeat=2) if abs(np.hypot(x, z) - 7.3) < 0.5)
    result = still("4555", ring.shift(5, 6, 7), bare="front")
    whole = ring | result.support.shift(-5, -6, -7)
    assert stepped(whole, World("4555")) == whole == whole.transform(((0, 0, -1), (0, 1, 0), (1, 0, 0)))
    assert (result.symmetry, whole.where(whole.cells[:, 1] <= 0)) == ("C4v", ring)


def test_a_still_life_needs_no_support():
    assert still("FCC 3333", named("Tetrahedron", Rule.parse("FCC 3333"))).support == Pattern()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: designs("4555", 1), "period is from 2"),
        (lambda: designs("4555", 2, (3, 0, 0)), "outruns light"),
        (lambda: designs("FCC 3333", 2, (1, 0, 0)), "even x"),
        (lambda: designs("B3/S23", 2, (0, 0, 1)), "z = 0"),
        (lambda: designs("445", 2), "two states"),
        (lambda: designs("4555", 3, glide=True), "must be even"),
        (lambda: designs("4555", 2, box=(999, 999, 999)), "up to 20,000 sites"),
        (lambda: designs("4555", 2, box=(0, 4, 4)), "1 or more"),
        (lambda: designs("4555", 2, start=(9, 4, 4)), "must fit"),
        (lambda: designs("4555", 2, max_cells=0), "most cells"),
        (lambda: designs("4555", 2, seconds=float("nan")), "time limit"),
        (lambda: designs("4555", 2, (1, 1, 0), symmetry="C4v"), "can have the symmetry C4v"),
        (lambda: still("4555", Pattern()), "A shape has 1 to"),
        (lambda: still("4555", Pattern([(0, 0, 0)]), margin=0), "margin is from 1"),
        (lambda: still("4555", Pattern([(0, 0, 0)]), bare="up"), "no side"),
        (lambda: still("4555", Pattern([(0, 0, 0), (1, 0, 0)]), symmetry="Oh"), "does not have the symmetry"),
        (lambda: still("4555", Pattern(list(product((0, 1), repeat=3)))), r"\(0, 0, 0\) is crowded"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(LifeError, match=message):
        call()
