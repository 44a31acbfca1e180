"""The Video panel, and its Output."""

from pathlib import Path

from bpy.types import UILayout

from ...blender.context import Context
from ...blender.translations import pgettext_iface, pgettext_n
from ...render import outline
from ...render.job import FORMATS
from ...ui.panels import Section, Sidebar, hint, paragraph
from ...ui.tasks import draw_progress, running
from . import films, unfinished
from .operators import RENDERING, LastRender
from .settings import VideoSettings

_BUTTONS = {"frames": pgettext_n("Render Frames"), "still": pgettext_n("Render Still")}


class LIFE3D_PT_video(Sidebar):
    """It needs no run: any scene can be filmed, and a film outlasts its file."""

    bl_label = "Video"
    bl_order = 40

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        if progress := running().get(RENDERING):
            hint(layout, text=f"{progress.done:.0%}")
        elif LastRender.get().output and LastRender.get().output == films.last_output(context.scene):
            hint(layout, text="finished")
        elif LastRender.get().failure or unfinished.films(context.scene):
            hint(layout, text="unfinished")

    def fill(self, context: Context, layout: UILayout) -> None:
        if RENDERING in running():
            _draw_rendering(context, layout)
            return
        settings, column = VideoSettings.of(context.scene), layout.column(align=True)
        column.use_property_split = False
        column.row(align=True).prop(settings, "quality", expand=True)
        button = column.row(align=True)
        button.scale_y = 1.3
        button.operator("life3d.render", text=_BUTTONS.get(settings.format, "Render Video"), icon="RENDER_ANIMATION")
        facts = outline.in_words(context.scene, settings.quality, FORMATS[settings.format])
        paragraph(context, column, facts, translate=False).active = False
        _draw_outcome(context, layout)
        for film in unfinished.films(context.scene):
            _draw_unfinished(layout.box(), film)


class FilmSection(Section):
    """For under a Render button of another panel, from which the Video panel may be out of sight."""

    PANEL, ORDER = "film", 0

    def fill(self, context: Context, layout: UILayout) -> None:
        if RENDERING in running():
            _draw_rendering(context, layout)
        elif LastRender.get().output or LastRender.get().failure:
            _draw_outcome(context, layout, named=True)


def _draw_rendering(context: Context, layout: UILayout) -> None:
    latest, bar = LastRender.get(), layout.row()
    bar.scale_y = 1.3
    if latest.progress:
        draw_progress(bar, RENDERING, latest.progress.frames_in_words())
        paragraph(context, layout, latest.progress.time_in_words(), translate=False)
    paragraph(context, layout, latest.device, translate=False).active = False


def _draw_outcome(context: Context, layout: UILayout, named: bool = False) -> None:
    """The latest film may be another scene's, and is then always named."""
    latest, own = LastRender.get(), films.last_output(context.scene)
    if latest.failure:
        paragraph(context, layout, latest.failure, "ERROR", translate=False)
    output = latest.output or own
    if output and output.exists() and output not in [film.output for film in unfinished.films(context.scene)]:
        _draw_finished(layout, output, named or output != own)


def _draw_finished(layout: UILayout, output: Path, named: bool) -> None:
    row = layout.row(align=True)
    text = pgettext_iface("Watch {film}").format(film=output.name) if named else pgettext_iface("Watch")
    row.operator("wm.path_open", text=text, icon="PLAY", translate=False).filepath = str(output)
    row.operator("wm.path_open", text="" if named else "Folder", icon="FILE_FOLDER").filepath = str(output.parent)


def _draw_unfinished(layout: UILayout, film: unfinished.Film) -> None:
    column = layout.column(align=True)
    column.scale_y = 0.8
    column.label(text=film.output.name, icon="FILE_MOVIE", translate=False)
    text = pgettext_iface("Unfinished: {progress}").format(progress=film.progress)
    column.label(text=text, icon="BLANK1", translate=False)
    row = layout.row(align=True)
    row.operator("life3d.resume", icon="RECOVER_LAST").filepath = str(film.output)
    row.operator("life3d.discard_render", text="", icon="TRASH").filepath = str(film.output)


class LIFE3D_PT_output(Sidebar):
    bl_label = "Output"
    bl_parent_id = "LIFE3D_PT_video"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        settings, column = VideoSettings.of(context.scene), layout.column()
        column.prop(settings, "format")
        column.prop(context.scene.render, "resolution_percentage", text="Resolution")
        if settings.format != "mp4":
            column.prop(settings, "transparent")
        if settings.quality == "draft":
            paragraph(context, layout, "A draft is half as wide and high.").active = False
        if (latest := LastRender.get()).output and latest.device:
            text = pgettext_iface("The last film was rendered by {device}.").format(device=latest.device)
            paragraph(context, layout, text, translate=False).active = False


CLASSES = (LIFE3D_PT_video, LIFE3D_PT_output)
