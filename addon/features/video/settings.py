"""How any scene is filmed."""

from bpy.props import BoolProperty, StringProperty
from bpy.types import Scene

from ...blender.settings import Settings
from ...render.job import QUALITIES
from ...ui.properties import choice

_FORMATS = {
    "mp4": ("MP4", "H.264 video, which plays anywhere"),
    "webm": ("WebM", "VP9 video, which can be transparent"),
    "frames": ("PNG Frames", "A folder with a picture for each frame"),
    "still": ("Still", "A PNG of the current frame"),
}


class VideoSettings(Settings):
    OWNER = Scene

    output: StringProperty(options={"HIDDEN"}, description="Where the latest film went")
    quality: choice("Quality", "How long to spend on a frame", QUALITIES, default="good")
    format: choice("Format", "What to write", _FORMATS)
    transparent: BoolProperty(name="Transparent", description="Leave out the backdrop and the guide", options=set())


CLASSES = (VideoSettings,)
