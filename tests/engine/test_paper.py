"""The claims of Bays's paper and of Foundalis's introduction, as docs/reference/paper.md lists them."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import oracle
import pytest

from life3d.engine import SQUARE, Box, Pattern, Rule, World, presets, soup
from life3d.engine.analysis.objects import census
from life3d.engine.analysis.recognition import identify
from life3d.engine.analysis.species import known, named, pattern_from_table
from life3d.engine.barriers import lift
from life3d.engine.jobs import finish
from life3d.engine.seeds.lifting import breakout_job

LIFE, W4555, W5766 = (World(Rule.parse(text)) for text in ("B3/S23", "4555", "5766"))
RING = [(x, y, 0) for x, y in product((-1, 0, 1), repeat=2) if x or y]


def counts(flat):
    """The numbers of neighbours that live cells have, and those that dead sites have."""
    around = Counter((x + dx, y + dy, 0) for x, y, _ in flat for dx, dy, _ in oracle.neighbours(SQUARE))
    live = set(flat)
    return {around[cell] for cell in live}, {count for site, count in around.items() if site not in live}


@pytest.mark.parametrize(("alive", "conway", "outside"), [(True, {2, 3}, {5}), (False, {3}, {6})], ids=["1", "2"])
def test_tables_1_and_2(alive, conway, outside):
    for count in range(9):
        flat = Pattern(RING[:count] + [(0, 0, 0)] * alive)
        after = W5766.advance(lift(flat))
        assert ((0, 0, 0) in LIFE.advance(flat)) == (count in conway)
        assert [(0, 0, z) in after for z in (-1, 0, 1, 2)] == [count in at for at in (outside, conway, conway, outside)]


def test_table_3():
    runs, world, found = 28, World(W4555.rule, Box(70, 70, 70)), Counter()
    for seed in range(runs):
        found += census(world.advance(soup(70, seed=seed, stirring=14 + seed % 14), 130), world)
    assert all(species.period for species in found)
    commonest = dict(sorted((species.name, (species, count)) for species, count in found.most_common(5)))
    paper = {"A": (6, 1, 124), "B": (8, 1, 37), "C": (8, 4, 36), "D": (6, 1, 28), "E": (8, 4, 14)}
    assert list(commonest) == [f"Form {letter}" for letter in paper]
    for (species, count), (population, period, in_ten) in zip(commonest.values(), paper.values(), strict=True):
        assert (species.population, species.period) == (population, period)
        # Both tallies are Poisson samples: three standard errors of their difference.
        assert abs(count * 10 / runs - in_ten) < 3 * (in_ten * (1 + 10 / runs)) ** 0.5
    cells = sum(np.mean([len(phase) for phase in species.phases]) * count for species, count in found.items())
    assert cells / runs / 70**3 == pytest.approx(0.00051, rel=3 * ((1 + 10 / runs) / 255) ** 0.5)


@pytest.mark.parametrize("rule", ["(10 21 10 21)", "(0 26 10 26)", "(4 5 10 12)", "(9 14 11 18)"])
def test_theorem_2_birth_on_ten_or_more_never_leaves_its_box(rule):
    for seed in range(4):
        sites = World(Rule.parse(rule)).run(soup(8, 0.3 + 0.2 * seed, seed), 40).sites
        assert 0 <= sites.min() <= sites.max() < 8


@pytest.mark.parametrize("lowest", [1, 2, 3, 4])
def test_theorem_3_birth_on_four_or_fewer_grows_at_the_speed_of_light(lowest):
    seed = pattern_from_table({"rows": {1: "O", 2: "OO", 3: "OOO", 4: "OO OO"}[lowest]})
    for survive, highest in product([(), (4, 5), range(27)], (lowest, 6, 26)):
        assert World(Rule(survive, range(lowest, highest + 1))).advance(seed, 8).size[2] == 17


def test_theorem_3_needs_a_line_when_birth_is_exactly_three():
    assert not World(Rule.parse("4533")).advance(pattern_from_table({"rows": "OO OO"}))


def test_theorem_7():
    seeds = [soup(4, 0.4, seed, SQUARE) for seed in range(60)] + list(known(LIFE.rule).values())
    answers = set()
    for seed in seeds:
        history = LIFE.run(seed, 8)
        offences = (g + 1 for g in range(8) for live, dead in [counts(history[g])] if 5 in live or 6 in dead)
        broken = next(offences, None)
        assert finish(breakout_job(seed, 8)) == broken
        last = (broken or 9) - 1
        assert W5766.advance(lift(seed), last) == lift(history[last])
        answers.add(broken)
    assert {None, 1, 2, 3} <= answers


def test_theorem_9_also_needs_no_dead_site_with_five_neighbours():
    stills = {name: cells for name, cells in known(LIFE.rule).items() if LIFE.advance(cells) == cells}
    analogs = {name for name, cells in stills.items() if W4555.advance(lift(cells)) == lift(cells)}
    as_printed = {name for name, cells in stills.items() if counts(cells)[0] == {2}}
    assert analogs == {name for name in as_printed if 5 not in counts(stills[name])[1]}
    assert "Tub" in analogs
    assert {"Beehive", "Loaf"} <= as_printed - analogs


def test_corollary_10_has_exceptions_that_only_die():
    assert not W4555.advance(lift(pattern_from_table({"rows": "OO"})))
    for name in ("Blinker", "Toad", "Clock", "Glider"):
        cells = named(name, LIFE.rule)
        assert W4555.advance(lift(cells)) != lift(LIFE.advance(cells))


def test_corollary_8_has_ties():
    """Every rule of Bays's form with counts from 3 to 9, stepped on a site of each state with 0 to 8 neighbours."""
    cases = list(product((0, 1), range(9)))
    flat = Pattern((6 * k + x, y, 0) for k, (live, n) in enumerate(cases) for x, y, _ in RING[:n] + [(0, 0, 0)] * live)
    sites = Pattern((6 * k, 0, z) for k in range(len(cases)) for z in (-1, 0, 1, 2))
    start, conways = lift(flat), lift(LIFE.advance(flat)) & sites

    def faults(rule):
        """The sites that differ from Conway's in his two planes, then in the planes beside them."""
        heights = ((World(rule).advance(start) & sites) ^ conways).cells[:, 2].tolist()
        return heights.count(0), heights.count(2)

    ranges = [f"{low}{high}" for low, high in combinations_with_replacement(range(3, 10), 2)]
    found = {survive + birth: faults(f"Life.111 {survive}{birth}") for survive, birth in product(ranges, ranges)}
    assert min(found.values()) == (0, 2)
    assert {rule for rule, wrong in found.items() if wrong == (0, 2)} == {"5766", "4766", "5866", "4866"}


