"""The words, font and size of a staged scene's captions."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty, PointerProperty, StringProperty
from bpy.types import Scene, UILayout, VectorFont

from ...engine.hints import RANGES
from ..blender.context import Context, required
from ..blender.settings import Settings
from ..scene import captions, staging
from ..scene.overlays import upkeep
from ..scene.settings import scene_settings
from ..scene.staging import staged_run
from ..ui.panels import RunPanel
from ..ui.properties import on_change


def _switch(scene: Scene) -> None:
    staging.update_captions(scene, always=True)


def _choose_font(scene: Scene) -> None:
    if run := staged_run(scene):
        captions.use_font(scene, run)
    upkeep.follow(scene)


def _in_modifier(name: str) -> dict[str, Any]:
    """Options for a property that stands for an input of the captions' modifier, so that the two never differ."""

    def read(settings: Settings) -> object:
        return captions.read(settings.id_data, staged_run(settings.id_data), name)

    def write(settings: Settings, value: str | float) -> None:
        if run := staged_run(settings.id_data):
            captions.write(settings.id_data, run, {name: value})

    return {"get": read, "set": write, "options": set()}


class CaptionSettings(Settings):
    OWNER = Scene

    captions: BoolProperty(
        name="Captions", description="Show the title, the rule and the generation", **on_change(_switch)
    )
    heading: StringProperty(
        name="Heading", description="The first line. It is the run's title until you change it", **_in_modifier("Title")
    )
    subheading: StringProperty(
        name="Subheading",
        description="The second line. It names the rule until you change it",
        **_in_modifier("Subtitle"),
    )
    counter: StringProperty(
        name="Counter", description="The word before the generation. Empty hides the counter", **_in_modifier("Counter")
    )
    caption_font: PointerProperty(
        type=VectorFont,
        name="Font",
        description="The captions' font, which is packed into the file. Empty for Blender's own",
        **on_change(_choose_font),
    )
    caption_size: FloatProperty(
        name="Size",
        description="How large the captions are. Text that would not fit is wrapped, and then shrunk",
        default=1,
        min=RANGES["caption_size"][0],
        max=RANGES["caption_size"][1],
        **_in_modifier("Size"),
    )


class LIFE3D_PT_captions(RunPanel):
    bl_label = "Captions"
    bl_parent_id = "LIFE3D_PT_camera"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def shown(cls, context: Context) -> bool:
        return super().shown(context) and staged_run(context.scene) is not None

    def draw_header(self, context: Any) -> None:
        required(self.layout).prop(scene_settings(context.scene), "captions", text="")

    def fill(self, context: Context, layout: UILayout) -> None:
        settings, column = scene_settings(context.scene), layout.column()
        column.active = settings.captions
        for name in ("heading", "subheading", "counter", "caption_size"):
            column.prop(settings, name)
        column.label(text="Font")  # beside it, the font's name would have no room
        column.template_ID(settings, "caption_font", open="font.open")


CLASSES = (LIFE3D_PT_captions, CaptionSettings)
