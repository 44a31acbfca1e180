"""The buttons for files and the clipboard."""

from bpy.types import UILayout

from ...blender.context import Context
from ...ui.panels import Section


class FilesSection(Section):
    PANEL, ORDER = "seed", 0

    def fill(self, context: Context, layout: UILayout) -> None:
        column = layout.column(align=True)
        column.label(text="Pattern Files")
        grid = column.grid_flow(columns=2, even_columns=True, align=True)
        grid.operator("life3d.import_pattern", text="Import", icon="IMPORT")
        grid.operator("life3d.paste", text="Paste", icon="PASTEDOWN")
        grid.operator("life3d.export_pattern", text="Export", icon="EXPORT")
        grid.operator("life3d.copy", text="Copy", icon="COPYDOWN")
