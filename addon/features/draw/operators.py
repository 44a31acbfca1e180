"""The Draw Cells tool, and its operators."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Event, OperatorProperties, UILayout
from mathutils import Vector

from ....engine import LifeError, Pattern, World
from ....engine.film.bake import Bake, bake_job
from ....engine.formats import parse
from ....engine.jobs import Job, finish
from ....engine.scenario import Part, Scenario
from ....engine.seeds.drawing import with_cells, without_cells
from ...blender.context import Context, is_playing, required, viewport_of
from ...blender.translations import pgettext_rpt
from ...run import scenarios, timing
from ...run.styling import wanted_analyses
from ...scene.runs import add_run
from ...ui import earlier_seeds
from ...ui.active_run import active_run, changeable_run, updater
from ...ui.operators import Action, Status, check_object_mode, our_operators
from ...ui.panels import Section
from ...ui.rule_draft import current_rule
from ...ui.state import WindowState
from ...ui.tasks import Task, running
from .brush import BrushSettings, draw_brush
from .strokes import Stroke, drawn_generation

_QUICK_BUDGET = 200_000  # cell lifetimes simulated after a stroke, so that the next need not wait
_BLANK_GENERATIONS = 40


class Drawing(WindowState):
    stroke: Stroke | None = None  # the one under way


class LIFE3D_OT_edit_cells(Task[Bake]):
    """Add cells to the run's seed, or erase them"""

    bl_idname = "life3d.edit_cells"
    bl_label = "Draw Cells"
    bl_options = {"UNDO", "INTERNAL"}

    cells: StringProperty(name="Cells", description="Sites, such as [(0, 0, 0), (1, 0, 0)]", options={"SKIP_SAVE"})
    erase: BoolProperty(name="Erase", description="Erase the cells instead of adding them", options={"SKIP_SAVE"})
    as_shown: BoolProperty(
        name="As Shown",
        description="Change the generation on screen, which becomes the seed, and leave the camera as it is",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def start(self, context: Context) -> Job[Bake]:
        run = changeable_run(context)
        generation, settings = drawn_generation(run, context.scene) if self.as_shown else 0, run.settings
        before = earlier_seeds.starting_from(run, generation) if generation else scenarios.edited(run)
        scenario = (without_cells if self.erase else with_cells)(before, parse(self.cells, "Cells").pattern)
        self._update, self._earlier = (
            updater(run, framing=not self.as_shown),
            earlier_seeds.packed(run) if generation else None,
        )
        budget = min(settings.budget, _QUICK_BUDGET + len(scenario.pattern))
        return bake_job(scenario, wanted_analyses(run), run.origin, budget, thrifty=True)

    def finish(self, context: Context, bake: Bake) -> None:
        if not bake.table.history.complete:
            note = pgettext_rpt("Simulate to go on past generation {number:,}").format(number=bake.table.generations)
            bake = replace(bake, note=note)
        run = self._update(bake)
        if self._earlier is not None:
            earlier_seeds.keep(run, self._earlier)
            timing.go_to(run, context.scene, 0)


class LIFE3D_OT_stroke(Action):
    """Click or drag to add cells on faces or on the working plane. Hold Ctrl to erase"""

    bl_idname = "life3d.stroke"
    bl_label = "Draw Cells"
    bl_options = {"INTERNAL", "BLOCKING"}

    @classmethod
    def ready(cls, context: Context) -> None:
        if not context.region_data or LIFE3D_OT_edit_cells.bl_idname in running():
            raise LifeError("Draw in a viewport, once the last stroke is simulated")

    def act(self, context: Context) -> None:
        raise LifeError("A stroke needs the mouse. Scripts call life3d.edit_cells")

    def click(self, context: Context, event: Event) -> Status:
        run = changeable_run(context)
        self._button = event.type
        stroke = Drawing.get().stroke = Stroke(
            run, context, (BrushSettings.of(context.window_manager).mode == "erase") != event.ctrl
        )
        stroke.reach(event.mouse_x, event.mouse_y)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Event) -> Status:
        required(context.region).tag_redraw()
        stroke = required(Drawing.get().stroke)
        if event.type == "MOUSEMOVE":
            with suppress(LifeError):  # the end of the stroke says why
                stroke.look_at(changeable_run(context), context.scene)
            stroke.reach(event.mouse_x, event.mouse_y)
        elif (event.type, event.value) == (self._button, "RELEASE"):
            Drawing.get().stroke = None
            return self.attempt(lambda: self._end(stroke))
        elif event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def _end(self, stroke: Stroke) -> Status:
        try:
            if cells := stroke.cells:
                our_operators.edit_cells(
                    "INVOKE_DEFAULT", True, cells=str(list(cells)), erase=stroke.erase, as_shown=True
                )
        except RuntimeError as error:  # how an operator's report reaches its caller
            raise LifeError(str(error).removeprefix("Error: ").strip()) from None
        return {"FINISHED"}

    def cancel(self, _context: object) -> None:
        Drawing.get().stroke = None


class DrawTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "life3d.draw_cells"
    bl_label = "Draw Cells"
    bl_description = "Add cells, soup or gliders to the active Life3D run, even as it plays. Hold Ctrl to erase"
    bl_icon = "ops.mesh.primitive_cube_add_gizmo"
    bl_cursor = "PAINT_CROSS"
    bl_keymap = tuple(
        ("life3d.stroke", {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": ctrl}, None) for ctrl in (False, True)
    )

    @staticmethod
    def draw_settings(context: Context, layout: UILayout, _tool: object) -> None:
        draw_brush(layout, context)

    @staticmethod
    def draw_cursor(context: Context, _tool: object, xy: tuple[int, int]) -> None:
        if not hasattr(bpy.types.Object, "life3d"):  # Blender goes on calling this once the extension is disabled
            return
        if stroke := Drawing.get().stroke:
            stroke.draw()
        elif context.region_data:
            with suppress(LifeError):  # a click says why nothing can be drawn
                hover = Stroke(
                    changeable_run(context), context, BrushSettings.of(context.window_manager).mode == "erase"
                )
                hover.reach(*xy)
                hover.draw(hovering=True)


class LIFE3D_OT_draw(Action):
    """Take up the Draw Cells tool. A paused run goes to its seed. With no run selected, start an empty one"""

    bl_idname = "life3d.draw"
    bl_label = "Draw Cells"

    blank: BoolProperty(name="Empty Run", description="Start a new, empty run in any case", options={"SKIP_SAVE"})

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return "Start an empty run under the Rule Editor's rule, and draw in it" if properties.blank else ""

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def act(self, context: Context) -> None:
        if self.blank or not active_run(context):
            world = World(current_rule(context))
            blank = Scenario(
                parts=(Part("Drawn", Pattern()),), world=world, generations=_BLANK_GENERATIONS, title="Drawing"
            )
            add_run(context, finish(bake_job(blank)))
        run = changeable_run(context)
        if not is_playing(context):
            timing.go_to(run, context.scene, 0)
        if context.area and context.area.type == "VIEW_3D":
            bpy.ops.wm.tool_set_by_id(name=DrawTool.bl_idname)
            view = required(viewport_of(context.area.spaces.active))
            if view.view_perspective == "CAMERA":  # a staged camera moves with the frame
                matrix, reach = run.to_world, Vector(run.scenario.pattern.size).length
                view.view_perspective, view.view_location = "PERSP", matrix.translation
                view.view_distance = (12 + 2 * reach) * matrix.median_scale


def register() -> None:
    tool: Any = DrawTool
    bpy.utils.register_tool(tool, separator=True)


def unregister() -> None:
    bpy.utils.unregister_tool(DrawTool)


class DrawSection(Section):
    PANEL, ORDER = "seed", 2

    def fill(self, context: Context, layout: UILayout) -> None:
        tool = required(context.workspace).tools.from_space_view3d_mode(context.mode)
        drawing = bool(tool) and tool.idname == DrawTool.bl_idname
        column = layout.column(align=True)
        column.label(text="By Hand")
        row = column.row(align=True)
        row.operator("life3d.draw", icon="GREASEPENCIL", depress=drawing)
        row.operator("life3d.draw", text="Empty Run", icon="FILE_NEW").blank = True
        if drawing:
            draw_brush(layout.column(), context)


CLASSES = (LIFE3D_OT_edit_cells, LIFE3D_OT_stroke, LIFE3D_OT_draw)
