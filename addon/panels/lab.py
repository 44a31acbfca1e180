"""The Collision Lab, and composing by hand."""

from typing import Any

import bpy

from ...engine.lab.composing import foreseeable
from ...engine.lab.encounters import Collision
from .. import catalogue, parts, storage
from ..actions import composing, lab, runs
from ..actions.composing import State
from ..operators import following
from ..operators.base import running
from ..properties.lab import OUTCOMES, chosen, picked
from ..staging import stage
from .base import RunPanel, Sidebar, paragraph

_ROWS = 5


def _brief(hit: Collision, room: int) -> str:
    """As much of the summary as fits in `room` characters. The row's icon and tooltip tell the rest."""
    short = hit.leaves.replace("period-", "p")
    counts = (len(hit.gliders), "glider"), (len(hit.relics) - len(hit.gliders), "object")
    counted = " + ".join(f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count)
    return next((text for text in (hit.summary, hit.leaves, short) if len(text) <= room), counted)


class LIFE3D_UL_endings(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, _data: Any, _item: Any, _icon: int, _active: Any, _name: str, index: int
    ) -> None:
        group = lab.session.groups[index]
        room = (context.region.width / context.preferences.system.ui_scale - 128) / 5.9
        layout.label(text=_brief(group[0], int(room)), icon=OUTCOMES[group[0].outcome][0], translate=False)
        count = layout.row()
        count.alignment, count.active = "RIGHT", False
        count.label(text=str(len(group)))

    def draw_filter(self, _context: Any, layout: Any) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


class LIFE3D_PT_lab(Sidebar):
    bl_label = "Collision Lab"
    bl_order = 5  # above the panels that come with a run, which would push the list from under the mouse
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        stored, column = chosen(context), layout.column()
        for name in ("rule", "glider", "target"):
            column.prop(stored, name)
        row = layout.row(align=True)
        row.scale_y = 1.3
        if progress := running.get("LIFE3D_OT_collide"):
            row.progress(factor=progress.done, text=f"Searching {progress.done:.0%}")
            row.operator("life3d.stop", text="", icon="X").task = "LIFE3D_OT_collide"
        else:
            row.operator("life3d.collide", icon="VIEWZOOM")
        if len(stored.rows) == len(lab.session.groups) > 0:
            self._results(context, layout, stored)

    def _results(self, context: Any, layout: Any, stored: Any) -> None:
        hits = lab.session.hits
        names = " and ".join(entrant.name for entrant in hits[0].entrants)
        paragraph(context, layout, f"{names} meet in {len(hits):,} way{'s' * (len(hits) > 1)}.").active = False
        row = layout.split(factor=0.58, align=True)
        row.prop(stored, "outcome", text="")
        row.prop(stored, "order", text="")
        layout.template_list(
            "LIFE3D_UL_endings", "", stored, "rows", stored, "row", item_dyntip_propname="name", rows=_ROWS
        )
        if context.mode != "OBJECT":
            paragraph(context, layout, "Switch to Object Mode to watch them.", "INFO")
        elif not (group := picked(stored)):
            paragraph(context, layout, "Click an ending to watch it.", "INFO")
        else:
            hit = group[min(stored.variant, len(group)) - 1]
            paragraph(context, layout, hit.summary, OUTCOMES[hit.outcome][0])
            facts = f"Lasts {hit.duration:,} generation{'s' * (hit.duration != 1)}, peak {hit.peak:,} cells"
            paragraph(context, layout, facts).active = False
            if len(group) > 1:
                row = layout.row()
                row.use_property_split = False
                row.prop(stored, "variant", text=f"Variant, of {len(group):,}")
            if lab.is_preview(stage.star(context.scene)):
                row = layout.row(align=True)
                row.operator("life3d.keep_collision", text="Keep", icon="UNPINNED")
                row.operator("life3d.render", text="Render", icon="RENDER_ANIMATION")


class LIFE3D_PT_compose(RunPanel):
    bl_label = "Compose"
    bl_order = 55
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Any, layout: Any) -> None:
        run = runs.active(context)
        state = composing.state(run)
        if state is State.OUTDATED:
            paragraph(context, layout, "The seed or the rule has changed since these parts were made.", "INFO")
        row = layout.row(align=True)
        if state in (State.CLOSED, State.OUTDATED):
            row.operator("life3d.edit_parts", icon="OBJECT_ORIGIN")
        else:
            row.operator_menu_enum("life3d.add_part", "part", text="Add", icon="ADD")
        if state is not State.CLOSED:
            row.operator("life3d.close_parts", icon="CHECKMARK")
        if state in (State.CURRENT, State.MOVED):
            self._part(context, layout, context.view_layer.objects.active)
            self._status(context, layout, run, state)
        row = layout.row(align=True)
        row.operator("life3d.save_preset", icon="PRESET_NEW")
        if (folder := catalogue.own_folder()).is_dir():
            row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = str(folder)

    def _part(self, context: Any, layout: Any, part: Any) -> None:
        box = layout.box()
        if not parts.is_part(part):
            paragraph(context, box, "Click a part, then move, turn, mirror or duplicate it.").active = False
            return
        body, column = parts.body(part), box.column()
        column.prop(part, "name")
        if body and any(body.displacement):
            column.prop(parts.stored(part), "heading")
        if body and body.period > 1:
            column.prop(parts.stored(part), "phase")

    def _status(self, context: Any, layout: Any, run: Any, state: State) -> None:
        scenario = storage.scenario(run)
        if state is State.MOVED:
            if error := following.refusal(run):
                paragraph(context, layout, error, "ERROR")
            layout.operator("life3d.simulate_parts", icon="FILE_REFRESH")
        elif (impact := scenario.view.get("impact")) == 0:
            paragraph(context, layout, "Two parts overlap.", "ERROR")
        elif impact:
            paragraph(context, layout, f"Impact at generation {impact:,}", "MARKER_HLT")
        elif foreseeable(scenario, [parts.body(part) for part in parts.of(run)]):
            paragraph(context, layout, f"No impact in {scenario.generations:,} generations", "MARKER")


CLASSES = (LIFE3D_UL_endings, LIFE3D_PT_lab, LIFE3D_PT_compose)
