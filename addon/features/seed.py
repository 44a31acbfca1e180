"""Where a seed comes from: a file, the clipboard, an object or the mouse."""

from dataclasses import replace

from bpy.types import UILayout

from ...engine import LifeError
from ...engine.film.bake import Bake
from ...engine.jobs import Job
from ...engine.seeds.drawing import from_generation
from ...engine.seeds.placing import rehoused
from ..blender.context import Context
from ..run import scenarios, timing
from ..ui.active_run import active_run, changeable_run, updater
from ..ui.panels import Sidebar, paragraph
from ..ui.tasks import Task
from .draw.brush import draw_brush
from .draw.operators import DrawTool
from .identify import identities


class LIFE3D_OT_take_generation(Task):
    """Make the generation on screen this run's seed"""

    bl_idname = "life3d.take_generation"
    bl_label = "Start from This Generation"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not timing.nearest_generation(changeable_run(context), context.scene):
            raise LifeError("This is the seed already. Go to a later frame")

    def start(self, context: Context) -> Job[Bake]:
        run = changeable_run(context)
        self._update, (generation, pattern) = updater(run), timing.shown_generation(run, context.scene)
        scenario = from_generation(run.scenario, pattern, generation)
        # What has been typed in the sidebar applies to the new seed.
        edited = scenarios.edited(run)
        scenario = rehoused(scenario, edited.world.rule, edited.world.space)
        return scenarios.rebake_job(run, replace(scenario, generations=edited.generations))

    def finish(self, context: Context, bake: Bake) -> str:
        run = self._update(bake)
        timing.go_to(run, context.scene, 0)
        return bake.note


class LIFE3D_PT_seed(Sidebar):
    bl_label = "Seed"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 60

    def fill(self, context: Context, layout: UILayout) -> None:
        grid = layout.grid_flow(columns=2, even_columns=True, align=True)
        grid.operator("life3d.import_pattern", text="Import", icon="IMPORT")
        grid.operator("life3d.paste", text="Paste", icon="PASTEDOWN")
        grid.operator("life3d.export_pattern", text="Export", icon="EXPORT")
        grid.operator("life3d.copy", text="Copy", icon="COPYDOWN")
        column = layout.column(align=True)
        column.operator("life3d.seed_from_object", icon="MONKEY")
        column.operator("life3d.bound_by_object", icon="MESH_ICOSPHERE")
        layout.operator("life3d.take_generation", icon="REW")

        tool = context.workspace.tools.from_space_view3d_mode(context.mode)
        drawing = bool(tool) and tool.idname == DrawTool.bl_idname
        row = layout.row(align=True)
        row.operator("life3d.draw", icon="GREASEPENCIL", depress=drawing)
        row.operator("life3d.draw", text="", icon="FILE_NEW").blank = True
        if drawing:
            draw_brush(layout.column(), context)
        layout.operator("life3d.identify_seed", icon="VIEWZOOM")
        if (run := active_run(context)) and (answer := identities.get(run.settings.stamp)):
            paragraph(context, layout, answer)


CLASSES = (LIFE3D_OT_take_generation, LIFE3D_PT_seed)
