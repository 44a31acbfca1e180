"""The collision search, against brute force, the oracle and published counts."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np
import oracle
import pytest

from life3d.engine import LifeError, Pattern, Rule, Torus, World, presets
from life3d.engine.analysis.objects import census, split
from life3d.engine.lab.bodies import Body
from life3d.engine.lab.encounters import Outcome, collisions, grouped, search
from life3d.engine.lab.encounters.named_bodies import named_bodies

BRAIN = World(Rule.parse("B2/S/C3"))
BRAIN_GLIDER = Pattern([(0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)], [2, 2, 1, 1])


def body(rule, name):
    return named_bodies(Rule.parse(rule))[name].phases[0]


@cache
def hits_of(rule, a, b):
    return collisions(body(rule, a), body(rule, b), World(Rule.parse(rule)))


def digest(hits):
    return [(hit.start, hit.outcome, hit.settled, hit.peak, hit.census, hit.gliders, hit.interest) for hit in hits]


@pytest.mark.parametrize(("rule", "count", "share"), [("4555", 6524, 0.92), ("5766", 5452, 0.75)])
def test_two_gliders_unreduced(rule, count, share):
    hits = hits_of(rule, "Glider", "Glider")
    assert sum(hit.ways for hit in hits) == count
    assert sum(hit.ways for hit in hits if not hit.result) / count == pytest.approx(share, abs=0.01)


def test_nine_in_ten_vanish_on_fcc():
    pairs = [("Little glider", "Little glider"), ("Little glider", "Big glider"), ("Big glider", "Big glider")]
    hits = [hit for pair in pairs for hit in hits_of("FCC 3333", *pair)]
    vanish = sum(hit.ways for hit in hits if hit.outcome is Outcome.ANNIHILATION)
    assert vanish / sum(hit.ways for hit in hits) == pytest.approx(0.91, abs=0.01)


def test_conway_has_71_two_glider_collisions():
    hits = hits_of("B3/S23", "Glider", "Glider")
    assert len(hits) == 71
    assert len(hits[0].gliders) == 4  # the "two-glider mess"


def test_figure_10_comes_first():
    best = hits_of("4555", "Glider", "Blinker")[0]
    assert (best.outcome, best.turn, best.leaves, best.duration, best.peak) == ("turned", 120, "Glider", 6, 19)


def test_figure_6_is_found():
    figure = presets.load("figure-6")
    left = census(figure.world.advance(figure.pattern, 26), figure.world)
    found = [hit for hit in hits_of("5766", "Glider", "Clock") if hit.census == left]
    assert [species.population for species in left] == [24]
    assert 7 in [hit.duration for hit in found]


def brute_force(a, b, world, reach, shown):
    """The populations after each impact, for every form of `b` at every offset across `a`'s path, far ahead."""
    first, second, found = Body.of(a, world), Body.of(b, world), Counter()
    lattice, seen = world.rule.lattice, set()
    for symmetry, phase in product(lattice.symmetries, second.phases):
        form = phase.transform(symmetry)
        form = form.shift(-form.cells[0])
        drift = first.displacement - np.array(symmetry) @ second.displacement * first.period // second.period
        if form in seen or not drift.any():
            continue
        seen.add(form)
        ahead = -(-reach // abs(drift).max()) + 1
        length = 2 * ahead * first.period + shown
        alone = oracle.run(a, world, length), oracle.run(form, world, length)
        for offset in product(*(range(-reach, reach + 1) if not lattice.flat or k < 2 else [0] for k in range(3))):
            if not 0 <= drift @ offset < drift @ drift or not lattice.holds(np.array([offset]))[0]:
                continue
            x, y, z = (offset + ahead * drift + a.cells[0]).tolist()
            free = [p | {(i + x, j + y, k + z): s for (i, j, k), s in q.items()} for p, q in zip(*alone, strict=True)]
            impact = next((g for g in range(1, length) if oracle.step(free[g - 1], world) != free[g]), None)
            if impact is not None:
                cells, populations = free[impact - 1], []
                for _ in range(shown):
                    cells = oracle.step(cells, world)
                    populations.append(len(cells))
                if cells != free[impact - 1 + shown]:
                    found[tuple(populations)] += 1
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "a", "b", "reach"),
    [
        (World(Rule.parse("FCC 3333")), body("FCC 3333", "Little glider"), body("FCC 3333", "Tetrahedron"), 7),
        (World(Rule.parse("5766")), body("5766", "Glider"), body("5766", "Block"), 6),
        (World(Rule.parse("B3/S23")), body("B3/S23", "Glider"), body("B3/S23", "Glider"), 9),
        (BRAIN, BRAIN_GLIDER, BRAIN_GLIDER, 7),
    ],
    ids=["fcc", "cubic", "square", "three states"],
)
def test_brute_force_finds_the_same_encounters_as_often(world, a, b, reach):
    found = Counter()
    for hit in collisions(a, b, world, limit=24):
        found[tuple(world.run(hit.start, hit.impact + 9).populations[hit.impact :].tolist())] += hit.ways
    assert len(found) > 4
    assert found == brute_force(a, b, world, reach, 10)


