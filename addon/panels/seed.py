"""Where a seed comes from: a file, the clipboard, an object or the mouse."""

from typing import Any

from ..actions import runs
from ..operators.drawing import DrawTool, draw_brush, identities
from ..storage import settings
from .base import Sidebar, paragraph


class LIFE3D_PT_seed(Sidebar):
    bl_label = "Seed"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 60

    def fill(self, context: Any, layout: Any) -> None:
        grid = layout.grid_flow(columns=2, even_columns=True, align=True)
        grid.operator("life3d.import_pattern", text="Import", icon="IMPORT")
        grid.operator("life3d.paste", text="Paste", icon="PASTEDOWN")
        grid.operator("life3d.export_pattern", text="Export", icon="EXPORT")
        grid.operator("life3d.copy", text="Copy", icon="COPYDOWN")
        column = layout.column(align=True)
        column.operator("life3d.seed_from_object", icon="MONKEY")
        column.operator("life3d.bound_by_object", icon="MESH_ICOSPHERE")
        layout.operator("life3d.take_generation", icon="REW")

        tool = context.workspace.tools.from_space_view3d_mode(context.mode)
        drawing = bool(tool) and tool.idname == DrawTool.bl_idname
        row = layout.row(align=True)
        row.operator("life3d.draw", icon="GREASEPENCIL", depress=drawing)
        row.operator("life3d.draw", text="", icon="FILE_NEW").blank = True
        if drawing:
            draw_brush(layout.column(), context)
        layout.operator("life3d.identify_seed", icon="VIEWZOOM")
        if (run := runs.active(context)) and (answer := identities.get(settings(run).stamp)):
            paragraph(context, layout, answer)


CLASSES = (LIFE3D_PT_seed,)
