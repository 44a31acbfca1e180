"""The add-on's preferences: the defaults for new runs and scenes."""

from typing import Any

from bpy.props import FloatVectorProperty, IntProperty, IntVectorProperty
from bpy.types import AddonPreferences

from ...engine.film.budget import MAX_BUDGET
from ...engine.hints import CHOICES
from ..blender.context import required
from ..blender.user_folder import user_folder
from ..render.job import QUALITIES
from ..scene.preferences import EXTENSION, UNSET, Preferences
from ..ui.film_formats import FILM_FORMATS
from ..ui.properties import choice

_AS_PRESET = {UNSET: ("As the Preset Says", "Each preset has its own")}
_AUTOMATIC = {UNSET: ("Automatic", "Good with a graphics card, and Draft without one")}
_CAPTIONS = {"on": "Show the title, the rule and the generation", "off": "Show no captions"}


class LIFE3D_Preferences(AddonPreferences):
    bl_idname = EXTENSION

    look: choice("Look", "The finish and lighting of a new run", _AS_PRESET | CHOICES["look"])
    palette: choice("Palette", "The colours of a new run", _AS_PRESET | CHOICES["palette"])
    brand_colour: FloatVectorProperty(
        name="Brand Colour",
        description="The colour that the palette is made from",
        subtype="COLOR_GAMMA",
        min=0,
        max=1,
        default=Preferences.brand_colour,
    )
    budget: IntProperty(
        name="Cell Budget",
        description="Stop a new run once this many cells have lived. Each million takes about 200 MB. "
        "With 0, the budget suits the seed and this computer's memory",
        min=0,
        max=MAX_BUDGET,
    )
    size: IntVectorProperty(
        name="Film Size",
        description="The width and height of a new scene's picture",
        subtype="XYZ",
        size=2,
        default=Preferences.size,
        min=4,
        max=16384,
        soft_max=3840,
    )
    captions: choice("Captions", "Whether a new scene has captions", _AS_PRESET | _CAPTIONS)
    quality: choice("Quality", "How long a new scene spends on a frame", _AUTOMATIC | QUALITIES)
    format: choice("Format", "What a new scene's Render button writes", FILM_FORMATS)

    def draw(self, _context: Any) -> None:
        layout = required(self.layout)
        layout.use_property_split, layout.use_property_decorate = True, False
        column = layout.column()
        column.label(text="New Runs")
        column.prop(self, "look")
        column.prop(self, "palette")
        if self.palette == "brand":
            column.prop(self, "brand_colour")
        column.prop(self, "budget", text="Cell Budget" if self.budget else "Cell Budget (Automatic)")
        column.label(text="New Scenes")
        for name in ("size", "captions", "quality", "format"):
            column.prop(self, name)
        if (folder := user_folder("presets")).is_dir():
            layout.operator("wm.path_open", text="Open My Presets' Folder", icon="FILE_FOLDER").filepath = str(folder)
        layout.label(text="Life3D is in the 3D Viewport's sidebar (N), and in its Add menu (Shift+A)", icon="INFO")


CLASSES = (LIFE3D_Preferences,)
