"""The Edit panel."""

from typing import Any

from bpy.types import Scene, UILayout

from ...blender import strips
from ...blender.context import Context
from ...blender.translations import pgettext_iface
from ...render import outline
from ...render.job import FORMATS
from ...scene.settings import scene_settings
from ...ui.panels import Sidebar, paragraph
from . import fitting, views
from .operators import EditSettings, edit_in_question


class LIFE3D_PT_edit(Sidebar):
    bl_label = "Edit"
    bl_parent_id = "LIFE3D_PT_video"
    bl_order = 10
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        edit = edit_in_question(context)
        if not edit:
            paragraph(context, layout, "Join several scenes into one film.").active = False
        if edit != context.scene:
            _draw_entrance(layout, EditSettings.of(context.scene))
        if edit:
            _draw_edit(context, layout, edit)


def _draw_entrance(layout: UILayout, settings: EditSettings) -> None:
    column = layout.column()
    column.prop(settings, "edit_title", placeholder="No card")
    if settings.edit_title or settings.edit_subtitle:
        column.prop(settings, "edit_subtitle")
        column.prop(settings, "edit_hold")
    column.prop(settings, "edit_fade")
    layout.operator("life3d.add_to_edit", icon="ADD")


def _draw_edit(context: Context, layout: UILayout, edit: Scene) -> None:
    box, quality = layout.box(), scene_settings(context.scene).quality  # as the Video panel shows it
    box.label(text=edit.name, icon="SEQUENCE", translate=False)
    column = box.column(align=True)
    shots = [shot for strip in strips.top_level(edit) if strip.type == "SCENE" and (shot := views.shot_of(strip))]
    for number, shot in enumerate(shots, 1):
        text = pgettext_iface("{number}. {shot}").format(number=number, shot=shot.name)
        column.operator("life3d.show_shot", text=text, translate=False, depress=shot == context.scene).scene = shot.name
    if changed := fitting.outdated(edit):
        paragraph(context, box, pgettext_iface("{shot} has another length now").format(shot=changed[0].name), "INFO")
        box.operator("life3d.fit_edit")
    row = box.row(align=True)
    row.operator("life3d.show_edit", text="Show", icon="SEQ_PREVIEW")
    render = row.operator("life3d.render", text="Render", icon="RENDER_ANIMATION")
    render.scene, render.quality = edit.name, quality
    own: Any = scene_settings(edit)  # its format is the video feature's setting
    facts = outline.in_words(edit, quality, FORMATS[own.format])
    paragraph(context, box, facts, translate=False).active = False


CLASSES = (LIFE3D_PT_edit,)
