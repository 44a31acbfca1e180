"""How the active run looks."""

from functools import partial

import bpy
from bpy.props import BoolProperty, PointerProperty
from bpy.types import Material, Object, UILayout

from ...engine.hints import CHOICES
from ..blender import compat
from ..blender.context import Context, required
from ..blender.settings import Settings
from ..run import Run
from ..run.materials import surface
from ..run.styling import apply_palette, choose_shape_and_colour, restyle, update_stack
from ..scene import staging
from ..ui.active_run import required_run
from ..ui.panels import RunPanel, paragraph
from ..ui.properties import choice, on_run_change


def _choose_shape(run: Run) -> None:
    restyle(run)
    choose_shape_and_colour(run, "shape")


def _choose_colour(run: Run) -> None:
    restyle(run)
    choose_shape_and_colour(run, "colour")


def _choose_look(run: Run) -> None:
    restyle(run)
    for scene in staging.scenes_of(run):
        staging.apply_look(scene)


def _choose_material(run: Run) -> None:
    restyle(run)
    surface.apply_material(run)


def _switch_stack(run: Run) -> None:
    update_stack(run, always=True)
    staging.refresh(run)


class LookSettings(Settings):
    OWNER = Object

    shape: choice("Shape", "What a cell is drawn as", CHOICES["shape"], **on_run_change(_choose_shape))
    colour: choice("Colour By", "What a cell's colour shows", CHOICES["colour"], **on_run_change(_choose_colour))
    palette: choice("Palette", "Fill the ramps with these colours", CHOICES["palette"], **on_run_change(apply_palette))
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
    compat.draw_input(layout, required(run.modifier), name, choices)


class _LookPanel(RunPanel):
    @classmethod
    def shown(cls, context: Context) -> bool:
        return super().shown(context) and bool(required_run(context).modifier)


class LIFE3D_PT_look(_LookPanel):
    bl_label = "Look"
    bl_order = 30

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        settings, column = run.settings, layout.column()
        column.prop(settings, "look")
        column.prop(settings, "shape")
        if settings.shape == "object":
            _draw_input(column, run, "Object", "objects")
            _draw_input(column, run, "Own Materials")
        column.prop(settings, "colour")
        if settings.colour in ("kind", "part") and settings.colour not in settings.analysed:
            paragraph(context, layout, "This takes a moment for so large a run", "INFO")
            layout.operator("life3d.simulate", text=f"Find {settings.colour.title()}s")


class LIFE3D_PT_colours(_LookPanel):
    bl_label = "Colours"
    bl_parent_id = "LIFE3D_PT_look"
    bl_options = {"DEFAULT_CLOSED"}

    def fill_for(self, context: Context, layout: UILayout, run: Run) -> None:
        run.check_changeable()
        layout.prop(run.settings, "palette")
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
        barriers = ["Barrier Size"] if len(scenario.living_parts) < len(scenario.parts) else []
        for name in ("Size", *barriers, "Hold", "Trails", "Cutaway", "Bonds"):
            _draw_input(column, run, name)
        if scenario.world.rule.lattice.flat or run.settings.stack:
            column.prop(run.settings, "stack")


def _match_swatches(name: str) -> None:
    if run := Run.of(bpy.data.objects.get(name)):
        surface.match_swatches(run)


CLASSES = (LookSettings, LIFE3D_PT_look, LIFE3D_PT_colours, LIFE3D_PT_cells)
