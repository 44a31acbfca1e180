"""The active run's rule, space and length, and simulating it again."""

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Object, UILayout

from ...engine.film.bake import MAX_GENERATIONS, Bake
from ...engine.film.budget import MAX_BUDGET
from ...engine.jobs import Job
from ...engine.world import CELL_BUDGET
from ..blender.context import Context, is_playing
from ..blender.settings import Settings
from ..run import Run, scenarios, timing
from ..ui.active_run import active_run, changeable_run, updater
from ..ui.panels import RunPanel, paragraph, rule_in_words
from ..ui.properties import rule_field
from ..ui.tasks import Task


class SimulationSettings(Settings):
    OWNER = Object

    rule: rule_field("A rule's name, or any notation: 4555, FCC 3333, B3/S23, 3D4,5/5, 4/4/5/M")
    space: StringProperty(name="Space", description="unbounded, box 40x40x20, torus 64, or slab 4 for endless barriers")
    generations: IntProperty(
        name="Generations", description="How many to simulate", min=0, max=MAX_GENERATIONS, soft_max=2000, options=set()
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
    """Compute the run again with these settings, keeping your materials and keys"""

    bl_idname = "life3d.simulate"
    bl_label = "Simulate"

    with_parents: BoolProperty(
        description="Find the parents of a large run's cells, too", options={"HIDDEN", "SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def start(self, context: Context) -> Job[Bake]:
        run = changeable_run(context)
        self._update, self._note = updater(run), run.scenario.note_on(scenarios.typed_rule(run))
        return scenarios.rebake_job(run, scenarios.edited(run), self.with_parents)

    def finish(self, context: Context, bake: Bake) -> str:
        self._update(bake)
        return bake.note or self._note


class LIFE3D_PT_run(RunPanel):
    bl_label = "Run"
    bl_order = 10

    @classmethod
    def shown(cls, context: Context) -> bool:
        """For a run of a newer format too, to say so."""
        return bool(active_run(context))

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        settings, playing = run.settings, is_playing(context)
        column = layout.column()
        column.prop(settings, "rule")
        rule_in_words(context, column, settings.rule, lambda _: scenarios.typed_rule(run))
        column.prop(settings, "generations")
        if timing.has_our_keyframes(run) or not run.modifier:
            row = column.row()
            row.active = not settings.duration
            row.prop(settings, "frames")
        else:
            column.operator("life3d.reset_timing", icon="KEYFRAME")
        row = layout.row(align=True)
        row.operator("life3d.simulate", icon="FILE_REFRESH")
        row.operator("screen.animation_play", text="Pause" if playing else "Play", icon="PAUSE" if playing else "PLAY")
        run.check_readable()
        edited, scenario = scenarios.edited(run), run.scenario
        if not run.modifier:
            paragraph(context, layout, "The run's modifier is gone. Simulate to restore it", "ERROR")
        elif (edited.world, edited.generations) != (scenario.world, scenario.generations):
            paragraph(context, layout, "Simulate to see the change", "INFO")
            if (rule := edited.world.rule).lattice.flat != scenario.world.rule.lattice.flat:
                paragraph(context, layout, f"{rule} is a {'2D' if rule.lattice.flat else '3D'} rule", "INFO")
        elif settings.note:
            paragraph(context, layout, settings.note, "ERROR")


class LIFE3D_PT_space(RunPanel):
    bl_label = "Space and Limits"
    bl_parent_id = "LIFE3D_PT_run"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 90

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        for name in ("space", "budget"):
            layout.prop(run.settings, name)
        if credit := run.scenario.credit:
            paragraph(context, layout, credit).active = False


CLASSES = (SimulationSettings, LIFE3D_OT_simulate, LIFE3D_PT_run, LIFE3D_PT_space)
