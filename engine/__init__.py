"""The Game of Life on cubic, FCC and square lattices, in numpy alone."""

from . import presets
from .barriers import barrier, sandwich
from .errors import BudgetError, LifeError
from .history import History
from .lattices import CUBIC, FCC, SQUARE, SYMMETRIES, cubic
from .pattern import Pattern
from .rules import Rule
from .soups import soup
from .spaces import Box, Slab, Space, Torus
from .world import World

__all__ = [
    "CUBIC",
    "FCC",
    "SQUARE",
    "SYMMETRIES",
    "Box",
    "BudgetError",
    "History",
    "LifeError",
    "Pattern",
    "Rule",
    "Slab",
    "Space",
    "Torus",
    "World",
    "barrier",
    "cubic",
    "presets",
    "sandwich",
    "soup",
]
