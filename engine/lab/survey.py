"""Many soups at once: what they leave, and what that says of the rule."""

from __future__ import annotations

from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral

import numpy as np

from ..analysis.species import Species
from ..batch import Batch
from ..errors import LifeError
from ..jobs import Job, finish, subtask
from ..rules import Rule
from ..seeds.soups import MIRRORS
from ..seeds.symmetric_soups import soup_ball
from ..world import World
from .following import follow_job
from .parallel import parallel_job
from .settling import Fate, check_search_limits, settle_job
from .sieve import sift_job
from .soup_series import MAX_SOUPS, GroupRecipe
from .soup_series import Recipe as Recipe

SOUPS, SIZE, DENSITY = 20_000, 6, 0.3
DEFAULT_LIMIT = 2000  # generations
SPARE_CELLS = 2000  # the usual budget is this many cells more than would fill a soup's block
GROUP_SIZE, GROUP_LIMIT = 10, 480
GROUP_BUDGET = 400, 100  # cells, and more for each symmetry in the group


@dataclass
class Survey:
    """`species` counts objects, and `found_in` the soups that left any; `first` is the number of the first of those.

    Only soups that settled are looked into. `recipe.soup(number)` gives any soup again.
    """

    recipe: Recipe | GroupRecipe
    soups: int = 0
    died: int = 0
    settled: int = 0
    grew: int = 0  # past the budget
    unsettled: int = 0  # at the limit
    with_gliders: int = 0
    species: Counter[Species] = field(default_factory=Counter)
    found_in: Counter[Species] = field(default_factory=Counter)
    first: dict[Species, int] = field(default_factory=dict)

    @property
    def gliders(self) -> list[Species]:
        """The commonest first."""
        return [species for species, _ in self.species.most_common() if species.speed]

    def note(self, number: int, left: Counter[Species]) -> None:
        """Count what a soup left. Soups are noted in the order of their numbers."""
        self.with_gliders += any(any(species.displacement) for species in left)
        for species, count in left.items():
            self.species[species] += count
            self.found_in[species] += 1
            self.first.setdefault(species, number)

    def add(self, later: Survey) -> None:
        for species, number in later.first.items():
            self.first[species] = min(number, self.first.get(species, number))
        for name in ("soups", "died", "settled", "grew", "unsettled", "with_gliders", "species", "found_in"):
            setattr(self, name, getattr(self, name) + getattr(later, name))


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
) -> Survey:
    """Run soups in unbounded space, each for up to `limit` generations and `budget` cells, and tally what is left."""
    return finish(surveying(recipe_for(rule, size, density, seed, symmetry), soups, limit, budget, executor))


def recipe_for(rule: Rule, size: int | None, density: float | None, seed: int, symmetry: str) -> Recipe | GroupRecipe:
    """`symmetry` is one of `MIRRORS`, or what `chosen_groups` takes."""
    if isinstance(symmetry, str) and symmetry not in MIRRORS:
        return GroupRecipe(rule, GROUP_SIZE if size is None else size, density, seed, symmetry)
    return Recipe(rule, SIZE if size is None else size, DENSITY if density is None else density, seed, symmetry)


def surveying(
    recipe: Recipe | GroupRecipe,
    soups: int,
    limit: int | None = None,
    budget: int | None = None,
    executor: Executor | None = None,
) -> Job[Survey]:
    """`survey` as a job."""
    check_soup_count(soups)
    check_search_limits(1 if limit is None else limit, 1 if budget is None else budget)
    total = Survey(recipe)
    yield from parallel_job(
        partial(portion_job, recipe, soups, limit, budget), recipe.portions(soups), total.add, executor
    )
    return total


def check_soup_count(soups: int) -> None:
    if not isinstance(soups, Integral) or not 1 <= soups <= MAX_SOUPS:
        raise LifeError(f"The number of soups is a whole number from 1 to {MAX_SOUPS:,}, not {soups}")


def portion_job(
    recipe: Recipe | GroupRecipe, soups: int, limit: int | None, budget: int | None, portion: int
) -> Job[Survey]:
    """The survey of one portion of the first `soups`."""
    numbers = recipe.numbers(portion, soups)
    if isinstance(recipe, GroupRecipe):
        budget = budget or GROUP_BUDGET[0] + GROUP_BUDGET[1] * len(recipe.group(portion).symmetries)
        return _sifted_job(recipe, portion, numbers, limit or GROUP_LIMIT, budget)
    return _settled_job(recipe, portion, numbers, limit or DEFAULT_LIMIT, budget or SPARE_CELLS + recipe.sites)


def _settled_job(recipe: Recipe, portion: int, numbers: range, limit: int, budget: int) -> Job[Survey]:
    endings = yield from settle_job(recipe.batch(portion, len(numbers)), len(numbers), recipe.rule, limit, budget)
    found = Survey(recipe, len(numbers), *np.bincount(endings.fates, minlength=len(Fate)).tolist())
    for place in sorted(endings.relics):
        found.note(numbers[place], Counter(relic.species for relic in endings.relics[place]))
    return found


def _sifted_job(recipe: GroupRecipe, portion: int, numbers: range, limit: int, budget: int) -> Job[Survey]:
    words, home = recipe.words(portion, len(numbers)), soup_ball(recipe.group(portion), recipe.size)
    sifted = yield from subtask(sift_job(words, len(numbers), home, recipe.rule, limit), 0, 0.6)
    rest, left = Batch.joined(sifted.rest), {}
    if len(rest):
        # Many soups come to the same form, and only one of them is followed.
        _, examples, forms = np.unique(rest.hashes, return_index=True, return_inverse=True)
        distinct = replace(rest.take(examples), ids=np.arange(len(examples), dtype=np.int64))
        job = follow_job(distinct, World(recipe.rule), limit - int(sifted.ages[rest.ids].min()), budget)
        followed = yield from subtask(job, 0.6, 1)
        sifted.fates[rest.ids] = followed.fates[forms]
        sifted.ages[rest.ids] += followed.ages[forms]
        left = {place: followed.species[form] for place, form in zip(rest.ids.tolist(), forms.tolist(), strict=True)}
    found = Survey(recipe, len(numbers), *np.bincount(sifted.fates, minlength=len(Fate)).tolist())
    for place in sorted(left):
        found.note(numbers[place], left[place])
    return found
