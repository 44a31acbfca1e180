"""The Draw Cells tool, and finding out what was drawn."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from mathutils import Vector

from ...engine import LifeError, Pattern, World
from ...engine.analysis.recognition import LIMIT, Kind, identifying
from ...engine.analysis.tally import tally
from ...engine.formats import parse
from ...engine.jobs import Job, finish, stage
from ...engine.scenario import Part, Scenario
from ...engine.seeds.drawing import with_cells, without_cells
from ...engine.seeds.lifting import splitting_between
from .. import storage, timing
from ..actions import runs
from ..actions.strokes import Stroke
from ..bake import Bake, baking
from .base import Action, Task, changeable_run, in_object_mode, running, updater

_QUICK_BUDGET = 200_000  # cell lifetimes simulated after a stroke, so that the next need not wait
_BLANK_GENERATIONS = 40

strokes: list[Stroke] = []  # the one under way, if any
identities: dict[str, str] = {}  # the latest answer, by the stamp of its run


def _at_seed(run: Any, scene: Any) -> bool:
    return timing.generation_now(run, scene) <= timing.generation_at(run, timing.time_of(run, 0))


def _rewind(run: Any, context: Any) -> None:
    if context.screen and context.screen.is_animation_playing:
        bpy.ops.screen.animation_cancel(restore_frame=False)
    timing.go_to(run, context.scene, 0)


class LIFE3D_OT_edit_cells(Task):
    """Add cells to the run's seed, or erase them"""

    bl_idname = "life3d.edit_cells"
    bl_label = "Draw Cells"
    bl_options = {"UNDO", "INTERNAL"}

    cells: StringProperty(name="Cells", description="Sites, such as [(0, 0, 0), (1, 0, 0)]", options={"SKIP_SAVE"})
    erase: BoolProperty(name="Erase", description="Erase the cells instead of adding them", options={"SKIP_SAVE"})

    @classmethod
    def ready(cls, context: Any) -> None:
        changeable_run(context)

    def start(self, context: Any) -> Job[Bake]:
        run = changeable_run(context)
        scenario = (without_cells if self.erase else with_cells)(runs.edited(run), parse(self.cells, "Cells").pattern)
        stored = storage.settings(run)
        self._update, budget = updater(run), min(stored.budget, _QUICK_BUDGET + len(scenario.pattern))
        return baking(scenario, stored.colour, storage.origin(run), budget)

    def finish(self, _context: Any, bake: Bake) -> None:
        if not bake.table.history.complete:
            bake = replace(bake, note=f"Simulate to go on past generation {bake.table.generations:,}")
        self._update(bake)


class LIFE3D_OT_stroke(Action):
    """Click or drag to add cells on faces or on the working plane. Hold Ctrl to erase"""

    bl_idname = "life3d.stroke"
    bl_label = "Draw Cells"
    bl_options = {"INTERNAL", "BLOCKING"}

    @classmethod
    def ready(cls, context: Any) -> None:
        if not context.region_data or LIFE3D_OT_edit_cells.__name__ in running:
            raise LifeError("Draw in a viewport, once the last stroke is simulated")

    def act(self, _context: Any) -> None:
        raise LifeError("A stroke needs the mouse. Scripts call life3d.edit_cells")

    def invoke(self, context: Any, event: Any) -> set[Any]:
        return self.attempt(lambda: self._begin(context, event))

    def _begin(self, context: Any, event: Any) -> set[Any]:
        run = changeable_run(context)
        if not _at_seed(run, context.scene):
            _rewind(run, context)
            self.report({"INFO"}, "Went back to the seed. To draw on a later generation, start from it first")
            return {"CANCELLED"}
        self._button = event.type
        strokes[:] = [Stroke(run, context, (context.window_manager.life3d_brush.mode == "erase") != event.ctrl)]
        strokes[0].reach(event.mouse_x, event.mouse_y)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        context.region.tag_redraw()
        if event.type == "MOUSEMOVE":
            strokes[0].reach(event.mouse_x, event.mouse_y)
        elif (event.type, event.value) == (self._button, "RELEASE"):
            return self.attempt(lambda: self._end(strokes.pop()))
        elif event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self.cancel(context)
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def _end(self, stroke: Stroke) -> set[Any]:
        operators: Any = bpy.ops
        try:
            if cells := stroke.cells:
                operators.life3d.edit_cells("INVOKE_DEFAULT", True, cells=str(list(cells)), erase=stroke.erase)
        except RuntimeError as error:  # how an operator's report reaches its caller
            raise LifeError(str(error).removeprefix("Error: ").strip()) from None
        return {"FINISHED"}

    def cancel(self, _context: Any) -> None:
        strokes.clear()


def draw_brush(layout: Any, context: Any) -> None:
    brush = context.window_manager.life3d_brush
    layout.row().prop(brush, "mode", expand=True)
    layout.prop(brush, "plane")
    layout.prop(brush, "level")
    row = layout.row(align=True, heading="Mirror")
    for axis, name in enumerate("XYZ"):
        row.prop(brush, "mirror", index=axis, text=name, toggle=True)
    row = layout.row()
    row.active = any(brush.mirror)
    row.prop(brush, "between")


class DrawTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = "life3d.draw_cells"
    bl_label = "Draw Cells"
    bl_description = "Add cells to the active Life 3D run's seed. Hold Ctrl to erase"
    bl_icon = "ops.mesh.primitive_cube_add_gizmo"
    bl_cursor = "PAINT_CROSS"
    bl_keymap = tuple(
        ("life3d.stroke", {"type": "LEFTMOUSE", "value": "PRESS", "ctrl": ctrl}, None) for ctrl in (False, True)
    )

    @staticmethod
    def draw_settings(context: Any, layout: Any, _tool: Any) -> None:
        draw_brush(layout, context)

    @staticmethod
    def draw_cursor(context: Any, _tool: Any, xy: tuple[int, int]) -> None:
        if not hasattr(bpy.types.Object, "life3d"):  # Blender goes on calling this once the extension is disabled
            return
        if strokes:
            strokes[0].draw()
        elif context.region_data:
            with suppress(LifeError):  # a click says why nothing can be drawn
                if _at_seed(run := changeable_run(context), context.scene):
                    hover = Stroke(run, context, context.window_manager.life3d_brush.mode == "erase")
                    hover.reach(*xy)
                    hover.draw()


class LIFE3D_OT_draw(Action):
    """Take up the Draw Cells tool, and go to the seed. With no run selected, start an empty one"""

    bl_idname = "life3d.draw"
    bl_label = "Draw Cells"

    blank: BoolProperty(name="Empty Run", description="Start a new, empty run in any case", options={"SKIP_SAVE"})

    @classmethod
    def description(cls, _context: Any, properties: Any) -> str:
        return "Start an empty run under the Rule Editor's rule, and draw in it" if properties.blank else ""

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)

    def act(self, context: Any) -> None:
        if self.blank or not runs.active(context):
            world = World(context.window_manager.life3d_rule.rule)
            blank = Scenario(
                parts=(Part("Drawn", Pattern()),), world=world, generations=_BLANK_GENERATIONS, title="Drawing"
            )
            runs.add(context, finish(baking(blank)))
        _rewind(run := changeable_run(context), context)
        if context.area and context.area.type == "VIEW_3D":
            bpy.ops.wm.tool_set_by_id(name=DrawTool.bl_idname)
            view = context.area.spaces.active.region_3d
            if view.view_perspective == "CAMERA":  # a staged camera would move after every stroke
                matrix, reach = storage.to_world(run), Vector(storage.scenario(run).pattern.size).length
                view.view_perspective, view.view_location = "PERSP", matrix.translation
                view.view_distance = (12 + 2 * reach) * matrix.median_scale


def _naming(scenario: Scenario) -> Job[str]:
    seed, world = scenario.pattern, scenario.world
    found = yield from stage(identifying(seed, world), 0, 0.5)
    if found.kind == Kind.EXTINCT:
        return f"Dies out at generation {found.settles:,}"
    fate = (
        f"Becomes a {found.description} at generation {found.settles:,}" if found.settles else f"A {found.description}"
    )
    barriers = Pattern.union(part.pattern for part in scenario.parts if part.barrier)
    objects = yield from stage(splitting_between(world.advance(seed, found.settles), world, barriers), 0.5, 1)
    known = [
        f"{count} x {species}" if count > 1 else str(species) for species, count in tally(objects) if species.period
    ]
    names = ", ".join(known[:4]) + " and more" * (len(known) > 4)
    if found.kind == Kind.UNRESOLVED:
        return f"Does not repeat as a whole within {LIMIT} generations" + f". It holds: {names}" * bool(known)
    return fate + f": {names}" * bool(known)


class LIFE3D_OT_identify_seed(Task):
    """Find out whether the seed dies, stands, oscillates or travels, and whether it has a name"""

    bl_idname = "life3d.identify_seed"
    bl_label = "Identify Seed"
    bl_options = set()
    doing = "Identifying"

    @classmethod
    def ready(cls, context: Any) -> None:
        if not storage.scenario(changeable_run(context)).pattern:
            raise LifeError("The seed has no cells")

    def start(self, context: Any) -> Job[str]:
        run = changeable_run(context)
        self._stamp = storage.settings(run).stamp
        return _naming(storage.scenario(run))

    def finish(self, _context: Any, answer: str) -> None:
        identities.clear()
        identities[self._stamp] = answer
        self.report({"INFO"}, answer)


CLASSES = (LIFE3D_OT_edit_cells, LIFE3D_OT_stroke, LIFE3D_OT_draw, LIFE3D_OT_identify_seed)


def register() -> None:
    tool: Any = DrawTool
    bpy.utils.register_tool(tool, separator=True)


def unregister() -> None:
    bpy.utils.unregister_tool(DrawTool)
