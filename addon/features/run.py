"""The active run's rule, space and length, and simulating it again."""

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Object, UILayout

from ...engine.film.bake import MAX_GENERATIONS, Bake
from ...engine.film.budget import MAX_BUDGET
from ...engine.jobs import Job
from ...engine.world import CELL_BUDGET
from ..blender.context import Context, is_playing
from ..blender.settings import Settings
from ..blender.translations import pgettext_iface
from ..run import Run, scenarios, timing
from ..ui import live
from ..ui.active_run import active_run, changeable_run
from ..ui.panels import RunPanel, StandingPanel, heading_button, paragraph, rule_in_words
from ..ui.properties import rule_field
from ..ui.tasks import Task


class SimulationSettings(Settings):
    OWNER = Object

    rule: rule_field(
        "A rule's name, or any notation: 4555, FCC 3333, B3/S23, 3D4,5/5, 4/4/5/M",
        **live.on_live_change(is_rule_field=True),
    )
    space: StringProperty(
        name="Space",
        description="unbounded, box 40x40x20, torus 64, or slab 4 for endless barriers",
        **live.on_live_change(),
    )
    generations: IntProperty(
        name="Generations",
        description="How many to simulate",
        min=0,
        max=MAX_GENERATIONS,
        soft_max=2000,
        **live.on_live_change(),
    )
    budget: IntProperty(
        name="Cell Budget",
        description="Stop once this many cells have lived. Each million takes about 200 MB",
        default=CELL_BUDGET,
        min=1000,
        max=MAX_BUDGET,
        soft_max=4 * CELL_BUDGET,
        options=set(),
    )


class LIFE3D_OT_simulate(Task[Bake]):
    """Compute the run again with these settings, keeping your materials and keys, and fit the camera to it"""

    bl_idname = "life3d.simulate"
    bl_label = "Simulate"

    with_parents: BoolProperty(
        description="Find the parents of a large run's cells, too", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def start(self, context: Context) -> Job[Bake]:
        self._simulation = live.Simulation(changeable_run(context), with_parents=self.with_parents)
        return self._simulation.job

    def finish(self, context: Context, bake: Bake) -> str:
        self._simulation.finish(bake)
        return bake.note or self._simulation.note


class LIFE3D_PT_run(StandingPanel):
    bl_label = "Run"
    bl_order = 10
    bl_options = {"DEFAULT_CLOSED"}

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        """Play, and a sign if the panel has something to say."""
        run, playing = active_run(context), is_playing(context)
        if run and (run.settings.note or not run.modifier):
            layout.label(icon="ERROR")
        button = heading_button(layout)
        button.active = run is not None
        button.operator(
            "screen.animation_play", text="Pause" if playing else "Play", icon="PAUSE" if playing else "PLAY"
        )

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        settings, column = run.settings, layout.column()
        column.prop(settings, "rule")
        rule_in_words(context, column, settings.rule, lambda _: scenarios.typed_rule(run))
        column.prop(settings, "generations")
        if timing.has_our_keyframes(run) or not run.modifier:
            row = column.row()
            row.active = not settings.duration
            row.prop(settings, "frames")
        else:
            column.operator("life3d.reset_timing", icon="KEYFRAME")
        layout.operator("life3d.simulate", icon="FILE_REFRESH")
        run.check_readable()
        if not run.modifier:
            paragraph(context, layout, "The run's modifier is gone. Simulate to restore it", "ERROR")
        elif live.draw_status(context, layout, run):
            if (rule := scenarios.typed_rule(run)).lattice.flat != run.scenario.world.rule.lattice.flat:
                text = pgettext_iface("{rule} is a {dimensions}D rule")
                paragraph(
                    context, layout, text.format(rule=rule.name, dimensions=2 if rule.lattice.flat else 3), "INFO"
                )
        elif settings.note:
            paragraph(context, layout, settings.note, "ERROR")
        if credit := run.scenario.credit:
            text = pgettext_iface("Credit: {credit}").format(credit=credit)
            paragraph(context, layout, text, translate=False).active = False


class LIFE3D_PT_space(RunPanel):
    bl_label = "Space and Limits"
    bl_parent_id = "LIFE3D_PT_run"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 20

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        for name in ("space", "budget"):
            layout.prop(run.settings, name)


CLASSES = (SimulationSettings, LIFE3D_OT_simulate, LIFE3D_PT_run, LIFE3D_PT_space)
