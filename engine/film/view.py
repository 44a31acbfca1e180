"""How a run is shown: a scenario's hints, with a good default for each that it leaves out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

from ..scenario import Scenario
from ..spaces import Slab

MANY_CELLS = 300_000  # above this, instances take Cycles gigabytes
SLOW_MOTION = 2.4
_LEAST_COLLISION_FRAMES = 3  # with fewer for each generation, a glider strobes
_WHOLE_PATH, _RECENT_PATH = 1000, 20  # generations of a ribbon
_WAKE = 6  # generations of a trail
_MOST_WHOLE_PATHS = 8  # parts; more make a thicket


@dataclass(frozen=True)
class View:
    """`ViewHints` with a value for each."""

    shape: str
    colour: str
    camera: str
    frames: float
    motion: str
    ribbons: int
    flash: bool
    trails: int
    palette: str = "dusk"
    look: str = "studio"
    guide: str = ""  # empty leaves the choice to the camera
    impact: int = -1
    bonds: bool = False
    stack: bool = False
    cutaway: float = 0.0
    captions: bool = False
    loop: bool = False
    blur: bool = False
    sheets: bool = True
    realize: bool = False
    skin_detail: float = 0.0  # 0 leaves it to the number of cells
    brand: str = ""
    colours: str = ""
    subject: Sequence[Sequence[int]] | None = None
    direction: str = "forward"
    slow_motion: float = SLOW_MOTION
    hold_start: int = 0
    hold_end: int = 0
    duration: int = 0
    depth_of_field: float = 0.0
    orthographic: bool = False
    heading: str | None = None  # None stands for the scenario's title
    subheading: str | None = None  # and for its rule
    counter: str = "Generation"
    caption_size: float = 1.0
    font: str = ""
    explain: bool | Sequence[int] = False
    counts: bool = False
    slicer: str = ""
    names_at: Sequence[Sequence[int]] = ()
    explode: float = 0.0
    rule_card: bool = False
    labels: bool = False
    legend: bool = False
    graph: bool = False

    @staticmethod
    def of(scenario: Scenario, generations: int | None = None, peak: int = 0, is_small: bool = True) -> View:
        """`generations` and `peak` population are the run's, once it is known. A small one gets every analysis."""
        hints, rule = scenario.view, scenario.world.rule
        collision = hints.impact is not None and hints.impact >= 0
        usual_shape = "sphere" if rule.lattice.is_fcc else "cube"
        usual_colour = "glider" if collision else "age"
        usual_move = "rise" if scenario.barriers or isinstance(scenario.world.space, Slab) else "orbit"
        is_simple = len(scenario.parts) <= _MOST_WHOLE_PATHS
        length = max(1, scenario.generations if generations is None else generations)
        defaults: dict[str, Any] = {
            "shape": "points" if peak > MANY_CELLS else usual_shape,
            "colour": "state" if rule.states > 2 else usual_colour,
            "camera": "collision" if collision else usual_move,
            "frames": max(_frames_per_generation(length), _LEAST_COLLISION_FRAMES * collision),
            "motion": "bud" if is_small else "grow",
            "ribbons": (_WHOLE_PATH if is_simple else _RECENT_PATH) * collision,
            "trails": _WAKE * (hints.camera == "follow"),  # a ribbon would look like the stick of a lollipop
            "flash": collision,
        }
        if hints.colours:
            defaults["colour"] = "part"
        if hints.brand:
            defaults["palette"] = "brand"
        if hints.heading or hints.subheading or hints.counter or hints.caption_size or hints.font:
            defaults["captions"] = True
        stated = replace(hints, heavy=None).stated()
        if hints.explain or hints.counts or hints.colour == "fate":  # they speak of one generation, not of a pile
            stated["stack"] = False
        return View(**defaults | stated)


def _frames_per_generation(generations: int) -> float:
    """Up to 8, for a film of about 216 frames. A longer run gets one each, and past 720 a share of one."""
    return max(1, min(8, 216 // generations)) / ceil(generations / 720)
