"""The two kinds of endless, numbered series of soups that a survey runs. Both are made a *portion* at a time."""

from bisect import bisect_right
from dataclasses import dataclass
from numbers import Integral
from typing import TypeAlias

import numpy as np

from ..batch import Batch
from ..errors import LifeError
from ..lattices import Array
from ..packing import unravel
from ..pattern import Pattern
from ..rules import Rule
from ..seeds.soups import MIRRORS, soup, symmetrised
from ..seeds.symmetric_soups import BLOCK, WORD, soup_ball, symmetric_soups
from ..steppers.orbits import lane_states
from ..symmetry_groups import Group, chosen_groups

SIZE, DENSITY = 6, 0.3
GROUP_SIZE = 10
MAX_SOUPS = 10**9
MAX_SIZE = 64
MAX_GROUP_SIZE = 16
_PORTION_SITES = 2**21  # in the soups of one job
_PORTION_SOUPS = 8192
# A group's first portions are short, so that finds come soon. In 2D all are, since each soup lives far longer.
_FIRST_PLACES = 0, 1024, 8192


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
        _check_size(self.size, MAX_SIZE)
        self.batch(0, 1)  # which refuses a bad density, seed or symmetry

    def portions(self, soups: int) -> range:
        return range(-(-soups // self.portion_size))

    def numbers(self, portion: int, soups: int) -> range:
        """Those of a portion's soups that are among the first `soups`."""
        return range(soups)[portion * self.portion_size :][: self.portion_size]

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
        _check_number(number)
        portion, place = divmod(number, self.portion_size)
        soups = self.batch(portion, place + 1)
        return soups.pattern(len(soups) - 1) if place in soups.ids[-1:] else Pattern()


@dataclass(frozen=True)
class GroupRecipe:
    """Soups that take the `groups` of `symmetry` in turn, in boxes with sides of up to `size`.

    Without a `density`, that varies too. A group has the same soups whichever others are chosen.
    """

    rule: Rule
    size: int
    density: float | None
    seed: int
    symmetry: str

    def __post_init__(self) -> None:
        _check_size(self.size, MAX_GROUP_SIZE)
        soup(1, self.density, self.seed)  # which refuses a bad density or seed
        if not isinstance(self.symmetry, str):
            raise LifeError(f'A symmetry is text such as "any" or "C4v", not {self.symmetry!r:.40}')
        chosen_groups(self.symmetry, self.rule.lattice)

    @property
    def groups(self) -> tuple[Group, ...]:
        return chosen_groups(self.symmetry, self.rule.lattice)

    def group(self, number: int) -> Group:
        """That of a soup, or of a portion."""
        return self.groups[number % len(self.groups)]

    def _first_of(self, turn: int) -> int:
        """The place, in its group's own series, of the first soup of each portion in this turn."""
        if self.rule.lattice.flat:
            return turn * _FIRST_PLACES[1]
        return _FIRST_PLACES[turn] if turn < len(_FIRST_PLACES) else (turn + 1 - len(_FIRST_PLACES)) * BLOCK

    def portions(self, soups: int) -> range:
        count = len(self.groups)
        last = bisect_right(range(MAX_SOUPS), (soups - 1) // count, key=self._first_of) - 1
        return range(last * count + min(count, soups - self._first_of(last) * count))

    def numbers(self, portion: int, soups: int) -> range:
        """Those of a portion's soups that are among the first `soups`."""
        turn, group = divmod(portion, len(self.groups))
        return range(group, soups, len(self.groups))[self._first_of(turn) : self._first_of(turn + 1)]

    def words(self, first: int, count: int) -> Array:
        """Soups of one group and block from number `first` on, as `symmetric_soups` gives them."""
        return symmetric_soups(self.group(first), self.size, self.density, self.seed, first // len(self.groups), count)

    def soup(self, number: int) -> Pattern:
        _check_number(number)
        lane = np.array([number // len(self.groups) % WORD], np.int64)
        words = self.words(number - int(lane[0]) * len(self.groups), WORD)
        soups = soup_ball(self.group(number), self.size).unfolded(lane_states(words[None], lane), lane)
        return soups.pattern(0) if len(soups) else Pattern()


AnyRecipe: TypeAlias = Recipe | GroupRecipe


def recipe_for(rule: Rule, size: int | None, density: float | None, seed: int, symmetry: str) -> AnyRecipe:
    """`symmetry` is one of `MIRRORS`, or what `chosen_groups` takes."""
    if isinstance(symmetry, str) and symmetry not in MIRRORS:
        return GroupRecipe(rule, GROUP_SIZE if size is None else size, density, seed, symmetry)
    return Recipe(rule, SIZE if size is None else size, DENSITY if density is None else density, seed, symmetry)


def _check_size(size: int, most: int) -> None:
    if not isinstance(size, Integral) or not 1 <= size <= most:
        raise LifeError(f"The size of a soup in a survey is a whole number from 1 to {most}, not {size}")


def _check_number(number: int) -> None:
    if not 0 <= number < MAX_SOUPS:
        raise LifeError(f"Soups are numbered from 0 to {MAX_SOUPS - 1:,}, so there is no {number}")
