"""The Compose panel."""

from typing import Any

from bpy.types import Menu, Object, UILayout

from ....engine.lab.composing import heading_name
from ....engine.lab.encounters import Collision, Outcome
from ....engine.lab.encounters.hits import listed
from ...blender.context import Context, required
from ...blender.translations import pgettext_iface
from ...blender.user_folder import user_folder
from ...run import Run, composition, parts
from ...run.composition import PartsState
from ...run.parts import part_settings
from ...ui.active_run import active_run
from ...ui.endings import EndingRows, draw_list, draw_summary
from ...ui.panels import StandingPanel, paragraph
from ...ui.pictures import draw_entrants, ending_icon, forget_pictures
from ...ui.tasks import draw_progress, running
from . import auto_simulate
from .aiming import Aiming, Survivors, question_of
from .forecasts import Outlook, outlook

_PICTURE_SCALE = 4.0  # lines of text
_MOST_NAMED = 6  # of the parts that meet nothing


class LIFE3D_MT_add_part(Menu):
    """Add a named object, or another run's seed, beside the other parts"""

    bl_label = "Add"

    def draw(self, context: Any) -> None:
        def draw_button(cell: UILayout, key: str, name: str) -> None:
            cell.operator("life3d.add_part", text=name, translate=False).part = key

        if run := active_run(context):
            draw_entrants(required(self.layout), run.scenario.world.rule, draw_button)


class LIFE3D_UL_survivors(EndingRows):
    FOUND = Survivors


class LIFE3D_PT_compose(StandingPanel):
    bl_label = "Compose"
    bl_parent_id = "LIFE3D_PT_find"
    bl_order = 20
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        state = composition.state(run)
        if state is PartsState.OUTDATED:
            paragraph(context, layout, "The seed or the rule has changed since these parts were made.", "INFO")
        elif state is PartsState.CLOSED:
            paragraph(context, layout, "Move the seed's parts by hand, add more, and see how they end.").active = False
        row = layout.row(align=True)
        if state in (PartsState.CLOSED, PartsState.OUTDATED):
            row.operator("life3d.edit_parts", icon="OBJECT_ORIGIN")
        else:
            row.menu("LIFE3D_MT_add_part", icon="ADD")
        if state is not PartsState.CLOSED:
            row.operator("life3d.close_parts", icon="CHECKMARK")
        if state in (PartsState.CURRENT, PartsState.MOVED):
            self._part(context, layout, run, context.view_layer.objects.active)
            self._status(context, layout, run, state)
        row = layout.row(align=True)
        row.operator("life3d.save_preset", icon="PRESET_NEW")
        if (folder := user_folder("presets")).is_dir():
            row.operator("wm.path_open", text="", icon="FILE_FOLDER").filepath = str(folder)

    def _part(self, context: Context, layout: UILayout, run: Run, part: Object | None) -> None:
        box = layout.box()
        if not part or not parts.is_part(part):
            paragraph(context, box, "Click a part, then move, turn, mirror or duplicate it.").active = False
            return
        body, column = parts.body(part), box.column()
        column.prop(part, "name")
        if body and any(body.displacement):
            column.prop(part_settings(part), "heading")
        if body and body.period > 1:
            column.prop(part_settings(part), "phase")
        self._aiming(context, box, run, part)

    def _aiming(self, context: Context, layout: UILayout, run: Run, part: Object) -> None:
        settings, column = Aiming.of(context.window_manager), layout.column(align=True)
        column.operator("life3d.aim_part", icon="PIVOT_CURSOR")
        if "life3d.find_survivors" in running():
            draw_progress(column, "life3d.find_survivors")
        else:
            column.operator("life3d.find_survivors", icon="VIEWZOOM")
        row = column.row(align=True)
        row.use_property_split = False
        row.prop(settings, "reach")
        row.prop(settings, "turning", toggle=True)
        if settings.is_filled() and Survivors.get().question == question_of(run, part):
            draw_list(layout, settings, LIFE3D_UL_survivors)

    def _status(self, context: Context, layout: UILayout, run: Run, state: PartsState) -> None:
        scenario, foreseen = run.scenario, outlook(run)
        impact = foreseen.forecast.ending.impact if foreseen.forecast else 0
        if state is PartsState.MOVED:
            if error := auto_simulate.refusal(run):
                paragraph(context, layout, error, "ERROR")
            layout.operator("life3d.simulate_parts", icon="FILE_REFRESH")
        elif scenario.view.impact == 0:
            paragraph(context, layout, "Two parts overlap.", "ERROR")
            return
        elif impact := scenario.view.impact or impact:
            paragraph(
                context, layout, pgettext_iface("Impact at generation {number:,}").format(number=impact), "MARKER_HLT"
            )
        _draw_ending(context, layout, run, foreseen)


def _draw_ending(context: Context, layout: UILayout, run: Run, state: Outlook) -> None:
    if not state.forecast:
        paragraph(context, layout, "Foreseeing the ending" if state.job else state.refusal, "INFO").active = False
        return
    ending, box = state.forecast.ending, layout.box()
    box.active = not state.job
    box.template_icon(ending_icon(ending), scale=_PICTURE_SCALE)
    draw_summary(context, box, ending)
    paragraph(context, box, ending_details(run, ending)).active = False
    if state.untouched:
        paragraph(context, box, untouched_warning(state), "ERROR")


def ending_details(run: Run, ending: Collision) -> str:
    if ending.outcome is Outcome.UNRESOLVED:
        return pgettext_iface("Still active at generation {number:,}.").format(number=ending.settled)
    if ending.settled > run.scenario.generations:
        settled = pgettext_iface("Settled at generation {number:,}, after the run's end.")
    else:
        settled = pgettext_iface("Settled at generation {number:,}.")
    sentences = [settled.format(number=ending.settled)] if ending.settled > 1 else []
    turn = parts.scene_turn(run)
    if courses := sorted({heading_name(course, turn).replace(" ", "\N{NO-BREAK SPACE}") for course in ending.gliders}):
        sentences.append(pgettext_iface("Leaving along {courses}.").format(courses=", ".join(courses)))
    return " ".join(sentences)


def untouched_warning(state: Outlook) -> str:
    names, ending = list(state.untouched), required(state.forecast).ending
    is_open = ending.outcome is Outcome.UNRESOLVED
    if len(names) == 1:
        text = pgettext_iface("{names} meets nothing by then.") if is_open else pgettext_iface("{names} meets nothing.")
    else:
        text = pgettext_iface("{names} meet nothing by then.") if is_open else pgettext_iface("{names} meet nothing.")
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [pgettext_iface("{count:,} more").format(count=len(names) - _MOST_NAMED + 1)]
    return text.format(names=listed(names))


CLASSES = (LIFE3D_MT_add_part, LIFE3D_UL_survivors, LIFE3D_PT_compose)


def unregister() -> None:
    forget_pictures()
