"""What a scenario may say about how it is shown."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, fields
from numbers import Integral, Real
from typing import Any

from .errors import LifeError

# For each hint: {value: tooltip}. Files store a choice by its position, so new ones go last.
CHOICES = {
    "shape": {
        "cube": "Bevelled cubes",
        "sphere": "Smooth spheres that touch their nearest neighbours",
        "dodecahedron": "Rhombic dodecahedra, which fill space on the FCC lattice",
        "points": "Blender's own points: spheres that take little memory, for a million cells and more",
        "object": "Any object of yours, fitted to the cell",
    },
    "colour": {
        "age": "How many generations a cell has lived",
        "kind": "What a cell belongs to: a still life, an oscillator, a glider, or something still active",
        "state": "How far a cell has decayed, under a multi-state rule",
        "neighbours": "How many live neighbours a cell has",
        "height": "How high a cell is",
        "part": "Which part of the seed a cell descends from",
    },
    "palette": {
        "ember": "Gold through rose to indigo",
        "lagoon": "Mint through turquoise to deep blue",
        "safe": "Colours that stay apart under colour blindness",
    },
    "look": {
        "studio": "Satin cells on a dark stage",
        "neon": "Glowing cells on black",
        "glass": "Tinted glass on a pale stage",
        "print": "Matt cells on white, for a figure",
    },
    "camera": {
        "orbit": "Circle the action, moving in and out to keep it large",
        "still": "Stand where the whole run can be seen",
        "follow": "Travel with a glider",
        "collision": "Watch from where every path is clear, move in, and slow time at the impact",
    },
    "guide": {
        "floor": "A floor that marks the lattice and catches shadows",
        "lattice": "Lattice points all around, which show motion in any direction",
        "cage": "A floor, and a frame around the space or the run",
        "none": "Only the cells",
    },
}
MAX_TRAILS = 200
_RANGES = {"frames": (0.001, 1000), "trails": (0, MAX_TRAILS), "cutaway": (0, 1), "impact": (-1, 10**7)}


@dataclass(frozen=True, kw_only=True)
class ViewHints:
    """A preset's [view]. A hint that is None is not stated, and `film.view.View.of` chooses for it."""

    shape: str | None = None
    colour: str | None = None
    camera: str | None = None
    frames: float | None = None  # for each generation
    trails: int | None = None
    palette: str | None = None
    look: str | None = None
    guide: str | None = None
    impact: int | None = None  # the generation of a collision
    bonds: bool | None = None
    stack: bool | None = None
    cutaway: float | None = None
    captions: bool | None = None
    loop: bool | None = None
    blur: bool | None = None
    heavy: bool | None = None  # a remark that the run is slow to simulate; it changes nothing that is shown
    # No hint: it lets a file be written back with its hints in their own order. `replace` passes it on.
    _order: InitVar[tuple[str, ...]] = ()

    def __post_init__(self, _order: tuple[str, ...]) -> None:
        vars(self)["_order"] = _order
        for name, value in self.stated().items():
            if name != "heavy":
                _check(name, value)

    @staticmethod
    def of(table: Mapping[str, Any]) -> ViewHints:
        """From names and values, as a file holds them. The inverse of `stated`."""
        for name in table:
            if name not in _NAMES:
                shown = ", ".join(known for known in _NAMES if known != "heavy")
                raise LifeError(f'A view has no "{name}". It has {shown}')
        return ViewHints(**table, _order=tuple(table))

    def stated(self) -> dict[str, Any]:
        """The hints that are not None, by name."""
        values = vars(self)
        return {name: values[name] for name in (*values["_order"], *_NAMES) if values[name] is not None}


_NAMES = tuple(field.name for field in fields(ViewHints))


def _check(name: str, value: object) -> None:
    if name in CHOICES:
        if not isinstance(value, str) or value not in CHOICES[name]:
            raise LifeError(f'There is no {name} "{value}". Choose from {", ".join(CHOICES[name])}')
    elif name in _RANGES:
        low, high = _RANGES[name]
        wanted, number_type = ("whole number", Integral) if name in ("trails", "impact") else ("number", Real)
        if not isinstance(value, number_type) or value < low or not value <= high:
            raise LifeError(f"The view's {name} is a {wanted} from {low} to {high}, not {value}")
    elif not isinstance(value, bool):
        raise LifeError(f"The view's {name} is true or false, not {value}")
