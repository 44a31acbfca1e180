"""The soup maker."""

from typing import Any

from ...engine import Rule
from .base import Sidebar


class LIFE3D_PT_soup(Sidebar):
    bl_label = "Random Soup"
    bl_parent_id = "LIFE3D_PT_start"
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        chosen, column = context.window_manager.life3d_soup, layout.column()
        for name in ("rule", "size"):
            column.prop(chosen, name)
        column.column(heading="Density").prop(chosen, "automatic")
        if not chosen.automatic:
            column.prop(chosen, "density", text=" ")
        for name in ("symmetry", "stirring", "seed", "space", "generations"):
            column.prop(chosen, name)
        Rule.parse(chosen.rule)
        row = layout.row(align=True)
        row.operator("life3d.soup", text="New Scene", icon="SCENE_DATA").staged = True
        row.operator("life3d.soup", text="Add", icon="ADD").staged = False


CLASSES = (LIFE3D_PT_soup,)
