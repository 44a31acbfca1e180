"""Random rules that neither die nor fill space."""

from collections.abc import Sequence
from random import Random

from .errors import BudgetError, LifeError
from .jobs import Job, finish
from .lattices import CUBIC, Lattice
from .rules import Rule
from .scenario import Part, Scenario
from .soups import soup
from .world import World

GENERATIONS = 240
TRIES = 500  # for each rule asked for
_STATES = (2, 2, 2, 3, 3, 4, 5, 6, 8, 10)
_STRIDE = 12  # generations between two looks; what repeats within it has frozen
_FEWEST = 50  # cells


def surprises(count: int = 5, seed: int = 0, lattice: Lattice = CUBIC) -> list[Scenario]:
    """Up to `count` rules, each with a soup that is still alive, changing and compact after 240 generations."""
    return finish(surprising(count, seed, lattice))


def surprising(count: int = 5, seed: int = 0, lattice: Lattice = CUBIC) -> Job[list[Scenario]]:
    """`surprises` as a job."""
    if not 1 <= count <= 100:
        raise LifeError(f"Ask for 1 to 100 rules, not {count}")
    random, tried = Random(seed), set()
    found: list[Scenario] = []
    for attempt in range(count * TRIES):
        rule = _random_rule(random, lattice)
        side, density = 32 if lattice.flat else 12, _pick(random, (0.15, 0.3, 0.5))
        part = Part("Soup", soup(side, density, attempt, lattice))
        if rule not in tried and (populations := _lively(World(rule), part)):
            story = f"{populations[0]:,} cells become {populations[-1]:,}, and are still changing."
            found.append(
                Scenario(parts=(part,), world=World(rule), generations=GENERATIONS, title=f"Rule {rule}", story=story)
            )
        tried.add(rule)
        if len(found) == count:
            break
        yield max(len(found) / count, attempt / (count * TRIES))
    return found


def _pick(random: Random, options: Sequence[float]) -> float:
    """Of `Random`'s methods, only `random` is promised to stay the same in every Python."""
    return options[int(random.random() * len(options))]


def _random_rule(random: Random, lattice: Lattice) -> Rule:
    """Most of the interest lies where the least birth count is just too high for a flat face to grow."""
    most = len(lattice.offsets)
    least = int(_pick(random, range(max(2, most // 6), most // 4 + 2)))
    born, stays = 0.5 * random.random(), 0.1 + 0.4 * random.random()
    birth = [least, *(n for n in range(least + 1, most + 1) if random.random() < born * (1.2 - n / most))]
    survive = [n for n in range(1, most + 1) if random.random() < stays * (1.4 - n / most)]
    return Rule(survive, birth, lattice, int(_pick(random, _STATES)))


def _lively(world: World, part: Part) -> list[int]:
    """The population at each look, or nothing if the soup dies, freezes or spreads like a solid."""
    flat = world.rule.lattice.flat
    pattern, populations, most = part.pattern, [len(part.pattern)], 2_000 if flat else 6_000
    for _ in range(GENERATIONS // _STRIDE):
        try:
            before, pattern = pattern, world.advance(pattern, _STRIDE, most)
        except BudgetError:
            return []
        populations.append(len(pattern))
        if not _FEWEST <= len(pattern) <= most or 5 * len(pattern - before) < len(pattern):
            return []
    # Doubling the time multiplies what fills a plane by up to 4, and what fills space by up to 8.
    return populations if populations[-1] <= (1.3 if flat else 1.5) * populations[len(populations) // 2] else []
