"""How a run is shown: a scenario's hints, checked, with a good default for each that it leaves out."""

from __future__ import annotations

from dataclasses import dataclass, fields
from math import ceil
from typing import Any

from ..errors import LifeError
from ..hints import CHOICES, MAX_TRAILS
from ..scenario import Scenario

MANY_CELLS = 300_000  # above this, instances take Cycles gigabytes
_RANGES = {"frames": (0.001, 1000), "trails": (0, MAX_TRAILS), "cutaway": (0, 1), "impact": (-1, 10**7)}


@dataclass(frozen=True)
class View:
    shape: str
    colour: str
    camera: str
    frames: float
    trails: int
    palette: str = "ember"
    look: str = "studio"
    guide: str = ""  # empty leaves the choice to the camera
    impact: int = -1
    bonds: bool = False
    stack: bool = False
    cutaway: float = 0.0
    captions: bool = False
    loop: bool = False
    blur: bool = False

    @staticmethod
    def of(scenario: Scenario, generations: int | None = None, peak: int = 0) -> View:
        """`generations` and `peak` population are the run's, once it is known."""
        hints = {name: value for name, value in scenario.view.items() if name != "heavy"}
        for name, value in hints.items():
            _check(name, value)
        rule, collision = scenario.world.rule, hints.get("impact", -1) >= 0
        length = max(1, scenario.generations if generations is None else generations)
        defaults: dict[str, Any] = {
            "shape": "points" if peak > MANY_CELLS else "sphere" if rule.lattice.is_fcc else "cube",
            "colour": "state" if rule.states > 2 else "kind" if collision else "age",
            "camera": "collision" if collision else "orbit",
            "frames": max(1, min(8, 216 // length)) / ceil(length / 720),
            "trails": 12 if hints.get("camera") == "follow" or collision else 0,
        }
        return View(**defaults | hints)


def _check(name: str, value: object) -> None:
    if name not in (known := [field.name for field in fields(View)]):
        raise LifeError(f'A view has no "{name}". It has {", ".join(known)}')
    if name in CHOICES:
        if not isinstance(value, str) or value not in CHOICES[name]:
            raise LifeError(f'There is no {name} "{value}". Choose from {", ".join(CHOICES[name])}')
    elif name in _RANGES:
        low, high = _RANGES[name]
        whole = name in ("trails", "impact")
        if not isinstance(value, int if whole else int | float) or not low <= value <= high:
            raise LifeError(f"The view's {name} is a {'whole ' * whole}number from {low} to {high}, not {value}")
    elif not isinstance(value, bool):
        raise LifeError(f"The view's {name} is true or false, not {value}")
