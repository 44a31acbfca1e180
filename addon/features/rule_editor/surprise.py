"""Looking for lively rules, and running one that was found."""

from bpy.props import BoolProperty, IntProperty
from bpy.types import UILayout

from ....engine import LifeError
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job
from ....engine.lab.surprise import surprising
from ....engine.scenario import Scenario
from ...blender.context import Context
from ...scene.new_scene import present_bake
from ...ui.operators import check_object_mode
from ...ui.panels import Sidebar, paragraph
from ...ui.rule_draft import current_rule
from ...ui.state import WindowState
from ...ui.tasks import Task
from .editor import RuleEditor

_COUNT = 4


class Surprises(WindowState):
    def __init__(self) -> None:
        self.offered: list[Scenario] = []


class LIFE3D_OT_surprise(Task[list[Scenario]]):
    """Try random rules on this lattice, and offer some that neither die nor fill space"""

    bl_idname = "life3d.surprise"
    bl_label = "Surprise Me"
    bl_options = set()
    doing = "Trying rules"

    def start(self, context: Context) -> Job[list[Scenario]]:
        editor = RuleEditor.of(context.window_manager)
        return surprising(_COUNT, editor.random_seed, current_rule(context).lattice)

    def finish(self, context: Context, found: list[Scenario]) -> str:
        Surprises.get().offered = found
        RuleEditor.of(context.window_manager).random_seed += 1
        return "" if found else "No lively rule turned up. Try again"


class LIFE3D_OT_run_surprise(Task[Bake]):
    """Run this rule on the soup that it was tried with"""

    bl_idname = "life3d.run_surprise"
    bl_label = "Run Surprise"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="Which of the offered rules", min=0)
    staged: BoolProperty(name="New Scene", description="Make a scene for it, instead of adding it to this one")

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def start(self, context: Context) -> Job[Bake]:
        if self.index >= len(Surprises.get().offered):
            raise LifeError("Press Surprise Me first")
        return bake_job(Surprises.get().offered[self.index])

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        return present_bake(context, bake, self.staged)


class LIFE3D_PT_surprise(Sidebar):
    bl_label = "Random Rules"
    bl_parent_id = "LIFE3D_PT_rule_editor"

    def fill(self, context: Context, layout: UILayout) -> None:
        layout.operator("life3d.surprise", icon="SHADERFX")
        layout.prop(RuleEditor.of(context.window_manager), "random_seed", text="Seed")
        for index, scenario in enumerate(Surprises.get().offered):
            column = layout.column(align=True)
            paragraph(context, column, str(scenario.world.rule))
            paragraph(context, column, scenario.story).active = False
            row = column.row(align=True)
            new_scene = row.operator("life3d.run_surprise", text="New Scene", icon="SCENE_DATA")
            add = row.operator("life3d.run_surprise", text="Add", icon="ADD")
            new_scene.index, new_scene.staged, add.index, add.staged = index, True, index, False


CLASSES = (LIFE3D_OT_surprise, LIFE3D_OT_run_surprise, LIFE3D_PT_surprise)
