"""The menu of groups, its menus of rules, and the presets in the Add menu."""

from textwrap import shorten
from typing import Any

from bpy.types import Menu, UILayout

from ....engine.rule_names import BAYS_RULES
from ....engine.spaces import CONWAY
from ...blender.context import Context, required
from ...blender.translations import pgettext_iface
from . import catalogue
from .catalogue import Shelf
from .picker import Picker

_MOST_WORDS = 66  # characters of a rule in words; the tooltip has them all


def shelf_title(shelf: Shelf) -> str:
    return pgettext_iface("{shelf}  ({count})").format(shelf=pgettext_iface(shelf.title), count=len(shelf.presets))


def _draw_shelves(context: Context, layout: UILayout, shelves: list[Shelf]) -> None:
    chosen = Picker.of(context.window_manager)
    for shelf in shelves:
        layout.prop_enum(chosen, "shelf", shelf.key, text=shelf_title(shelf), translate=False)


class _Rules(Menu):
    """Each has its counts in words beside it."""

    def draw(self, context: Any) -> None:
        shelves = [shelf for shelf in catalogue.shelves().values() if shelf.rule and _menu_of(shelf) is type(self)]
        if type(self) is LIFE3D_MT_named_rules:
            shelves.sort(key=lambda shelf: shelf.title.casefold())
        row = required(self.layout).row()
        _draw_shelves(context, row.column(align=True), shelves)
        words = row.column(align=True)
        for shelf in shelves:
            words.label(text=shorten(shelf.about, _MOST_WORDS, placeholder="…"), translate=False)


class LIFE3D_MT_life_rules(_Rules):
    bl_label = "Bays's and Conway's Rules"


class LIFE3D_MT_named_rules(_Rules):
    bl_label = "Named Rules"


class LIFE3D_MT_other_rules(_Rules):
    bl_label = "Other Rules"


def _menu_of(shelf: Shelf) -> type[_Rules]:
    if shelf.rule in BAYS_RULES or shelf.rule == str(CONWAY):
        return LIFE3D_MT_life_rules
    return LIFE3D_MT_other_rules if shelf.title == shelf.rule else LIFE3D_MT_named_rules


class LIFE3D_MT_shelves(Menu):
    """Show the presets of one group, or of one rule"""

    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        catalogue.read_own_presets()
        layout = required(self.layout)
        start_here, *groups = (shelf for shelf in catalogue.shelves().values() if not shelf.rule)
        for shelves in ([start_here], groups):
            _draw_shelves(context, layout, shelves)
            layout.separator()
        for menu in _RULE_MENUS:
            layout.menu(menu.__name__)


class LIFE3D_MT_add_start_here(Menu):
    bl_label = "Start Here"

    def draw(self, _context: Any) -> None:
        layout = required(self.layout)
        for preset in catalogue.start_here().presets:
            button = layout.operator(
                "life3d.add", text=preset.title, translate=False, icon_value=catalogue.icon(preset.name)
            )
            button.preset = preset.name


_RULE_MENUS = LIFE3D_MT_life_rules, LIFE3D_MT_named_rules, LIFE3D_MT_other_rules
CLASSES = (LIFE3D_MT_shelves, *_RULE_MENUS, LIFE3D_MT_add_start_here)
