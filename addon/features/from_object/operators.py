"""Seed from Object, and Bound by Object."""

from collections.abc import Callable
from typing import Any

from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Event, UILayout

from ....engine import LifeError, Rule
from ....engine.film.bake import MAX_GENERATIONS, Bake
from ....engine.jobs import Job
from ....engine.seeds.voxels import MAX_RESOLUTION, Voxels
from ...blender.context import Context, required
from ...blender.translations import pgettext_rpt
from ...blender.triangles import triangles
from ...run import Run, hidden_objects
from ...ui.active_run import changeable_run, updater
from ...ui.operators import Status, check_object_mode
from ...ui.panels import Section, rule_in_words
from ...ui.properties import rule_field
from ...ui.tasks import Task
from . import filling


class LIFE3D_OT_seed_from_object(Task[tuple[Bake, Voxels]]):
    """Fill the active mesh, text or curve with cells, as a new run"""

    bl_idname = "life3d.seed_from_object"
    bl_label = "Seed from Object"

    rule: rule_field("The rule, which also sets the lattice", default="Amoeba")
    generations: IntProperty(
        name="Generations", description="How many to simulate", default=30, min=0, max=MAX_GENERATIONS
    )
    resolution: IntProperty(
        name="Resolution",
        description="Sites along the longest side",
        default=64,
        min=1,
        max=MAX_RESOLUTION,
        soft_max=200,
    )
    shell: BoolProperty(name="Shell Only", description="Leave the inside empty")
    thickness: IntProperty(
        name="Thickness",
        description="Of the shell, and of flat shapes such as text, in sites",
        default=2,
        min=1,
        max=MAX_RESOLUTION,
        soft_max=16,
    )
    density: FloatProperty(
        name="Density",
        description="The share of sites that get a cell",
        default=1,
        min=0,
        max=1,
        precision=3,
        subtype="FACTOR",
    )
    seed: IntProperty(name="Random Seed", description="Which sites get a cell, below full density", min=0)
    bounded: BoolProperty(
        name="Stay Inside", description="Make the shape the space, so that nothing is born outside it"
    )
    in_place: BoolProperty(
        name="Stand In for the Object",
        description="Put the cells where the object is and hide it, instead of beside it",
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)
        if not filling.can_be_filled(context.view_layer.objects.active):
            raise LifeError("Select a mesh, text or curve object first")

    def click(self, context: Context, event: Event) -> Status:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Fill")

    def draw(self, context: Any) -> None:
        layout = self.form()
        layout.prop(self, "rule")
        rule_in_words(context, layout, self.rule, lambda text: Rule.parse(text, solid=True))
        for names in (
            ("generations",),
            ("resolution", "thickness", "density", "seed"),
            ("shell", "bounded", "in_place"),
        ):
            column = layout.column()
            for name in names:
                column.prop(self, name)

    def start(self, context: Context) -> Job[tuple[Bake, Voxels]]:
        shape = required(context.view_layer.objects.active)
        how = filling.Filling(
            rule=Rule.parse(self.rule, solid=True),
            generations=self.generations,
            resolution=self.resolution,
            shell=self.shell,
            thickness=self.thickness,
            density=self.density,
            seed=self.seed,
            bounded=self.bounded,
        )
        depsgraph = context.evaluated_depsgraph_get()
        self._uid, self._axes = shape.session_uid, filling.unscaled_matrix(shape)
        return filling.filling_job(triangles(shape, depsgraph, self._axes), shape.name, how)

    def finish(self, context: Context, result: tuple[Bake, Voxels]) -> str:
        check_object_mode(context)
        run = filling.add_in_place_of(context, *result, self._axes, beside=not self.in_place)
        for shape in context.view_layer.objects if self.in_place else ():
            if shape.session_uid == self._uid:
                hidden_objects.hide(shape, run.object, context.view_layer)
        return result[0].note


def _shape_names(_operator: object, context: Context, _text: str) -> list[str]:
    return [block.name for block in context.view_layer.objects if filling.can_be_filled(block)]


class LIFE3D_OT_bound_by_object(Task[Bake]):
    """Make the inside of an object the run's space. Cells of the seed that lie outside it are dropped"""

    bl_idname = "life3d.bound_by_object"
    bl_label = "Bound by Object"

    shape: StringProperty(
        name="Object", description="The object, as it stands around the run", search=_shape_names, options={"SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        changeable_run(context)

    def click(self, context: Context, event: Event) -> Status:
        self.shape = self.shape or next(
            (block.name for block in context.selected_objects if filling.can_be_filled(block)), ""
        )
        return context.window_manager.invoke_props_dialog(self, confirm_text="Bound")

    def start(self, context: Context) -> Job[Bake]:
        run, shape = changeable_run(context), context.view_layer.objects.get(self.shape)
        if not shape or not filling.can_be_filled(shape):
            raise LifeError("Choose a mesh, text or curve object of this scene")
        self._update: Callable[[Bake], Run] = updater(run)
        self._before: int = len(run.scenario.pattern)
        return filling.confining_job(run, shape, context.evaluated_depsgraph_get())

    def finish(self, context: Context, bake: Bake) -> str:
        self._update(bake)
        lost = self._before - len(bake.scenario.pattern)
        warning = pgettext_rpt("{count:,} cells of the seed lay outside, and were dropped").format(count=lost)
        return warning if lost > 0 else bake.note


class FromObjectSection(Section):
    PANEL, ORDER = "seed", 1

    def fill(self, context: Context, layout: UILayout) -> None:
        column = layout.column(align=True)
        column.label(text="From the Selected Mesh or Text")
        row = column.row(align=True)
        row.operator("life3d.reveal", icon="SHADERFX")
        row.operator("life3d.dissolve", icon="MOD_EXPLODE")
        column.operator("life3d.seed_from_object", icon="MONKEY")
        column.operator("life3d.bound_by_object", icon="MESH_ICOSPHERE")


CLASSES = (LIFE3D_OT_seed_from_object, LIFE3D_OT_bound_by_object)
