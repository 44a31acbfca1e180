"""A field that pops up for some words, and then opens the gallery on what they find."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Panel, WindowManager

from ...blender.context import Context, required
from ...blender.settings import Settings
from ...blender.translations import pgettext_rpt
from ...ui.tasks import redraw_sidebars
from . import catalogue, gallery
from .picker import Picker


def ask(context: Context, adding: bool) -> None:
    """With `adding`, a click on what is found adds it to the scene."""
    search = Search.of(context.window_manager)
    search.typed, search.adding = "", adding
    bpy.ops.wm.call_panel(name=LIFE3D_PT_search.__name__, keep_open=False)


def _show_found(search: "Search", context: Context) -> None:
    if not (words := search.typed.strip()):
        return
    catalogue.read_own_presets()
    if found := catalogue.search(words).presets:
        chosen = Picker.of(context.window_manager)
        chosen.words, chosen.preset = words, found[0].name
        redraw_sidebars()
    if bpy.app.background:
        return
    if found:
        gallery.show(search.adding)
    else:
        text = pgettext_rpt('No preset mentions "{words}"').format(words=words)
        context.window_manager.popup_menu(lambda menu, _: menu.layout.label(text=text, translate=False, icon="INFO"))


class Search(Settings):
    OWNER = WindowManager

    typed: StringProperty(name="Search", description="Words of a title, group, rule or story", update=_show_found)
    adding: BoolProperty(options={"HIDDEN"}, description="The search began in the Add menu")


class LIFE3D_PT_search(Panel):
    """Unlike a dialog, it takes one press of Enter."""

    bl_label = "Find Preset"
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"  # which shows no panels, so this one only pops up
    bl_ui_units_x = 15

    def draw(self, context: Any) -> None:
        layout = required(self.layout)
        layout.label(text="Type a title, group or rule, and press Enter")
        layout.activate_init = True
        layout.prop(Search.of(context.window_manager), "typed", text="", icon="VIEWZOOM")


CLASSES = (Search, LIFE3D_PT_search)
