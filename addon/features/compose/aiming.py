"""Aiming the selected part at the others' impact, and the list of what can come of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bpy.props import BoolProperty, IntProperty
from bpy.types import Object, WindowManager

from ....engine import LifeError
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job, subtask
from ....engine.lab.aiming import DEFAULT_REACH, MAX_REACH, aiming, survivors_job
from ....engine.lab.composing import recomposed
from ....engine.lab.encounters import Collision
from ....engine.lab.forecasts import Composition
from ....engine.scenario import Scenario
from ...blender.context import Context, required
from ...run import Run, composition, parts
from ...run.parts import parts_of
from ...run.styling import wanted_analyses
from ...ui.active_run import finder
from ...ui.endings import EndingList, Found
from ...ui.tasks import Task
from . import editing


class Survivors(Found):
    """Of the last Find Survivors."""

    question: tuple[object, ...] = ()  # as `question_of` gives it


class Aiming(EndingList):
    OWNER, ATTRIBUTE = WindowManager, "life3d_aiming"
    FOUND, ON_CLICK = Survivors, "place_survivor"

    reach: IntProperty(
        name="Reach",
        description="How many sites to either side of the impact to try",
        default=DEFAULT_REACH,
        min=0,
        soft_max=4,
        max=MAX_REACH,
        options=set(),
    )
    turning: BoolProperty(
        name="Any Heading", description="Try every heading, and not just this one", default=True, options=set()
    )


def question_of(run: Run, part: Object) -> tuple[object, ...]:
    """What a search of this part's placings depends on. Moving the part itself changes none of it."""
    others = [other for other in parts_of(run) if other != part]
    return part.session_uid, run.origin, run.scenario.world, composition.arrangement(run, others)


def _selected(context: Context) -> tuple[Run, Object]:
    run, part = editing.composed_run(context), context.view_layer.objects.active
    if not part or not parts.is_part(part):
        raise LifeError("Click the part to aim")
    if not parts.body(part):
        raise LifeError("Only a glider, an oscillator or a still life can be aimed")
    if len(parts_of(run)) < 2:
        raise LifeError("Add another part to aim at")
    return run, part


class _Placing(Task[Bake]):
    """Define `choose`. The part is laid as that says, and the run is simulated, long enough to show the ending."""

    def choose(self, context: Context, scenario: Scenario, index: int) -> Job[Collision]:
        raise NotImplementedError

    @classmethod
    def ready(cls, context: Context) -> None:
        _selected(context)

    def start(self, context: Context) -> Job[Bake]:
        run, part = _selected(context)
        self._run, self._index = finder(run), parts_of(run).index(part)
        self._question, scenario = question_of(run, part), composition.as_they_lie(run)
        baking = partial(bake_job, wanted=wanted_analyses(run), origin=run.origin, budget=run.settings.budget)
        return _placing_job(scenario, self.choose(context, scenario, self._index), baking)

    def finish(self, context: Context, bake: Bake) -> str:
        objects = parts_of(run := self._run())
        is_open = composition.state(run) in (composition.PartsState.CURRENT, composition.PartsState.MOVED)
        if not is_open or len(objects) <= self._index or question_of(run, objects[self._index]) != self._question:
            raise LifeError("The parts were changed in the meantime, and stay as they are now")
        lengthened = bake.scenario.generations > run.scenario.generations
        editing.update(run, bake, "")  # which may refuse, and so comes first
        parts.lay_as(objects[self._index], bake.scenario.parts[self._index].pattern)
        composition.mark_as_current(run, composition.arrangement(run, objects))
        composition.snap(run)
        if lengthened:
            run.settings.generations = max(run.settings.generations, bake.scenario.generations)
        return bake.note


def _placing_job(scenario: Scenario, choosing: Job[Collision], baking: Callable[[Scenario], Job[Bake]]) -> Job[Bake]:
    hit = yield from subtask(choosing, 0, 0.5)
    bodies = [entrant.placed for entrant in hit.entrants]
    placed = [part._replace(pattern=body.phases[0]) for part, body in zip(scenario.parts, bodies, strict=True)]
    scenario = replace(scenario, generations=max(scenario.generations, hit.generations))
    return (yield from subtask(baking(recomposed(scenario, placed, list(bodies))), 0.5, 1))


class LIFE3D_OT_aim_part(_Placing):
    """Move this part so that it arrives where the others meet, or else at the nearest. A short run is lengthened"""

    bl_idname = "life3d.aim_part"
    bl_label = "Aim at the Impact"
    doing = "Aiming"

    def choose(self, context: Context, scenario: Scenario, index: int) -> Job[Collision]:
        return aiming(scenario, index)


class LIFE3D_OT_find_survivors(Task[list[Composition]]):
    """Try this part in every phase and heading, all around the others' impact, and list what comes of it"""

    bl_idname = "life3d.find_survivors"
    bl_label = "Find Survivors"
    bl_options = set()
    doing = "Searching"

    @classmethod
    def ready(cls, context: Context) -> None:
        _selected(context)

    def start(self, context: Context) -> Job[list[Composition]]:
        (run, part), settings = _selected(context), Aiming.of(context.window_manager)
        self._question = question_of(run, part)
        return survivors_job(composition.as_they_lie(run), parts_of(run).index(part), settings.reach, settings.turning)

    def finish(self, context: Context, hits: list[Composition]) -> str | None:
        Survivors.get().question = self._question
        Aiming.of(context.window_manager).fill_with(hits)
        return None if hits else "This part gets there in none of those ways. Widen the reach, or try any heading"


class LIFE3D_OT_place_survivor(_Placing):
    """Place the part for the ending that is picked in the list. A short run is lengthened"""

    bl_idname = "life3d.place_survivor"
    bl_label = "Place Part"

    @classmethod
    def ready(cls, context: Context) -> None:
        if question_of(*_selected(context)) != Survivors.get().question:
            raise LifeError("Press Find Survivors for this part first")
        if not Aiming.of(context.window_manager).picked():
            raise LifeError("Pick an ending in the list")

    def choose(self, context: Context, scenario: Scenario, index: int) -> Job[Collision]:
        return _just(required(Aiming.of(context.window_manager).picked()))


def _just(hit: Collision) -> Job[Collision]:
    yield 1.0
    return hit


CLASSES = (Aiming, LIFE3D_OT_aim_part, LIFE3D_OT_find_survivors, LIFE3D_OT_place_survivor)
