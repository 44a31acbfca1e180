"""How a run is shown: a scenario's hints, with a good default for each that it leaves out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from ..scenario import Scenario

MANY_CELLS = 300_000  # above this, instances take Cycles gigabytes


@dataclass(frozen=True)
class View:
    """`ViewHints` with a value for each."""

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
        hints, rule = scenario.view, scenario.world.rule
        collision = hints.impact is not None and hints.impact >= 0
        usual_shape = "sphere" if rule.lattice.is_fcc else "cube"
        usual_colour = "kind" if collision else "age"
        length = max(1, scenario.generations if generations is None else generations)
        defaults: dict[str, Any] = {
            "shape": "points" if peak > MANY_CELLS else usual_shape,
            "colour": "state" if rule.states > 2 else usual_colour,
            "camera": "collision" if collision else "orbit",
            "frames": _frames_per_generation(length),
            "trails": 12 if hints.camera == "follow" or collision else 0,
        }
        return View(**defaults | replace(hints, heavy=None).stated())


def _frames_per_generation(generations: int) -> float:
    """Up to 8, for a film of about 216 frames. A longer run gets one each, and past 720 a share of one."""
    return max(1, min(8, 216 // generations)) / ceil(generations / 720)
