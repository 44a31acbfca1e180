"""The ending of the parts as they lie, worked out between redraws while the panel shows it."""

from collections.abc import Callable
from time import monotonic

import bpy

from ....engine import LifeError
from ....engine.jobs import Job
from ....engine.lab.forecasts import Forecast, forecasting
from ...run import Run, composition
from ...run.parts import parts_of
from ...ui.active_run import finder
from ...ui.state import WindowState
from ...ui.tasks import redraw_sidebars

_SLICE = 0.02  # seconds of work at a time, so that a part that is being dragged keeps up with the mouse


class Outlook(WindowState):
    """While the parts' ending is being worked out, the last one stays, so that the panel does not jump."""

    forecast: Forecast | None = None
    untouched: tuple[str, ...] = ()  # the names of the objects that meet nothing
    refusal: str = ""  # why there is no forecast
    asked: tuple[object, ...] = ()  # tells the arrangement that was last asked about from any other
    job: Job[None] | None = None


def outlook(run: Run) -> Outlook:
    """It is that of the parts as they lie once its `job` is None. A panel may call this."""
    state = Outlook.get()
    asked = run.scenario.world, composition.arrangement(run, parts_of(run))
    if asked != state.asked:
        state.asked, state.job = asked, _foreseeing(state, finder(run))
    if state.job and not bpy.app.background and not bpy.app.timers.is_registered(work):
        bpy.app.timers.register(work)
    return state


def _foreseeing(state: Outlook, find_run: Callable[[], Run]) -> Job[None]:
    try:
        names = [part.name for part in parts_of(find_run())]
        found = yield from forecasting(composition.as_they_lie(find_run()))
    except LifeError as error:
        state.forecast, state.untouched, state.refusal = None, (), str(error)
    else:
        untouched = tuple(names[index] for index in found.untouched if len(names) > 1)
        state.forecast, state.untouched, state.refusal = found, untouched, ""


def work() -> float | None:
    """Returns when to go on, if there is more to do."""
    state, until = Outlook.get(), monotonic() + _SLICE
    for _ in state.job or ():
        if monotonic() > until:
            return 0.001
    state.job = None
    redraw_sidebars()
    return None


def unregister() -> None:
    if bpy.app.timers.is_registered(work):
        bpy.app.timers.unregister(work)
