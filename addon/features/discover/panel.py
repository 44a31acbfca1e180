"""The Discover panel."""

from bpy.types import UILayout

from ....engine.lab.finds import Find
from ...blender.context import Context
from ...blender.translations import pgettext_iface, pgettext_n
from ...ui.panels import Sidebar, paragraph
from ...ui.pictures import find_icon
from ...ui.tasks import draw_search, running
from .settings import ROWS, Discover, Discoveries, discover_settings

_PICTURE_SCALE = 3.2  # lines of text
_PURPOSES = {
    "survey": pgettext_n("List the objects that soups leave."),
    "hunt": pgettext_n("Look for rules with guns and gliders."),
}


class LIFE3D_PT_discover(Sidebar):
    bl_label = "Discover"
    bl_parent_id = "LIFE3D_PT_find"
    bl_order = 30
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        settings, is_running = discover_settings(context), "life3d.discover" in running()
        form = layout.column()
        form.enabled = not is_running
        modes = form.row()
        modes.use_property_split = False
        modes.prop(settings, "mode", expand=True)
        paragraph(context, form, _PURPOSES[settings.mode]).active = False
        for name in (
            ("rule", "symmetry", "soups", "seed") if settings.mode == "survey" else ("lattice", "rules", "seed")
        ):
            form.prop(settings, name)
        draw_search(layout, "life3d.discover")
        if Discoveries.get().tally.portions:
            _draw_finds(context, layout, settings, Discoveries.get())


def _draw_finds(context: Context, layout: UILayout, settings: Discover, found: Discoveries) -> None:
    count = len(found.finds)
    if found.is_hunt:
        text, tried = pgettext_iface("Rules tried: {tried:,}. Finds: {count:,}"), len(found.tally.portions)
    else:
        text, tried = pgettext_iface("Soups tried: {tried:,}. Finds: {count:,}"), found.soups
    paragraph(context, layout, text.format(tried=tried, count=count)).active = False
    if not count:
        return
    pages = found.pages
    row = layout.row()
    row.use_property_split = False
    row.operator("life3d.keep_find", icon="UNPINNED")
    if pages > 1:
        row.prop(settings, "page", text=pgettext_iface("Page, of {count:,}").format(count=pages))
    column = layout.column(align=True)
    for find in found.finds[(min(settings.page, pages) - 1) * ROWS :][:ROWS]:
        _draw_find(column.box().row(), find, find.key == found.shown_key)


def _draw_find(row: UILayout, find: Find, is_shown: bool) -> None:
    row.template_icon(find_icon(find), scale=_PICTURE_SCALE)
    lines = row.column(align=True)
    lines.operator("life3d.show_find", text=find.title, translate=False, icon="PLAY", depress=is_shown).key = find.key
    facts = lines.column(align=True)
    facts.scale_y = 0.75
    for fact in find.facts:
        facts.label(text=fact, translate=False)
    rule = facts.row()
    rule.active = False
    rule.label(text=find.recipe.rule.name, translate=False)


CLASSES = (LIFE3D_PT_discover,)
