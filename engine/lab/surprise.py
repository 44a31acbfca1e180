"""Random rules that neither die nor fill space."""

from collections.abc import Sequence
from enum import Enum, auto
from random import Random
from typing import TypeVar

import numpy as np

from ..errors import BudgetError, LifeError
from ..jobs import Job, finish
from ..lattices import CUBIC, Lattice
from ..pattern import Pattern
from ..rules import Rule
from ..scenario import Part, Scenario
from ..seeds.soups import soup
from ..world import World

T = TypeVar("T")

GENERATIONS = 240
ATTEMPTS = 100  # series of rules tried for each rule asked for
_STATES = (2, 2, 2, 3, 3, 4, 5, 6, 8, 10)
_STRIDE = 12  # generations between two looks; what repeats within it has frozen
_HOME_RADIUS = 64  # sites from the origin
_PORTRAIT_REACH = 2.2  # times the distance from the middle within which half of the cells lie
_MIN_CELLS = 50  # cells


class _Trend(Enum):
    FADES = auto()
    LIVES = auto()
    SPREADS = auto()


def surprises(count: int = 5, seed: int = 0, lattice: Lattice = CUBIC) -> list[Scenario]:
    """Up to `count` rules, each with a soup that is still alive, changing and compact after 240 generations."""
    return finish(surprising(count, seed, lattice))


def surprising(count: int = 5, seed: int = 0, lattice: Lattice = CUBIC) -> Job[list[Scenario]]:
    """`surprises` as a job. Lively rules lie between those that fade and those that spread, so it bisects."""
    if not 1 <= count <= 100:
        raise LifeError(f"Ask for 1 to 100 rules, not {count}")
    random = Random(seed)
    found: dict[Rule, Scenario] = {}
    for attempt in range(count * ATTEMPTS):
        rules = _rule_series(random, lattice)
        start = soup(32 if lattice.flat else 12, _pick(random, (0.3, 0.5)), attempt, lattice)
        while rules:
            yield max(len(found) / count, attempt / (count * ATTEMPTS))
            middle = len(rules) // 2
            world = World(rules[middle])
            trend, population = _trend(world, start)
            if trend is _Trend.LIVES:
                found[world.rule] = Scenario(
                    parts=(Part("Soup", start),),
                    world=world,
                    generations=GENERATIONS,
                    title=f"Rule {world.rule}",
                    story=f"{len(start):,} cells become {population:,} and stay lively.",
                )
                break
            rules = rules[:middle] if trend is _Trend.SPREADS else rules[middle + 1 :]
        if len(found) == count:
            break
    return list(found.values())


def portrait(scenario: Scenario) -> Pattern:
    """The cells by which to picture a surprise: those of its last generation, less any that have flown off."""
    cells = scenario.world.advance(scenario.pattern, scenario.generations)
    distances = np.abs(cells.cells - np.median(cells.cells, axis=0)).max(axis=1)
    return cells.where(distances <= _PORTRAIT_REACH * np.median(distances))


def _pick(random: Random, options: Sequence[T]) -> T:
    """Of `Random`'s methods, only `random` is promised to stay the same in every Python."""
    return options[int(random.random() * len(options))]


def _rule_series(random: Random, lattice: Lattice) -> list[Rule]:
    """Rules that each survive on one count more than the last. Births need just too many for a flat face to grow."""
    most = len(lattice.offsets)
    least, share = _pick(random, range(max(2, (most + 2) // 5), most // 4 + 2)), 0.3 * random.random()
    birth = [least, *(n for n in range(least + 1, most + 1) if random.random() < share)]
    counts = sorted(range(1, min(most, 2 * least + 2) + 1), key=lambda n: random.random() + 0.03 * n)
    states = _pick(random, _STATES)
    return [Rule(counts[:length], birth, lattice, states) for length in range(1, len(counts))]


def _trend(world: World, pattern: Pattern) -> tuple[_Trend, int]:
    """What a pattern tends to do, and its last population."""
    flat = world.rule.lattice.flat
    populations, most = [len(pattern)], 2_000 if flat else 6_000
    for _ in range(GENERATIONS // _STRIDE):
        try:
            before, pattern = pattern, world.advance(pattern, _STRIDE, most)
        except BudgetError:
            return _Trend.SPREADS, most
        populations.append(len(pattern))
        if len(pattern) > most:
            return _Trend.SPREADS, len(pattern)
        # Gliders that have flown off are no sign of life at home.
        home = pattern.where(np.abs(pattern.cells).max(axis=1) <= _HOME_RADIUS)
        if len(home) < _MIN_CELLS or 5 * len(home - before) < len(home):
            return _Trend.FADES, len(pattern)
    # Doubling the time multiplies what fills a plane by up to 4, and what fills space by up to 8.
    compact = len(pattern) <= (1.3 if flat else 1.5) * populations[len(populations) // 2]
    return _Trend.LIVES if compact else _Trend.SPREADS, len(pattern)
