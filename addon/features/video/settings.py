"""How any scene is filmed."""

from bpy.props import BoolProperty, StringProperty
from bpy.types import Scene

from ...blender.settings import Settings
from ...render.job import QUALITIES
from ...ui.film_formats import FILM_FORMATS
from ...ui.properties import choice


class VideoSettings(Settings):
    OWNER = Scene

    output: StringProperty(options={"HIDDEN"}, description="Where the latest film went")
    quality: choice("Quality", "How long to spend on a frame", QUALITIES, default="good")
    format: choice("Format", "What to write", FILM_FORMATS)
    transparent: BoolProperty(name="Transparent", description="Leave out the backdrop and the guide", options=set())


CLASSES = (VideoSettings,)
