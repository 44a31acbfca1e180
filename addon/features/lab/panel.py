"""The Collision Lab panel."""

from typing import Any

from bpy.types import Menu, UILayout

from ....engine import Rule
from ...blender.context import Context, required
from ...blender.translations import pgettext_iface
from ...scene.staging import staged_run
from ...ui.endings import EndingRows, draw_list, draw_summary
from ...ui.entrants import OWN, is_preview
from ...ui.panels import Sidebar, draw_sections, paragraph, rule_in_words
from ...ui.pictures import draw_entrants, entrant_icon, forget_pictures
from ...ui.tasks import draw_search
from .settings import Findings, Lab, lab_settings

_PICTURE_SCALE = 3.6  # lines of text


class LIFE3D_UL_endings(EndingRows):
    FOUND = Findings


def _draw_choices(context: Context, layout: UILayout, name: str) -> None:
    settings = lab_settings(context)

    def draw_button(cell: UILayout, key: str, _name: str) -> None:
        cell.prop_enum(settings, name, key)

    draw_entrants(layout, Rule.parse(settings.rule), draw_button, gliders_only=name == "glider")


class LIFE3D_MT_lab_glider(Menu):
    """A named glider, or a run or part of yours"""

    bl_label = "Glider"

    def draw(self, context: Any) -> None:
        _draw_choices(context, required(self.layout), "glider")


class LIFE3D_MT_lab_target(Menu):
    """What it hits: a glider, an oscillator or a still life"""

    bl_label = "Hits"

    def draw(self, context: Any) -> None:
        _draw_choices(context, required(self.layout), "target")


class LIFE3D_PT_lab(Sidebar):
    bl_label = "Collision Lab"
    bl_parent_id = "LIFE3D_PT_find"
    bl_order = 10
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        settings = lab_settings(context)
        layout.prop(settings, "rule")
        rule_in_words(context, layout, settings.rule)
        self._entrants(layout, settings)
        draw_search(layout, "life3d.collide")
        if settings.is_filled():
            self._results(context, layout, settings)

    def _entrants(self, layout: UILayout, settings: Lab) -> None:
        rule, pair = Rule.parse(settings.rule), layout.split(factor=0.5)
        for key, menu in ((settings.glider, LIFE3D_MT_lab_glider), (settings.target, LIFE3D_MT_lab_target)):
            column = pair.column(align=True)
            column.box().template_icon(entrant_icon(key, rule) if key else 0, scale=_PICTURE_SCALE)
            column.menu(menu.__name__, text=key.removeprefix(OWN) or pgettext_iface("None"), translate=False)

    def _results(self, context: Context, layout: UILayout, settings: Lab) -> None:
        hits = Findings.get().hits
        first, second = (entrant.name for entrant in hits[0].entrants)
        if len(hits) == 1:
            text = pgettext_iface("{first} and {second} meet in 1 way.")
        else:
            text = pgettext_iface("{first} and {second} meet in {count:,} ways.")
        paragraph(context, layout, text.format(first=first, second=second, count=len(hits))).active = False
        # Above the tall list, where it is seen, and always one row, or the list would move from under the mouse.
        row = layout.row(align=True)
        if context.mode != "OBJECT":
            row.label(text="Switch to Object Mode to watch", icon="INFO")
        elif not is_preview(staged_run(context.scene)):
            row.label(text="Click an ending to watch it", icon="INFO")
        else:
            row.operator("life3d.keep_collision", text="Keep", icon="UNPINNED")
            row.operator("life3d.render", text="Render", icon="RENDER_ANIMATION")
        draw_sections(context, layout, "film")
        draw_list(layout, settings, LIFE3D_UL_endings)
        if hit := settings.picked():
            draw_summary(context, layout, hit)
            if hit.duration == 1:
                text = pgettext_iface("Lasts 1 generation, peak {peak:,} cells")
            else:
                text = pgettext_iface("Lasts {count:,} generations, peak {peak:,} cells")
            paragraph(context, layout, text.format(count=hit.duration, peak=hit.peak)).active = False


CLASSES = (LIFE3D_UL_endings, LIFE3D_MT_lab_glider, LIFE3D_MT_lab_target, LIFE3D_PT_lab)


def unregister() -> None:
    forget_pictures()
