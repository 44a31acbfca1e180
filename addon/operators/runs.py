"""Starting a run from a preset, and simulating one again."""

from dataclasses import replace
from typing import Any

from bpy.props import EnumProperty, IntProperty, StringProperty

from ...engine import Rule
from ...engine.jobs import Job
from ...engine.scenario import Scenario
from ...engine.seeds.placing import rehoused
from .. import catalogue, storage
from ..actions import runs, scenes
from ..bake import Bake, baking
from ..properties import picker
from ..staging import stage
from ..storage import settings
from .base import Action, Task, changeable_run, in_object_mode, updater


class _FromPreset:
    preset: StringProperty(
        name="Preset", description="A preset's name; by default, the one picked in the sidebar", options={"SKIP_SAVE"}
    )
    rule: StringProperty(name="Rule", description="Run it under this rule instead", options={"SKIP_SAVE"})
    generations: IntProperty(
        name="Generations", description="How many; -1 for the preset's own", default=-1, min=-1, options={"SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)

    def start(self, context: Any) -> Job[Bake]:
        scenario = self._chosen(settings(context.window_manager))
        rule = scenario.parse_rule(self.rule) if self.rule else scenario.world.rule
        self._note, scenario = scenario.note_on(rule), rehoused(scenario, rule)
        return baking(scenario if self.generations < 0 else replace(scenario, generations=self.generations))

    def _chosen(self, chosen: Any) -> Scenario:
        if self.preset:
            return catalogue.load(self.preset).scenario
        if not self.rule and (preset := picker.chosen_preset(chosen)):
            return preset.scenario
        return catalogue.soup_under(Rule.parse(self.rule or str(picker.chosen_rule(chosen))))


class LIFE3D_OT_new_scene(_FromPreset, Task):
    """Make a scene for this preset, with camera, lights and frame range. Your own scene stays as it is"""

    bl_idname = "life3d.new_scene"
    bl_label = "New Scene"

    def finish(self, context: Any, bake: Bake) -> str:
        return scenes.present(context, bake, staged=True) or self._note


class LIFE3D_OT_add(_FromPreset, Task):
    """Add this preset at the 3D cursor, and change nothing else in the scene"""

    bl_idname = "life3d.add"
    bl_label = "Add"

    def finish(self, context: Any, bake: Bake) -> str:
        in_object_mode(context)
        return scenes.present(context, bake, staged=False) or self._note


class LIFE3D_OT_simulate(Task):
    """Compute the run again with these settings, keeping your materials and keys"""

    bl_idname = "life3d.simulate"
    bl_label = "Simulate"

    @classmethod
    def ready(cls, context: Any) -> None:
        changeable_run(context)

    def start(self, context: Any) -> Job[Bake]:
        run = changeable_run(context)
        self._update, self._note = updater(run), storage.scenario(run).note_on(runs.typed_rule(run))
        return runs.rebaking(run, runs.edited(run))

    def finish(self, _context: Any, bake: Bake) -> str:
        self._update(bake)
        return bake.note or self._note


class LIFE3D_OT_stage(Action):
    """Make a new scene for a copy of this run, with camera, lights and frame range"""

    bl_idname = "life3d.stage"
    bl_label = "Stage in New Scene"

    @classmethod
    def ready(cls, context: Any) -> None:
        storage.table(changeable_run(context))

    def act(self, context: Any) -> None:
        scenes.show(scenes.create_for(changeable_run(context)), context.window or context.window_manager.windows[0])


class LIFE3D_OT_reset_timing(Action):
    """Replace the Generation keys that you edited with even ones"""

    bl_idname = "life3d.reset_timing"
    bl_label = "Reset Timing"

    @classmethod
    def ready(cls, context: Any) -> None:
        changeable_run(context)

    def act(self, context: Any) -> None:
        stage.refresh(changeable_run(context), timing_too=True)


class LIFE3D_OT_find_preset(Action):
    """Search all presets by group, title or rule"""

    bl_idname = "life3d.find_preset"
    bl_label = "Find Preset"
    bl_property = "preset"
    bl_options = set()

    preset: EnumProperty(
        name="Preset",
        description="The one to pick",
        items=lambda _self, _context: picker.menu("search", catalogue.entries(), True),
    )

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        context.window_manager.invoke_search_popup(self)
        return {"RUNNING_MODAL"}

    def act(self, context: Any) -> None:
        chosen = settings(context.window_manager)
        chosen.wanted = self.preset
        if self.preset not in (preset.name for preset in picker.offered(chosen)):
            chosen.rule = picker.ALL
        if context.area:
            context.area.tag_redraw()


CLASSES = (
    LIFE3D_OT_new_scene,
    LIFE3D_OT_add,
    LIFE3D_OT_simulate,
    LIFE3D_OT_stage,
    LIFE3D_OT_reset_timing,
    LIFE3D_OT_find_preset,
)
