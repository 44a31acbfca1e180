"""Random soups. The panel shows the active run's own settings if that is a soup, and else those for the next one."""

from contextlib import suppress

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)
from bpy.types import Object, OperatorProperties, UILayout, WindowManager

from ...engine import LifeError, Rule
from ...engine.film.bake import MAX_GENERATIONS, Bake
from ...engine.jobs import Job
from ...engine.seeds.soups import DENSITY, MAX_STIRRING, MIRRORS
from ..blender.context import Context, main_window, required
from ..blender.settings import Settings
from ..blender.translations import pgettext_iface
from ..run import Run
from ..run.settings import run_settings
from ..scene.new_scene import present_bake
from ..scene.staging import staged_run
from ..ui import live, soups
from ..ui.active_run import active_run, required_run
from ..ui.operators import check_object_mode
from ..ui.panels import Sidebar, paragraph, rule_in_words
from ..ui.properties import choice, props, rule_field
from ..ui.tasks import Task

_SPACES = {
    "open": "Unbounded space",
    "box": "Dead walls around the soup",
    "torus": "Each face of the soup joined to the opposite one",
}


def _count_change(run: Run) -> None:
    soups.stored(run).changes += 1


def _choose_space(run: Run) -> None:
    """It takes the place of one that was typed in the Run panel."""
    soups.stored(run).made_space = run.settings.space
    _count_change(run)


_LIVE = live.on_live_change(_count_change)
_RULE_TIP = "A rule's name, or any notation"


def _generations(**options: object) -> object:
    limits = {"min": 0, "max": MAX_GENERATIONS, "soft_max": 2000}
    return props.IntProperty(name="Generations", description="How many to simulate", default=80, **limits, **options)


def _of_the_run(name: str) -> dict[str, object]:
    """Options for a property that stands for one of the Run panel's."""
    return {
        "get": lambda soup: getattr(run_settings(soup.id_data), name),
        "set": lambda soup, value: setattr(run_settings(soup.id_data), name, value),
    }


class _Recipe(Settings):
    ATTRIBUTE = soups.ATTRIBUTE

    size: IntVectorProperty(
        name="Size",
        description="The soup's sides, in sites. A 2D rule ignores Z",
        subtype="XYZ",
        default=(30, 30, 30),
        min=1,
        max=4000,
        soft_max=100,
        **_LIVE,
    )
    automatic: BoolProperty(
        name="Suit the Rule", description="Use a density at which the rule is likely to live", default=True, **_LIVE
    )
    density: FloatProperty(
        name="Density",
        description="The share of sites that start alive",
        subtype="PERCENTAGE",
        default=100 * DENSITY,
        min=0,
        max=100,
        **_LIVE,
    )
    symmetry: EnumProperty(
        name="Mirrors",
        description="Symmetric soups stay symmetric, and make objects that plain ones hardly ever do",
        items=[
            (name, name.upper() if len(name) <= 3 and name != "all" else name.title(), tip)
            for name, tip in MIRRORS.items()
        ],
        **_LIVE,
    )
    stirring: IntProperty(
        name="Stirring",
        description="Generations of rule 4512 that grow a few random cells into the soup. Bays used 14 to 27",
        min=0,
        max=MAX_STIRRING,
        soft_max=40,
        **_LIVE,
    )
    seed: IntProperty(name="Seed", description="The same seed always gives the same soup", min=0, **_LIVE)
    space: choice("Space", "Where the soup lives", _SPACES, **live.on_live_change(_choose_space))


class SoupSettings(_Recipe):
    OWNER = WindowManager

    rule: rule_field(_RULE_TIP, default="4555")
    generations: _generations()


class RunSoupSettings(_Recipe):
    """They are the run's, so that they are saved with it, and undo brings them back with its cells."""

    OWNER = Object

    rule: rule_field(_RULE_TIP, **_of_the_run("rule"), **live.on_live_change(_count_change, is_rule_field=True))
    generations: _generations(**_of_the_run("generations"), **live.on_live_change())
    digest: StringProperty(options={"HIDDEN"}, description="Of the seed that these settings gave")
    made_space: StringProperty(options={"HIDDEN"}, description="The space that these settings gave")
    changes: IntProperty(options={"HIDDEN"}, description="How often these settings have changed")
    made_changes: IntProperty(options={"HIDDEN"}, description="How often they had when the seed was made")


def _active_soup(context: Context) -> Run | None:
    run = active_run(context)
    with suppress(LifeError):
        if run and soups.is_soup(run):
            run.check_changeable()
            return run
    return None


class LIFE3D_OT_soup(Task[Bake]):
    """Make a run from a random soup"""

    bl_idname = "life3d.soup"
    bl_label = "Soup"

    staged: BoolProperty(name="New Scene", description="Make a scene for it, rather than add it to this one")
    like_active: BoolProperty(description="Take the settings of the active soup", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return (
            "Make a scene for this soup, with camera and lights"
            if properties.staged
            else "Add this soup at the 3D cursor"
        )

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def start(self, context: Context) -> Job[Bake]:
        like = _active_soup(context) if self.like_active else None
        self._making = soups.Making(soups.stored(like) if like else SoupSettings.of(context.window_manager))
        return self._making.job

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        note = present_bake(context, bake, self.staged)
        self._making.finish(required(staged_run(main_window(context).scene)) if self.staged else required_run(context))
        return note


class LIFE3D_PT_soup(Sidebar):
    bl_label = "Random Soup"
    bl_parent_id = "LIFE3D_PT_presets"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        if run := _active_soup(context):
            paragraph(
                context, layout, pgettext_iface("These settings change {run}.").format(run=run.name)
            ).active = False
        chosen = RunSoupSettings.of(run.object) if run else SoupSettings.of(context.window_manager)
        column = layout.column()
        column.prop(chosen, "rule")
        rule_in_words(context, column, chosen.rule)
        column.prop(chosen, "size")
        column.column(heading="Density").prop(chosen, "automatic")
        if not chosen.automatic:
            column.prop(chosen, "density", text=" ")
        for name in ("symmetry", "stirring", "seed", "space", "generations"):
            column.prop(chosen, name)
        Rule.parse(chosen.rule)
        if run and live.draw_status(context, layout, run):
            layout.operator("life3d.simulate", icon="FILE_REFRESH")
        row = layout.row(align=True)
        new_scene = row.operator("life3d.soup", text="New Scene", icon="SCENE_DATA")
        add = row.operator("life3d.soup", text="Add", icon="ADD")
        new_scene.staged, new_scene.like_active, add.staged, add.like_active = True, True, False, True


CLASSES = (LIFE3D_OT_soup, LIFE3D_PT_soup, SoupSettings, RunSoupSettings)
