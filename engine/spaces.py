"""Where cells may live: everywhere, in a box, on a torus, or between endless barriers."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .errors import LifeError, is_whole
from .lattices import Array
from .rules import Rule

MAX_SIDE = 1_000_000
BARRIER_RULE = Rule.parse("5766")
CONWAY = Rule.parse("B3/S23")  # what runs between barriers four planes apart


@dataclass(frozen=True)
class Space:
    """Unbounded space. In the other spaces, an axis with a side holds the sites 0 to side - 1."""

    wraps: ClassVar[bool] = False

    @property
    def sides(self) -> tuple[int | None, ...]:
        return None, None, None

    def check(self, rule: Rule) -> None:
        """Refuse a rule that cannot run here."""

    def holds(self, cells: Array) -> Array:
        """For each row of an (n, 3) array, whether it lies in this space."""
        inside = np.ones(len(cells), bool)
        for column, side in zip(cells.T, self.sides, strict=True):
            if side:
                inside &= (column >= 0) & (column < side)
        return inside

    @staticmethod
    def parse(text: str) -> Space:
        """Read `unbounded`, `box 40x40x20`, `torus 64` (a cube), `torus 64x48` (flat) or `slab 6`."""
        if not isinstance(text, str):
            raise LifeError(f'A space is text such as "torus 64", or a Box, Torus, Slab or Region, not {text!r:.40}')
        words = re.sub("[x\u00d7,:()]", " ", re.sub(r"^\s*box", "walls", text.lower())).split()
        if words in ([], ["unbounded"]):
            return UNBOUNDED
        name, numbers = words[0], [int(word) for word in words[1:] if re.fullmatch(r"\d{1,18}", word)]
        if len(numbers) == len(words) - 1:
            if name in ("walls", "torus") and 1 <= len(numbers) <= 3:
                return (Box if name == "walls" else Torus)(*(numbers * 3 if len(numbers) == 1 else numbers))
            if name == "slab" and len(numbers) == 1:
                return Slab(*numbers)
        raise LifeError(f'"{text[:60]}" is no space. Try unbounded, box 40x40x20, torus 64 or slab 4')

    def __str__(self) -> str:
        return "unbounded"


@dataclass(frozen=True)
class Finite(Space):
    """A space with three sides."""

    width: int
    height: int
    depth: int = 1

    def __post_init__(self) -> None:
        if not all(is_whole(side, 1, MAX_SIDE) for side in self.sides):
            raise LifeError(f"The sides of a space are whole numbers from 1 to {MAX_SIDE:,}")

    @property
    def sides(self) -> tuple[int, int, int]:
        return self.width, self.height, self.depth

    def __str__(self) -> str:
        return f"{type(self).__name__.lower()} {self.width}x{self.height}x{self.depth}"


class Box(Finite):
    """Nothing is ever born beyond its walls."""


class Torus(Finite):
    """Each face is joined to the opposite one."""

    wraps = True

    def check(self, rule: Rule) -> None:
        if rule.lattice.is_fcc and any(side % 2 for side in self.sides):
            raise LifeError(f"A torus on the FCC lattice needs even sides, which {self} has not")


@dataclass(frozen=True)
class Slab(Space):
    """The `gap` planes between two endless time-space barriers, under rule 5766.

    Nothing is born in the plane beside a barrier, so life holds the planes z = 0 to gap - 3,
    exactly as between dead walls. The barriers themselves lie at z = -2 and z = gap - 1.
    """

    gap: int = 4

    def __post_init__(self) -> None:
        if not is_whole(self.gap, 3, MAX_SIDE):
            raise LifeError(f"The gap between barriers is 3 to {MAX_SIDE:,} whole planes, not {self.gap}")

    @property
    def sides(self) -> tuple[None, None, int]:
        return None, None, self.gap - 2

    def check(self, rule: Rule) -> None:
        if rule != BARRIER_RULE:
            raise LifeError(f"Time-space barriers hold under rule 5766 only, not {rule}")

    def __str__(self) -> str:
        return f"slab {self.gap}"


UNBOUNDED = Space()
