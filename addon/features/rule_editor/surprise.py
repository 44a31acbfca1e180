"""Looking for lively rules, and running one that was found."""

from bpy.props import BoolProperty, IntProperty
from bpy.types import OperatorProperties, UILayout

from ....engine import LifeError, Pattern
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job
from ....engine.lab.surprise import portrait, surprising
from ....engine.lattices import Lattice
from ....engine.scenario import Scenario
from ...blender.context import Context, main_window, required
from ...blender.translations import pgettext_tip
from ...scene.new_scene import present_bake
from ...scene.staging import staged_run
from ...ui import preview
from ...ui.operators import check_object_mode
from ...ui.panels import Sidebar, paragraph
from ...ui.pictures import crowd_icon
from ...ui.rule_draft import current_rule
from ...ui.state import WindowState
from ...ui.tasks import Task, draw_search
from .editor import RuleEditor

_COUNT = 4
_PICTURE_SCALE = 5.4  # lines of text


class Surprises(WindowState):
    def __init__(self) -> None:
        self.offered: list[Scenario] = []
        self.portraits: list[Pattern] = []  # of each
        self.shown: tuple[str, int] = "", 0  # the stamp of the one that was last played in place, and its index


def _offers_job(seed: int, lattice: Lattice) -> Job[list[tuple[Scenario, Pattern]]]:
    found = yield from surprising(_COUNT, seed, lattice)
    return [(scenario, portrait(scenario)) for scenario in found]


class LIFE3D_OT_surprise(Task[list[tuple[Scenario, Pattern]]]):
    """Try random rules on this lattice, and offer some that neither die nor fill space"""

    bl_idname = "life3d.surprise"
    bl_label = "Surprise Me"
    bl_options = set()
    doing = "Trying rules"

    def start(self, context: Context) -> Job[list[tuple[Scenario, Pattern]]]:
        editor = RuleEditor.of(context.window_manager)
        return _offers_job(editor.random_seed, current_rule(context).lattice)

    def finish(self, context: Context, found: list[tuple[Scenario, Pattern]]) -> str:
        surprises = Surprises.get()
        surprises.offered, surprises.portraits = [scenario for scenario, _ in found], [cells for _, cells in found]
        surprises.shown = "", 0
        RuleEditor.of(context.window_manager).random_seed += 1
        return "" if found else "No lively rule turned up. Try again"


class LIFE3D_OT_run_surprise(Task[Bake]):
    """Run this rule on the soup that it was tried with"""

    bl_idname = "life3d.run_surprise"
    bl_label = "Run Surprise"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty(name="Index", description="Which of the offered rules", min=0)
    staged: BoolProperty(name="New Scene", description="Make a scene for it, instead of adding it to this one")
    in_place: BoolProperty(
        name="In Place", description="Play it in place of the last one that was tried", options={"SKIP_SAVE"}
    )

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        if not properties.in_place or properties.index >= len(offered := Surprises.get().offered):
            return ""
        text = pgettext_tip("{story} Show it in a scene for trying things, in place of the last one")
        return text.format(story=offered[properties.index].story)

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def start(self, context: Context) -> Job[Bake]:
        if self.index >= len(Surprises.get().offered):
            raise LifeError("Press Surprise Me first")
        return bake_job(Surprises.get().offered[self.index])

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        if not self.in_place:
            return present_bake(context, bake, self.staged)
        preview.show(bake, window := main_window(context), preview.SURPRISE, restyled=True)
        Surprises.get().shown = required(staged_run(window.scene)).settings.stamp, self.index
        return bake.note


class LIFE3D_PT_surprise(Sidebar):
    bl_label = "Surprise Me"
    bl_parent_id = "LIFE3D_PT_find"
    bl_order = 40
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        paragraph(context, layout, "Try random rules, and offer lively ones.").active = False
        layout.prop(RuleEditor.of(context.window_manager), "random_seed")
        draw_search(layout, "life3d.surprise", "SHADERFX")
        surprises, run = Surprises.get(), staged_run(context.scene)
        for index, scenario in enumerate(surprises.offered):
            box, rule = layout.box().column(), scenario.world.rule
            is_shown = run is not None and surprises.shown == (run.settings.stamp, index)
            paragraph(context, box, rule.name, translate=False)
            row = box.row()
            row.template_icon(crowd_icon(surprises.portraits[index], rule), scale=_PICTURE_SCALE)
            buttons = row.column(align=True)
            buttons.scale_y = 1.4
            show = buttons.operator("life3d.run_surprise", text="Show", icon="HIDE_OFF", depress=is_shown)
            show.index, show.in_place = index, True
            new_scene = buttons.operator("life3d.run_surprise", text="New Scene", icon="SCENE_DATA")
            add = buttons.operator("life3d.run_surprise", text="Add", icon="ADD")
            new_scene.index, new_scene.staged, add.index, add.staged = index, True, index, False


CLASSES = (LIFE3D_OT_surprise, LIFE3D_OT_run_surprise, LIFE3D_PT_surprise)
