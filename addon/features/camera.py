"""How a staged scene is shot: its move, its frame, its lens and its guide."""

from bpy.props import BoolProperty, FloatProperty
from bpy.types import PropertyGroup, Scene, UILayout

from ...engine import LifeError
from ...engine.hints import CHOICES
from ..blender.context import Context, main_window, required
from ..blender.settings import Settings
from ..run import Run
from ..scene import camera, guide, optics, staging
from ..scene.new_scene import create_scene_for, show_scene
from ..scene.settings import scene_settings
from ..scene.staging import staged_run
from ..scene.viewport import fit_camera_views
from ..ui.active_run import changeable_run
from ..ui.operators import Action
from ..ui.panels import StandingPanel, heading_button, paragraph
from ..ui.properties import choice, on_change

_ASPECTS = {"landscape": (16, 9), "square": (9, 9), "portrait": (9, 16)}


def _refresh(scene: Scene) -> None:
    if run := staged_run(scene):
        staging.refresh(run)


def _choose_aspect(scene: Scene) -> None:
    if run := staged_run(scene):
        staging.restage(scene, run)
    fit_camera_views(scene)


def _choose_guide(scene: Scene) -> None:
    guide.take_style_back(scene)
    _refresh(scene)


def _choose_projection(scene: Scene) -> None:
    optics.set_projection(scene)
    _refresh(scene)


def _choose_move(scene: Scene) -> None:
    if run := staged_run(scene):
        staging.refresh(run, camera_too=True)
        if scene_settings(scene).camera == "front":
            staging.apply_look(scene)


def _get_aspect(settings: PropertyGroup) -> int:
    render = settings.id_data.render
    return 1 + int(render.resolution_x < render.resolution_y) - int(render.resolution_x > render.resolution_y)


def _set_aspect(settings: PropertyGroup, value: int) -> None:
    render = settings.id_data.render
    shorter = min(render.resolution_x, render.resolution_y)
    render.resolution_x, render.resolution_y = (
        2 * round(shorter * side / 18) for side in list(_ASPECTS.values())[value]
    )


class CameraSettings(Settings):
    OWNER = Scene

    camera: choice("Move", "Replace the camera's keys with this move", CHOICES["camera"], **on_change(_choose_move))
    aspect: choice(
        "Frame",
        "The picture's shape",
        {"landscape": "16 by 9", "square": "As wide as it is high", "portrait": "9 by 16"},
        get=_get_aspect,
        set=_set_aspect,
        **on_change(_choose_aspect),
    )
    guide: choice(
        "Guide",
        "What shows depth and motion",
        {"auto": "A floor if the action stays near one, else lattice points", **CHOICES["guide"]},
        **on_change(_choose_guide),
    )
    loop: BoolProperty(
        name="Seamless Loop",
        description="End on the first picture: film whole periods, or a collision between two empty frames",
        **on_change(_refresh),
    )
    depth_of_field: FloatProperty(
        name="Depth of Field",
        description="Blur what is nearer or further than the focus, by as much in a run of any size",
        min=0,
        max=1,
        subtype="FACTOR",
        **on_change(optics.set_depth_of_field),
    )
    orthographic: BoolProperty(
        name="Orthographic",
        description="Film without perspective, so that cells are as large at any distance",
        **on_change(_choose_projection),
    )


class LIFE3D_OT_frame(Action):
    """Replace the camera's keys with a move that fits every run of the scene and the picture as they are now"""

    bl_idname = "life3d.frame"
    bl_label = "Frame Again"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not staged_run(context.scene):
            raise LifeError("Only a scene made by New Scene has a camera of ours")

    def act(self, context: Context) -> None:
        staging.refresh(required(staged_run(context.scene)), camera_too=True)


class LIFE3D_OT_stage(Action):
    """Make a new scene for a copy of this run, with camera, lights and frame range"""

    bl_idname = "life3d.stage"
    bl_label = "Stage in New Scene"

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context).check_readable()

    def act(self, context: Context) -> None:
        show_scene(create_scene_for(changeable_run(context)), main_window(context))


class LIFE3D_PT_camera(StandingPanel):
    bl_label = "Camera"
    bl_order = 30
    bl_options = {"DEFAULT_CLOSED"}

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        scene = context.scene
        if scene_settings(scene).note:
            layout.label(icon="ERROR")
        if scene_settings(scene).unframed and staged_run(scene) and camera.is_ours(scene):
            heading_button(layout).operator("life3d.frame")

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        scene = context.scene
        if not staged_run(scene):
            paragraph(context, layout, "This scene keeps your own camera and lights.").active = False
            layout.operator("life3d.stage", icon="SCENE_DATA")
            return
        column = layout.column()
        for name in ("camera", "aspect", "guide", "depth_of_field", "orthographic", "loop"):
            column.prop(scene_settings(scene), name)
        column.prop(scene.render, "use_motion_blur")
        if note := scene_settings(scene).note:
            paragraph(context, layout, note, "ERROR")
        if not camera.is_ours(scene):
            paragraph(context, layout, "The camera follows your own keys.").active = False
        layout.operator("life3d.frame", icon="VIEW_CAMERA")


CLASSES = (LIFE3D_OT_frame, LIFE3D_OT_stage, LIFE3D_PT_camera, CameraSettings)
