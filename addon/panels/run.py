"""The active run's rule and length."""

from typing import Any

from .. import storage, timing
from ..actions import runs
from ..instancing import modifier
from ..storage import settings
from .base import RunPanel, Sidebar, paragraph


class LIFE3D_PT_run(Sidebar):
    bl_label = "Run"
    bl_order = 10

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(runs.active(context))

    def fill(self, context: Any, layout: Any) -> None:
        run = runs.active(context)
        storage.check(run)
        stored, playing = settings(run), context.screen.is_animation_playing
        column = layout.column()
        column.prop(stored, "rule")
        column.prop(stored, "generations")
        if timing.is_ours(run) or not modifier.find(run):
            column.prop(stored, "frames")
        else:
            column.operator("life3d.reset_timing", icon="KEYFRAME")
        row = layout.row(align=True)
        row.operator("life3d.simulate", icon="FILE_REFRESH")
        row.operator("screen.animation_play", text="Pause" if playing else "Play", icon="PAUSE" if playing else "PLAY")
        storage.table(run)
        edited, scenario = runs.edited(run), storage.scenario(run)
        if not modifier.find(run):
            paragraph(context, layout, "The run's modifier is gone. Simulate to restore it", "ERROR")
        elif (edited.world, edited.generations) != (scenario.world, scenario.generations):
            paragraph(context, layout, "Simulate to see the change", "INFO")
            if edited.world.rule.lattice.flat != scenario.world.rule.lattice.flat:
                paragraph(
                    context, layout, f"{edited.world.rule} is a {3 - edited.world.rule.lattice.flat}D rule", "INFO"
                )
        elif stored.note:
            paragraph(context, layout, stored.note, "ERROR")


class LIFE3D_PT_space(RunPanel):
    bl_label = "Space and Limits"
    bl_parent_id = "LIFE3D_PT_run"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 90

    def fill(self, context: Any, layout: Any) -> None:
        run = runs.active(context)
        storage.check(run)
        for name in ("space", "budget"):
            layout.prop(settings(run), name)
        if timing.curve(run):
            layout.prop(settings(run), "start")
        if credit := storage.scenario(run).credit:
            paragraph(context, layout, credit).active = False


CLASSES = (LIFE3D_PT_run, LIFE3D_PT_space)
