"""Reveal and Dissolve."""

from typing import Any, ClassVar, NamedTuple

from bpy.props import BoolProperty, IntProperty
from bpy.types import Event, Material, Object
from mathutils import Matrix

from ....engine import LifeError
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job, subtask
from ....engine.lattices import Array
from ....engine.seeds.logos import logo_job
from ....engine.seeds.reveals import STYLES, Passage, passage_job
from ....engine.seeds.voxels import MAX_RESOLUTION, Voxels
from ...blender.context import Context
from ...blender.objects import collection_for_new, select_only
from ...blender.translations import pgettext_rpt
from ...blender.triangles import NoFacesError, triangles
from ...run import Run, hidden_objects, timing
from ...scene.runs import create_run
from ...ui.operators import Action, Status, check_object_mode
from ...ui.properties import choice
from ...ui.tasks import Task
from . import cues, filling

MAX_SHAPES = 100
_MOST_FRAMES, _LAST_START = 100_000, 800_000


class _Made(NamedTuple):
    bake: Bake
    voxels: Voxels
    passage: Passage


def _chosen_shapes(context: Context) -> list[Object]:
    """The selection, oldest first, as a drawing's paths are imported. An effect stands for its object."""
    objects = context.view_layer.objects
    chosen = objects.selected[:] or filter(None, [objects.active])
    shapes = (block.parent if cues.is_effect(block) else block for block in chosen)
    return sorted({shape for shape in shapes if shape and filling.can_be_filled(shape)}, key=lambda s: s.session_uid)


def _free_frame(context: Context) -> int:
    """The scene's first, or the first after the effects that the chosen objects have."""
    ranges = (timing.keyframe_range(run) for shape in _chosen_shapes(context) for run in cues.effects_on(shape))
    return max((round(found[1]) + 1 for found in ranges if found), default=context.scene.frame_start)


def _material_of(shape: Object) -> Material | None:
    return shape.active_material or next(filter(None, (slot.material for slot in shape.material_slots)), None)


