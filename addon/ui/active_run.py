"""The run that the sidebar is about, and finding it again when a job ends."""

from collections.abc import Callable

import bpy

from ...engine import LifeError
from ...engine.film.bake import Bake
from ..blender.context import Context
from ..run import Run, composition, scenarios
from ..scene.runs import update_run
from ..scene.staging import staged_run


def active_run(context: Context) -> Run | None:
    """The active object, its parent, or a staged scene's own."""
    chosen = context.view_layer.objects.active
    return Run.of(chosen) or Run.of(chosen.parent if chosen else None) or staged_run(context.scene)


def required_run(context: Context) -> Run:
    """The active run, which there must be."""
    if not (run := active_run(context)):
        raise LifeError("Select a Life3D run first")
    return run


def readable_run(context: Context) -> Run:
    run = required_run(context)
    run.check_readable()
    return run


def changeable_run(context: Context) -> Run:
    run = required_run(context)
    run.check_changeable()
    return run


def run_with_current_parts(context: Context) -> Run:
    """The active run, unless its parts have moved on without it."""
    if composition.state(run := required_run(context)) is composition.PartsState.MOVED:
        raise LifeError("The parts have moved. Press Simulate Parts first")
    return run


def finder(run: Run, unchanged: bool = False) -> Callable[[], Run]:
    """A way for `finish` to find a run again, since undo makes any reference to it invalid.

    With `unchanged`, it refuses a run that has other cells by then.
    """
    uid, stamp = run.object.session_uid, run.settings.stamp

    def find() -> Run:
        found = next((Run(block) for block in bpy.data.objects if block.session_uid == uid and block.users_scene), None)
        if not found:
            raise LifeError("The run was deleted in the meantime")
        if unchanged and found.settings.stamp != stamp:
            raise LifeError("The run was changed in the meantime, and stays as it is now")
        return found

    return find


def updater(run: Run, framing: bool = True) -> Callable[[Bake], Run]:
    """A way for `finish` to put a bake in a run, and lose nothing that was drawn or typed meanwhile."""
    find, before = finder(run, unchanged=True), scenarios.pending_values(run)

    def update(bake: Bake) -> Run:
        found = find()
        changed = [name for name, value in scenarios.pending_values(found).items() if value != before[name]]
        update_run(found, bake, keeping=changed, framing=framing)
        return found

    return update
