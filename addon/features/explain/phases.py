"""Phases side by side."""

from dataclasses import replace

from bpy.props import StringProperty

from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job, subtask
from ....engine.scenario import Scenario
from ....engine.seeds.phases import figure_job, parse_generations
from ...blender.context import Context, main_window
from ...run import styling
from ...scene.new_scene import create_scene, show_scene, with_scene_hints
from ...ui.active_run import readable_run
from ...ui.tasks import Task

GENERATIONS_HELP = 'Such as "0-4" or "0, 10, 20". If empty, one period, or else six generations from the whole run'


def _figure_bake_job(scenario: Scenario, generations: list[int], aspect: float) -> Job[Bake]:
    figure = yield from subtask(figure_job(scenario, generations, aspect), 0, 0.8)
    return (yield from subtask(bake_job(replace(figure, title=f"{figure.title}: phases")), 0.8, 1))


class LIFE3D_OT_phases(Task[Bake]):
    """Lay out this run's phases side by side, as a numbered figure in a new scene"""

    bl_idname = "life3d.phases"
    bl_label = "Phases Side by Side"
    doing = "Laying out"

    generations: StringProperty(name="Generations", description=GENERATIONS_HELP, options={"SKIP_SAVE"})

    @classmethod
    def ready(cls, context: Context) -> None:
        readable_run(context)

    def start(self, context: Context) -> Job[Bake]:
        run, render = readable_run(context), context.scene.render
        self._size = render.resolution_x, render.resolution_y
        scenario = with_scene_hints(styling.as_shown(run), context.scene, run)
        return _figure_bake_job(scenario, parse_generations(self.generations), self._size[0] / self._size[1])

    def finish(self, context: Context, bake: Bake) -> None:
        show_scene(create_scene(bake, self._size), main_window(context))


CLASSES = (LIFE3D_OT_phases,)
