"""The Explain panel, with those of the slicer and of the phases."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bpy.props import StringProperty
from bpy.types import Object, PropertyGroup, UILayout, WindowManager

from ....engine import LifeError
from ....engine.hints import CHOICES
from ...blender import compat, ownership
from ...blender.context import Context, required
from ...blender.settings import Settings
from ...blender.translations import pgettext_iface
from ...run import Run, lessons, timing
from ...run.instancing.lesson import MOST_COUNTS
from ...run.instancing.opening import CUTS
from ...scene import staging
from ...scene.teaching import show_counts
from ...ui.active_run import changeable_run
from ...ui.panels import RunPanel, StandingPanel, hint, paragraph
from ...ui.properties import choice, on_run_change
from .cell import LessonAction, check_unstacked
from .phases import GENERATIONS_HELP

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems as Icon

_BEFORE_FATE = "colour before fate"
_ICONS: dict[str, "Icon"] = {"box": "CUBE", "plane": "MESH_PLANE", "sweep": "SORT_ASC"}


class PhaseSettings(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_phases"

    generations: StringProperty(name="Generations", description=GENERATIONS_HELP)


class LIFE3D_OT_colour_by_fate(LessonAction):
    """Colour each cell by what is about to become of it, with ghosts where cells are about to be born"""

    bl_idname = "life3d.colour_by_fate"
    bl_label = "Colour by Fate"

    def act(self, context: Context) -> None:
        run = changeable_run(context)
        if run.settings.colour != "fate":
            check_unstacked(run)
            ownership.record(run.object, _BEFORE_FATE, run.settings.colour)
            run.settings.colour = "fate"
        else:
            run.settings.colour = ownership.recorded(run.object, _BEFORE_FATE) or "age"


class LIFE3D_OT_count_neighbours(LessonAction):
    """Write each cell's number of live neighbours on it, or take the numbers away"""

    bl_idname = "life3d.count_neighbours"
    bl_label = "Neighbour Counts"

    def act(self, context: Context) -> None:
        run = changeable_run(context)
        if not run.input("Counts"):
            check_unstacked(run)
        show_counts(run, not run.input("Counts"))


class LIFE3D_PT_explain(StandingPanel):
    bl_label = "Explain"
    bl_order = 50
    bl_options = {"DEFAULT_CLOSED"}

    def fill_heading(self, context: Context, layout: UILayout) -> None:
        hint(layout, text="fates, slices, census")

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        LessonAction.ready(context)
        _draw_cell(context, layout, run)
        column = layout.column(align=True)
        column.operator("life3d.colour_by_fate", icon="COLOR", depress=run.settings.colour == "fate")
        column.operator("life3d.count_neighbours", icon="LINENUMBERS_ON", depress=bool(run.input("Counts")))
        if run.input("Counts") and len(run.table.rows(timing.nearest_generation(run, context.scene))) > MOST_COUNTS:
            text = pgettext_iface("Counts show on up to {count:,} cells").format(count=MOST_COUNTS)
            paragraph(context, layout, text, "INFO")


class LIFE3D_PT_slicer(RunPanel):
    bl_label = "Slicer and Exploded View"
    bl_parent_id = "LIFE3D_PT_explain"
    bl_order = 10
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        LessonAction.ready(context)
        _draw_opening(layout, run)


class LIFE3D_PT_phases(RunPanel):
    bl_label = "Phases"
    bl_parent_id = "LIFE3D_PT_explain"
    bl_order = 20
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        settings = PhaseSettings.of(context.window_manager)
        paragraph(context, layout, "Lay generations side by side, as a figure in a new scene.").active = False
        layout.prop(settings, "generations", placeholder="One period")
        layout.operator("life3d.phases", icon="IMGDISPLAY").generations = settings.generations


def _draw_cell(context: Context, layout: UILayout, run: Run) -> None:
    row, site = layout.row(align=True), lessons.explained_site(run)
    if site:
        row.operator("life3d.stop_explaining", text="Explain a Cell", icon="QUESTION", depress=True)
    else:
        row.operator("life3d.explain_cell", icon="QUESTION")
    row.operator("life3d.pick_site", text="", icon="EYEDROPPER")
    if site:
        try:
            words = str(lessons.explanation(run, site, timing.nearest_generation(run, context.scene)))
        except LifeError:
            words = pgettext_iface("Beyond the walls")
        text = pgettext_iface("{fate}, at ({site})").format(fate=words, site=", ".join(map(str, site)))
        paragraph(context, layout, text, translate=False)
        paragraph(context, layout, "Move the marker to choose another site").active = False


def _draw_opening(layout: UILayout, run: Run) -> None:
    column = layout.column(align=True)
    column.label(text="Add a Slicer")
    row = column.row(align=True)
    for kind in CHOICES["slicer"]:
        row.operator("life3d.add_slicer", text=kind.title(), icon=_ICONS[kind]).kind = kind
    if run.input("Slicer", None):
        compat.draw_input(layout, required(run.modifier), "Slice")
        layout.prop(run.settings, "slicer_cut")
    layout.operator("life3d.explode", icon="MOD_EXPLODE", depress=run.input("Explode") > 0)
    if run.input("Explode"):
        compat.draw_input(layout, required(run.modifier), "Explode")
        layout.row().prop(run.settings, "explode_axis", expand=True)


def _menu_for(name: str, label: str, description: str, values: Sequence[str]) -> object:
    """A whole number of the modifier, shown as a menu. It stores nothing itself."""

    def get(settings: PropertyGroup) -> int:
        return int(Run(settings.id_data).input(name))

    def set_(settings: PropertyGroup, value: int) -> None:
        Run(settings.id_data).set_inputs({name: value})

    items = {value.lower().replace(" ", "_"): (value, "") for value in values}
    return choice(label, description, items, get=get, set=set_, **on_run_change(staging.refresh))


class OpeningSettings(Settings):
    OWNER = Object

    slicer_cut: _menu_for("Cut", "Take Away", "Which cells the slicer takes away", CUTS)
    explode_axis: _menu_for("Axis", "Across", "The run's own axis along which its layers part", "XYZ")


CLASSES = (
    PhaseSettings,
    OpeningSettings,
    LIFE3D_OT_colour_by_fate,
    LIFE3D_OT_count_neighbours,
    LIFE3D_PT_explain,
    LIFE3D_PT_slicer,
    LIFE3D_PT_phases,
)
