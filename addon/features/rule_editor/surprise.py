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
from ...ui.tasks import Task

_COUNT = 4

offered: list[Scenario] = []


class LIFE3D_OT_surprise(Task):
    """Try random rules on this lattice, and offer some that neither die nor fill space"""

    bl_idname = "life3d.surprise"
    bl_label = "Surprise Me"
    bl_options = set()
    doing = "Trying rules"

    def start(self, context: Context) -> Job[list[Scenario]]:
        editor = context.window_manager.life3d_rule
        return surprising(_COUNT, editor.luck, editor.rule.lattice)

    def finish(self, context: Context, found: list[Scenario]) -> str:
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
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def start(self, _context: Context) -> Job[Bake]:
        if self.index >= len(offered):
            raise LifeError("Press Surprise Me first")
        return bake_job(offered[self.index])

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        return present_bake(context, bake, self.staged)


class LIFE3D_PT_surprise(Sidebar):
    bl_label = "Random Rules"
    bl_parent_id = "LIFE3D_PT_rule_editor"

    def fill(self, context: Context, layout: UILayout) -> None:
        layout.operator("life3d.surprise", icon="SHADERFX")
        layout.prop(context.window_manager.life3d_rule, "luck", text="Seed")
        for index, scenario in enumerate(offered):
            column = layout.column(align=True)
            paragraph(context, column, str(scenario.world.rule))
            paragraph(context, column, scenario.story).active = False
            row = column.row(align=True)
            for staged, text, icon in ((True, "New Scene", "SCENE_DATA"), (False, "Add", "ADD")):
                button = row.operator("life3d.run_surprise", text=text, icon=icon)
                button.index, button.staged = index, staged


CLASSES = (LIFE3D_OT_surprise, LIFE3D_OT_run_surprise, LIFE3D_PT_surprise)
