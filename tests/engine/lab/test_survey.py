"""The soup survey and Definition 1."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from life3d.engine import LifeError, Pattern, Rule, World, presets
from life3d.engine.analysis.objects import census
from life3d.engine.lab.definition import examine
from life3d.engine.lab.encounters import collisions
from life3d.engine.lab.parallel import MAX_PENDING
from life3d.engine.lab.survey import Recipe, survey, surveying


@pytest.mark.parametrize("name", ["4555-glider", "5766-glider", "fcc-little-glider"])
def test_gliders_arise_from_nothing(name):
    glider = presets.load(name)
    (species,) = census(glider.pattern, glider.world)
    found = survey(glider.rule)
    assert found.gliders == [species]
    assert 0 < found.with_gliders == found.found_in[species] < found.soups / 1000
    assert species in census(glider.world.advance(found.recipe.soup(found.first[species]), 200), glider.world)


@pytest.mark.parametrize(("rule", "size", "soups"), [("5766", 7, 150), ("FCC 3333", 5, 300), ("B3/S23", 4, 40)])
def test_the_tally_equals_one_soup_at_a_time(rule, size, soups):
    world = World(Rule.parse(rule))
    found = survey(world.rule, soups, size, seed=4)
    ashes = [census(world.advance(found.recipe.soup(number), 1500), world) for number in range(soups)]
    assert found.species == sum(ashes, Counter())
    assert found.found_in == Counter(species for ash in ashes for species in ash)
    assert found.first == {
        species: next(n for n, ash in enumerate(ashes) if species in ash) for species in found.species
    }
    assert (found.died, found.settled) == (ashes.count(Counter()), soups - ashes.count(Counter()))
    assert found.settled > 3


@pytest.mark.parametrize(("rule", "size"), [("4555", 6), ("FCC 3333", 5), ("FCC 3333", 6), ("B3/S23", 5)])
def test_mirrored_soups_are_symmetric_and_on_the_lattice(rule, size):
    world = World(Rule.parse(rule))
    for number in range(4):
        soup = Recipe(world.rule, size, 0.5, 0, "xy").soup(number)
        world.check(soup)
        centred = Pattern(2 * soup.cells - np.sum(soup.bounds, axis=0))
        assert centred == Pattern(centred.cells * (-1, 1, 1)) == Pattern(centred.cells * (1, -1, 1)) != Pattern()


def test_workers_change_nothing_and_seeds_do():
    rule = Rule.parse("5766")
    alone = survey(rule, 17_000, size=4)
    with ProcessPoolExecutor(2) as pool:
        spread = survey(rule, 17_000, size=4, executor=pool)
    assert spread == alone
    assert spread.species.most_common() == alone.species.most_common()
    assert survey(rule, 17_000, size=4, seed=1).species != alone.species


def test_closing_the_job_cancels_what_has_not_started():
    submitted, free = [], Event()

    class Watched(ThreadPoolExecutor):
        def submit(self, *arguments):
            submitted.append(super().submit(*arguments))
            return submitted[-1]

    with Watched(1) as pool:
        pool.submit(free.wait, 30)  # keeps the only worker busy
        job = surveying(Recipe(Rule.parse("4555"), 6, 0.3, 0), 10**9, executor=pool)
        assert next(job) == 0
        job.close()
        cancelled = [future.cancelled() for future in submitted[1:]]
        pool.shutdown(wait=False, cancel_futures=True)
        free.set()
    assert cancelled == [True] * MAX_PENDING


@pytest.mark.parametrize(
    ("rule", "bounded", "gliders", "verdict"),
    [
        ("5766", True, ["Glider"], "passes"),
        ("5655", True, [], "fails: no glider"),
        ("4526", False, [], "fails: soups"),
    ],
)
def test_definition_1(rule, bounded, gliders, verdict):
    evidence = examine(Rule.parse(rule), 9000 if bounded else 30)
    assert (evidence.bounded, list(map(str, evidence.gliders))) == (bounded, gliders)
    assert evidence.verdict.startswith(verdict)


def test_soups_that_have_not_settled_are_not_counted():
    found = survey(Rule.parse("B3/S23"), 20, size=16, limit=10)
    assert (found.unsettled, found.species) == (20, Counter())


@pytest.mark.parametrize("bad", [{"soups": 0}, {"size": 65}, {"size": 2.5}, {"density": 2}, {"seed": -1}, {"limit": 0}])
def test_bad_input_is_refused(bad):
    with pytest.raises(LifeError):
        survey(Rule.parse("4555"), **bad)


@pytest.mark.slow
def test_dask_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    glider = presets.load("5766-glider")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, **options) as cluster, distributed.Client(cluster) as client:
        spread = survey(glider.rule, 17_000, size=4, executor=client.get_executor())
        hits = collisions(glider.pattern, glider.pattern, glider.world, executor=client.get_executor())
    assert spread == survey(glider.rule, 17_000, size=4)
    assert hits == collisions(glider.pattern, glider.pattern, glider.world)
