"""The Game of Life on cubic, FCC and square lattices, in numpy alone."""

from . import presets
from .barriers import barrier, lift, sandwich
from .encounters import collisions
from .errors import BudgetError, LifeError
from .formats import read, write
from .history import History
from .lattices import CUBIC, FCC, SQUARE, SYMMETRIES, cubic
from .objects import census, split
from .pattern import Pattern
from .recognition import Kind, identify
from .region import Region
from .rules import Rule
from .soups import soup
from .spaces import Box, Slab, Space, Torus
from .species import Species
from .world import World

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
