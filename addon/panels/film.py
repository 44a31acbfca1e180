"""The camera and the video."""

from pathlib import Path
from typing import Any

from bpy.types import Context, UILayout

from ..actions import films, unfinished
from ..operators.base import running
from ..operators.films import RENDERING, latest
from ..staging import camera, stage
from ..storage import settings
from .base import RunPanel, paragraph
from .start import draw_progress


class LIFE3D_PT_film(RunPanel):
    bl_label = "Video"
    bl_order = 20

    @classmethod
    def poll(cls, context: Any) -> bool:
        """A film outlasts its file, so it is shown in one that has no run."""
        return super().poll(context) or RENDERING in running or bool(latest.output or unfinished.films(context.scene))

    def fill(self, context: Any, layout: Any) -> None:
        stored = settings(context.scene)
        row = layout.row()
        row.use_property_split = False
        row.prop(stored, "quality", expand=True)
        row = layout.row()
        row.scale_y = 1.3
        noun = {"frames": "Frames", "still": "Still"}.get(stored.format, "Video")
        row.operator("life3d.render", text=f"Render {noun}", icon="RENDER_ANIMATION")
        if RENDERING in running:
            draw_progress(layout, rendering=True)
            paragraph(context, layout, latest.device or "Preparing the scene").active = False
            return
        if latest.failure:
            paragraph(context, layout, latest.failure, "ERROR")
        waiting = unfinished.films(context.scene)
        output = latest.output or films.last_output(context.scene)
        if output and output.exists() and output not in [film.output for film in waiting]:
            _draw_finished(context, layout, output)
        for film in waiting:
            _draw_unfinished(layout.box(), film)


def _draw_finished(context: Context, layout: Any, output: Path) -> None:
    row = layout.row(align=True)
    row.operator("wm.path_open", text="Watch", icon="PLAY").filepath = str(output)
    row.operator("wm.path_open", text="Folder", icon="FILE_FOLDER").filepath = str(output.parent)
    if latest.output and latest.device:
        paragraph(context, layout, f"Rendered by {latest.device}").active = False


def _draw_unfinished(layout: UILayout, film: unfinished.Film) -> None:
    column = layout.column(align=True)
    column.label(text=film.output.name, icon="FILE_MOVIE", translate=False)
    column.label(text=f"Unfinished: {film.progress}", icon="BLANK1")
    row: Any = layout.row(align=True)
    row.operator("life3d.resume", icon="RECOVER_LAST").filepath = str(film.output)
    row.operator("life3d.discard_render", text="", icon="TRASH").filepath = str(film.output)


class LIFE3D_PT_camera(RunPanel):
    bl_label = "Camera"
    bl_parent_id = "LIFE3D_PT_film"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        scene = context.scene
        if not stage.star(scene):
            paragraph(context, layout, "This scene keeps your own camera and lights.").active = False
            layout.operator("life3d.stage", icon="SCENE_DATA")
            return
        column = layout.column()
        for name in ("camera", "aspect", "guide", "captions", "loop"):
            column.prop(settings(scene), name)
        column.prop(scene.render, "use_motion_blur")
        if note := settings(scene).note:
            paragraph(context, layout, note, "ERROR")
        if not camera.is_ours(scene):
            paragraph(context, layout, "The camera follows your own keys.").active = False
        layout.operator("life3d.frame", icon="VIEW_CAMERA")


class LIFE3D_PT_output(RunPanel):
    bl_label = "Output"
    bl_parent_id = "LIFE3D_PT_film"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        stored, column = settings(context.scene), layout.column()
        column.prop(stored, "format")
        column.prop(context.scene.render, "resolution_percentage", text="Resolution")
        if stored.format != "mp4":
            column.prop(stored, "transparent")


CLASSES = (LIFE3D_PT_film, LIFE3D_PT_camera, LIFE3D_PT_output)
