"""The Game of Life on cubic, FCC and square lattices, in numpy alone.

Each name is imported on first use, so that a program starts no slower for what it does not need.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .analysis.objects import census, split
    from .analysis.recognition import Kind, identify
    from .analysis.species import Species
    from .barriers import barrier, lift, sandwich
    from .errors import BudgetError, LifeError
    from .formats import parse, read, write
    from .history import History
    from .lab.construction import construct
    from .lab.encounters import collisions
    from .lattices import CUBIC, FCC, SQUARE, SYMMETRIES, cubic
    from .library import presets
    from .pattern import Pattern
    from .region import Region
    from .rules import Rule
    from .seeds.soups import soup
    from .spaces import Box, Slab, Space, Torus
    from .world import World

_MODULES = {
    ".analysis.objects": ("census", "split"),
    ".analysis.recognition": ("Kind", "identify"),
    ".analysis.species": ("Species",),
    ".barriers": ("barrier", "lift", "sandwich"),
    ".errors": ("BudgetError", "LifeError"),
    ".formats": ("parse", "read", "write"),
    ".history": ("History",),
    ".lab.construction": ("construct",),
    ".lab.encounters": ("collisions",),
    ".lattices": ("CUBIC", "FCC", "SQUARE", "SYMMETRIES", "cubic"),
    ".library": ("presets",),
    ".pattern": ("Pattern",),
    ".region": ("Region",),
    ".rules": ("Rule",),
    ".seeds.soups": ("soup",),
    ".spaces": ("Box", "Slab", "Space", "Torus"),
    ".world": ("World",),
}

if not TYPE_CHECKING:  # or a misspelt name would pass

    def __getattr__(name: str) -> object:
        module = next((module for module, names in _MODULES.items() if name in names), None)
        if module is None:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # As `from module import name` does, which also finds a name that is itself a module.
        value = getattr(__import__(__name__ + module, fromlist=[name]), name)
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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
    "parse",
    "presets",
    "read",
    "sandwich",
    "soup",
    "split",
    "write",
]