@pytest.mark.parametrize(
    "pair",
    [("4555", "Glider", "Glider"), ("5766", "Glider", "Clock"), ("FCC 3333", "Little glider", "Big glider"),
     ("B3/S23", "Glider", "Eater")],
    ids=str,
)  # fmt: skip
def test_one_of_each_ending_equals_the_oracle(pair):
    groups = grouped(hit for hit in hits_of(*pair) if hit.settled < 80)
    assert len(groups) > 5
    for hit in (group[len(group) // 2] for group in groups):
        frames = oracle.run(hit.start, hit.world, hit.settled + 12)
        assert frames[hit.settled] == oracle.as_dict(hit.result)
        assert hit.peak == max(map(len, frames))
        free = [oracle.as_dict(hit.entrants[0].at(g) | hit.entrants[1].at(g)) for g in range(-40, hit.impact + 1)]
        *before, impact = oracle.run(Pattern(list(free[0])), hit.world, len(free) - 1)
        assert before == free[:-1]
        assert impact != free[-1]

        objects = split(hit.result, hit.world)
        assert Counter(found.species for found in objects) == hit.census
        assert sorted(found.displacement for found in objects if any(found.displacement)) == hit.gliders
        bodies = [Body.of(found.pattern, hit.world) for found in objects]
        for later in (-1, 12):
            expected = oracle.as_dict(Pattern.union(body.at(later) for body in bodies))
            assert (frames[hit.settled + later] == expected) == (later > 0)


def test_outcomes_mean_what_they_say():
    hits = hits_of("5766", "Glider", "Clock")
    assert {hit.outcome for hit in hits} == set(Outcome) - {Outcome.UNRESOLVED}
    for hit in hits:
        glider, clock = hit.entrants
        course = glider.displacement
        in_place = hit.result in (clock.at(0), clock.at(1))
        assert in_place == (hit.outcome is Outcome.EATEN)
        assert (hit.gliders == [course]) == (hit.outcome is Outcome.SURVIVING)
        assert (hit.gliders == [tuple(-step for step in course)]) == (hit.outcome is Outcome.REFLECTED)
        assert (not hit.result) == (hit.outcome is Outcome.ANNIHILATION)


def test_order_place_and_orientation_of_the_two_change_nothing():
    def endings(hits):
        return Counter((hit.outcome, hit.duration, hit.leaves) for hit in hits)

    world = World(Rule.parse("4555"))
    glider = world.advance(body("4555", "Glider"), 3).transform(world.rule.lattice.symmetries[21]).shift(10**12, 5, -9)
    swapped = collisions(body("4555", "Blinker").shift(-70, 0, 10**15), glider, world)
    assert endings(swapped) == endings(hits_of("4555", "Glider", "Blinker"))


def test_a_film_has_a_run_up_and_an_aftermath():
    hit = hits_of("4555", "Glider", "Blinker")[0]
    film = hit.scenario()
    lead = film.view.impact - hit.impact
    assert film.view.impact >= 16
    assert film.world.advance(film.pattern, lead) == hit.start
    assert film.generations >= lead + hit.settled + 20
    assert [part.name for part in film.parts] == ["Glider", "Blinker"]


def test_a_runaway_stays_within_its_budget():
    moon = Pattern([(1, 0, 0), (2, 0, 0), (0, 1, 0), (3, 1, 0)])
    hits = collisions(moon, moon, World(Rule.parse("2D B2/S")), limit=60, budget=40)
    unresolved = [hit for hit in hits if hit.outcome is Outcome.UNRESOLVED]
    assert unresolved
    assert all(hit.duration < 60 and not hit.census for hit in unresolved)
    assert all(hit.duration == 59 or len(hit.result) > 48 for hit in unresolved)


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_any_split_gives_the_same_list(monkeypatch, pool):
    expected = digest(hits_of("5766", "Glider", "Clock"))
    monkeypatch.setattr(search, "PORTION", 37)
    with pool(2) as executor:
        hits = collisions(body("5766", "Glider"), body("5766", "Clock"), World(Rule.parse("5766")), executor=executor)
    assert digest(hits) == expected


def test_bad_input_is_refused():
    world, glider, blinker = World(Rule.parse("4555")), body("4555", "Glider"), body("4555", "Blinker")
    for args, message in [
        ((blinker, blinker, world), "one of them must be a glider"),
        ((glider, Pattern([(0, 0, 0)]), world), "second pattern .* it dies"),
        ((Pattern(), glider, world), "first pattern .* it is empty"),
        ((glider | Pattern([(30, 0, 0)]), glider, world), "only becomes a period-4 glider"),
        ((glider, blinker | blinker.shift(10**6, 0, 0), world), "too large"),
        ((glider, glider, World(world.rule, Torus(20, 20, 20))), "unbounded"),
        ((glider, glider, world, 0), "limit"),
        ((glider, glider, world, 10, -1), "budget"),
    ]:
        with pytest.raises(LifeError, match=message):
            collisions(*args)
