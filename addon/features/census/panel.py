"""The Census panel."""

import numpy as np
from bpy.types import UILayout
from mathutils import Color

from ....engine.analysis.kinds import Behaviour
from ....engine.film.legends import KIND_NAMES, Legend
from ....engine.film.palettes import BARRIER, linear
from ....engine.film.populations import bars
from ....engine.lattices import Array
from ...blender.context import Context
from ...blender.translations import pgettext_iface
from ...run import Run, timing
from ...run.materials import surface
from ...scene.overlays.upkeep import legend_for
from ...ui.active_run import required_run
from ...ui.panels import List, RunPanel, paragraph
from . import counting, objects

BARS = 24
HEIGHT, ROW = 60, 20  # of the plot and of a row of buttons, in pixels at a scale of 1
STEEP = 12  # a peak this many times the usual population makes the plot logarithmic


def _colour(run: Run, tone: float) -> tuple[float, ...]:
    """The run's own colour at a place on its ramp, for the screen. Past the end are barriers."""
    ramp = surface.ramp(run)
    colour = tuple(ramp.evaluate(tone)) if ramp and tone <= 1 else linear(BARRIER)
    shown = Color(colour[:3]).from_scene_linear_to_srgb()
    return shown.r, shown.g, shown.b, 1.0


def _tone(kind: int) -> float:
    return (kind + 0.5) / Behaviour.BARRIER


def _line(layout: UILayout, text: str, value: str = "", colour: tuple[float, ...] | None = None) -> UILayout:
    row = layout.row(align=True)
    if colour:
        row.template_node_socket(color=colour)
    row.label(text=text, translate=False)
    right = row.row(align=True)
    right.alignment = "RIGHT"
    right.label(text=value, translate=False)
    return right


def _plot(layout: UILayout, populations: Array, generation: int) -> None:
    """A bar chart of buttons, lit up to the present. Each goes to the fullest generation of its stretch."""
    stretches, box = bars(populations, BARS), layout.box()
    heights = populations[[fullest for _, fullest in stretches]]
    steep = heights.max() > STEEP * max(np.median(heights), 1)
    heights = np.log1p(heights) if steep else heights
    caption, peak = box.column(align=True), pgettext_iface("Peak {count:,}").format(count=populations.max())
    _line(caption, pgettext_iface("Log Scale") if steep else "", peak)
    caption.active, caption.scale_y = False, 0.6
    chart = box.row(align=True)
    for (start, fullest), share in zip(stretches, heights / (heights.max() or 1), strict=True):
        height, column = 3 + round((HEIGHT - 3) * share), chart.column(align=True)
        column.ui_units_x = 0.2
        above, bar = column.row(align=True), column.row(align=True)
        above.scale_y, bar.scale_y = (HEIGHT + 2.3 - height) / ROW, (height + 0.3) / ROW
        above.label(text="")
        bar.operator("life3d.go_to", text="", depress=start <= generation).generation = fullest


class LIFE3D_PT_census(RunPanel):
    bl_label = "Census"
    bl_parent_id = "LIFE3D_PT_explain"
    bl_order = 40
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        table, settings, generation = run.table, run.settings, timing.nearest_generation(run, context.scene)
        populations = table.history.populations
        layout.use_property_split = False
        column = layout.column(align=True)
        place = pgettext_iface("{number:,} of {last:,}").format(number=generation, last=table.generations)
        _line(column, pgettext_iface("Generation"), place)
        _line(column, pgettext_iface("Population"), f"{populations[generation]:,}")
        _plot(layout, populations, generation)

        column = layout.column(align=True)
        if settings.colour != "kind":
            legend = legend_for(run) or Legend("")
            for meaning, tone in (*zip(legend.scale or (), (0, 1), strict=False), *legend.entries):
                if not isinstance(tone, str):
                    _line(column, pgettext_iface(meaning), colour=_colour(run, tone))
        elif "kind" in settings.analysed:
            counts = np.bincount(table.kind[table.rows(generation)], minlength=len(Behaviour))
            # Every kind of the run has its line, so that nothing jumps while scrubbing.
            for kind in table.kinds:
                cells = pgettext_iface("{count:,} cells").format(count=counts[kind])
                _line(column, pgettext_iface(KIND_NAMES[kind]), cells, _colour(run, _tone(kind))).active = False
        self._objects(context, layout, run, generation)

    def _objects(self, context: Context, layout: UILayout, run: Run, generation: int) -> None:
        listed = counting.listed(context)
        current = counting.is_current(context, counting.moment(run, generation))
        if not current and objects.population(run, generation) > counting.MAX_AUTO_CELLS:
            layout.operator("life3d.census", icon="VIEWZOOM")
            return
        if not current:
            counting.request()
        if current and not listed.rows:
            paragraph(context, layout, "Nothing lives in this generation.").active = False
            return
        column = layout.column()
        column.active = current
        column.template_list("LIFE3D_UL_census", "", listed, "rows", listed, "active", rows=6)


class LIFE3D_UL_census(List):
    def fill_row(self, context: Context, layout: UILayout, index: int) -> None:
        run, row = required_run(context), counting.listed(context).rows[index]
        colour = _colour(run, _tone(row.kind)) if run.settings.colour == "kind" else None
        right = _line(layout, row.name, f"{row.count:,}", colour)
        right.separator()
        right.operator("life3d.frame_object", text="", icon="VIEWZOOM", emboss=False).code = row.code


CLASSES = (LIFE3D_PT_census, LIFE3D_UL_census)
