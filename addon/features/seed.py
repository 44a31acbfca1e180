"""The Seed panel, in which each source of seeds has a section, and starting from a later generation."""

from bpy.props import BoolProperty, CollectionProperty, StringProperty
from bpy.types import Object, OperatorProperties, PropertyGroup, UILayout

from ...engine import LifeError
from ...engine.film.bake import Bake
from ...engine.jobs import Job
from ..blender.context import Context
from ..blender.settings import Settings
from ..run import scenarios, timing
from ..ui import earlier_seeds
from ..ui.active_run import active_run, changeable_run, updater
from ..ui.panels import Section, Sidebar, draw_sections
from ..ui.tasks import Task


class EarlierSeed(PropertyGroup):
    scenario: StringProperty(options={"HIDDEN"}, subtype="BYTE_STRING", description="The seed, rule and space")


class SeedSettings(Settings):
    OWNER = Object

    earlier_seeds: CollectionProperty(
        type=EarlierSeed, options={"HIDDEN"}, description="Those that a later generation has replaced, oldest first"
    )


class LIFE3D_OT_take_generation(Task[Bake]):
    """Make the generation on screen this run's seed"""

    bl_idname = "life3d.take_generation"
    bl_label = "Start from This Generation"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not timing.nearest_generation(changeable_run(context), context.scene):
            raise LifeError("This is the seed already. Go to a later frame")

    def start(self, context: Context) -> Job[Bake]:
        run = changeable_run(context)
        self._update, self._earlier = updater(run), earlier_seeds.packed(run)
        return scenarios.rebake_job(
            run, earlier_seeds.starting_from(run, timing.nearest_generation(run, context.scene))
        )

    def finish(self, context: Context, bake: Bake) -> str:
        earlier_seeds.keep(run := self._update(bake), self._earlier)
        timing.go_to(run, context.scene, 0)
        return bake.note


class LIFE3D_OT_earlier_seed(Task[Bake]):
    """Go back to the seed that this run had before it last started from a later generation"""

    bl_idname = "life3d.earlier_seed"
    bl_label = "Previous Seed"

    first: BoolProperty(name="First", description="Go all the way back", options={"SKIP_SAVE"})

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return (
            "Go back to the seed that this run had before it ever started from a later generation"
            if properties.first
            else ""
        )

    @classmethod
    def ready(cls, context: Context) -> None:
        if not earlier_seeds.count(changeable_run(context)):
            raise LifeError("This run has no earlier seed")

    def start(self, context: Context) -> Job[Bake]:
        run = changeable_run(context)
        self._update, self._index = updater(run), 0 if self.first else earlier_seeds.count(run) - 1
        return scenarios.rebake_job(run, earlier_seeds.scenario(run, self._index))

    def finish(self, context: Context, bake: Bake) -> str:
        earlier_seeds.forget_from(run := self._update(bake), self._index)
        timing.go_to(run, context.scene, 0)
        return bake.note


class LIFE3D_PT_seed(Sidebar):
    bl_label = "Seed"
    bl_options = {"DEFAULT_CLOSED"}
    bl_parent_id = "LIFE3D_PT_make"
    bl_order = 20

    def fill(self, context: Context, layout: UILayout) -> None:
        draw_sections(context, layout, "seed")


class TakeGenerationSection(Section):
    PANEL, ORDER = "seed", 3

    def fill(self, context: Context, layout: UILayout) -> None:
        column = layout.column(align=True)
        column.label(text="This Run's Seed")
        column.operator("life3d.take_generation", icon="REW")
        if (run := active_run(context)) and (count := earlier_seeds.count(run)):
            row = column.row(align=True)
            row.operator("life3d.earlier_seed", icon="LOOP_BACK")
            if count > 1:
                row.operator("life3d.earlier_seed", text="First Seed").first = True


CLASSES = (EarlierSeed, SeedSettings, LIFE3D_OT_take_generation, LIFE3D_OT_earlier_seed, LIFE3D_PT_seed)
