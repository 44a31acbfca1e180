"""What a survey found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..analysis.censuses import Census
from ..analysis.recognition import LIMIT, Kind, identifying
from ..analysis.species import Species
from ..display.tables import ShownAsTable, Table, counted
from ..jobs import Job, subtask
from ..lattices import Array
from ..world import World
from .settling import Fate
from .soup_series import AnyRecipe

COUNTS = ("soups", "died", "settled", "grew", "unsettled", "with_gliders")
SLOWEST = 16  # soups that are remembered for having taken longest


class Lifespan(NamedTuple):
    generations: int
    soup: int  # its number


@dataclass(repr=False)
class Survey(ShownAsTable):
    """`species` counts objects, and `found_in` the soups that left any; `first` is the number of the first of those.

    `recipe.soup(number)` gives any soup again. The `slowest` have the checkpoints at which their ends were seen.
    """

    recipe: AnyRecipe
    soups: int = 0
    died: int = 0
    settled: int = 0
    grew: int = 0  # past the budget, or for ever
    unsettled: int = 0  # at the limit
    with_gliders: int = 0
    species: Counter[Species] = field(default_factory=Census)
    found_in: Counter[Species] = field(default_factory=Counter)
    first: dict[Species, int] = field(default_factory=dict)
    slowest: list[Lifespan] = field(default_factory=list)

    @staticmethod
    def of(recipe: AnyRecipe, numbers: range, fates: Array, ages: Array) -> Survey:
        """For the soups with these numbers, before any of their objects is noted."""
        found = Survey(recipe, len(numbers), *np.bincount(fates, minlength=len(Fate)).tolist())
        ended = np.flatnonzero(fates <= Fate.SETTLED)
        last = ended[np.argsort(-ages[ended], kind="stable")[:SLOWEST]]
        found.slowest = [Lifespan(int(ages[place]), numbers[place]) for place in last.tolist()]
        return found

    @property
    def gliders(self) -> list[Species]:
        """The commonest first."""
        return self._of_kinds(Kind.GLIDER)

    @property
    def guns(self) -> list[Species]:
        return self._of_kinds(Kind.GUN)

    @property
    def puffers(self) -> list[Species]:
        """Rakes are among them."""
        return self._of_kinds(Kind.PUFFER, Kind.RAKE)

    def _table(self) -> Table:
        fates = f"{self.died:,} died, {self.settled:,} settled, {self.grew:,} grew, {self.unsettled:,} unsettled"
        title = f"{counted(self.soups, 'soup')} under {self.recipe.rule.name}: {fates}"
        rows = (
            (count, self.found_in[one], self.first[one], one.population, one.name or one.code, one.description)
            for one, count in self.species.most_common()
        )
        heading = "Count", "Soups", "First", "Cells", "Species", "Kind"
        return Table(f"{title}; {self.with_gliders:,} left a glider", heading, rows, len(self.species))

    def _of_kinds(self, *kinds: Kind) -> list[Species]:
        return [species for species, _ in self.species.most_common() if species.kind in kinds]

    def note(self, number: int, left: Counter[Species]) -> None:
        """Count what a soup left."""
        self.with_gliders += any(species.kind is Kind.GLIDER for species in left)
        self.species.update(left)
        self.found_in.update(left.keys())
        self._note_first((species, number) for species in left)

    def add(self, other: Survey) -> None:
        """Count other soups of the same recipe too."""
        for name in COUNTS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.species.update(other.species)
        self.found_in.update(other.found_in)
        self._note_first(other.first.items())
        self.slowest = sorted(self.slowest + other.slowest, key=lambda one: (-one.generations, one.soup))[:SLOWEST]

    def _note_first(self, numbers: Iterable[tuple[Species, int]]) -> None:
        for species, number in numbers:
            self.first[species] = min(number, self.first.get(species, number))


def record_job(found: Survey) -> Job[Lifespan | None]:
    """The longest exact lifespan among the `slowest` soups, as `identify` gives it."""
    record, world = None, World(found.recipe.rule)
    for done, (age, number) in enumerate(found.slowest):
        if record and record.generations >= age:
            break
        job = identifying(found.recipe.soup(number), world, max(LIMIT, age))
        identity = yield from subtask(job, done / SLOWEST, (done + 1) / SLOWEST)
        if identity.settles > (record.generations if record else 0):
            record = Lifespan(identity.settles, number)
    return record
