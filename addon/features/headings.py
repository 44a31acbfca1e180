"""The panels that only gather others. A feature joins one by its `bl_parent_id`."""

from bpy.types import UILayout

from ..blender.context import Context
from ..ui.panels import Sidebar, hint


class _Heading(Sidebar):
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        """Its sub-panels are all that it holds."""


class LIFE3D_PT_make(_Heading):
    bl_label = "Make"
    bl_order = 60

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        hint(layout, text="words, seeds, rules")


class LIFE3D_PT_find(_Heading):
    bl_label = "Find"
    bl_order = 70

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        hint(layout, text="collisions, new life")


CLASSES = (LIFE3D_PT_make, LIFE3D_PT_find)
