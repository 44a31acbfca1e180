"""The Census panel's buttons: go to a generation, count its objects, and look at one."""

from bpy.props import IntProperty, StringProperty
from bpy.types import OperatorProperties

from ....engine import LifeError
from ....engine.analysis.objects import Located
from ....engine.jobs import Job
from ...blender.context import Context, required, viewport_of
from ...blender.translations import pgettext_tip
from ...run import timing
from ...ui.active_run import readable_run
from ...ui.operators import Action, ReadingAction
from ...ui.tasks import Task
from . import counting, objects


class LIFE3D_OT_go_to(ReadingAction):
    """Show a generation of the run"""

    bl_idname = "life3d.go_to"
    bl_label = "Go to Generation"

    generation: IntProperty(name="Generation", description="The one to show", min=0)

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        population = objects.population(readable_run(context), properties.generation) if cls.poll(context) else 0
        return pgettext_tip("Generation {generation:,} has {population:,} cells. Click to go there").format(
            generation=properties.generation, population=population
        )

    def act(self, context: Context) -> None:
        timing.go_to(readable_run(context), context.scene, self.generation)


class LIFE3D_OT_census(ReadingAction, Task[list[Located]]):
    """Split this generation into objects, and count them by species"""

    bl_idname = "life3d.census"
    bl_label = "Count Objects"
    doing = "Counting"

    def start(self, context: Context) -> Job[list[Located]]:
        run = readable_run(context)
        generation = timing.nearest_generation(run, context.scene)
        self._moment = counting.moment(run, generation)
        return objects.objects_job(run, generation)

    def finish(self, context: Context, objects: list[Located]) -> None:
        counting.show(context, self._moment, objects)


class LIFE3D_OT_frame_object(Action):
    """Turn the viewport to an object of this species. Click again for the next"""

    bl_idname = "life3d.frame_object"
    bl_label = "Frame Object"
    bl_options = set()

    code: StringProperty(
        name="Species", description="The species' code; by default, the highlighted one", options={"SKIP_SAVE"}
    )

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        found = counting.objects_of(properties.code)
        if not found or not found[0].species.period:
            return ""
        first = pgettext_tip("A {description}.").format(description=found[0].species.description)
        return "\n".join([first, pgettext_tip(str(cls.__doc__))])

    @classmethod
    def ready(cls, context: Context) -> None:
        run = readable_run(context)
        if not counting.is_current(context, counting.moment(run, timing.nearest_generation(run, context.scene))):
            raise LifeError("This generation has not been counted yet")
        if not viewport_of(context.space_data):
            raise LifeError("This needs a 3D viewport")

    def act(self, context: Context) -> None:
        listed, run = counting.listed(context), readable_run(context)
        codes = [row.code for row in listed.rows]
        if not codes or (self.code and self.code not in codes):
            raise LifeError("This generation has no such object")
        listed.active = codes.index(self.code) if self.code else min(listed.active, len(codes) - 1)
        row = listed.rows[listed.active]
        found, generation = (
            counting.objects_of(row.code)[row.visits % row.count],
            timing.nearest_generation(run, context.scene),
        )
        objects.look_at(required(viewport_of(context.space_data)), context.scene.camera, run, found, generation)
        row.visits += 1


CLASSES = (LIFE3D_OT_go_to, LIFE3D_OT_census, LIFE3D_OT_frame_object)
