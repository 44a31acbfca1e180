"""What a scenario may say about how it is shown."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, fields
from numbers import Integral, Real
from typing import Any

from .errors import LifeError, is_whole

# For each hint: {value: tooltip}. Files store a choice by its position, so new ones go last.
CHOICES = {
    "shape": {
        "cube": "Bevelled cubes",
        "sphere": "Smooth spheres that touch their nearest neighbours",
        "dodecahedron": "Rhombic dodecahedra, which fill space on the FCC lattice",
        "points": "Blender's own points: spheres that take little memory, for a million cells and more",
        "object": "Any object of yours, fitted to the cell",
        "skin": "One smooth surface around all the cells",
    },
    "colour": {
        "age": "How many generations a cell has lived",
        "kind": "What a cell belongs to: a still life, an oscillator, a glider, or something still active",
        "state": "How far a cell has decayed, under a multi-state rule",
        "neighbours": "How many live neighbours a cell has",
        "height": "How high a cell is",
        "part": "Which part of the seed a cell descends from",
        "distance": "How far a cell is from the run's centre, compared with the others",
        "glider": "A colour for each glider and each part of the seed. They mix where they meet",
        "fate": "Whether a cell is about to survive, or to die lonely or crowded. Ghosts show those about to be born",
    },
    "palette": {
        "ember": "Gold through rose to indigo",
        "lagoon": "Mint through turquoise to deep blue",
        "safe": "Colours that stay apart under colour blindness",
        "dusk": "Apricot through rose to sky blue",
        "glacier": "Snow through ice to slate blue",
        "moss": "Straw through fern to pine",
        "terracotta": "Sand through brick to umber",
        "orchid": "Blush through magenta to violet",
        "sorbet": "Pastel lemon, peach, lilac and mint",
        "graphite": "One orange accent on greys",
        "brand": "Made from one or two colours of yours",
    },
    "look": {
        "studio": "Satin cells on a dark stage",
        "neon": "Glowing cells on black",
        "glass": "Tinted glass on a pale stage",
        "print": "Matt cells on white, for a figure",
        "clay": "Matt, neutral cells, of which the newborn glow",
    },
    "motion": {
        "grow": "A cell grows and shrinks where it stands",
        "bud": "A cell slides out of its parents, so that a glider crawls",
    },
    "direction": {
        "forward": "From the first generation to the last",
        "reverse": "From the last generation to the first",
        "ping-pong": "Forward and then back, which makes a loop",
    },
    "camera": {
        "orbit": "Circle the action, moving in and out to keep it large",
        "still": "Stand where the whole run can be seen",
        "follow": "Travel with a glider",
        "collision": "Watch the paths cross the frame, move in on the impact, and draw back to show all of them",
        "rise": "Open edge-on, and rise to look down, which suits barriers",
        "front": "Open among the gliders, and end square on what they build",
        "figure": "Stand still, where a row of phases reads from left to right",
    },
    "guide": {
        "floor": "A floor that marks the lattice and catches shadows",
        "lattice": "Lattice points all around, which show motion in any direction",
        "cage": "A floor, and a frame around the space or the run",
        "none": "Only the cells",
    },
    "slicer": {
        "box": "A box that takes away a corner",
        "plane": "A plane that takes away the upper half",
        "sweep": "A plane that sinks through the cells as the film plays",
    },
}
MAX_TRAILS = 200
RANGES = {
    "frames": (0.001, 1000),
    "trails": (0, MAX_TRAILS),
    "cutaway": (0, 1),
    "impact": (-1, 10**7),
    "ribbons": (0, 100_000),
    "skin_detail": (0.1, 1),
    "slow_motion": (1, 20),
    "hold_start": (0, 100_000),
    "hold_end": (0, 100_000),
    "duration": (0, 1_000_000),
    "depth_of_field": (0, 1),
    "caption_size": (0.25, 3),
    "explode": (0, 100),
}
_WHOLE = ("trails", "impact", "ribbons", "hold_start", "hold_end", "duration")
_TEXTS = ("heading", "subheading", "counter", "font", "brand", "colours")
_MOST_COLOURS = {"brand": 2, "colours": 32}
_WEB_COLOUR = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")


@dataclass(frozen=True, kw_only=True, repr=False)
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
    motion: str | None = None
    ribbons: int | None = None  # generations for which a glider's path shows
    flash: bool | None = None
    sheets: bool | None = None
    realize: bool | None = None
    skin_detail: float | None = None  # sites
    brand: str | None = None  # as `web_colours` reads it
    colours: str | None = None  # the same, one for each part
    subject: Sequence[Sequence[int]] | None = None  # two corners of the box that the move `front` ends on
    direction: str | None = None
    slow_motion: float | None = None  # how many times slower the impact is
    hold_start: int | None = None  # frames
    hold_end: int | None = None
    duration: int | None = None  # frames for the whole run; 0 leaves it to `frames`
    depth_of_field: float | None = None
    orthographic: bool | None = None
    heading: str | None = None
    subheading: str | None = None
    counter: str | None = None  # the word before the generation
    caption_size: float | None = None
    font: str | None = None  # a file
    explain: bool | Sequence[int] | None = None  # a site, or true for one that is worth explaining
    counts: bool | None = None
    slicer: str | None = None
    names_at: Sequence[Sequence[int]] | None = None  # for each part, the site at which its name is written
    explode: float | None = None  # sites between layers
    rule_card: bool | None = None
    labels: bool | None = None
    legend: bool | None = None
    graph: bool | None = None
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

    def __repr__(self) -> str:
        return f"ViewHints({', '.join(f'{name}={value!r}' for name, value in self.stated().items())})"

    def stated(self) -> dict[str, Any]:
        """The hints that are not None, by name."""
        values = vars(self)
        return {name: values[name] for name in (*values["_order"], *_NAMES) if values[name] is not None}


_NAMES = tuple(field.name for field in fields(ViewHints))


def web_colours(text: str) -> list[str]:
    """Colours as on the web, such as "#F60, #003366". Each comes back as six small digits."""
    found = [_WEB_COLOUR.fullmatch(word) for word in re.split(r"[\s,;]+", text.lower()) if word]
    if not all(found):
        raise LifeError(f'Colours are written as in "#ff6600 #003366", not "{text[:40]}"')
    return [re.sub(".", r"\g<0>\g<0>", each[1]) if len(each[1]) == 3 else each[1] for each in found if each]


def _is_list(value: object, length: int, holds: Callable[[object], bool]) -> bool:
    return isinstance(value, list | tuple) and len(value) == length and all(map(holds, value))


def _is_site(value: object) -> bool:
    return _is_list(value, 3, lambda number: is_whole(number, -(10**18), 10**18))


def _check(name: str, value: object) -> None:
    if name in CHOICES:
        if not isinstance(value, str) or value not in CHOICES[name]:
            raise LifeError(f'There is no {name} "{value}". Choose from {", ".join(CHOICES[name])}')
    elif name in RANGES:
        low, high = RANGES[name]
        wanted, number_type = ("whole number", Integral) if name in _WHOLE else ("number", Real)
        if not isinstance(value, number_type) or value < low or not value <= high:
            raise LifeError(f"The view's {name} is a {wanted} from {low} to {high}, not {value}")
    elif name in _TEXTS:
        if not isinstance(value, str):
            raise LifeError(f"The view's {name} is text in quotes, not {value}")
        if name in _MOST_COLOURS and not 1 <= len(web_colours(value)) <= _MOST_COLOURS[name]:
            raise LifeError(f"The view's {name} has 1 to {_MOST_COLOURS[name]} colours, not {len(web_colours(value))}")
    elif name == "explain":
        if not isinstance(value, bool) and not _is_site(value):
            raise LifeError(f"The view's explain is true, or a site such as [0, 2, -1], not {value!r:.40}")
    elif name == "names_at":
        if not isinstance(value, list | tuple) or not all(map(_is_site, value)):
            raise LifeError(f"The view's names_at is a site for each part, as in [[0, 0, -4]], not {value!r:.40}")
    elif name == "subject":
        if not _is_list(value, 2, _is_site):
            raise LifeError(f"The view's subject is two corners, as in [[0, 0, 0], [40, 1, 9]], not {value!r:.40}")
    elif not isinstance(value, bool):
        raise LifeError(f"The view's {name} is true or false, not {value}")
