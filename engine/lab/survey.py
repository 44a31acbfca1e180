"""Many soups at once: what they leave, and what that says of the rule."""

from collections import Counter
from concurrent.futures import Executor
from functools import partial
from numbers import Integral

from ..analysis.species import Species
from ..errors import LifeError
from ..jobs import Job, finish, subtask
from ..rules import Rule
from ..world import World
from .following import Follower
from .parallel import parallel_job
from .settling import MAX_HELD, check_search_limits, settle_job
from .sieve import Sifted, sift_job
from .soup_series import MAX_SOUPS, AnyRecipe, GroupRecipe, Recipe, recipe_for
from .survey_results import Survey
from .tallies import Tally

__all__ = ["Recipe", "Survey", "survey", "surveying"]

SOUPS = 20_000
DEFAULT_LIMIT = 2000  # generations
SPARE_CELLS = 2000  # the usual budget is this many cells more than would fill a soup's block
GROUP_LIMIT = 480
GROUP_BUDGET = 400, 100  # cells, and more for each symmetry in the group
_FIRST_FOLLOWED = 32  # soups at once; later batches are larger, since much is known by then


def survey(
    rule: Rule,
    soups: int = SOUPS,
    size: int | None = None,
    density: float | None = None,
    seed: int = 0,
    symmetry: str = "none",
    limit: int | None = None,
    budget: int | None = None,
    executor: Executor | None = None,
    tally: Tally | None = None,
) -> Survey:
    """Run soups in unbounded space, each for up to `limit` generations and `budget` cells, and count what is left.

    With a `tally`, the soups that it has are not run again, and all that it has for this seed are counted.
    """
    return finish(surveying(recipe_for(rule, size, density, seed, symmetry), soups, limit, budget, executor, tally))


def surveying(
    recipe: AnyRecipe,
    soups: int,
    limit: int | None = None,
    budget: int | None = None,
    executor: Executor | None = None,
    tally: Tally | None = None,
) -> Job[Survey]:
    """`survey` as a job."""
    check_soup_count(soups)
    check_search_limits(1 if limit is None else limit, 1 if budget is None else budget)
    work = partial(portion_job, recipe, soups, limit, budget)
    if tally is None:
        total = Survey(recipe)
        yield from parallel_job(work, recipe.portions(soups), total.add, executor)
        return total

    def is_done(portion: int, found: Survey) -> bool:
        return found.soups >= len(recipe.numbers(portion, soups))

    settings = {"search": "survey", "rule": str(recipe.rule), "size": recipe.size, "density": recipe.density}
    settings |= {"symmetry": recipe.symmetry, "limit": limit, "budget": budget}
    yield from tally.fill_job(settings, recipe.seed, recipe.portions(soups), work, is_done, executor)
    return next(found for found in tally.surveys() if found.recipe.seed == recipe.seed)


def check_soup_count(soups: int) -> None:
    if not isinstance(soups, Integral) or not 1 <= soups <= MAX_SOUPS:
        raise LifeError(f"The number of soups is a whole number from 1 to {MAX_SOUPS:,}, not {soups}")


def portion_job(recipe: AnyRecipe, soups: int, limit: int | None, budget: int | None, portion: int) -> Job[Survey]:
    """The survey of one portion of the first `soups`."""
    numbers = recipe.numbers(portion, soups)
    if isinstance(recipe, Recipe):
        return _settled_job(recipe, portion, numbers, limit or DEFAULT_LIMIT, budget or SPARE_CELLS + recipe.sites)
    budget = budget or GROUP_BUDGET[0] + GROUP_BUDGET[1] * len(recipe.group(portion).symmetries)
    return _sifted_job(recipe, numbers, limit or GROUP_LIMIT, budget)


def _settled_job(recipe: Recipe, portion: int, numbers: range, limit: int, budget: int) -> Job[Survey]:
    endings = yield from settle_job(recipe.batch(portion, len(numbers)), len(numbers), recipe.rule, limit, budget)
    found = Survey.of(recipe, numbers, endings.fates, endings.ages)
    for place in sorted(endings.relics):
        found.note(numbers[place], Counter(relic.species for relic in endings.relics[place]))
    return found


def sift_soups_job(recipe: GroupRecipe, first: int, count: int, limit: int = GROUP_LIMIT) -> Job[Sifted]:
    """Sift the soups of one group, from number `first` on."""
    return sift_job(recipe.words(first, count), count, recipe.group(first), recipe.rule, limit)


def _sifted_job(recipe: GroupRecipe, numbers: range, limit: int, budget: int) -> Job[Survey]:
    sifted = yield from subtask(sift_soups_job(recipe, numbers[0], len(numbers), limit), 0, 0.5)
    follower, count = Follower(World(recipe.rule), budget), sifted.count_left()
    left: dict[int, Counter[Species]] = {}
    for soups in sifted.rest(_FIRST_FOLLOWED, max(1, MAX_HELD // max(budget, 2000))):
        job = follower.outcomes_job(soups, limit - sifted.ages[soups.ids])
        outcomes = yield from subtask(job, (1 + len(left) / count) / 2, (1 + (len(left) + len(soups)) / count) / 2)
        for place, outcome in zip(soups.ids.tolist(), outcomes, strict=True):
            sifted.fates[place], left[place] = outcome.fate, outcome.species
            sifted.ages[place] += outcome.age
    found = Survey.of(recipe, numbers, sifted.fates, sifted.ages)
    for place in sorted(left):
        found.note(numbers[place], left[place])
    return found
