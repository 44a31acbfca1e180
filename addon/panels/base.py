"""What all our panels share."""

from textwrap import wrap
from typing import Any

import bpy

from ...engine import LifeError
from .. import storage
from ..actions import runs


class Sidebar(bpy.types.Panel):
    """Define `fill`. If it raises `LifeError`, the panel shows the message."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Life 3D"

    def fill(self, context: Any, layout: Any) -> None:
        raise NotImplementedError

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        try:
            self.fill(context, layout)
        except LifeError as error:
            paragraph(context, layout, str(error), "ERROR")


class RunPanel(Sidebar):
    """Shown while there is an active run in a format that this release knows."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        run = runs.active(context)
        return bool(run) and storage.settings(run).format <= storage.FORMAT


def paragraph(context: Any, layout: Any, text: str, icon: str = "NONE") -> Any:
    """Text wrapped to the sidebar's width, since a label would cut it off."""
    room = context.region.width / context.preferences.system.ui_scale - 48 - 24 * (icon != "NONE")
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(wrap(text, max(12, int(room / 5.9)))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)
    return column
