"""The bases of our panels."""

from textwrap import wrap
from typing import Any

from bpy.types import Panel, UILayout

from ...engine import LifeError
from ..blender.context import Context, required
from ..run import Run, storage
from .active_run import active_run

_CHARACTER = 5.9  # pixels, on average


class Sidebar(Panel):
    """Define `fill`, and `shown` if it is not always. If `fill` raises `LifeError`, the panel shows the message."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Life 3D"

    @classmethod
    def shown(cls, context: Context) -> bool:
        return True

    def fill(self, context: Context, layout: UILayout) -> None:
        raise NotImplementedError

    # Blender calls these.

    @classmethod
    def poll(cls, context: Any) -> bool:
        return cls.shown(context)

    def draw(self, context: Any) -> None:
        layout = required(self.layout)
        layout.use_property_split, layout.use_property_decorate = True, False
        try:
            self.fill(context, layout)
        except LifeError as error:
            paragraph(context, layout, str(error), "ERROR")


class RunPanel(Sidebar):
    """Define `fill_for`. It is shown while there is an active run in a format that this release knows."""

    @classmethod
    def shown(cls, context: Context) -> bool:
        run = active_run(context)
        return run is not None and run.settings.format <= storage.FORMAT

    def fill(self, context: Context, layout: UILayout) -> None:
        self.fill_for(context, layout, required(active_run(context)))

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        raise NotImplementedError


def characters_across(context: Context, margin: int) -> int:
    """How many fit in the sidebar's width, less a margin in pixels."""
    return int((required(context.region).width / context.preferences.system.ui_scale - margin) / _CHARACTER)


def paragraph(context: Context, layout: UILayout, text: str, icon: Any = "NONE") -> UILayout:
    """Text wrapped to the sidebar's width, since a label would cut it off."""
    width = characters_across(context, 48 if icon == "NONE" else 72)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(wrap(text, max(12, width))):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)
    return column
