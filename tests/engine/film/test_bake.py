"""From a scenario to its table."""

from dataclasses import replace

import pytest
from baked import bake_of

from life3d.engine import LifeError, Pattern, World, presets, soup
from life3d.engine.analysis.kinds import Behaviour
from life3d.engine.film import bake as bake_module
from life3d.engine.film.bake import ANALYSES, NEAR, analyses_for, bake_job
from life3d.engine.jobs import finish


@pytest.fixture(params=[-1, 10**6], ids=["large", "small"])
def is_small(request, monkeypatch):
    monkeypatch.setattr(bake_module, "FEW_LIFETIMES", request.param)
    return request.param > 0


WANTS = [("age", "grow", False), ("kind", "grow", False), ("part", "grow", False), ("age", "bud", True)]


@pytest.mark.parametrize("wants", WANTS)
def test_progress_never_runs_back(wants, is_small):
    shares = []
    finish(bake_job(presets.load("figure-10").scenario, analyses_for(*wants)), shares.append)
    assert len(shares) > 2 and shares == sorted(shares) and 0 <= shares[0] <= shares[-1] <= 1


@pytest.mark.parametrize(
    ("wants", "needs"), list(zip(WANTS, [set(), {"kind"}, {"part"}, {"bud", "glider", "kind"}], strict=True))
)
def test_a_large_run_is_analysed_only_for_what_it_shows(wants, needs, is_small):
    bake = finish(bake_job(presets.load("figure-10").scenario, analyses_for(*wants)))
    assert bake.analysed == (ANALYSES if is_small else needs)
    assert (Behaviour.GLIDER in bake.table.kinds) == ("kind" in bake.analysed)
    assert bool(bake.table.marks) == ("glider" in bake.analysed)
    assert bake.table.part.any() == bake.table.parent.any() == bool(bake.analysed - {"kind"})


def test_barriers_are_marked_with_or_without_analysis(is_small):
    scenario = replace(presets.load("gun-between-barriers").scenario, generations=4)
    table = finish(bake_job(scenario, frozenset())).table
    rows = table.rows(4)
    assert Pattern(table.site[rows[table.kind[rows] == Behaviour.BARRIER]] + table.origin) == scenario.barriers


def test_the_origin_is_an_even_site_unless_a_near_one_is_asked_for():
    def origin(wanted):
        return bake_of(Pattern([(0, 0, 0), (6, 4, 4)]), World("4555"), 0, origin=wanted).table.origin

    assert origin(None) == origin((NEAR + 5, 0, 0)) == (4, 2, 2)
    assert origin((NEAR + 4, 1, 0)) == (NEAR + 4, 1, 0)


def test_the_note_tells_of_a_spent_budget_and_of_an_empty_seed():
    bake = bake_of(soup(3, 1), World("B1-26/S0-26"), 50, budget=1000)
    assert (bake.table.generations, bake.note) == (
        3,
        "Stopped after generation 3, at the budget of 1,000 cell lifetimes. "
        "To go further, use a smaller seed or raise the Cell Budget",
    )
    assert bake_of(Pattern(), World("4555"), 5).note == "The seed has no cells"
    assert bake_of(soup(3, 1), World("4555"), 5).note == ""


def test_too_many_generations_are_refused():
    with pytest.raises(LifeError, match="at most 100,000 generations"):
        bake_of(Pattern(), World("4555"), 100_001)
