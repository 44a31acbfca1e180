"""The Video panel, and its Output."""

from pathlib import Path

from bpy.types import UILayout

from ...blender import strips
from ...blender.context import Context
from ...ui.panels import RunPanel, paragraph
from ...ui.tasks import draw_progress, running
from . import films, unfinished
from .operators import RENDERING, LastRender
from .settings import VideoSettings


class LIFE3D_PT_video(RunPanel):
    bl_label = "Video"
    bl_order = 20

    @classmethod
    def shown(cls, context: Context) -> bool:
        """A film outlasts its file, so it is shown in one that has no run."""
        return (
            super().shown(context)
            or strips.is_edit(context.scene)
            or RENDERING in running()
            or bool(LastRender.get().output or unfinished.films(context.scene))
        )

    def fill(self, context: Context, layout: UILayout) -> None:
        settings, latest = VideoSettings.of(context.scene), LastRender.get()
        row = layout.row()
        row.use_property_split = False
        row.prop(settings, "quality", expand=True)
        row = layout.row()
        row.scale_y = 1.3
        noun = {"frames": "Frames", "still": "Still"}.get(settings.format, "Video")
        row.operator("life3d.render", text=f"Render {noun}", icon="RENDER_ANIMATION")
        if RENDERING in running():
            draw_progress(layout, RENDERING)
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


def _draw_finished(context: Context, layout: UILayout, output: Path) -> None:
    row = layout.row(align=True)
    row.operator("wm.path_open", text="Watch", icon="PLAY").filepath = str(output)
    row.operator("wm.path_open", text="Folder", icon="FILE_FOLDER").filepath = str(output.parent)
    if (latest := LastRender.get()).output and latest.device:
        paragraph(context, layout, f"Rendered by {latest.device}").active = False


def _draw_unfinished(layout: UILayout, film: unfinished.Film) -> None:
    column = layout.column(align=True)
    column.label(text=film.output.name, icon="FILE_MOVIE", translate=False)
    column.label(text=f"Unfinished: {film.progress}", icon="BLANK1")
    row = layout.row(align=True)
    row.operator("life3d.resume", icon="RECOVER_LAST").filepath = str(film.output)
    row.operator("life3d.discard_render", text="", icon="TRASH").filepath = str(film.output)


class LIFE3D_PT_output(RunPanel):
    bl_label = "Output"
    bl_parent_id = "LIFE3D_PT_video"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def shown(cls, context: Context) -> bool:
        return super().shown(context) or strips.is_edit(context.scene)

    def fill(self, context: Context, layout: UILayout) -> None:
        settings, column = VideoSettings.of(context.scene), layout.column()
        column.prop(settings, "format")
        column.prop(context.scene.render, "resolution_percentage", text="Resolution")
        if settings.format != "mp4":
            column.prop(settings, "transparent")


CLASSES = (LIFE3D_PT_video, LIFE3D_PT_output)
