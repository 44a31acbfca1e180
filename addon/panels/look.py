"""How the active run looks."""

from functools import partial
from typing import Any

import bpy

from .. import compat, storage
from ..actions import runs
from ..instancing import modifier
from ..materials import surface
from ..storage import settings
from .base import RunPanel, paragraph


class _LookPanel(RunPanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return super().poll(context) and bool(modifier.find(runs.active(context)))


class LIFE3D_PT_look(_LookPanel):
    bl_label = "Look"
    bl_order = 30

    def fill(self, context: Any, layout: Any) -> None:
        run = runs.active(context)
        storage.check(run)
        stored, column = settings(run), layout.column()
        column.prop(stored, "look")
        column.prop(stored, "shape")
        if stored.shape == "object":
            compat.draw_input(column, modifier.find(run), "Object", "objects")
            compat.draw_input(column, modifier.find(run), "Own Materials")
        column.prop(stored, "colour")
        if stored.colour in ("kind", "part") and stored.colour not in stored.analysed:
            paragraph(context, layout, "This takes a moment for so large a run", "INFO")
            layout.operator("life3d.simulate", text=f"Find {stored.colour.title()}s")


class LIFE3D_PT_colours(_LookPanel):
    bl_label = "Colours"
    bl_parent_id = "LIFE3D_PT_look"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        run = runs.active(context)
        storage.check(run)
        layout.prop(settings(run), "palette")
        if ramp := surface.ramp(run):
            box = layout.column()
            box.use_property_split = False
            box.template_color_ramp(ramp, "color_ramp", expand=True)
        if settings(run).colour == "age":
            compat.draw_input(layout, modifier.find(run), "Old Age")
        layout.prop(settings(run), "material")
        if surface.stale_swatches(run):  # drawing may not change data, but a timer may
            bpy.app.timers.register(partial(_match_swatches, run.name))


class LIFE3D_PT_cells(_LookPanel):
    bl_label = "Cells"
    bl_parent_id = "LIFE3D_PT_look"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        run = runs.active(context)
        storage.check(run)
        scenario, column = storage.scenario(run), layout.column()
        barriers = ["Barrier Size"] * any(part.barrier for part in scenario.parts)
        for name in ("Size", *barriers, "Hold", "Trails", "Cutaway", "Bonds"):
            compat.draw_input(column, modifier.find(run), name)
        if scenario.world.rule.lattice.flat or settings(run).stack:
            column.prop(settings(run), "stack")


def _match_swatches(name: str) -> None:
    if storage.is_run(run := bpy.data.objects.get(name)):
        surface.match_swatches(run)


CLASSES = (LIFE3D_PT_look, LIFE3D_PT_colours, LIFE3D_PT_cells)
