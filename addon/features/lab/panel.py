"""The Collision Lab panel."""

from bpy.types import UILayout

from ....engine.lab.encounters import Collision
from ...blender.context import Context
from ...scene.staging import staged_run
from ...ui.entrants import is_preview
from ...ui.panels import List, Sidebar, characters_across, paragraph
from ...ui.tasks import draw_progress, running
from .settings import OUTCOMES, Findings, Lab, lab_settings, picked

_ROWS = 5


def _brief(hit: Collision, room: int) -> str:
    """As much of the summary as fits in `room` characters. The row's icon and tooltip tell the rest."""
    short = hit.leaves.replace("period-", "p")
    counts = (len(hit.gliders), "glider"), (len(hit.relics) - len(hit.gliders), "object")
    counted = " + ".join(f"{count} {noun}{'s' * (count > 1)}" for count, noun in counts if count)
    return next((text for text in (hit.summary, hit.leaves, short) if len(text) <= room), counted)


class LIFE3D_UL_endings(List):
    def fill_row(self, context: Context, layout: UILayout, index: int) -> None:
        group, room = Findings.get().groups[index], characters_across(context, 128)
        layout.label(text=_brief(group[0], room), icon=OUTCOMES[group[0].outcome][0], translate=False)
        count = layout.row()
        count.alignment, count.active = "RIGHT", False
        count.label(text=str(len(group)))

    def draw_filter(self, _context: object, layout: UILayout) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


class LIFE3D_PT_lab(Sidebar):
    bl_label = "Collision Lab"
    bl_order = 5  # above the panels that come with a run, which would push the list from under the mouse
    bl_options = {"DEFAULT_CLOSED"}

    def fill(self, context: Context, layout: UILayout) -> None:
        settings, column = lab_settings(context), layout.column()
        for name in ("rule", "glider", "target"):
            column.prop(settings, name)
        row = layout.row(align=True)
        row.scale_y = 1.3
        if "life3d.collide" in running():
            draw_progress(row, "life3d.collide")
        else:
            row.operator("life3d.collide", icon="VIEWZOOM")
        if len(settings.rows) == len(Findings.get().groups) > 0:
            self._results(context, layout, settings)

    def _results(self, context: Context, layout: UILayout, settings: Lab) -> None:
        hits = Findings.get().hits
        names = " and ".join(entrant.name for entrant in hits[0].entrants)
        paragraph(context, layout, f"{names} meet in {len(hits):,} way{'s' * (len(hits) > 1)}.").active = False
        row = layout.split(factor=0.58, align=True)
        row.prop(settings, "outcome", text="")
        row.prop(settings, "order", text="")
        layout.template_list(
            "LIFE3D_UL_endings", "", settings, "rows", settings, "row", item_dyntip_propname="name", rows=_ROWS
        )
        if context.mode != "OBJECT":
            paragraph(context, layout, "Switch to Object Mode to watch them.", "INFO")
        elif not (group := picked(settings)):
            paragraph(context, layout, "Click an ending to watch it.", "INFO")
        else:
            hit = group[min(settings.variant, len(group)) - 1]
            paragraph(context, layout, hit.summary, OUTCOMES[hit.outcome][0])
            facts = f"Lasts {hit.duration:,} generation{'s' * (hit.duration != 1)}, peak {hit.peak:,} cells"
            paragraph(context, layout, facts).active = False
            if len(group) > 1:
                row = layout.row()
                row.use_property_split = False
                row.prop(settings, "variant", text=f"Variant, of {len(group):,}")
            if is_preview(staged_run(context.scene)):
                row = layout.row(align=True)
                row.operator("life3d.keep_collision", text="Keep", icon="UNPINNED")
                row.operator("life3d.render", text="Render", icon="RENDER_ANIMATION")


CLASSES = (LIFE3D_UL_endings, LIFE3D_PT_lab)
