"""Searching, playing a find, and keeping it."""

from dataclasses import replace

from bpy.props import StringProperty

from ....engine import LifeError, Rule
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job, subtask
from ....engine.lab.hunt import LATTICES, hunting
from ....engine.lab.soup_series import AnyRecipe, recipe_for
from ....engine.lab.survey import surveying
from ....engine.lab.survey_results import record_job
from ....engine.library import authoring
from ...blender.context import Context, main_window, required
from ...blender.translations import pgettext_rpt
from ...blender.user_folder import user_folder
from ...run import styling
from ...scene.new_scene import with_scene_hints
from ...scene.staging import staged_run
from ...ui import preview
from ...ui.entrants import is_preview
from ...ui.operators import Action, check_object_mode
from ...ui.tasks import Task
from .settings import Discoveries, discover_settings


class LIFE3D_OT_discover(Task[None]):
    """Search, and list what turns up. If you stop it, the list stays, and the next search goes on from there"""

    bl_idname = "life3d.discover"
    bl_label = "Search"
    bl_options = set()
    doing = "Searching"

    def start(self, context: Context) -> Job[None]:
        settings, found = discover_settings(context), Discoveries.get()
        subject: tuple[str, ...] = ("hunt", settings.lattice)
        if settings.mode == "survey":
            recipe = recipe_for(Rule.parse(settings.rule), None, None, settings.seed, settings.symmetry)
            subject = ("survey", str(recipe.rule), recipe.symmetry)
        if subject != found.subject:
            found.begin(subject)
            settings.page = 1
        if settings.mode == "survey":
            return _survey_job(recipe, settings.soups, found)
        return found.watching(hunting(settings.rules, settings.seed, LATTICES[settings.lattice], tally=found.tally))

    def finish(self, context: Context, _result: None) -> str | None:
        discover_settings(context).seed += 1
        return None if Discoveries.get().finds else "Nothing turned up. Search again to try more"


def _survey_job(recipe: AnyRecipe, soups: int, found: Discoveries) -> Job[None]:
    yield from subtask(found.watching(surveying(recipe, soups, tally=found.tally)), 0, 0.97)
    total = next(one for one in found.tally.surveys() if one.recipe == recipe)
    if record := (yield from subtask(record_job(total), 0.97, 1)):
        found.note_lifespan(recipe, record)


class LIFE3D_OT_show_find(Task[Bake]):
    """Play this find, in a scene of its own"""

    bl_idname = "life3d.show_find"
    bl_label = "Show Find"
    bl_options = {"UNDO", "INTERNAL"}

    key: StringProperty(name="Find", description="Which find; by default, the best", options={"SKIP_SAVE"})

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def start(self, context: Context) -> Job[Bake]:
        find = next((find for find in Discoveries.get().finds if self.key in ("", find.key)), None)
        if not find:
            raise LifeError("Search, then pick a find in the list")
        self._shown = find.key
        return bake_job(find.scenario())

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        window, found = main_window(context), Discoveries.get()
        preview.show(bake, window, preview.DISCOVER, restyled=True)
        found.shown_key, found.shown_stamp = self._shown, required(staged_run(window.scene)).settings.stamp
        preview.play(context)
        return bake.note


class LIFE3D_OT_keep_find(Action):
    """Save this find among your own presets, and leave its scene as it is. The next find gets a new one"""

    bl_idname = "life3d.keep_find"
    bl_label = "Keep"

    @classmethod
    def ready(cls, context: Context) -> None:
        run = staged_run(context.scene)
        if not (run and is_preview(run) and run.settings.stamp == Discoveries.get().shown_stamp):
            raise LifeError("Click a find to play it first")

    def act(self, context: Context) -> None:
        run = required(staged_run(context.scene))
        scenario = with_scene_hints(styling.as_shown(run), context.scene, run)
        scenario = replace(scenario, title=f"{scenario.title} of {scenario.world.rule.name}")
        path = authoring.add_preset(scenario, user_folder("presets"))
        preview.keep(context.scene)
        self.report({"INFO"}, pgettext_rpt("Saved as {path}").format(path=path))


CLASSES = (LIFE3D_OT_discover, LIFE3D_OT_show_find, LIFE3D_OT_keep_find)
