"""Making a run's parts into objects, and simulating them as they lie."""

from collections.abc import Sequence

from bpy.props import EnumProperty

from ....engine import LifeError
from ....engine.film.bake import Bake
from ....engine.jobs import Job
from ...blender.context import Context, stop_playing
from ...blender.objects import select_only
from ...run import composition
from ...run.composition import PartsState
from ...run.parts import parts_of
from ...ui.active_run import active_run, changeable_run, finder, run_with_current_parts
from ...ui.entrants import OWN, entrants, pattern_of
from ...ui.operators import Action, check_object_mode
from ...ui.properties import MenuItem, keep_alive
from ...ui.tasks import Task
from . import editing


class LIFE3D_OT_edit_parts(Action):
    """Make an object for each part of the seed, to move, turn, mirror, duplicate or delete"""

    bl_idname = "life3d.edit_parts"
    bl_label = "Edit Parts"

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)
        if composition.state(changeable_run(context)) in (PartsState.CURRENT, PartsState.MOVED):
            raise LifeError("The parts are already there to edit")

    def act(self, context: Context) -> None:
        run = changeable_run(context)
        first, *_ = composition.open_parts(run)
        stop_playing(context)
        editing.show_seed(context, run)
        select_only(first, context.view_layer)


def _addable(_operator: object, context: Context) -> Sequence[MenuItem]:
    run = active_run(context) if context else None
    found = entrants(run.scenario.world.rule) if run else {}
    return keep_alive("parts", [(key, *texts) for key, texts in found.items()])


class LIFE3D_OT_add_part(Action):
    """Add a named object, or another run's seed, beside the other parts"""

    bl_idname = "life3d.add_part"
    bl_label = "Add Part"

    part: EnumProperty(name="Part", description="The object to add", items=_addable)

    @classmethod
    def ready(cls, context: Context) -> None:
        editing.composed_run(context)

    def act(self, context: Context) -> None:
        run = editing.composed_run(context)
        pattern = pattern_of(self.part, run.scenario.world.rule)
        if not pattern:
            raise LifeError("That seed has no cells")
        select_only(editing.add_part(run, self.part.removeprefix(OWN), pattern), context.view_layer)


class LIFE3D_OT_simulate_parts(Task[Bake]):
    """Snap the parts to the lattice, and simulate them as they lie. A small run does this by itself"""

    bl_idname = "life3d.simulate_parts"
    bl_label = "Simulate Parts"

    @classmethod
    def ready(cls, context: Context) -> None:
        editing.composed_run(context)

    def start(self, context: Context) -> Job[Bake]:
        run = editing.composed_run(context)
        self._run = finder(run, unchanged=True)
        job, self._arrangement = composition.bake_parts_job(run)
        return job

    def finish(self, context: Context, bake: Bake) -> str:
        editing.update(run := self._run(), bake, self._arrangement)
        composition.snap(run)
        return bake.note


class LIFE3D_OT_close_parts(Action):
    """Remove the part objects. The run stays as it is, and Edit Parts brings them back"""

    bl_idname = "life3d.close_parts"
    bl_label = "Done"

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)
        changeable_run(context)
        if not parts_of(run_with_current_parts(context)):
            raise LifeError("This run has no part objects")

    def act(self, context: Context) -> None:
        run = changeable_run(context)
        composition.close_parts(run)
        if run.name in context.view_layer.objects:
            context.view_layer.objects.active = run.object


CLASSES = (LIFE3D_OT_edit_parts, LIFE3D_OT_add_part, LIFE3D_OT_simulate_parts, LIFE3D_OT_close_parts)
