"""The Discover panel."""

from bpy.types import UILayout

from ....engine.lab.finds import Find
from ...blender.context import Context
from ...ui.panels import Sidebar, paragraph
from ...ui.pictures import find_icon
from ...ui.tasks import draw_progress, running
from .settings import ROWS, Discover, Discoveries, discover_settings

_PICTURE_SCALE = 3.2  # lines of text


class LIFE3D_PT_discover(Sidebar):
    bl_label = "Discover"
    bl_order = 6  # above the panels that come with a run, which would push the list from under the mouse
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        settings, is_running = discover_settings(context), "life3d.discover" in running()
        form = layout.column()
        form.enabled = not is_running
        modes = form.row()
        modes.use_property_split = False
        modes.prop(settings, "mode", expand=True)
        for name in (
            ("rule", "symmetry", "soups", "seed") if settings.mode == "survey" else ("lattice", "rules", "seed")
        ):
            form.prop(settings, name)
        row = layout.row(align=True)
        row.scale_y = 1.3
        if is_running:
            draw_progress(row, "life3d.discover")
        else:
            row.operator("life3d.discover", icon="VIEWZOOM")
        if Discoveries.get().tally.portions:
            _draw_finds(context, layout, settings, Discoveries.get())


def _draw_finds(context: Context, layout: UILayout, settings: Discover, found: Discoveries) -> None:
    count = len(found.finds)
    tried, noun = (len(found.tally.portions), "rule") if found.is_hunt else (found.soups, "soup")
    text = f"{count:,} find{'s' * (count != 1)} in {tried:,} {noun}{'s' * (tried != 1)}"
    paragraph(context, layout, text).active = False
    if not count:
        return
    pages = found.pages
    row = layout.row()
    row.use_property_split = False
    row.operator("life3d.keep_find", icon="UNPINNED")
    if pages > 1:
        row.prop(settings, "page", text=f"Page, of {pages:,}")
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
    rule.label(text=str(find.recipe.rule), translate=False)


CLASSES = (LIFE3D_PT_discover,)
