"""Looking for lively rules, and running one that was found."""

from typing import Any

from bpy.props import BoolProperty, IntProperty

from ...engine import LifeError
from ...engine.jobs import Job
from ...engine.lab.surprise import surprising
from ...engine.scenario import Scenario
from ..actions import scenes
from ..bake import Bake, baking
from .base import Task, in_object_mode

_COUNT = 4

offered: list[Scenario] = []


class LIFE3D_OT_surprise(Task):
    """Try random rules on this lattice, and offer some that neither die nor fill space"""

    bl_idname = "life3d.surprise"
    bl_label = "Surprise Me"
    bl_options = set()
    doing = "Trying rules"

    def start(self, context: Any) -> Job[list[Scenario]]:
        editor = context.window_manager.life3d_rule
        return surprising(_COUNT, editor.luck, editor.rule.lattice)

    def finish(self, context: Any, found: list[Scenario]) -> str:
        offered[:] = found
        context.window_manager.life3d_rule.luck += 1
        return "" if found else "No lively rule turned up. Try again"


class LIFE3D_OT_run_surprise(Task):
    """Run this rule on the soup that it was tried with"""

    bl_idname = "life3d.run_surprise"
    bl_label = "Run Surprise"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="Which of the offered rules", min=0)
    staged: BoolProperty(name="New Scene", description="Make a scene for it, instead of adding it to this one")

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)

    def start(self, _context: Any) -> Job[Bake]:
        if self.index >= len(offered):
            raise LifeError("Press Surprise Me first")
        return baking(offered[self.index])

    def finish(self, context: Any, bake: Bake) -> str:
        in_object_mode(context)
        return scenes.present(context, bake, self.staged)


CLASSES = (LIFE3D_OT_surprise, LIFE3D_OT_run_surprise)
