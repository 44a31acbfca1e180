"""Pick a preset, and start it."""

from bpy.types import UILayout

from ...blender.context import Context
from ...ui.panels import Sidebar, paragraph
from ...ui.tasks import draw_tasks
from . import gallery, menus, picker
from .catalogue import OwnPresets
from .picker import Picker

_PICTURE = 3.9  # lines high


class LIFE3D_PT_presets(Sidebar):
    bl_label = "Presets"
    bl_order = 0

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        draw_tasks(layout)

    def fill(self, context: Context, layout: UILayout) -> None:
        chosen = Picker.of(context.window_manager)
        preset = picker.chosen_preset(chosen)
        row = layout.row(align=True)
        row.menu("LIFE3D_MT_shelves", text=menus.shelf_title(picker.chosen_shelf(chosen)), translate=False)
        row.operator("life3d.find_preset", text="", icon="VIEWZOOM")
        row = layout.split(factor=0.38)
        picture, buttons = row.column(align=True), row.column(align=True)
        gallery.draw_button(gallery.under_next(picture, _PICTURE), " ")
        gallery.draw_picture(picture, preset, _PICTURE)
        buttons.scale_y = _PICTURE / 3
        gallery.draw_button(buttons, "Browse", "IMGDISPLAY")
        buttons.operator("life3d.new_scene", icon="SCENE_DATA")
        buttons.operator("life3d.add", icon="ADD")
        words = layout.column(align=True)
        paragraph(context, words, preset.title, translate=False)
        paragraph(context, words, preset.story, translate=False).active = False
        for fault in OwnPresets.get().faults:
            paragraph(context, layout, fault, "ERROR", translate=False)


CLASSES = (LIFE3D_PT_presets,)
