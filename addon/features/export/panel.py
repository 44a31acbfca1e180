"""The Export panel."""

from bpy.types import UILayout

from ...blender.context import Context
from ...blender.translations import pgettext_iface
from ...run import Run
from ...ui.panels import StandingPanel, paragraph
from ...ui.tasks import draw_tasks
from . import saving


class LIFE3D_PT_export(StandingPanel):
    bl_label = "Export"
    bl_parent_id = "LIFE3D_PT_video"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 20

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        column = layout.column(align=True)
        column.label(text="This Sculpture" if run.settings.stack else "This Generation")
        column.operator("life3d.make_mesh", icon="MESH_DATA")
        column.operator("life3d.make_solid", icon="MOD_REMESH")
        column.operator("life3d.export_stl", text="STL for Printing...", icon="EXPORT")
        column = layout.column(align=True)
        column.label(text="Whole Animation")
        column.operator("life3d.export_gltf", text="glTF...", icon="EXPORT")
        column.operator("life3d.export_alembic", text="Alembic...", icon="EXPORT")
        column.operator("life3d.export_usd", text="USD...", icon="EXPORT")
        draw_tasks(layout)
        if missing := saving.missing_formats():
            text = pgettext_iface("Not in this Blender: {formats}").format(formats=", ".join(missing))
            paragraph(context, layout, text).active = False


CLASSES = (LIFE3D_PT_export,)
