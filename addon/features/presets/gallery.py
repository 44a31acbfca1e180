"""The pictures of one shelf, with their whole titles. Blender's own grid of icons cuts a title short."""

from math import ceil, sqrt
from textwrap import wrap
from typing import TYPE_CHECKING, Any, ClassVar

import bpy
from bpy.types import Panel, UILayout

from ....engine.library.index import Summary
from ...blender.context import main_window, required
from . import catalogue, picker
from .menus import shelf_title
from .picker import Picker

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems as Icon

# Sizes are in Blender's units, each the height of a button.
_UNIT = 20  # pixels
_WIDEST = 62
_MARGINS = 3, 5  # of the window, across and down, that the tiles leave free
_PICTURES = 7.0, 6.0, 5.0, 4.0
_NARROWEST = 5.5  # tile, however small its picture
_RIM, _GAP, _LINE = 0.4, 0.4, 0.8  # around a picture, between two tiles, and for a line of a title
_CHARACTERS = 2.9  # that surely fit across one unit


def under_next(layout: UILayout, height: float) -> UILayout:
    """A layout for one tall button. It takes no room, so what is added to `layout` next is drawn over it.

    Blender has no button with a large picture, but a picture lets clicks through to a blank button under it.
    """
    holder = layout.column(align=True)
    holder.ui_units_y = 1e-4  # 0 means automatic
    under = holder.column(align=True)
    under.scale_y = height
    return under


def draw_picture(layout: UILayout, preset: Summary, side: float) -> None:
    layout.template_icon(catalogue.icon(preset.name), scale=side)


def draw_button(layout: UILayout, text: str, icon: "Icon" = "NONE") -> None:
    """It opens the gallery, which a click on a picture closes."""
    button = layout.operator("wm.call_panel", text=text, icon=icon)
    button.name, button.keep_open = LIFE3D_PT_gallery.__name__, False


def _tile_width(side: float) -> float:
    return max(side + _RIM, _NARROWEST)


def grid(count: int, across: float, down: float) -> tuple[int, float]:
    """The columns, and the side of a picture: the largest with which so many tiles fit, or else the smallest."""
    for side in _PICTURES:
        most_columns = max(1, int(min(across, _WIDEST) / (_tile_width(side) + _GAP)))
        most_rows = int(down / (side + 2 * _LINE + _RIM + _GAP))
        if most_columns * most_rows >= count:
            break
    rows = max(ceil(count / most_columns), min(most_rows, int(sqrt(count))))
    return ceil(count / rows), side


def _title_lines(preset: Summary, side: float) -> list[str]:
    return wrap(preset.title.strip() or preset.name, int(_CHARACTERS * _tile_width(side)))


def _snug_row(layout: UILayout) -> UILayout:
    """The pop-up is only as wide as what it holds, if nothing in it stretches."""
    row = layout.row()
    row.alignment = "LEFT"
    return row


class _Gallery(Panel):
    OPERATOR: ClassVar[str]  # what a click on a tile does with its preset

    bl_label = "Presets"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"  # which shows no panels, so this one only pops up
    bl_ui_units_x = _WIDEST

    def draw(self, context: Any) -> None:
        catalogue.read_own_presets()
        layout, chosen = required(self.layout), Picker.of(context.window_manager)
        shelf, current = picker.chosen_shelf(chosen), picker.chosen_preset(chosen)
        window, unit = main_window(context), _UNIT * context.preferences.system.ui_scale
        columns, side = grid(len(shelf.presets), window.width / unit - _MARGINS[0], window.height / unit - _MARGINS[1])
        layout.operator_context = "INVOKE_DEFAULT"
        heading = _snug_row(layout)
        heading.label(text=shelf_title(shelf), translate=False)
        heading.label(text=shelf.about)
        for first in range(0, len(shelf.presets), columns):
            row, presets = _snug_row(layout), shelf.presets[first : first + columns]
            lines = max(len(_title_lines(preset, side)) for preset in presets)
            for preset in presets:
                self._draw_tile(row.column(align=True), preset, side, lines, preset == current)

    def _draw_tile(self, tile: UILayout, preset: Summary, side: float, lines: int, is_chosen: bool) -> None:
        tile.ui_units_x = _tile_width(side)
        card = under_next(tile, side + lines * _LINE + _RIM)
        card.operator(self.OPERATOR, text=" ", depress=is_chosen).preset = preset.name
        draw_picture(tile, preset, side)
        title = tile.column(align=True)
        title.scale_y = _LINE
        for line in (_title_lines(preset, side) + [" "] * lines)[:lines]:  # a label would be grey on grey
            title.operator(self.OPERATOR, text=line, translate=False, emboss=False).preset = preset.name
        foot = tile.column(align=True)
        foot.scale_y = _RIM
        foot.label()


class LIFE3D_PT_gallery(_Gallery):
    OPERATOR = "life3d.find_preset"


class LIFE3D_PT_gallery_to_add(_Gallery):
    OPERATOR = "life3d.add"


def show(adding: bool) -> None:
    panel = LIFE3D_PT_gallery_to_add if adding else LIFE3D_PT_gallery
    bpy.ops.wm.call_panel(name=panel.__name__, keep_open=False)


CLASSES = (LIFE3D_PT_gallery, LIFE3D_PT_gallery_to_add)
