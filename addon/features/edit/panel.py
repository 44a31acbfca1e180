"""The Edit panel."""

from bpy.types import Scene, UILayout

from ...blender import strips
from ...blender.context import Context
from ...scene.settings import scene_settings
from ...ui.panels import RunPanel, paragraph
from . import fitting, views
from .operators import EditSettings, edit_in_question


class LIFE3D_PT_edit(RunPanel):
    bl_label = "Edit"
    bl_order = 22
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def shown(cls, context: Context) -> bool:
        return super().shown(context) or edit_in_question(context) is not None

    def fill(self, context: Context, layout: UILayout) -> None:
        edit = edit_in_question(context)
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
    box, seconds = layout.box(), (edit.frame_end - edit.frame_start + 1) / strips.frame_rate(edit)
    box.label(text=f"{edit.name}: {seconds:.1f} s", icon="SEQUENCE", translate=False)
    column = box.column(align=True)
    shots = [shot for strip in strips.top_level(edit) if strip.type == "SCENE" and (shot := views.shot_of(strip))]
    for number, shot in enumerate(shots, 1):
        text, is_here = f"{number}. {shot.name}", shot == context.scene
        column.operator("life3d.show_shot", text=text, translate=False, depress=is_here).scene = shot.name
    if changed := fitting.outdated(edit):
        paragraph(context, box, f"{changed[0].name} has another length now", "INFO")
        box.operator("life3d.fit_edit")
    row = box.row(align=True)
    row.operator("life3d.show_edit", text="Show", icon="SEQ_PREVIEW")
    render = row.operator("life3d.render", text="Render", icon="RENDER_ANIMATION")
    render.scene, render.quality = edit.name, scene_settings(context.scene).quality  # as the Video panel shows it


CLASSES = (LIFE3D_PT_edit,)
