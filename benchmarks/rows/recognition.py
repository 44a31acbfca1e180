"""Telling what lives."""

from collections.abc import Iterator
from functools import partial

from life3d.engine import SYMMETRIES, Pattern, Rule, World, presets, soup
from life3d.engine.analysis.kinds import classify
from life3d.engine.analysis.objects import census
from life3d.engine.analysis.recognition import identify
from life3d.engine.analysis.species import known

from ..baselines import roll
from ..harness import Row, command, limit, linear, timed

WORLD = World(Rule.parse("4555"))


def bench_kinds() -> Iterator[Row]:
    def classifying(side: int) -> partial[object]:
        return partial(classify, WORLD.run(soup(side, 0.2), 200), WORLD)

    grid = soup(100, 0.2).grid((0, 0, 0), (100, 100, 100))
    ours, theirs = timed(classifying(100)), timed(lambda: roll(grid, WORLD.rule, 200))
    work = "Kinds in a 100^3 soup, 200 generations"
    yield Row(work, ours.seconds, "stepping it with np.roll", theirs.seconds, within=5)
    yield linear(work, timed(classifying(46)), ours)
    for name, most in (("figure-10", 0.01), ("r-pentomino", 0.5)):
        preset = presets.load(name)
        history = preset.world.run(preset.pattern, preset.generations)
        yield limit(f"Kinds in the preset {name}", timed(partial(classify, history, preset.world)).seconds, most)


def bench_census() -> Iterator[Row]:
    forms = [form.transform(turn) for form in known(WORLD.rule).values() for turn in SYMMETRIES]

    def ash(count: int) -> Pattern:
        return Pattern.union(forms[k % len(forms)].shift(20 * (k % 100), 20 * (k // 100), 0) for k in range(count))

    usual, tenfold = (timed(partial(census, ash(count), WORLD)) for count in (1000, 10_000))
    yield limit("Census of three known objects", timed(partial(census, ash(3), WORLD)).seconds, 0.002)
    yield limit("Census of 10,000 objects", tenfold.seconds, 1)
    yield linear("Census of 10,000 objects", usual, tenfold)
    yield limit("Identifying a glider", timed(partial(identify, forms[0], WORLD)).seconds, 0.002)


def bench_commands() -> Iterator[Row]:
    for words in (["presets"], ["identify", "4555-glider"], ["census", "r-pentomino"]):
        yield limit(f"life3d {' '.join(words)}", timed(partial(command, *words)).seconds, 1)
