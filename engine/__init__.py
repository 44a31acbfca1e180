"""The Game of Life on cubic, FCC and square lattices, in numpy alone."""

from typing import TYPE_CHECKING

from .analysis.objects import census, split
from .analysis.recognition import Kind, identify
from .analysis.species import Species
from .barriers import barrier, lift, sandwich
from .errors import BudgetError, LifeError
from .formats import read, write
from .history import History
from .lab.encounters import collisions
from .lattices import CUBIC, FCC, SQUARE, SYMMETRIES, cubic
from .library import presets
from .pattern import Pattern
from .region import Region
from .rules import Rule
from .seeds.soups import soup
from .spaces import Box, Slab, Space, Torus
from .world import World

if TYPE_CHECKING:
    from .lab.construction import construct
else:

    def __getattr__(name: str) -> object:
        """`construct` is imported on first use, so that no command starts the slower for it."""
        if name != "construct":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .lab.construction import construct

        return construct


__all__ = [
    "CUBIC",
    "FCC",
    "SQUARE",
    "SYMMETRIES",
    "Box",
    "BudgetError",
    "History",
    "Kind",
    "LifeError",
    "Pattern",
    "Region",
    "Rule",
    "Slab",
    "Space",
    "Species",
    "Torus",
    "World",
    "barrier",
    "census",
    "collisions",
    "construct",
    "cubic",
    "identify",
    "lift",
    "presets",
    "read",
    "sandwich",
    "soup",
    "split",
    "write",
]
