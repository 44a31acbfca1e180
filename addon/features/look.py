"""How the active run looks."""

from functools import partial

import bpy
from bpy.types import UILayout

from ..blender import compat
from ..blender.context import Context
from ..run import Run
from ..run.materials import surface
from ..run.styling import choose_shape_and_colour, restyle, update_stack
from ..scene import staging
from ..ui.active_run import active_run
from ..ui.panels import RunPanel, paragraph


def rechoose(name: str, run: Run) -> None:
    restyle(run)
    choose_shape_and_colour(run, name)


def relight(run: Run) -> None:
    restyle(run)
    for scene in staging.scenes_of(run):
        staging.light(scene)


def _apply_material(run: Run) -> None:
    restyle(run)
    surface.apply_material(run)


def switch_stack(run: Run) -> None:
    run.check_changeable()
    update_stack(run, always=True)
    staging.refresh(run)


class _LookPanel(RunPanel):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return super().poll(context) and bool(active_run(context).modifier)


class LIFE3D_PT_look(_LookPanel):
    bl_label = "Look"
    bl_order = 30

    def fill(self, context: Context, layout: UILayout) -> None:
        run = active_run(context)
        run.check_changeable()
        stored, column = run.settings, layout.column()
        column.prop(stored, "look")
        column.prop(stored, "shape")
        if stored.shape == "object":
            compat.draw_input(column, run.modifier, "Object", "objects")
            compat.draw_input(column, run.modifier, "Own Materials")
        column.prop(stored, "colour")
        if stored.colour in ("kind", "part") and stored.colour not in stored.analysed:
            paragraph(context, layout, "This takes a moment for so large a run", "INFO")
            layout.operator("life3d.simulate", text=f"Find {stored.colour.title()}s")


class LIFE3D_PT_colours(_LookPanel):
    bl_label = "Colours"
    bl_parent_id = "LIFE3D_PT_look"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        run = active_run(context)
        run.check_changeable()
        layout.prop(run.settings, "palette")
        if ramp := surface.ramp(run):
            box = layout.column()
            box.use_property_split = False
            box.template_color_ramp(ramp, "color_ramp", expand=True)
        if run.settings.colour == "age":
            compat.draw_input(layout, run.modifier, "Old Age")
        layout.prop(run.settings, "material")
        if surface.stale_swatches(run):  # drawing may not change data, but a timer may
            bpy.app.timers.register(partial(_match_swatches, run.name))


class LIFE3D_PT_cells(_LookPanel):
    bl_label = "Cells"
    bl_parent_id = "LIFE3D_PT_look"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        run = active_run(context)
        run.check_changeable()
        scenario, column = run.scenario, layout.column()
        barriers = ["Barrier Size"] * any(part.barrier for part in scenario.parts)
        for name in ("Size", *barriers, "Hold", "Trails", "Cutaway", "Bonds"):
            compat.draw_input(column, run.modifier, name)
        if scenario.world.rule.lattice.flat or run.settings.stack:
            column.prop(run.settings, "stack")


def _match_swatches(name: str) -> None:
    if Run.of(run := bpy.data.objects.get(name)):
        surface.match_swatches(run)


CLASSES = (LIFE3D_PT_look, LIFE3D_PT_colours, LIFE3D_PT_cells)
