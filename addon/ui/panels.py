"""The bases of our panels."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from textwrap import wrap
from typing import TYPE_CHECKING, Any, ClassVar

import blf
from bpy.types import Panel, UILayout, UIList

from ...engine import LifeError, Rule
from ..blender.context import Context, required
from ..blender.translations import pgettext_iface
from ..run import Run, storage
from .active_run import active_run, required_run

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems as Icon

_CHARACTER = 5.9  # pixels, on average
_NARROW_CHARACTER = 4.5
_SHORTEST_LINE = 8  # characters
_INTERFACE_FONT = 0
_MARGINS, _ICON = 66, 24  # pixels: the tabs and the edges of a panel and of a box in it; and an icon
_DIALOG = 260  # pixels across a dialog, or the options of a file browser


class Sidebar(Panel):
    """Define `fill`, and `shown` if it is not always. If `fill` raises `LifeError`, the panel shows the message."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Life3D"

    @classmethod
    def shown(cls, context: Context) -> bool:
        return True

    def fill(self, context: Context, layout: UILayout) -> None:
        raise NotImplementedError

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        """The right end of the panel's heading, which is seen while the panel is closed too."""

    # Blender calls these.

    @classmethod
    def poll(cls, context: Any) -> bool:
        return cls.shown(context)

    def draw_header_preset(self, context: Any) -> None:
        with suppress(LifeError):  # the panel itself shows it
            self.fill_heading(context, required(self.layout))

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
        self.fill_for(context, layout, required_run(context))

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        raise NotImplementedError


class StandingPanel(RunPanel):
    """One that is there without a run too, so that a new run pushes nothing below it from under the mouse."""

    @classmethod
    def shown(cls, context: Context) -> bool:
        return True

    def fill(self, context: Context, layout: UILayout) -> None:
        if not (run := active_run(context)):
            paragraph(context, layout, "Select a run, or make one with New Scene or Add.", "INFO")
            return
        if run.settings.format > storage.FORMAT:
            run.check_readable()
        self.fill_for(context, layout, run)


class Section:
    """A feature's share of another's panel. Defining the class is enough: it is none of Blender's `CLASSES`."""

    PANEL: ClassVar[str]
    ORDER: ClassVar[int]

    def fill(self, context: Context, layout: UILayout) -> None:
        raise NotImplementedError


def draw_sections(context: Context, layout: UILayout, panel: str) -> None:
    for section in sorted(Section.__subclasses__(), key=lambda section: section.ORDER):
        if panel == section.PANEL:
            section().fill(context, layout)


class List(UIList):
    """Define `fill_row`."""

    def fill_row(self, context: Context, layout: UILayout, index: int) -> None:
        raise NotImplementedError

    # Blender calls this.

    def draw_item(
        self,
        context: Any,
        layout: UILayout,
        data: object,
        item: object,
        icon: object,
        active_data: object,
        active_property: object,
        index: int | None = 0,
        flt_flag: int | None = 0,
    ) -> None:
        self.fill_row(context, layout, required(index))


def _width(context: Context) -> float:
    """Of the sidebar or a dialog, in pixels at a scale of 1."""
    region = context.region
    return region.width / context.preferences.system.ui_scale if region and region.type == "UI" else _DIALOG


def characters_across(context: Context, margin: int) -> int:
    """About how many fit in the width of the sidebar or a dialog, less a margin in pixels."""
    return int((_width(context) - margin) / _CHARACTER)


def rule_in_words(context: Context, layout: UILayout, text: str, parse: Callable[[str], Rule] = Rule.parse) -> None:
    """For under a Rule field. It says nothing of text that is no rule, which is for the panel to refuse."""
    with suppress(LifeError):
        paragraph(context, layout, parse(text).words, translate=False).active = False


def heading_button(layout: UILayout) -> UILayout:
    """The place for one in a panel's heading."""
    row = layout.row()
    row.ui_units_x = 5
    layout.separator()
    return row


def hint(layout: UILayout, text: str) -> None:
    """A few grey words in a panel's heading."""
    row = layout.row()
    row.active = False
    row.label(text=text)
    row.separator(factor=0.5)


def paragraph(context: Context, layout: UILayout, text: str, icon: "Icon" = "NONE", translate: bool = True) -> UILayout:
    """Text wrapped to the sidebar's width, since a label would cut it off. Never `translate` a user's own."""
    scale, style = context.preferences.system.ui_scale, required(context.preferences.ui_styles[0].widget)
    room = _width(context) - (_MARGINS if icon == "NONE" else _MARGINS + _ICON)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for number, line in enumerate(
        _lines(pgettext_iface(text) if translate else text, room * scale, style.points * scale)
    ):
        column.label(text=line, icon="BLANK1" if number and icon != "NONE" else icon, translate=False)
    return column


@lru_cache(maxsize=256)
def _lines(text: str, room: float, points: float) -> list[str]:
    """As long as fit in `room` pixels. They are measured, since digits and Chinese take more room than letters."""
    fonts: Any = blf  # its stubs say that `dimensions` returns nothing
    fonts.size(_INTERFACE_FONT, points)
    for characters in range(min(len(text), int(room / _NARROW_CHARACTER)), 0, -1):
        lines = wrap(text, characters)
        if characters <= _SHORTEST_LINE or all(fonts.dimensions(_INTERFACE_FONT, line)[0] <= room for line in lines):
            return lines
    return []
