"""The active run's pace. Each setting writes ordinary keys, until the user edits those."""

from bpy.props import FloatProperty, IntProperty
from bpy.types import Object, UILayout

from ...engine import LifeError
from ...engine.film.view import SLOW_MOTION
from ...engine.hints import CHOICES, RANGES
from ..blender.context import Context
from ..blender.settings import Settings
from ..blender.updates import without_updates
from ..run import Run, timing
from ..scene import staging
from ..ui.active_run import changeable_run
from ..ui.operators import Action
from ..ui.panels import RunPanel, paragraph
from ..ui.properties import choice, on_run_change, props


def _retime(run: Run) -> None:
    """Follow the settings. Values that cannot be followed are put back."""
    try:
        if timing.has_other_start(run) and not timing.has_our_keyframes(run):
            timing.shift_keyframes(run, run.settings.start)
        staging.refresh(run)
    except LifeError:
        timing.restore_tempo(run)
        raise
    timing.record_tempo(run)


def _choose_frames(run: Run) -> None:
    with without_updates():
        run.settings.duration = 0
    _retime(run)


def _frame_count(hint: str, name: str, description: str) -> object:
    limits = {"min": 0, "max": RANGES[hint][1], "soft_max": 1000 if hint == "duration" else 120}
    return props.IntProperty(name=name, description=description, **limits, **on_run_change(_retime))


class TimeSettings(Settings):
    OWNER = Object

    frames: FloatProperty(
        name="Frames Each",
        description="Frames per generation. Below 1, each frame skips generations",
        default=6,
        min=0.001,
        max=1000,
        soft_min=1,
        soft_max=24,
        step=100,
        precision=2,
        **on_run_change(_choose_frames),
    )
    start: IntProperty(name="Start Frame", description="The run's first frame", default=1, **on_run_change(_retime))
    direction: choice("Direction", "Which way time runs", CHOICES["direction"], **on_run_change(_retime))
    slow_motion: FloatProperty(
        name="Slow Motion",
        description="How many times slower a collision is at its impact",
        default=SLOW_MOTION,
        min=1,
        max=RANGES["slow_motion"][1],
        soft_max=8,
        step=10,
        precision=1,
        **on_run_change(_retime),
    )
    hold_start: _frame_count("hold_start", "Hold Start", "Frames for which the run waits before it moves")
    hold_end: _frame_count("hold_end", "End", "Frames for which the run waits at its end, or before it turns back")
    duration: _frame_count("duration", "Duration", "Frames for the whole run, holds included. 0 goes by Frames Each")


class LIFE3D_OT_reset_timing(Action):
    """Replace the Generation keys that you edited with those of the settings"""

    bl_idname = "life3d.reset_timing"
    bl_label = "Reset Timing"

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def act(self, context: Context) -> None:
        staging.refresh(changeable_run(context), timing_too=True)


class LIFE3D_OT_fit_to_range(Action):
    """Stretch or squeeze the run's keys to fill the scene's frame range"""

    bl_idname = "life3d.fit_to_range"
    bl_label = "Fit to Frame Range"

    @classmethod
    def ready(cls, context: Context) -> None:
        run = changeable_run(context)
        if not timing.curve(run) or not timing.is_foreseeable(run):
            raise LifeError("This run has no Generation keys of its own to fit")

    def act(self, context: Context) -> None:
        run, scene = changeable_run(context), context.scene
        first, last = (round(frame / timing.stretch(scene)) for frame in (scene.frame_start, scene.frame_end))
        if not timing.has_our_keyframes(run):
            timing.stretch_keyframes(run, first, last)
            staging.refresh(run)
            return
        with without_updates():
            run.settings.start, run.settings.duration = first, last + 1 - first
        _retime(run)


class LIFE3D_PT_time(RunPanel):
    bl_label = "Time"
    bl_parent_id = "LIFE3D_PT_run"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 10

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        settings = run.settings
        if timing.has_our_keyframes(run):
            row = layout.row()
            row.use_property_split = False
            row.prop(settings, "direction", expand=True)
            holds = layout.column(align=True)
            holds.prop(settings, "hold_start")
            holds.prop(settings, "hold_end")
            if timing.impact(run) >= 0:
                layout.prop(settings, "slow_motion")
            layout.prop(settings, "duration")
        else:
            paragraph(context, layout, "The run follows your own keys.").active = False
        if timing.curve(run):
            layout.prop(settings, "start")
        layout.operator("life3d.fit_to_range", icon="PREVIEW_RANGE")


CLASSES = (TimeSettings, LIFE3D_OT_reset_timing, LIFE3D_OT_fit_to_range, LIFE3D_PT_time)
