"""Meshes, prints and animations for other programs."""

from typing import Any

from ..actions import exports, runs
from ..storage import settings
from .base import RunPanel, paragraph
from .start import draw_progress


class LIFE3D_PT_export(RunPanel):
    bl_label = "Export"
    bl_parent_id = "LIFE3D_PT_film"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 10

    def fill(self, context: Any, layout: Any) -> None:
        column = layout.column(align=True)
        column.label(text="This Sculpture" if settings(runs.active(context)).stack else "This Generation")
        column.operator("life3d.make_mesh", icon="MESH_DATA")
        column.operator("life3d.make_solid", icon="MOD_REMESH")
        column.operator("life3d.export_stl", text="STL for Printing...", icon="EXPORT")
        column = layout.column(align=True)
        column.label(text="Whole Animation")
        for name in ("glTF", "Alembic", "USD"):
            column.operator(f"life3d.export_{name.lower()}", text=f"{name}...", icon="EXPORT")
        draw_progress(layout, rendering=False)
        if lacking := exports.lacking():
            paragraph(context, layout, f"This Blender was built without {' and '.join(lacking)}.").active = False


CLASSES = (LIFE3D_PT_export,)
