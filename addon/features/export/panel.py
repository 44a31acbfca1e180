"""The Export panel."""

from bpy.types import UILayout

from ...blender.context import Context
from ...run import Run
from ...ui.panels import RunPanel, paragraph
from ...ui.tasks import draw_tasks
from . import saving


class LIFE3D_PT_export(RunPanel):
    bl_label = "Export"
    bl_parent_id = "LIFE3D_PT_video"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 10

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        column = layout.column(align=True)
        column.label(text="This Sculpture" if run.settings.stack else "This Generation")
        column.operator("life3d.make_mesh", icon="MESH_DATA")
        column.operator("life3d.make_solid", icon="MOD_REMESH")
        column.operator("life3d.export_stl", text="STL for Printing...", icon="EXPORT")
        column = layout.column(align=True)
        column.label(text="Whole Animation")
        for name in ("glTF", "Alembic", "USD"):
            column.operator(f"life3d.export_{name.lower()}", text=f"{name}...", icon="EXPORT")
        draw_tasks(layout)
        if missing := saving.missing_formats():
            paragraph(context, layout, f"This Blender was built without {' and '.join(missing)}.").active = False


CLASSES = (LIFE3D_PT_export,)
