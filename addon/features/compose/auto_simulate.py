"""Simulating a small run again whenever the user lets go of one of its parts."""

from collections.abc import Callable

import bpy
from bpy.types import Operator

from ....engine import LifeError
from ....engine.film.bake import Bake
from ....engine.jobs import Job
from ...blender import compat
from ...blender.context import Context, current_context
from ...run import Run, composition
from ...run.parts import part_settings, parts_of
from ...ui import attempts
from ...ui.active_run import active_run, finder
from ...ui.state import WindowState
from ...ui.tasks import running
from . import editing

PATIENCE = 0.5  # seconds; a run that takes longer waits for Simulate Parts
_PAUSE = 0.1
_DRAGS = ("TRANSFORM_OT", "OBJECT_OT_duplicate", "GIZMOGROUP_OT")


class _Composing(WindowState):
    find_last_run: Callable[[], Run] | None = None  # since deleting a part leaves no object active


def _on_update(*_: object) -> None:
    """Data must not change while Blender evaluates it, so the work is left to a timer."""
    if not bpy.app.background and not bpy.app.timers.is_registered(simulate_if_moved):
        bpy.app.timers.register(simulate_if_moved, first_interval=_PAUSE)


def simulate_if_moved() -> float | None:
    """Returns when to try again, if now is no time for it."""
    context = current_context()
    windows = context.window_manager.windows
    dragging = any(_is_drag(operator) for window in windows for operator in window.modal_operators)
    if dragging or compat.is_rendering():
        return _PAUSE
    if (run := _last_composed_run(context)) and context.mode == "OBJECT":
        if "life3d.simulate_parts" in running():
            return _PAUSE
        if _catch_up(run):
            for area in (area for window in windows for area in window.screen.areas):
                area.tag_redraw()
    return None


def _is_drag(operator: Operator | None) -> bool:
    """One whose add-on was disabled while it ran stays listed: as None or, in Blender 4.3, with nothing behind it."""
    return bool(operator and bpy.types.bpy_struct.as_pointer(operator) and operator.bl_idname.startswith(_DRAGS))


def _last_composed_run(context: Context) -> Run | None:
    composing, run = _Composing.get(), active_run(context)
    if run and part_settings(run.object).layout:
        composing.find_last_run = finder(run)
    if not composing.find_last_run:
        return None
    try:
        (run := composing.find_last_run()).check_changeable()
    except LifeError:  # deleted, or not ours to change
        composing.find_last_run = None
        return None
    return run


def _attempt(run: Run) -> str:
    return run.settings.stamp + composition.arrangement(run, parts_of(run))


def refusal(run: Run) -> str | None:
    """Why the parts cannot be simulated as they lie. Empty if it just takes too long, and None if not tried."""
    return attempts.refusal(_attempt(run))


def _catch_up(run: Run) -> bool:
    """Whether there was anything to try."""
    state = composition.state(run)
    if state in (composition.PartsState.CURRENT, composition.PartsState.MOVED):
        composition.snap(run)
    if state is not composition.PartsState.MOVED or refusal(run) is not None:
        return False

    def start() -> tuple[Job[Bake], Callable[[Bake], None]]:
        job, arrangement = composition.bake_parts_job(run)
        return job, lambda bake: editing.update(run, bake, arrangement)

    attempts.attempt(_attempt(run), start, PATIENCE)
    return True


HANDLERS = {"depsgraph_update_post": _on_update}


def unregister() -> None:
    if bpy.app.timers.is_registered(simulate_if_moved):
        bpy.app.timers.unregister(simulate_if_moved)
