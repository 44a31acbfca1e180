"""Simulating a small run again whenever the user lets go of one of its parts."""

from time import monotonic
from typing import Any

import bpy
from bpy.app.handlers import depsgraph_update_post, persistent
from bpy.types import Depsgraph, Scene

from ....engine import LifeError
from ...blender.context import Context, current_context
from ...run import Run, composition
from ...run.parts import part_settings, parts_of
from ...ui.active_run import active_run, finder
from ...ui.tasks import running
from . import editing

PATIENCE = 0.5  # seconds; a run that takes longer waits for Simulate Parts
_PAUSE = 0.1
_DRAGS = ("TRANSFORM_OT", "OBJECT_OT_duplicate", "GIZMOGROUP_OT")

_refused: dict[str, str] = {}  # the attempt that was last given up, and the error if there was one
_last_run: list[Any] = []  # a way to find it, since deleting a part leaves no object active


@persistent  # type: ignore[untyped-decorator]
def _on_update(_scene: Scene, _depsgraph: Depsgraph) -> None:
    """Data must not change while Blender evaluates it, so the work is left to a timer."""
    if not bpy.app.background and not bpy.app.timers.is_registered(follow):
        bpy.app.timers.register(follow, first_interval=_PAUSE)


def follow() -> float | None:
    context = current_context()
    windows = context.window_manager.windows
    dragging = any(_is_drag(operator) for window in windows for operator in window.modal_operators)
    app: Any = bpy.app
    if dragging or app.is_job_running("RENDER"):
        return _PAUSE
    if (run := _composed(context)) and context.mode == "OBJECT":
        if "LIFE3D_OT_simulate_parts" in running():
            return _PAUSE
        if _catch_up(run):
            for area in (area for window in windows for area in window.screen.areas):
                area.tag_redraw()
    return None


def _is_drag(operator: Any) -> bool:
    """One whose add-on was disabled while it ran stays listed: as None or, in Blender 4.3, with nothing behind it."""
    return bool(operator and bpy.types.bpy_struct.as_pointer(operator) and operator.bl_idname.startswith(_DRAGS))


def _composed(context: Context) -> Any:
    run = active_run(context)
    if run and part_settings(run).layout:
        _last_run[:] = [finder(run)]
    try:
        run = _last_run[0]() if _last_run else None
        if run:
            run.check_changeable()
    except LifeError:  # deleted, or not ours to change
        _last_run.clear()
        return None
    return run


def _attempt(run: Run) -> str:
    return str(run.settings.stamp) + composition.layout(parts_of(run))


def refusal(run: Run) -> str | None:
    """Why the parts cannot be simulated as they lie. Empty if it just takes too long, and None if not tried."""
    return _refused.get(_attempt(run))


def _catch_up(run: Run) -> bool:
    """Whether there was anything to try."""
    state = composition.state(run)
    if state in (composition.PartsState.CURRENT, composition.PartsState.MOVED):
        composition.snap(run)
    if state is not composition.PartsState.MOVED or refusal(run) is not None:
        return False
    _refused.clear()
    deadline = monotonic() + PATIENCE
    try:
        job, layout = composition.bake_parts_job(run)
        while monotonic() < deadline:
            next(job)
        job.close()
        _refused[_attempt(run)] = ""
    except StopIteration as end:
        editing.update(run, end.value, layout)
    except LifeError as error:
        _refused[_attempt(run)] = str(error)
    return True


def register() -> None:
    depsgraph_update_post.append(_on_update)


def unregister() -> None:
    depsgraph_update_post.remove(_on_update)
    if bpy.app.timers.is_registered(follow):
        bpy.app.timers.unregister(follow)
