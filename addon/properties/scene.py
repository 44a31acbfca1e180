"""`Scene.life3d`: how a staged scene is shot, and how any scene is filmed."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntVectorProperty, StringProperty

from ..render.order import QUALITIES
from ..staging import guide, stage
from ..view import CHOICES
from .declaring import choice, on_change

_ASPECTS = {"landscape": (16, 9), "square": (9, 9), "portrait": (9, 16)}


def _refresh(scene: Any) -> None:
    if run := stage.star(scene):
        stage.refresh(run)


def _choose_guide(scene: Any) -> None:
    guide.take_style_back(scene)
    _refresh(scene)


def _switch_captions(scene: Any) -> None:
    stage.caption(scene, always=True)


def _redirect(scene: Any) -> None:
    if run := stage.star(scene):
        stage.refresh(run, camera_too=True)


def _get_aspect(stored: Any) -> int:
    render = stored.id_data.render
    return 1 + int(render.resolution_x < render.resolution_y) - int(render.resolution_x > render.resolution_y)


def _set_aspect(stored: Any, value: int) -> None:
    render = stored.id_data.render
    shorter = min(render.resolution_x, render.resolution_y)
    render.resolution_x, render.resolution_y = (
        2 * round(shorter * side / 18) for side in list(_ASPECTS.values())[value]
    )


class SceneSettings(bpy.types.PropertyGroup):
    staged: BoolProperty(options={"HIDDEN"}, description="Life 3D made this scene")
    fitted: IntVectorProperty(size=2, options={"HIDDEN"}, description="In format 1, the frame range as Life 3D set it")
    note: StringProperty(options={"HIDDEN"}, description="Why the scene cannot be as asked")
    output: StringProperty(options={"HIDDEN"}, description="Where the latest film went")

    camera: choice("Move", "Replace the camera's keys with this move", CHOICES["camera"], **on_change(_redirect))
    aspect: choice(
        "Frame",
        "The picture's shape",
        {"landscape": "16 by 9", "square": "As wide as it is high", "portrait": "9 by 16"},
        get=_get_aspect,
        set=_set_aspect,
        **on_change(_refresh),
    )
    guide: choice(
        "Guide",
        "What shows depth and motion",
        {"auto": "A floor if the action stays near one, else lattice points", **CHOICES["guide"]},
        **on_change(_choose_guide),
    )
    loop: BoolProperty(
        name="Seamless Loop", description="Film whole periods of an oscillator or a glider", **on_change(_refresh)
    )
    captions: BoolProperty(
        name="Captions", description="Show the title, the rule and the generation", **on_change(_switch_captions)
    )

    quality: choice("Quality", "How long to spend on a frame", QUALITIES, default="good")
    format: bpy.props.EnumProperty(
        name="Format",
        description="What to write",
        items=[
            ("mp4", "MP4", "H.264 video, which plays anywhere"),
            ("webm", "WebM", "VP9 video, which can be transparent"),
            ("frames", "PNG Frames", "A folder with a picture for each frame"),
            ("still", "Still", "A PNG of the current frame"),
        ],
        options=set(),
    )
    transparent: BoolProperty(name="Transparent", description="Leave out the backdrop and the guide", options=set())


CLASSES = (SceneSettings,)
ATTACHED = (bpy.types.Scene, "life3d", SceneSettings)
