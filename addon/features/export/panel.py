"""Meshes, prints and animations for other programs."""

from bpy.types import UILayout

from ...blender.context import Context
from ...ui.active_run import active_run
from ...ui.panels import RunPanel, paragraph
from ...ui.tasks import draw_progress
from . import saving


class LIFE3D_PT_export(RunPanel):
    bl_label = "Export"
    bl_parent_id = "LIFE3D_PT_film"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 10

    def fill(self, context: Context, layout: UILayout) -> None:
        column = layout.column(align=True)
        column.label(text="This Sculpture" if active_run(context).settings.stack else "This Generation")
        column.operator("life3d.make_mesh", icon="MESH_DATA")
        column.operator("life3d.make_solid", icon="MOD_REMESH")
        column.operator("life3d.export_stl", text="STL for Printing...", icon="EXPORT")
        column = layout.column(align=True)
        column.label(text="Whole Animation")
        for name in ("glTF", "Alembic", "USD"):
            column.operator(f"life3d.export_{name.lower()}", text=f"{name}...", icon="EXPORT")
        draw_progress(layout, rendering=False)
        if lacking := saving.missing_formats():
            paragraph(context, layout, f"This Blender was built without {' and '.join(lacking)}.").active = False


CLASSES = (LIFE3D_PT_export,)
