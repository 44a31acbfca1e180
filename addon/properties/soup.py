"""`WindowManager.life3d_soup`: the soup maker's settings."""

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    StringProperty,
)

from ...engine.seeds.soups import DENSITY, MAX_STIRRING, MIRRORS
from ..bake import MAX_GENERATIONS
from .declaring import choice
from .run import named_rules

_SPACES = {
    "open": "Unbounded space",
    "box": "Dead walls around the soup",
    "torus": "Each face of the soup joined to the opposite one",
}


class SoupSettings(bpy.types.PropertyGroup):
    rule: StringProperty(
        name="Rule",
        description="A rule's name, or any notation",
        default="4555",
        search=named_rules,
        search_options={"SUGGESTION"},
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


CLASSES = (SoupSettings,)
ATTACHED = (bpy.types.WindowManager, "life3d_soup", SoupSettings)
