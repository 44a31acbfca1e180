"""Starting a run from a preset, and saving a run as one."""

from dataclasses import replace

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Event, OperatorProperties

from ....engine import Rule
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job
from ....engine.library import authoring
from ....engine.rule_names import full_name
from ....engine.scenario import Scenario
from ...blender.context import Context
from ...blender.translations import pgettext_rpt, pgettext_tip
from ...blender.user_folder import user_folder
from ...run import styling
from ...scene import preferences
from ...scene.new_scene import present_bake, with_scene_hints
from ...ui.active_run import run_with_current_parts
from ...ui.operators import Action, Status, check_object_mode
from ...ui.tasks import Task, redraw_sidebars
from . import catalogue, picker, search
from .picker import Picker


class LIFE3D_OT_save_preset(Action):
    """Keep this run's seed and looks among your own presets, for every file and every later release"""

    bl_idname = "life3d.save_preset"
    bl_label = "Save as Preset"
    bl_property = "title"  # so that the dialog opens ready for typing
    bl_options = set()

    title: StringProperty(name="Title", description="Its name in the list of presets", options={"SKIP_SAVE"})
    story: StringProperty(name="Story", description="One line on what happens", options={"SKIP_SAVE"})

    @classmethod
    def ready(cls, context: Context) -> None:
        run_with_current_parts(context)

    def click(self, context: Context, event: Event) -> Status:
        scenario = run_with_current_parts(context).scenario
        self.title, self.story = self.title or scenario.title, self.story or scenario.story
        return context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Save")

    def act(self, context: Context) -> None:
        run = run_with_current_parts(context)
        scenario = with_scene_hints(styling.as_shown(run), context.scene, run)
        scenario = replace(scenario, title=self.title.strip() or scenario.title, story=self.story)
        path = authoring.add_preset(scenario, user_folder("presets"))
        catalogue.read_own_presets()
        picker.choose(Picker.of(context.window_manager), path.stem)
        redraw_sidebars()
        self.report({"INFO"}, pgettext_rpt("Saved as {path}").format(path=path))


def _about(name: str) -> str:
    """For the tooltip of a button that names a preset."""
    if not (preset := catalogue.summary(name)):
        return ""
    return pgettext_tip("{story}\nRule: {rule}").format(story=preset.story, rule=full_name(preset.rule)).strip()


class _FromPreset(Task[Bake]):
    preset: StringProperty(
        name="Preset", description="A preset's name; by default, the one picked in the sidebar", options={"SKIP_SAVE"}
    )
    rule: StringProperty(name="Rule", description="Run it under this rule instead", options={"SKIP_SAVE"})
    generations: IntProperty(
        name="Generations", description="How many; -1 for the preset's own", default=-1, min=-1, options={"SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return _about(properties.preset)

    def start(self, context: Context) -> Job[Bake]:
        scenario = self._chosen(Picker.of(context.window_manager))
        rule = scenario.parse_rule(self.rule) if self.rule else scenario.world.rule
        self._note, scenario = scenario.note_on(rule), scenario.with_world(rule)
        if self.generations >= 0:
            scenario = replace(scenario, generations=self.generations)
        return bake_job(scenario, budget=preferences.budget())

    def _chosen(self, chosen: Picker) -> Scenario:
        if self.preset:
            return catalogue.load(self.preset).scenario
        if self.rule:
            return catalogue.soup_under(Rule.parse(self.rule))
        if not catalogue.summary(chosen.preset):  # a script may name one of the user's before any menu has opened
            catalogue.read_own_presets()
        return catalogue.load(picker.chosen_preset(chosen).name).scenario


class LIFE3D_OT_new_scene(_FromPreset):
    """Make a scene for this preset, with camera, lights and frame range. Your own scene stays as it is"""

    bl_idname = "life3d.new_scene"
    bl_label = "New Scene"

    def finish(self, context: Context, bake: Bake) -> str:
        return present_bake(context, bake, staged=True) or self._note


class LIFE3D_OT_add(_FromPreset):
    """Add this preset at the 3D cursor, and change nothing else in the scene"""

    bl_idname = "life3d.add"
    bl_label = "Add"

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        return present_bake(context, bake, staged=False) or self._note


class LIFE3D_OT_find_preset(Action):
    """Search all presets by title, group, rule or story"""

    bl_idname = "life3d.find_preset"
    bl_label = "Find Preset"
    bl_options = set()

    preset: StringProperty(description="The one to pick, without a search", options={"HIDDEN", "SKIP_SAVE"})
    add: BoolProperty(description="Add the one that is found at the 3D cursor", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return _about(properties.preset)

    def click(self, context: Context, event: Event) -> Status:
        if self.preset:
            return self.execute(context)
        search.ask(context, self.add)
        return {"FINISHED"}

    def act(self, context: Context) -> None:
        catalogue.read_own_presets()
        picker.choose(Picker.of(context.window_manager), catalogue.load(self.preset).name)
        redraw_sidebars()


CLASSES = (LIFE3D_OT_save_preset, LIFE3D_OT_new_scene, LIFE3D_OT_add, LIFE3D_OT_find_preset)
