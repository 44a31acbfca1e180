"""Pick a rule and a preset."""

from bpy.types import UILayout

from ...blender.context import Context
from ...ui.panels import Sidebar, paragraph
from ...ui.tasks import draw_tasks
from . import catalogue, picker
from .picker import Picker


class LIFE3D_PT_presets(Sidebar):
    bl_label = "Presets"
    bl_order = 0

    def fill(self, context: Context, layout: UILayout) -> None:
        chosen = Picker.of(context.window_manager)
        row = layout.row(align=True)
        row.prop(chosen, "rule", text="")
        row.operator("life3d.find_preset", text="", icon="VIEWZOOM")
        if chosen.rule == picker.TYPED:
            layout.prop(chosen, "typed", text="")
        if rule := picker.chosen_rule(chosen):
            paragraph(context, layout, rule.words).active = False
        if preset := picker.chosen_preset(chosen):
            layout.template_icon_view(chosen, "preset", show_labels=True, scale=5, scale_popup=4)
            paragraph(context, layout, preset.title)
            paragraph(context, layout, preset.story).active = False
        else:
            paragraph(context, layout, "No preset has this rule, so it starts from a random soup.").active = False
        row = layout.row(align=True)
        row.scale_y = 1.3
        row.operator("life3d.new_scene", icon="SCENE_DATA")
        row.operator("life3d.add", icon="ADD")
        draw_tasks(layout)
        for fault in catalogue.own_presets_and_faults()[1]:
            paragraph(context, layout, fault, "ERROR")


CLASSES = (LIFE3D_PT_presets,)
