"""Patterns on their way into Blender, and out of it."""

from dataclasses import replace
from typing import Any

from ...engine import Pattern
from ...engine.document import Document
from ...engine.jobs import Job, stage
from ...engine.scenario import Scenario
from ...engine.seeds.lifting import lifting
from .. import storage, timing
from ..bake import Bake, baking

# How a 2D pattern runs: {value: (label, tooltip)}.
FLAT_WAYS = {
    "flat": ("Flat", "In its own plane"),
    "stack": ("Stacked in Time", "With its generations piled up as a sculpture"),
    "finite": ("Between Barriers", "Conway's Life only: doubled, under 5766, between barriers of real cells"),
    "endless": ("Endless Barriers", "Conway's Life only: doubled, under 5766, between barriers without an edge"),
}


def arriving(scenario: Scenario, way: str) -> Job[Bake]:
    """`way` is one of `FLAT_WAYS`, and matters only under a 2D rule."""
    if not scenario.world.rule.lattice.flat or way == "flat":
        return (yield from baking(scenario))
    if way == "stack":
        return (yield from baking(replace(scenario, view={**scenario.view, "stack": True})))
    lifted = yield from stage(lifting([scenario], way), 0, 0.3)
    return (yield from stage(baking(lifted), 0.3, 1))


def shown(run: Any, scene: Any) -> tuple[int, Pattern]:
    """The generation that is on screen, and its cells."""
    generation = timing.nearest_generation(run, scene)
    return generation, storage.table(run).history[generation]


def document(run: Any, scene: Any) -> Document:
    """The generation that is on screen, as a file would hold it."""
    scenario, (generation, pattern) = storage.scenario(run), shown(run, scene)
    return Document(
        pattern=pattern,
        rule=scenario.world.rule,
        space=scenario.world.space,
        title=scenario.title,
        credit=scenario.credit,
        story=f"Generation {generation}." if generation else scenario.story,
    )
