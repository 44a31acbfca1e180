"""Telling what lives."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from life3d.engine import SYMMETRIES, Pattern, Rule, World, presets, soup
from life3d.engine.analysis.groups import Cells, Groups
from life3d.engine.analysis.kinds import classify
from life3d.engine.analysis.objects import census
from life3d.engine.analysis.orientations import image_hashes, standard_form
from life3d.engine.analysis.recognition import identify
from life3d.engine.analysis.repeats import each_generation, first_repeat, periods_job
from life3d.engine.analysis.species import known
from life3d.engine.film.bake import bake_job
from life3d.engine.film.labels import labels_job
from life3d.engine.jobs import finish
from life3d.engine.scenario import Part, Scenario

from ..baselines import roll
from ..harness import Row, Timing, command, limit, linear, timed, versus
from .lab import _forget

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


def bench_false_emitter() -> Iterator[Row]:
    preset = presets.load("switch-engine")
    again = partial(classify, preset.world.run(preset.pattern, preset.generations), preset.world)

    def first() -> object:
        _forget()
        return again()

    yield limit("Kinds in the preset switch-engine, which nearly is a puffer", timed(first).seconds, 0.5)
    yield limit("The same when it is simulated again", timed(again).seconds, 0.3)


def bench_census() -> Iterator[Row]:
    forms = [form.transform(turn) for form in known(WORLD.rule).values() for turn in SYMMETRIES]

    def ash(count: int) -> Pattern:
        return Pattern.union(forms[k % len(forms)].shift(20 * (k % 100), 20 * (k // 100), 0) for k in range(count))

    census(ash(len(forms)), WORLD)  # each form is worked out once, in about a millisecond
    usual, tenfold = (timed(partial(census, ash(count), WORLD)) for count in (1000, 10_000))
    yield limit("Census of three known objects", timed(partial(census, ash(3), WORLD)).seconds, 0.002)
    yield limit("Census of 10,000 objects", tenfold.seconds, 1)
    yield linear("Census of 10,000 objects", usual, tenfold)
    yield limit("Identifying a glider", timed(partial(identify, forms[0], WORLD)).seconds, 0.002)


def bench_batches() -> Iterator[Row]:
    """Why two questions have an answer for a batch besides the one for a single pattern."""
    lattice, objects = WORLD.rule.lattice, list(known(WORLD.rule).values())
    patterns = [objects[k % len(objects)].transform(SYMMETRIES[k % len(SYMMETRIES)]) for k in range(500)]
    cells = Cells.of(*patterns)
    groups = Groups.by_label(cells, cells.when, WORLD)

    ours = timed(lambda: finish(periods_job(groups, groups.ids, WORLD, 32)).tolist())
    repeats = timed(lambda: [first_repeat(each_generation(one, WORLD, 32), WORLD) for one in patterns])
    periods = repeats._replace(result=[repeat.period if repeat else 0 for repeat in repeats.result])
    yield versus("The periods of 500 objects", ours, "one at a time", periods)

    ours = timed(lambda: len(np.unique(image_hashes(groups, lattice).min(axis=0))))
    theirs = timed(lambda: len({standard_form(one, lattice)[0] for one in patterns}))
    yield versus("Telling 500 objects apart in any orientation", ours, "one at a time", theirs)


def bench_labels() -> Iterator[Row]:
    def labelling(generations: int) -> Timing:
        world, blocks = World("B3/S23"), Pattern(np.argwhere((np.indices((60, 60, 1), np.int64) % 5 < 2).all(axis=0)))
        scenario = Scenario(parts=(Part("Blocks", blocks),), world=world, generations=generations)
        table = finish(bake_job(scenario)).table
        return timed(lambda: len(finish(labels_job(scenario, table))))

    yield versus(
        "Labels for 144 still lifes, 5,000 generations", labelling(5000), "50 generations", labelling(50), within=2
    )


def bench_commands() -> Iterator[Row]:
    for words in (["presets"], ["identify", "4555-glider"], ["census", "r-pentomino"]):
        yield limit(f"life3d {' '.join(words)}", timed(partial(command, *words)).seconds, 1)
