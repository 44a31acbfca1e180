"""Try random rules with symmetric soups, and rank them by what turns up.

Most rules either die or explode. So each first has a few soups sifted. If too many of those leave the sieve with
many cells, the rule is passed over. Otherwise it gets as many soups as will send about `_FOLLOWED` through,
which bounds its cost. Guns are rarer, so many more soups go through the `gun_sieve`.
"""

from concurrent.futures import Executor
from functools import partial
from random import Random

import numpy as np

from ..analysis.motion import Kind
from ..batch import Batch
from ..errors import LifeError, is_whole
from ..jobs import Job, finish, subtask
from ..lattices import CUBIC, FCC, SQUARE, Lattice
from ..rules import Rule
from ..world import World
from .finds import KINDS
from .following import Follower
from .gun_sieve import gun_candidates_job
from .soup_series import GroupRecipe
from .survey import sift_soups_job, surveying
from .survey_results import Survey
from .tallies import Tally

RULES, MAX_RULES = 100, 1_000_000
LATTICES = {"cubic": CUBIC, "fcc": FCC, "2d": SQUARE}
SIZE, LIMIT = 8, 120
_SYMMETRY = {"cubic": "D4h-corner,Oh-corner", "fcc": "D4h-cell,Oh-cell", "square": "C2v-cell,C4v-edge-z"}
_TRIAL_SOUPS = 256
_LARGE, _MAX_LARGE = 600, 8  # cells, and how many of the trial's soups may have more as they leave the sieve
_FOLLOWED = 8
_MAX_SOUPS = 4096
_GUN_SOUPS, _CANDIDATES = 8192, 3  # of each group: those that are sifted for guns, and the most that are followed
_GUN_LIMIT, _GUN_BUDGET = 240, 6000
_CHANCE = 0.25  # that a rule has any one count
# With 26 neighbours, births on 6 or 7 mostly explode, and nearly all known guns have births on 8.
_CUBIC_BIRTH_CHANCES = {6: 0.1, 7: 0.1, 8: 0.6}


def hunt(
    rules: int = RULES,
    seed: int = 0,
    lattice: Lattice = CUBIC,
    until_gun: bool = False,
    executor: Executor | None = None,
    tally: Tally | None = None,
) -> list[Survey]:
    """The surveys of those of some random rules in which something travels or fires, the best first.

    With a `tally`, the rules that it has are not tried again, and all that it has are ranked.
    """
    return finish(hunting(rules, seed, lattice, until_gun, executor, tally))


def hunting(
    rules: int = RULES,
    seed: int = 0,
    lattice: Lattice = CUBIC,
    until_gun: bool = False,
    executor: Executor | None = None,
    tally: Tally | None = None,
) -> Job[list[Survey]]:
    """`hunt` as a job."""
    if not is_whole(rules, 1, MAX_RULES):
        raise LifeError(f"The number of rules is a whole number from 1 to {MAX_RULES:,}, not {rules}")
    if not is_whole(seed, 0, 2**128):
        raise LifeError(f"A hunt's seed is a whole number, 0 or more, not {seed}")
    tally = tally or Tally()
    settings = {"search": "hunt", "lattice": f"{lattice.name} {lattice.neighbourhood}"}
    job = tally.fill_job(settings, seed, range(rules), partial(_trial_job, lattice, seed), lambda *_: True, executor)
    try:
        looked = 0  # at so many portions, which are in the order of their coming
        for done in job:
            if until_gun and looked < len(tally.portions):
                if any(found.guns for found in list(tally.portions.values())[looked:]):
                    break
                looked = len(tally.portions)
            yield done
    finally:
        job.close()
    return ranked(tally.surveys())


def ranked(surveys: list[Survey]) -> list[Survey]:
    """Those with guns first, then by how many sorts of thing they have. Those with nothing are left out."""

    def worth(found: Survey) -> tuple[int, ...]:
        counts = [
            sum(species.kind == kind for species in found.species) for kind in KINDS if kind is not Kind.OSCILLATOR
        ]
        return counts[0], sum(map(bool, counts)), sum(counts)

    return sorted((found for found in surveys if any(worth(found))), key=worth, reverse=True)


def random_rule(lattice: Lattice, seed: int, number: int) -> Rule:
    """Its least count for a birth is the one at which flat faces can just advance: 5 of 26, 3 of 12 or 3 of 8."""
    random, most = Random(seed * MAX_RULES + number), len(lattice.offsets)
    least, highest = max(min(3, most // 2), round(most / 5)), max(min(most, 8), most // 2)
    chances = _CUBIC_BIRTH_CHANCES if lattice == CUBIC else {}
    birth = [
        least,
        *(count for count in range(least + 1, highest + 1) if random.random() < chances.get(count, _CHANCE)),
    ]
    return Rule([count for count in range(1, highest + 1) if random.random() < _CHANCE], birth, lattice)


def _trial_job(lattice: Lattice, seed: int, number: int) -> Job[Survey]:
    """The survey of one rule, which has no soups if the rule was passed over."""
    recipe = GroupRecipe(random_rule(lattice, seed, number), SIZE, None, seed, _SYMMETRY[lattice.name])
    sifted = yield from subtask(sift_soups_job(recipe, 0, _TRIAL_SOUPS), 0, 0.1)
    large = sum(np.count_nonzero(soups.sizes > _LARGE) for soups in sifted.rest(_TRIAL_SOUPS, _TRIAL_SOUPS))
    if large > _MAX_LARGE:
        return Survey(recipe)
    passing = sifted.count_left() / _TRIAL_SOUPS
    soups = round(_FOLLOWED / max(passing, _FOLLOWED / _MAX_SOUPS))
    found = yield from subtask(surveying(recipe, soups, LIMIT), 0.1, 0.6)
    if passing:
        yield from subtask(_add_guns_job(found, recipe), 0.6, 1)
    return found


def _add_guns_job(found: Survey, recipe: GroupRecipe) -> Job[None]:
    """Note the guns of many more soups than the survey has followed."""
    numbers: list[int] = []
    for group in range(len(recipe.groups)):
        numbers += (yield from subtask(gun_candidates_job(recipe, group, _GUN_SOUPS), 0, 0))[:_CANDIDATES]
    if numbers:
        soups, follower = (
            Batch.of([recipe.soup(number) for number in numbers]),
            Follower(World(recipe.rule), _GUN_BUDGET),
        )
        for number, outcome in zip(numbers, (yield from follower.outcomes_job(soups, _GUN_LIMIT)), strict=True):
            if any(species.kind is Kind.GUN and species not in found.species for species in outcome.species):
                found.note(number, outcome.species)
