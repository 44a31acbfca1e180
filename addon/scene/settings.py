"""`Scene.life3d`: what a staged scene stores. Features add the settings that users change."""

from collections.abc import Iterator
from typing import Protocol

from bpy.props import BoolProperty, IntVectorProperty, StringProperty
from bpy.types import Scene, VectorFont

from ..blender.settings import Settings


class StoredScene(Settings):
    OWNER = Scene

    staged: BoolProperty(options={"HIDDEN"}, description="Life3D made this scene")
    fitted: IntVectorProperty(size=2, options={"HIDDEN"}, description="In format 1, the frame range as Life3D set it")
    unframed: BoolProperty(options={"HIDDEN"}, description="The cells have changed since the camera was fitted")
    note: StringProperty(options={"HIDDEN"}, description="Why the scene cannot be as asked")


class LabelRow(Protocol):
    name: str
    text: str
    key: str
    place: str
    first: int
    last: int


class LabelRows(Protocol):
    def __iter__(self) -> Iterator[LabelRow]: ...
    def add(self) -> LabelRow: ...
    def clear(self) -> None: ...


class SceneSettings(Protocol):
    """The types of all that is read below the features, whichever class declares it."""

    staged: bool
    fitted: tuple[int, int]
    unframed: bool
    note: str
    # From `features.camera`.
    camera: str
    guide: str
    loop: bool
    depth_of_field: float
    orthographic: bool
    # From `features.captions`.
    captions: bool
    heading: str
    subheading: str
    counter: str
    caption_size: float
    caption_font: VectorFont | None
    # From `features.overlays`.
    rule_card: bool
    legend: bool
    graph: bool
    labels: bool
    label_rows: LabelRows
    # From `features.video`.
    quality: str


def scene_settings(scene: Scene) -> SceneSettings:
    settings: SceneSettings = getattr(scene, StoredScene.ATTRIBUTE)
    return settings


CLASSES = (StoredScene,)


def needs_clock(scene: Scene) -> bool:
    """Whether an overlay reads the generation from its run."""
    return scene_settings(scene).graph or scene_settings(scene).labels
