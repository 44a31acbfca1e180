"""The panel of Build with Gliders."""

from bpy.types import UILayout

from ...blender.context import Context
from ...ui.panels import Sidebar, paragraph, rule_in_words
from ...ui.tasks import draw_progress
from .operators import chosen_objects
from .settings import BuildSettings


class LIFE3D_PT_build(Sidebar):
    bl_label = "Build with Gliders"
    bl_parent_id = "LIFE3D_PT_make"
    bl_order = 10
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        paragraph(context, layout, "Gliders collide, and leave your design.").active = False
        chosen, row = BuildSettings.of(context.window_manager), layout.row()
        row.use_property_split = False
        row.prop(chosen, "source", expand=True)
        column = layout.column()
        if chosen.source == "image":
            column.template_ID(chosen, "image", open="image.open")
        elif chosen.source == "object":
            column.prop(chosen, "part")
        if chosen.source == "text":
            column.prop(chosen, "text")
            column.prop(chosen, "then", placeholder="No more words")
        else:
            column.prop(chosen, "across")
            column.prop(chosen, "own_colours")
        column.separator()
        column.prop(chosen, "rule")
        rule_in_words(context, column, chosen.rule)
        for name in ("order", "generations", "seed", "erase"):
            column.prop(chosen, name)
        if chosen.source == "object":
            chosen_objects(context)
        row = layout.row(align=True)
        row.operator("life3d.build", text="New Scene", icon="SCENE_DATA").staged = True
        row.operator("life3d.build", text="Add", icon="ADD").staged = False
        draw_progress(layout, "life3d.build")


CLASSES = (LIFE3D_PT_build,)
