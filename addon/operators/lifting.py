"""Lifting Conway's Life into rule 5766."""

from collections.abc import Sequence
from typing import Any

from ...engine import LifeError
from ...engine.jobs import Job, stage
from ...engine.scenario import Scenario
from ...engine.seeds.lifting import BARRIERS, lifting
from ...engine.spaces import CONWAY
from .. import storage
from ..actions import runs, scenes
from ..bake import Bake, baking
from ..properties.declaring import choice
from .base import Task, changeable_run, in_object_mode


def universes(context: Any) -> list[Any]:
    """The active run, then the other selected runs of Conway's Life."""
    run = changeable_run(context)
    if storage.scenario(run).world.rule != CONWAY:
        raise LifeError("Only a run of Conway's Life can be lifted")
    others = (other for other in context.view_layer.objects.selected if other != run and storage.is_run(other))
    return [run, *(other for other in others if storage.scenario(other).world.rule == CONWAY)]


def _baking(flat: Sequence[Scenario], barriers: str, budget: int) -> Job[Bake]:
    lifted = yield from stage(lifting(flat, barriers), 0, 0.2)
    return (yield from stage(baking(lifted, budget=budget), 0.2, 1))


class LIFE3D_OT_lift(Task):
    """Make a scene in which this run of Conway's Life is two planes thick, and runs under 5766"""

    bl_idname = "life3d.lift"
    bl_label = "Lift into 5766"

    barriers: choice("Barriers", "What holds the pattern in its two planes", BARRIERS)

    @classmethod
    def description(cls, _context: Any, properties: Any) -> str:
        return f"{cls.__doc__}.\n{BARRIERS[properties.barriers]}"

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)
        universes(context)

    def start(self, context: Any) -> Job[Bake]:
        chosen = universes(context)[: None if self.barriers == "finite" else 1]
        return _baking([runs.as_shown(run) for run in chosen], self.barriers, storage.settings(chosen[0]).budget)

    def finish(self, context: Any, bake: Bake) -> str:
        scenes.present(context, bake, staged=True)
        self.report({"INFO"}, bake.scenario.story)
        return bake.note


CLASSES = (LIFE3D_OT_lift,)
