"""`Object.life3d`: what a run is and how it looks."""

from functools import partial
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ...engine.rules import NAMED_RULES
from ...engine.world import CELL_BUDGET
from .. import storage
from ..actions import styling
from ..bake import MAX_GENERATIONS
from ..view import CHOICES
from .declaring import choice, on_change


def named_rules(_settings: Any, _context: Any, _text: str) -> list[tuple[str, str]]:
    return [(text, name) for name, text in NAMED_RULES.items()]


class Swatch(bpy.types.PropertyGroup):
    material: PointerProperty(type=bpy.types.Material, description="One step of the colour ramp")


class RunSettings(bpy.types.PropertyGroup):
    # What `storage` keeps.
    format: IntProperty(options={"HIDDEN"}, description="The version of the stored run; 0 if this is no run")
    stamp: StringProperty(options={"HIDDEN"}, description="Tells this simulation from every other")
    scenario: StringProperty(options={"HIDDEN"}, subtype="BYTE_STRING", description="The seed, rule and space")
    origin: StringProperty(options={"HIDDEN"}, description="The site from which the mesh counts the others")
    original: StringProperty(
        options={"HIDDEN"},
        subtype="BYTE_STRING",
        description="The scenario under its first rule, while another is tried",
    )
    vertices: IntProperty(options={"HIDDEN"}, description="How many vertices the simulation wrote, less anchors")
    note: StringProperty(options={"HIDDEN"}, description="What to know about the last simulation")
    analysed: EnumProperty(
        items=[("kind", "Kind", ""), ("part", "Part", "")],
        options={"HIDDEN", "ENUM_FLAG"},
        description="The colourings that the run has data for",
    )
    surface: PointerProperty(type=bpy.types.NodeTree, options={"HIDDEN"}, description="The run's shader group")
    swatches: CollectionProperty(type=Swatch, options={"HIDDEN"}, description="The run's own materials")

    # These wait for Simulate.
    rule: StringProperty(
        name="Rule",
        description="A rule's name, or any notation: 4555, FCC 3333, B3/S23, 3D4,5/5, 4/4/5/M",
        search=named_rules,
        search_options={"SUGGESTION"},
    )
    space: StringProperty(name="Space", description="unbounded, box 40x40x20, torus 64, or slab 4 for endless barriers")
    generations: IntProperty(
        name="Generations", description="How many to simulate", min=0, max=MAX_GENERATIONS, soft_max=2000, options=set()
    )
    budget: IntProperty(
        name="Cell Budget",
        description="Stop once this many cells have lived. Each million takes about 200 MB",
        default=CELL_BUDGET,
        min=1000,
        max=100_000_000,
        soft_max=4 * CELL_BUDGET,
        options=set(),
    )

    # These act at once.
    frames: FloatProperty(
        name="Frames Each",
        description="Frames per generation. Below 1, each frame skips generations",
        default=6,
        min=0.001,
        max=1000,
        soft_min=1,
        soft_max=24,
        step=100,
        precision=2,
        **on_change(styling.retime),
    )
    start: IntProperty(
        name="Start Frame", description="The frame of generation 0", default=1, **on_change(styling.retime)
    )
    stack: BoolProperty(
        name="Time as Height",
        description="Pile up the generations of a 2D run as a sculpture",
        **on_change(styling.switch_stack),
    )
    shape: choice("Shape", "What a cell is drawn as", CHOICES["shape"], **on_change(partial(styling.rechoose, "shape")))
    colour: choice(
        "Colour By", "What a cell's colour shows", CHOICES["colour"], **on_change(partial(styling.rechoose, "colour"))
    )
    palette: choice("Palette", "Fill the ramps with these colours", CHOICES["palette"], **on_change(styling.repaint))
    look: choice(
        "Look", "The cells' finish, and a staged scene's lighting", CHOICES["look"], **on_change(styling.relight)
    )
    material: PointerProperty(
        name="Material",
        description="A material of yours to use instead of the look's",
        type=bpy.types.Material,
        **on_change(styling.recoat),
    )


CLASSES = (Swatch, RunSettings)
ATTACHED = (bpy.types.Object, "life3d", RunSettings)


def unregister() -> None:
    storage.forget()
