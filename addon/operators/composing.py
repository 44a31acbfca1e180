"""Rearranging a run's parts, and saving the result as a preset."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty

from ...engine import LifeError
from ...engine.jobs import Job
from ...engine.library import authoring
from .. import catalogue, parts, storage
from ..actions import composing, lab, runs
from ..actions.composing import State
from ..bake import Bake
from ..properties.menus import Items, kept
from .base import Action, Task, changeable_run, held, in_object_mode

_OUTDATED = "The seed or the rule has changed since. Press Edit Parts to start from the new one"


def _composed_run(context: Any) -> Any:
    in_object_mode(context)
    run = changeable_run(context)
    if (state := composing.state(run)) in (State.CLOSED, State.OUTDATED):
        raise LifeError(_OUTDATED if state is State.OUTDATED else "Press Edit Parts first")
    return run


def _simulated_run(context: Any) -> Any:
    """The active run, unless its parts have moved on without it."""
    if not (run := runs.active(context)):
        raise LifeError("Select a Life 3D run first")
    if composing.state(run) is State.MOVED:
        raise LifeError("The parts have moved. Press Simulate Parts first")
    return run


class LIFE3D_OT_edit_parts(Action):
    """Make an object for each part of the seed, to move, turn, mirror, duplicate or delete"""

    bl_idname = "life3d.edit_parts"
    bl_label = "Edit Parts"

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)
        if composing.state(changeable_run(context)) in (State.CURRENT, State.MOVED):
            raise LifeError("The parts are already there to edit")

    def act(self, context: Any) -> None:
        run = changeable_run(context)
        first, *_ = composing.open_parts(run)
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        composing.show_seed(context, run)
        runs.select(first, context.view_layer)


def _addable(_operator: Any, context: Any) -> Items:
    run = runs.active(context) if context else None
    found = lab.entrants(storage.scenario(run).world.rule) if run else {}
    return kept("parts", [(key, *texts) for key, texts in found.items()])


class LIFE3D_OT_add_part(Action):
    """Add a named object, or another run's seed, beside the other parts"""

    bl_idname = "life3d.add_part"
    bl_label = "Add Part"

    part: EnumProperty(name="Part", description="The object to add", items=_addable)

    @classmethod
    def ready(cls, context: Any) -> None:
        _composed_run(context)

    def act(self, context: Any) -> None:
        run = _composed_run(context)
        pattern = lab.pattern_of(self.part, storage.scenario(run).world.rule)
        if not pattern:
            raise LifeError("That seed has no cells")
        runs.select(composing.add_part(run, self.part.removeprefix(lab.OWN), pattern), context.view_layer)


class LIFE3D_OT_simulate_parts(Task):
    """Snap the parts to the lattice, and simulate them as they lie. A small run does this by itself"""

    bl_idname = "life3d.simulate_parts"
    bl_label = "Simulate Parts"

    @classmethod
    def ready(cls, context: Any) -> None:
        _composed_run(context)

    def start(self, context: Any) -> Job[Bake]:
        run = _composed_run(context)
        self._run, (job, self._layout) = held(run, unchanged=True), composing.rebaking(run)
        return job

    def finish(self, _context: Any, bake: Bake) -> str:
        composing.update(run := self._run(), bake, self._layout)
        composing.snap(run)
        return bake.note


class LIFE3D_OT_close_parts(Action):
    """Remove the part objects. The run stays as it is, and Edit Parts brings them back"""

    bl_idname = "life3d.close_parts"
    bl_label = "Done"

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)
        changeable_run(context)
        if not parts.of(_simulated_run(context)):
            raise LifeError("This run has no part objects")

    def act(self, context: Any) -> None:
        run = changeable_run(context)
        composing.close_parts(run)
        if run.name in context.view_layer.objects:
            context.view_layer.objects.active = run


class LIFE3D_OT_save_preset(Action):
    """Keep this run's seed and looks among your own presets, for every file and every later release"""

    bl_idname = "life3d.save_preset"
    bl_label = "Save as Preset"
    bl_options = set()

    title: StringProperty(name="Title", description="Its name in the list of presets", options={"SKIP_SAVE"})
    story: StringProperty(name="Story", description="One line on what happens", options={"SKIP_SAVE"})

    @classmethod
    def ready(cls, context: Any) -> None:
        _simulated_run(context)

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        scenario = storage.scenario(_simulated_run(context))
        self.title, self.story = self.title or scenario.title, self.story or scenario.story
        return set(context.window_manager.invoke_props_dialog(self, width=420, confirm_text="Save"))

    def act(self, context: Any) -> None:
        scenario = runs.as_shown(_simulated_run(context))
        scenario = replace(scenario, title=self.title.strip() or scenario.title, story=self.story)
        path = authoring.keep(scenario, catalogue.own_folder())
        storage.settings(context.window_manager).wanted = path.stem
        self.report({"INFO"}, f"Saved as {path}")


CLASSES = (
    LIFE3D_OT_edit_parts,
    LIFE3D_OT_add_part,
    LIFE3D_OT_simulate_parts,
    LIFE3D_OT_close_parts,
    LIFE3D_OT_save_preset,
)
