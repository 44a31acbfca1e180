"""The Seed panel, in which each source of seeds has a section, and starting from a later generation."""

from dataclasses import replace

from bpy.types import UILayout

from ...engine import LifeError
from ...engine.film.bake import Bake
from ...engine.jobs import Job
from ...engine.seeds.drawing import from_generation
from ..blender.context import Context
from ..run import scenarios, timing
from ..ui.active_run import changeable_run, updater
from ..ui.panels import Section, Sidebar, draw_sections
from ..ui.tasks import Task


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
        self._update = updater(run)
        generation, pattern = timing.shown_generation(run, context.scene)
        scenario = from_generation(run.scenario, pattern, generation)
        # What has been typed in the sidebar applies to the new seed.
        edited = scenarios.edited(run)
        scenario = scenario.with_world(edited.world.rule, edited.world.space)
        return scenarios.rebake_job(run, replace(scenario, generations=edited.generations))

    def finish(self, context: Context, bake: Bake) -> str:
        run = self._update(bake)
        timing.go_to(run, context.scene, 0)
        return bake.note


class LIFE3D_PT_seed(Sidebar):
    bl_label = "Seed"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 60

    def fill(self, context: Context, layout: UILayout) -> None:
        draw_sections(context, layout, "seed")


class TakeGenerationSection(Section):
    PANEL, ORDER = "seed", 2

    def fill(self, context: Context, layout: UILayout) -> None:
        layout.operator("life3d.take_generation", icon="REW")


CLASSES = (LIFE3D_OT_take_generation, LIFE3D_PT_seed)
