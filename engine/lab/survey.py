"""Many soups at once: what they leave, and what that says of the rule."""

from __future__ import annotations

from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral

import numpy as np

from ..analysis.species import Species
from ..batch import Batch
from ..errors import LifeError
from ..jobs import Job, finish
from ..packing import unravel
from ..pattern import Pattern
from ..rules import Rule
from ..seeds.soups import soup, symmetrised
from .parallel import parallel_job
from .settling import Fate, check_search_limits, settle_job

SOUPS, SIZE, DENSITY = 20_000, 6, 0.3
DEFAULT_LIMIT = 2000  # generations
SPARE_CELLS = 2000  # the usual budget is this many cells more than would fill a soup's block
MAX_SOUPS = 10**9
MAX_SIZE = 64
_PORTION_SITES = 2**21  # in the soups of one job
_PORTION_SOUPS = 8192


@dataclass(frozen=True)
class Recipe:
    """An endless, seeded series of soups, each a cube (on the square lattice, a square) of side `size`."""

    rule: Rule
    size: int
    density: float
    seed: int
    symmetry: str = "none"

    @property
    def sites(self) -> int:
        return int(self.size ** (2 if self.rule.lattice.flat else 3))

    @property
    def portion_size(self) -> int:
        """How many soups are made, and run, together."""
        return min(_PORTION_SOUPS, _PORTION_SITES // (self.sites * (self.size if self.rule.lattice.flat else 1)))

    def __post_init__(self) -> None:
        if not isinstance(self.size, Integral) or not 1 <= self.size <= MAX_SIZE:
            raise LifeError(f"The size of a soup in a survey is a whole number from 1 to {MAX_SIZE}, not {self.size}")
        self.batch(0, 1)  # which refuses a bad density, seed or symmetry

    def batch(self, portion: int, count: int) -> Batch:
        """The first soups of a portion, cut from one long one."""
        lattice, side = self.rule.lattice, self.size
        block = (side, side, 1 if lattice.flat else side)
        sides = (count * side, *block[1:])
        grids = soup(sides, self.density, self.seed << 32 | portion, lattice).grid((0, 0, 0), sides).reshape(-1, *block)
        grids = symmetrised(grids, self.symmetry, lattice)
        rows = unravel(np.flatnonzero(grids != 0), grids.shape)
        if lattice.is_fcc:
            rows[1] += rows[0] * side & 1  # a block that was cut at an odd x
        return Batch.from_cells(rows[0], rows[1:], np.ones(rows.shape[1], np.uint8))

    def soup(self, number: int) -> Pattern:
        if not 0 <= number < MAX_SOUPS:
            raise LifeError(f"Soups are numbered from 0 to {MAX_SOUPS - 1:,}, so there is no {number}")
        portion, place = divmod(number, self.portion_size)
        soups = self.batch(portion, place + 1)
        return soups.pattern(len(soups) - 1) if place in soups.ids[-1:] else Pattern()


@dataclass
class Survey:
    """`species` counts objects, and `found_in` the soups that left any; `first` is the number of the first of those.

    Only soups that settled are looked into. `recipe.soup(number)` gives any soup again.
    """

    recipe: Recipe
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

    def add(self, later: Survey) -> None:
        self.first = later.first | self.first
        for name in ("soups", "died", "settled", "grew", "unsettled", "with_gliders", "species", "found_in"):
            setattr(self, name, getattr(self, name) + getattr(later, name))


def survey(
    rule: Rule,
    soups: int = SOUPS,
    size: int = SIZE,
    density: float = DENSITY,
    seed: int = 0,
    symmetry: str = "none",
    limit: int = DEFAULT_LIMIT,
    budget: int | None = None,
    executor: Executor | None = None,
) -> Survey:
    """Run soups in unbounded space, each for up to `limit` generations and `budget` cells, and tally what is left."""
    return finish(surveying(Recipe(rule, size, density, seed, symmetry), soups, limit, budget, executor))


def surveying(
    recipe: Recipe, soups: int, limit: int = DEFAULT_LIMIT, budget: int | None = None, executor: Executor | None = None
) -> Job[Survey]:
    """`survey` as a job."""
    check_soup_count(soups)
    budget = SPARE_CELLS + recipe.sites if budget is None else budget
    check_search_limits(limit, budget)
    total = Survey(recipe)
    work = partial(_tally_job, recipe, soups, limit, budget)
    yield from parallel_job(work, range(-(-soups // recipe.portion_size)), total.add, executor)
    return total


def check_soup_count(soups: int) -> None:
    if not isinstance(soups, Integral) or not 1 <= soups <= MAX_SOUPS:
        raise LifeError(f"The number of soups is a whole number from 1 to {MAX_SOUPS:,}, not {soups}")


def _tally_job(recipe: Recipe, soups: int, limit: int, budget: int, portion: int) -> Job[Survey]:
    count = min(recipe.portion_size, soups - portion * recipe.portion_size)
    endings = yield from settle_job(recipe.batch(portion, count), count, recipe.rule, limit, budget)
    tally = Survey(recipe, count, *np.bincount(endings.fates, minlength=len(Fate)).tolist())
    for number in sorted(endings.relics):
        left = [relic.species for relic in endings.relics[number]]
        tally.with_gliders += any(any(species.displacement) for species in left)
        for species in left:
            tally.species[species] += 1
        for species in dict.fromkeys(left):
            tally.found_in[species] += 1
            tally.first.setdefault(species, portion * recipe.portion_size + number)
    return tally
