"""Planning a construction, and showing it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from bpy.props import BoolProperty
from bpy.types import Object, OperatorProperties
from mathutils import Matrix

from ....engine import LifeError, Rule, World
from ....engine.film.bake import Bake, bake_job
from ....engine.film.palettes import as_digits
from ....engine.jobs import Job, subtask
from ....engine.lab.construction import Construction, construction_job
from ....engine.lattices import Array
from ....engine.seeds.dots import Dots, colour_groups
from ....engine.seeds.lettering import dots_of
from ...blender.context import Context
from ...blender.triangles import can_have_faces
from ...run import Run
from ...scene.new_scene import present_bake
from ...scene.runs import add_run
from ...ui.operators import check_object_mode
from ...ui.tasks import Task
from . import sources
from .paints import image_pixels
from .settings import BuildSettings

_ADDED_WIDTH = 8  # units that words or an image span at the 3D cursor
_DARK = 0.25  # dots whose brightest channel is mostly below this need a pale stage


class Request(NamedTuple):
    """The settings, as plain values that a job may hold."""

    title: str
    world: World
    order: str
    generations: int | None
    seed: int
    erase: bool
    own_colours: bool


class Built(NamedTuple):
    bake: Bake
    note: str
    to_source: Matrix  # from sites to where their dots came from


def chosen_objects(context: Context) -> list[Object]:
    """The selected ones that can have faces, with the active one first."""
    blocks = [block for block in context.view_layer.objects.selected if can_have_faces(block) and not Run.of(block)]
    if not blocks:
        raise LifeError("Select a mesh, a curve or a text object")
    return sorted(blocks, key=lambda block: block != context.view_layer.objects.active)


class LIFE3D_OT_build(Task[Built]):
    """Send gliders that collide in pairs and leave the shape standing, under the true rule"""

    bl_idname = "life3d.build"
    bl_label = "Build with Gliders"
    doing = "Planning"

    staged: BoolProperty(
        name="New Scene", description="Make a scene for it, rather than add it to this one", default=True
    )

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return "" if properties.staged else "Build it in this scene: in the objects' place, or else at the 3D cursor"

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)

    def start(self, context: Context) -> Job[Built]:
        chosen = BuildSettings.of(context.window_manager)
        self._place = Matrix.Translation(context.scene.cursor.location)
        if chosen.source == "object":
            blocks = chosen_objects(context)
            faces = sources.faces_of(blocks, context.evaluated_depsgraph_get(), chosen.own_colours)
            title, self._place, shapes = blocks[0].name, faces.axes, _solid_job(faces, chosen.across, chosen.part)
        elif chosen.source == "image":
            pixels = image_pixels(chosen.image)
            title, shapes = chosen.image.name, _picture_job(pixels, chosen.across)
        else:
            words = [text.replace("\\n", "\n") for text in (chosen.text, chosen.then)[: 1 + bool(chosen.then.strip())]]
            title, shapes = " ".join(words[0].split()), _words_job(words)
        options = chosen.order, chosen.generations or None, chosen.seed, chosen.erase, chosen.own_colours
        return _build_job(shapes, Request(title, World(Rule.parse(chosen.rule)), *options))

    def finish(self, context: Context, built: Built) -> str:
        check_object_mode(context)
        if self.staged:
            present_bake(context, built.bake, staged=True)
        else:
            run = add_run(context, built.bake)
            run.object.matrix_world = self._place @ built.to_source @ Matrix.Translation(run.origin)
        return built.bake.note or built.note


def _solid_job(faces: sources.Faces, across: int, part: str) -> Job[list[Dots]]:
    return [(yield from sources.solid_dots_job(faces, across, part))]


def _picture_job(pixels: Array, across: int) -> Job[list[Dots]]:
    yield 0.0
    return [_at_usual_size(sources.image_dots(pixels, across))]


def _words_job(words: list[str]) -> Job[list[Dots]]:
    yield 0.0
    return [_at_usual_size(Dots(dots_of(text), np.zeros(3), np.eye(3))) for text in words]


def _at_usual_size(dots: Dots) -> Dots:
    low, high = dots.points.min(axis=0), dots.points.max(axis=0)
    scale = _ADDED_WIDTH / (high - low + 1).max()
    return dots._replace(origin=-(low + high) / 2 * scale, axes=np.eye(3) * scale)


def _build_job(shapes_job: Job[list[Dots]], request: Request) -> Job[Built]:
    shapes = yield from subtask(shapes_job, 0, 0.05)
    planning = construction_job(
        [dots.points for dots in shapes],
        request.world,
        order=request.order,
        generations=request.generations,
        seed=request.seed,
        erase=request.erase,
    )
    plan = yield from subtask(planning, 0.05, 0.6)
    if request.own_colours and shapes[0].colours is not None:
        groups, colours = colour_groups(shapes[0].colours)
        scenario = plan.scenario(request.title, groups)
        look = "print" if np.median(shapes[0].colours.max(axis=1)) < _DARK else None
        view = replace(scenario.view, colours=" ".join("#" + as_digits(colour) for colour in colours), look=look)
        scenario = replace(scenario, view=view)
    else:
        scenario = plan.scenario(request.title)
    bake = yield from subtask(bake_job(scenario), 0.6, 1)
    return Built(bake, plan.note, _to_source(plan, shapes))


def _to_source(plan: Construction, shapes: list[Dots]) -> Matrix:
    points, first = np.concatenate([dots.points for dots in shapes]), shapes[0]
    middle = first.origin + first.axes @ (points.min(axis=0) + points.max(axis=0)) / 2
    upright = Matrix.Rotation(np.pi / 2 * plan.world.rule.lattice.flat, 4, "X")  # a 2D rule builds it lying down
    axes = Matrix((first.axes / plan.pitch).tolist()).to_4x4() @ upright
    return Matrix.Translation(middle.tolist()) @ axes @ Matrix.Translation((-np.mean(plan.bounds, axis=0)).tolist())


CLASSES = (LIFE3D_OT_build,)
