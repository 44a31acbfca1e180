"""The collision search and the soup survey."""

import json
from collections.abc import Iterator
from functools import partial

from life3d.engine import Pattern, Rule, presets
from life3d.engine.analysis import growers, members
from life3d.engine.jobs import finish
from life3d.engine.lab import relics
from life3d.engine.lab.aiming import survivors
from life3d.engine.lab.encounters import Collision, Outcome, collisions
from life3d.engine.lab.settling import settle_job
from life3d.engine.lab.survey import Recipe, Survey, survey

from ..baselines import keys
from ..harness import Row, command, limit, linear, timed, versus
from .blender import _inside

STRIDE = 12  # generations between the baseline's looks for a repeat


def _dies(start: Pattern, rule: Rule) -> bool:
    """Step one pattern with keys until it is empty or repeats, or for 96 generations. It is spared the census."""
    cells, seen = start.cells, set()
    for _ in range(96 // STRIDE):
        cells = keys(cells, rule, STRIDE)
        if not len(cells) or (shape := (cells - cells[0]).tobytes()) in seen:
            break
        seen.add(shape)
    return not len(cells)


def _forget() -> None:
    """So that each timing is of a first search."""
    members._memory.cache_clear()
    growers._memory.cache_clear()
    relics._cached_body.cache_clear()


def bench_many_parts() -> Iterator[Row]:
    work = partial(survivors, presets.load("4555-implosion").scenario, 1, reach=1)
    yield limit("Find Survivors among 24 gliders, within one site", timed(work).seconds, 3)


def bench_collisions() -> Iterator[Row]:
    for name, gain in (("4555-glider", 20), ("5766-glider", None), ("fcc-little-glider", None)):
        glider = presets.load(name)

        def search(glider: presets.Preset = glider) -> list[Collision]:
            _forget()
            return collisions(glider.pattern, glider.pattern, glider.world)

        ours = timed(search)
        starts = [hit.start for hit in ours.result for _ in range(hit.ways)]
        theirs = timed(partial(_deaths, starts, glider.rule))
        work = f"All {len(starts):,} encounters of two {glider.rule} gliders"
        yield versus(work, ours, "keys, one at a time", theirs, _annihilate_alike, gain)
    ours = timed(lambda: json.loads(command("collide", "4555-glider", "4555-glider", "--json")))
    yield limit("life3d collide 4555-glider 4555-glider", ours.seconds, 1)


def _deaths(starts: list[Pattern], rule: Rule) -> int:
    return sum(_dies(start, rule) for start in starts)


def _annihilate_alike(hits: list[Collision], deaths: int) -> bool:
    return sum(hit.ways for hit in hits if hit.outcome is Outcome.ANNIHILATION) == deaths


def bench_survey() -> Iterator[Row]:
    def first(rule: Rule, soups: int) -> Survey:
        _forget()
        return survey(rule, soups)

    # The baseline takes a tenth of the soups, and its time is scaled up.
    for rule in map(Rule.parse, ("4555", "5766", "FCC 3333")):
        ours, sample = timed(partial(first, rule, 20_000)), timed(partial(first, rule, 2000))
        soups = sample.result.recipe.batch(0, 2000)
        theirs = timed(partial(_deaths, [soups.pattern(index) for index in range(len(soups))], rule))
        row = versus("", sample, "", theirs, lambda found, deaths: found.died == deaths)
        yield Row(f"Survey of 20,000 {rule} soups", ours.seconds, "keys, one at a time", 10 * row.theirs, 20)
    yield linear("Survey of 200,000 FCC 3333 soups", ours, timed(partial(first, rule, 200_000)))


def bench_checkpoints() -> Iterator[Row]:
    rule = Rule.parse("4555")
    soups = Recipe(rule, 6, 0.3, 0).batch(0, 5000)

    def fates(every_generation: bool) -> list[int]:
        return list(finish(settle_job(soups, 5000, rule, 2000, 2000, timed=every_generation)).fates.tolist())

    ours, theirs = timed(partial(fates, False)), timed(partial(fates, True))
    yield versus("Settling 5,000 4555 soups at checkpoints", ours, "looking at every generation", theirs)


def bench_in_blender() -> Iterator[Row]:
    return _inside("from benchmarks.lab_in_blender import lab; report(lab())")
