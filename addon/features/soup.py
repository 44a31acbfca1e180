"""Random soups."""

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
)
from bpy.types import OperatorProperties, UILayout, WindowManager

from ...engine import Box, Pattern, Rule, Torus, World
from ...engine.film.bake import MAX_GENERATIONS, Bake, bake_job
from ...engine.film.budget import largest_budget
from ...engine.jobs import Job, subtask
from ...engine.scenario import Part, Scenario
from ...engine.seeds.soups import DENSITY, MAX_STIRRING, MIRRORS, lively_density, soup_job
from ..blender.context import Context
from ..blender.settings import Settings
from ..scene.new_scene import present_bake
from ..ui.operators import check_object_mode
from ..ui.panels import Sidebar, rule_in_words
from ..ui.properties import choice, rule_field
from ..ui.tasks import Task

_SPACES = {
    "open": "Unbounded space",
    "box": "Dead walls around the soup",
    "torus": "Each face of the soup joined to the opposite one",
}


class SoupSettings(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_soup"

    rule: rule_field(
        "A rule's name, or any notation",
        default="4555",
    )
    size: IntVectorProperty(
        name="Size",
        description="The soup's sides, in sites. A 2D rule ignores Z",
        subtype="XYZ",
        default=(30, 30, 30),
        min=1,
        max=4000,
        soft_max=100,
    )
    automatic: BoolProperty(
        name="Suit the Rule", description="Use a density at which the rule is likely to live", default=True
    )
    density: FloatProperty(
        name="Density",
        description="The share of sites that start alive",
        subtype="PERCENTAGE",
        default=100 * DENSITY,
        min=0,
        max=100,
    )
    symmetry: EnumProperty(
        name="Mirrors",
        description="Symmetric soups stay symmetric, and make objects that plain ones hardly ever do",
        items=[
            (name, name.upper() if len(name) <= 3 and name != "all" else name.title(), tip)
            for name, tip in MIRRORS.items()
        ],
    )
    stirring: IntProperty(
        name="Stirring",
        description="Generations of rule 4512 that grow a few random cells into the soup. Bays used 14 to 27",
        min=0,
        max=MAX_STIRRING,
        soft_max=40,
    )
    seed: IntProperty(name="Seed", description="The same seed always gives the same soup", min=0)
    space: choice("Space", "Where the soup lives", _SPACES)
    generations: IntProperty(
        name="Generations", description="How many to simulate", default=80, min=0, max=MAX_GENERATIONS, soft_max=2000
    )


def _soup_bake_job(chosen: SoupSettings) -> Job[Bake]:
    """The settings are read at once, so the job holds nothing of Blender's."""
    rule = Rule.parse(chosen.rule)
    width, height, depth = chosen.size
    sides = [width, height, 1 if rule.lattice.flat else depth]
    room = [side + side % 2 * rule.lattice.is_fcc for side in sides]  # an FCC torus needs even sides
    world = World(rule, {"open": None, "box": Box(*sides), "torus": Torus(*room)}[chosen.space])
    density: float | None = round(chosen.density / 100, 6)
    if chosen.automatic:
        density = None if chosen.stirring else lively_density(rule)
    seed = soup_job(sides, density, chosen.seed, rule.lattice, chosen.symmetry, chosen.stirring, largest_budget())
    return _bake_seed_job(seed, world, chosen.generations, f"Soup {chosen.seed}")


def _bake_seed_job(seed: Job[Pattern], world: World, generations: int, title: str) -> Job[Bake]:
    parts = (Part("Soup", (yield from subtask(seed, 0, 0.1))),)
    scenario = Scenario(parts=parts, world=world, generations=generations, title=title)
    return (yield from subtask(bake_job(scenario), 0.1, 1))


class LIFE3D_OT_soup(Task[Bake]):
    """Make a run from a random soup"""

    bl_idname = "life3d.soup"
    bl_label = "Soup"

    staged: BoolProperty(name="New Scene", description="Make a scene for it, rather than add it to this one")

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
        return _soup_bake_job(SoupSettings.of(context.window_manager))

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        return present_bake(context, bake, self.staged)


class LIFE3D_PT_soup(Sidebar):
    bl_label = "Random Soup"
    bl_parent_id = "LIFE3D_PT_presets"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        chosen, column = SoupSettings.of(context.window_manager), layout.column()
        column.prop(chosen, "rule")
        rule_in_words(context, column, chosen.rule)
        column.prop(chosen, "size")
        column.column(heading="Density").prop(chosen, "automatic")
        if not chosen.automatic:
            column.prop(chosen, "density", text=" ")
        for name in ("symmetry", "stirring", "seed", "space", "generations"):
            column.prop(chosen, name)
        Rule.parse(chosen.rule)
        row = layout.row(align=True)
        row.operator("life3d.soup", text="New Scene", icon="SCENE_DATA").staged = True
        row.operator("life3d.soup", text="Add", icon="ADD").staged = False


CLASSES = (LIFE3D_OT_soup, LIFE3D_PT_soup, SoupSettings)