def test_figure_5_the_ball_less_one_to_four_cells():
    ball = named("Ball", W5766.rule)
    # All its cells are alike, so the first may be taken to be missing.
    missing = [(0, *rest) for more in range(4) for rest in combinations(range(1, 24), more)]
    row = Pattern(np.concatenate([np.delete(ball.shift(8 * k, 0, 0).cells, out, 0) for k, out in enumerate(missing)]))
    changed = ((row ^ W5766.advance(row)).cells[:, 0] + 2) // 8
    found = census(row.where(~np.isin(row.cells[:, 0] // 8, changed)), W5766)
    assert Counter(species.population for species in found) == {23: 1, 22: 7, 21: 14, 20: 12}


def test_figure_1_a_blob_with_a_period_above_100():
    blob = presets.load("blob")
    assert identify(blob.pattern, blob.world).period == 140


@pytest.mark.parametrize(
    ("name", "settles", "gliders"),
    [("b-heptomino", 148, 2), ("r-pentomino", 1103, 6), ("acorn", 5206, 13),
     pytest.param("rabbits", 17_331, 40, marks=pytest.mark.slow)],
)  # fmt: skip
def test_methuselahs_settle_on_time(name, settles, gliders):
    before = LIFE.advance(presets.load(name).pattern, settles - 1)
    assert "unresolved" in {species.kind for species in census(before, LIFE, 16)}
    kinds = Counter(species.kind for species in census(LIFE.advance(before), LIFE).elements())
    assert (kinds["unresolved"], kinds["glider"]) == (0, gliders)
