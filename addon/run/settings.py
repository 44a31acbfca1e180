"""`Object.life3d`: what a run stores. Features add the settings that users change."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from bpy.props import CollectionProperty, EnumProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Material, NodeTree, Object, PropertyGroup

from ..blender.settings import Settings


class Swatch(PropertyGroup):
    material: PointerProperty(type=Material, description="One step of the colour ramp")


class StoredRun(Settings):
    OWNER = Object

    format: IntProperty(options={"HIDDEN"}, description="The version of the stored run; 0 if this is no run")
    stamp: StringProperty(options={"HIDDEN"}, description="Tells this simulation from every other")
    scenario: StringProperty(options={"HIDDEN"}, subtype="BYTE_STRING", description="The seed, rule and space")
    origin: StringProperty(options={"HIDDEN"}, description="The site from which the mesh counts the others")
    original: StringProperty(
        options={"HIDDEN"}, subtype="BYTE_STRING", description="The scenario under its first rule, while under another"
    )
    vertices: IntProperty(options={"HIDDEN"}, description="How many vertices the simulation wrote, less anchors")
    note: StringProperty(options={"HIDDEN"}, description="What to know about the last simulation")
    analysed: EnumProperty(
        items=[("kind", "Kind", ""), ("part", "Part", ""), ("glider", "Glider", ""), ("bud", "Bud", "")],
        options={"HIDDEN", "ENUM_FLAG"},
        description="The colourings and motions that the run has data for",
    )
    surface: PointerProperty(type=NodeTree, options={"HIDDEN"}, description="The run's shader group")
    swatches: CollectionProperty(type=Swatch, options={"HIDDEN"}, description="The run's own materials")


class Swatches(Protocol):
    def __iter__(self) -> Iterator[Swatch]: ...
    def __len__(self) -> int: ...
    def add(self) -> Swatch: ...


class RunSettings(Protocol):
    """The types of all that is read below the features, whichever class declares it."""

    format: int
    stamp: str
    scenario: bytes
    origin: str
    original: bytes
    vertices: int
    note: str
    analysed: set[str]
    surface: NodeTree | None
    swatches: Swatches
    # From `features.run`.
    rule: str
    space: str
    generations: int
    budget: int
    frames: float
    start: int
    # From `features.time`.
    direction: str
    slow_motion: float
    hold_start: int
    hold_end: int
    duration: int
    # From `features.look`.
    stack: bool
    shape: str
    colour: str
    palette: str
    look: str
    motion: str
    brand_colour: Sequence[float]
    second_colour: Sequence[float]
    use_second_colour: bool
    material: Material | None


def run_settings(block: Object) -> RunSettings:
    settings: RunSettings = getattr(block, StoredRun.ATTRIBUTE)
    return settings


CLASSES = (Swatch, StoredRun)
