"""Starting a run from a preset, and simulating one again."""

from bpy.types import UILayout

from ...engine import LifeError
from ...engine.film.bake import Bake
from ...engine.jobs import Job
from ..blender import ownership
from ..blender.context import Context
from ..blender.updates import without_updates
from ..run import Run, scenarios, timing
from ..run.timing import PACE, record_pace
from ..scene import staging
from ..ui.active_run import active_run, changeable_run, updater
from ..ui.operators import Action
from ..ui.panels import RunPanel, Sidebar, paragraph
from ..ui.tasks import Task


def retime(run: Run) -> None:
    """Follow Start Frame and Frames Each. A value that cannot be followed is put back."""
    run.check_changeable()
    stored = run.settings
    start, frames = ownership.recorded(run.object, PACE) or (stored.start, stored.frames)
    try:
        if stored.start != start and not timing.has_our_keys(run):
            timing.shift_keys(run, stored.start)
        staging.refresh(run)
    except LifeError:
        with without_updates():
            stored.start, stored.frames = int(start), frames
        raise
    record_pace(run)


class LIFE3D_OT_simulate(Task):
    """Compute the run again with these settings, keeping your materials and keys"""

    bl_idname = "life3d.simulate"
    bl_label = "Simulate"

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def start(self, context: Context) -> Job[Bake]:
        run = changeable_run(context)
        self._update, self._note = updater(run), run.scenario.note_on(scenarios.typed_rule(run))
        return scenarios.rebake_job(run, scenarios.edited(run))

    def finish(self, _context: Context, bake: Bake) -> str:
        self._update(bake)
        return bake.note or self._note


class LIFE3D_OT_reset_timing(Action):
    """Replace the Generation keys that you edited with even ones"""

    bl_idname = "life3d.reset_timing"
    bl_label = "Reset Timing"

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def act(self, context: Context) -> None:
        staging.refresh(changeable_run(context), timing_too=True)


class LIFE3D_PT_run(Sidebar):
    bl_label = "Run"
    bl_order = 10

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(active_run(context))

    def fill(self, context: Context, layout: UILayout) -> None:
        run = active_run(context)
        run.check_changeable()
        stored, playing = run.settings, context.screen.is_animation_playing
        column = layout.column()
        column.prop(stored, "rule")
        column.prop(stored, "generations")
        if timing.has_our_keys(run) or not run.modifier:
            column.prop(stored, "frames")
        else:
            column.operator("life3d.reset_timing", icon="KEYFRAME")
        row = layout.row(align=True)
        row.operator("life3d.simulate", icon="FILE_REFRESH")
        row.operator("screen.animation_play", text="Pause" if playing else "Play", icon="PAUSE" if playing else "PLAY")
        run.table
        edited, scenario = scenarios.edited(run), run.scenario
        if not run.modifier:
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

    def fill(self, context: Context, layout: UILayout) -> None:
        run = active_run(context)
        run.check_changeable()
        for name in ("space", "budget"):
            layout.prop(run.settings, name)
        if timing.curve(run):
            layout.prop(run.settings, "start")
        if credit := run.scenario.credit:
            paragraph(context, layout, credit).active = False


CLASSES = (LIFE3D_OT_simulate, LIFE3D_OT_reset_timing, LIFE3D_PT_run, LIFE3D_PT_space)