class _Effect(Task[list[_Made]]):
    bl_options = {"REGISTER", "UNDO"}
    reveals: ClassVar[bool]

    style: choice("Style", "How the cells come or go", {name: style.description for name, style in STYLES.items()})
    start_frame: IntProperty(
        name="Start Frame",
        description="The effect's first frame",
        default=1,
        min=-_LAST_START,
        max=_LAST_START,
        options={"SKIP_SAVE"},
    )
    duration: IntProperty(
        name="Duration", description="Frames that the change takes", default=72, min=2, max=_MOST_FRAMES, soft_max=500
    )
    hold: IntProperty(
        name="Hold",
        description="Frames for which the whole shape stands, after a reveal or before a dissolve",
        default=24,
        min=0,
        max=_MOST_FRAMES,
        soft_max=250,
    )
    original: choice(
        "Object",
        "What becomes of your object. Deleting the cells undoes it",
        {
            "hide": "The cells stand in for it",
            "hand_over": ("Hand Over", "It takes the place of the cells while they are whole"),
            "leave": ("Leave as It Is", "It shows among the cells"),
        },
    )
    inherit_material: BoolProperty(
        name="Object's Material", description="Give the cells the object's material, if it has one", default=True
    )
    resolution: IntProperty(
        name="Resolution",
        description="Cells along the longest side. 0 chooses enough to keep thin strokes whole",
        min=0,
        max=MAX_RESOLUTION,
    )
    seed: IntProperty(name="Random Seed", description="Where crystals start", min=0)

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)
        if not _chosen_shapes(context):
            raise LifeError("Select mesh, text or curve objects first")

    def click(self, context: Context, event: Event) -> Status:
        self._choose_start(context)
        return context.window_manager.invoke_props_dialog(self, confirm_text=type(self).bl_label)

    def _choose_start(self, context: Context) -> None:
        if not self.properties.is_property_set("start_frame"):
            self.start_frame = _free_frame(context)

    def draw(self, _context: object) -> None:
        layout = self.form()
        style = ("style", "seed") if self.style == "crystal" else ("style",)
        for names in (style, ("start_frame", "duration", "hold"), ("original", "inherit_material"), ("resolution",)):
            column = layout.column()
            for name in names:
                column.prop(self, name)
        if not self.resolution:
            row = layout.row()
            row.alignment, row.active = "RIGHT", False
            row.label(text="Chosen from the shape")

    def execute(self, context: Any) -> Status:
        """Adjust Last Operation needs its result at once."""
        return Action.execute(self, context) if self.options.is_repeat else super().execute(context)

    def start(self, context: Context) -> Job[list[_Made]]:
        shapes, active = _chosen_shapes(context), context.view_layer.objects.active
        if len(shapes) > MAX_SHAPES:
            raise LifeError(
                pgettext_rpt("An effect takes at most {most} objects, not {count:,}. Join some of them").format(
                    most=MAX_SHAPES, count=len(shapes)
                )
            )
        self._choose_start(context)
        with hidden_objects.evaluated(shapes):
            depsgraph = context.evaluated_depsgraph_get()
            self._axes = filling.unscaled_matrix(active if active and active in shapes else shapes[0])
            faces: dict[Object, Array] = {}
            self._warning = ""
            for shape in shapes:
                try:
                    faces[shape] = triangles(shape, depsgraph, self._axes)
                except NoFacesError as error:
                    self._warning = str(error)
            self._matrices = {shape.session_uid: shape.matrix_world.copy() for shape in faces}
        if not faces:
            raise LifeError(self._warning)
        for shape in faces if self.original != "leave" else ():
            hidden_objects.check_hideable(shape)
        return self._making_job({f"{shape.name} {type(self).bl_label}": each for shape, each in faces.items()})

    def _making_job(self, faces: dict[str, Array]) -> Job[list[_Made]]:
        style, seed, resolution = self.style, self.seed, self.resolution
        reveals, duration, hold = self.reveals, self.duration, self.hold

        def job() -> Job[list[_Made]]:
            made, share = [], 0.8 / len(faces)
            logo = yield from subtask(logo_job(list(faces.values()), resolution), 0, 0.2)
            for number, (title, voxels) in enumerate(zip(faces, logo, strict=True)):
                start, middle, end = (0.2 + share * (number + part) for part in (0, 0.5, 1))
                passage = yield from subtask(passage_job(voxels.mask, style, seed), start, middle)
                bake = yield from subtask(bake_job(passage.scenario(title, reveals, duration, hold)), middle, end)
                made.append(_Made(bake, voxels, passage))
            return made

        return job()

    def finish(self, context: Context, result: list[_Made]) -> str:
        check_object_mode(context)
        layer, scene = context.view_layer, context.scene
        present = {block.session_uid: block for block in layer.objects}
        if not self._matrices.keys() <= present.keys():
            raise LifeError("An object was deleted meanwhile")
        places = zip(self._matrices.items(), result, strict=True)
        runs = [self._add(context, present[uid], matrix, made) for (uid, matrix), made in places]
        cues.cue_all()
        select_only(runs[0].object, layer)
        for run in runs:
            run.object.select_set(True, view_layer=layer)
        first = self.start_frame + (0 if self.reveals else self.hold)
        if self.options.is_invoke and not first < scene.frame_current < first + self.duration:
            scene.frame_set(first + self.duration // 2)  # or there might be nothing to see
        if (last := self.start_frame + self.duration + self.hold - 1) > scene.frame_end:
            return self._warning or pgettext_rpt("The effect ends on frame {last:,}, after the scene does").format(
                last=last
            )
        return self._warning

    def _add(self, context: Context, shape: Object, matrix: Matrix, made: _Made) -> Run:
        """`matrix` is the shape's, as it was when its faces were read."""
        run = create_run(made.bake, collection_for_new(context), self.start_frame)
        run.object.parent, run.object.matrix_parent_inverse = shape, matrix.inverted_safe()
        run.object.matrix_basis = self._axes @ filling.placement(run, made.voxels)
        run.set_inputs({"Hold": 0.0, "Old Age": max(run.input("Old Age"), made.bake.table.generations / 2)})
        if self.inherit_material and (material := _material_of(shape)):
            run.settings.material = material
        cues.mark(run, made.passage, self.original == "hand_over")
        if self.original != "leave":
            hidden_objects.hide(shape, run.object, context.view_layer)
        return run


class LIFE3D_OT_reveal(_Effect):
    """Bring the selected meshes, text or curves out of nothing, cell by cell"""

    bl_idname = "life3d.reveal"
    bl_label = "Reveal"
    reveals = True


class LIFE3D_OT_dissolve(_Effect):
    """Take the selected meshes, text or curves away to nothing, cell by cell"""

    bl_idname = "life3d.dissolve"
    bl_label = "Dissolve"
    reveals = False


CLASSES = (LIFE3D_OT_reveal, LIFE3D_OT_dissolve)
