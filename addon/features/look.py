"""How the active run looks."""

from functools import partial

import bpy
from bpy.props import BoolProperty, PointerProperty
from bpy.types import Material, Object, UILayout

from ...engine import LifeError
from ...engine.film.bake import Bake
from ...engine.film.palettes import USUAL_BRAND, linear
from ...engine.hints import CHOICES
from ...engine.jobs import Job
from ..blender import compat
from ..blender.context import Context, required
from ..blender.settings import Settings
from ..blender.updates import without_updates
from ..run import Run, lessons, scenarios, styling
from ..run.materials import surface
from ..run.styling import apply_palette, follow_menus, restyle, update_stack
from ..scene import staging
from ..ui.active_run import changeable_run, required_run, updater
from ..ui.panels import RunPanel, StandingPanel, paragraph
from ..ui.properties import choice, on_run_change, props
from ..ui.tasks import Task

_FINDING = {"glider": "Find Gliders", "kind": "Find Kinds", "part": "Find Parts"}


def _choose(menu: str, run: Run) -> None:
    colour = run.settings.colour
    restyle(run)
    follow_menus(run, menu)
    if run.settings.colour != colour:
        raise LifeError(lessons.NO_FATES)


def _choose_brand(run: Run) -> None:
    with without_updates():
        run.settings.palette = "brand"
    apply_palette(run)


def _brand_colour(name: str, description: str, default: str) -> object:
    options = {"subtype": "COLOR", "min": 0, "max": 1, "default": linear(default)[:3]}
    return props.FloatVectorProperty(name=name, description=description, **options, **on_run_change(_choose_brand))


def _choose_look(run: Run) -> None:
    restyle(run)
    for scene in staging.scenes_of(run):
        staging.apply_look(scene)


def _choose_material(run: Run) -> None:
    restyle(run)
    surface.apply_material(run)


def _switch_stack(run: Run) -> None:
    update_stack(run, always=True)
    staging.refresh(run, turning=True)


class LookSettings(Settings):
    OWNER = Object

    shape: choice("Shape", "What a cell is drawn as", CHOICES["shape"], **on_run_change(partial(_choose, "shape")))
    colour: choice(
        "Colour By", "What a cell's colour shows", CHOICES["colour"], **on_run_change(partial(_choose, "colour"))
    )
    palette: choice("Palette", "Fill the ramps with these colours", CHOICES["palette"], **on_run_change(apply_palette))
    brand_colour: _brand_colour("Brand Colour", "The colour that the palette is made from", USUAL_BRAND)
    second_colour: _brand_colour("Second Colour", "The colour at the palette's other end", "f2a03d")
    use_second_colour: BoolProperty(
        name="Two Colours",
        description="Make the palette run from one colour to another",
        **on_run_change(_choose_brand),
    )
    motion: choice("Motion", "How a cell is born", CHOICES["motion"], **on_run_change(partial(_choose, "motion")))
    look: choice(
        "Look", "The cells' finish, and a staged scene's lighting", CHOICES["look"], **on_run_change(_choose_look)
    )
    material: PointerProperty(
        name="Material",
        description="A material of yours to use instead of the look's",
        type=Material,
        **on_run_change(_choose_material),
    )
    stack: BoolProperty(
        name="Time as Height",
        description="Pile up the generations of a 2D run as a sculpture",
        **on_run_change(_switch_stack),
    )


def _draw_input(layout: UILayout, run: Run, name: str, choices: str = "") -> None:
    if run.has_input(name):
        compat.draw_input(layout, required(run.modifier), name, choices)


class LIFE3D_OT_update_look(Task[Bake]):
    """Give a run of an earlier release the present nodes and finish, with ribbons, flashes, sheets and budding. \
Its ramps, keys and settings stay"""

    bl_idname = "life3d.update_look"
    bl_label = "Update Look"

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def start(self, context: Context) -> Job[Bake]:
        run = changeable_run(context)
        self._update = updater(run)
        return scenarios.rebake_job(run, run.scenario)

    def finish(self, context: Context, bake: Bake) -> None:
        run = self._update(bake)
        styling.renew(run, bake.view)
        _choose_look(run)
        staging.refresh(run)


class _LookPanel(RunPanel):
    @classmethod
    def shown(cls, context: Context) -> bool:
        return super().shown(context) and bool(required_run(context).modifier)


class LIFE3D_PT_look(StandingPanel):
    bl_label = "Look"
    bl_order = 20
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        if not run.modifier:
            raise LifeError("The run's modifier is gone. Simulate to restore it")
        settings, column = run.settings, layout.column()
        column.prop(settings, "look")
        column.prop(settings, "shape")
        if settings.shape == "object":
            _draw_input(column, run, "Object", "objects")
            _draw_input(column, run, "Own Materials")
        if settings.shape == "skin":
            _draw_input(column, run, "Skin Detail")
            if not bpy.app.build_options.openvdb:
                paragraph(context, column, "This Blender was built without OpenVDB, and shows spheres", "ERROR")
        column.prop(settings, "colour")
        if missing := sorted(styling.wanted_analyses(run) - settings.analysed):
            paragraph(context, layout, "This needs a closer look at the run", "INFO")
            layout.operator("life3d.simulate", text=_FINDING[missing[0]])
        elif styling.is_of_earlier_release(run):
            layout.operator("life3d.update_look", icon="FILE_REFRESH")


class LIFE3D_PT_colours(_LookPanel):
    bl_label = "Colours"
    bl_parent_id = "LIFE3D_PT_look"
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        layout.prop(run.settings, "palette")
        if run.settings.palette == "brand":
            for name in ("brand_colour", "use_second_colour", "second_colour")[: 2 + run.settings.use_second_colour]:
                layout.prop(run.settings, name)
        if ramp := surface.ramp_node(run):
            box = layout.column()
            box.use_property_split = False
            box.template_color_ramp(ramp, "color_ramp", expand=True)
        if run.settings.colour == "age":
            _draw_input(layout, run, "Old Age")
        layout.prop(run.settings, "material")
        if surface.stale_swatches(run):  # drawing may not change data, but a timer may
            bpy.app.timers.register(partial(_match_swatches, run.name))


class LIFE3D_PT_cells(_LookPanel):
    bl_label = "Cells"
    bl_parent_id = "LIFE3D_PT_look"
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        scenario, column = run.scenario, layout.column()
        column.prop(run.settings, "motion")
        if run.settings.motion == "bud" and "bud" not in run.settings.analysed:
            column.operator("life3d.simulate", text="Find Parents").with_parents = True
        has_sheets = bool(run.input("Sheet"))
        barriers = ["Sheets"] * has_sheets
        if len(scenario.living_parts) < len(scenario.parts) and not (has_sheets and run.input("Sheets")):
            barriers.append("Barrier Size")
        for name in ("Size", "Hold", "Ribbons", "Trails", "Cutaway", "Flash", *barriers, "Bonds", "Realize"):
            _draw_input(column, run, name)
        if scenario.world.rule.lattice.flat or run.settings.stack:
            column.prop(run.settings, "stack")


def _match_swatches(name: str) -> None:
    if run := Run.of(bpy.data.objects.get(name)):
        surface.match_swatches(run)


CLASSES = (LookSettings, LIFE3D_OT_update_look, LIFE3D_PT_look, LIFE3D_PT_colours, LIFE3D_PT_cells)
