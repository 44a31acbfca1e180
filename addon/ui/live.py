"""Simulating again as soon as the user changes a setting, if that is quick.

The work is done inside the property's callback. Blender pushes its undo step after that, or at the end of a drag, so
one step holds both the setting and the cells. A script's changes wait for Simulate, and so cost nothing.
"""

from collections.abc import Callable
from dataclasses import replace
from inspect import currentframe
from math import inf
from time import monotonic
from typing import Any

import bpy
from bpy.types import Object, PropertyGroup, UILayout

from ...engine import LifeError, Rule
from ...engine.film.bake import Bake
from ...engine.jobs import Job
from ..blender import compat
from ..blender.context import Context, required
from ..blender.translations import pgettext_iface
from ..blender.updates import updates_are_off
from ..run import Run, scenarios
from . import attempts, soups
from .active_run import updater
from .panels import paragraph
from .state import WindowState
from .tasks import running

PATIENCE = 0.3  # seconds; a run that takes longer waits for Simulate
_DRAG_PAUSE = 0.3  # seconds; a change that comes sooner after one that was too slow is part of the same drag
_DRAG_SHARE = 0.2  # of the patience, for such a change, so that the slider keeps moving
_MOST_CELLS = 500_000  # in a seed; more would take too long before the job could first be stopped
_MOST_SITES = 4_000_000  # in a soup, likewise


class _Last(WindowState):
    too_slow: float = -inf  # when an attempt was, by the monotonic clock
    died: tuple[str, int] = "", 0  # the stamp of one whose cells all died, and the generation


class Simulation:
    """A run under all that its settings say now. Like a `Task`, it holds no Blender data."""

    def __init__(self, run: Run, is_live: bool = False, with_parents: bool = False) -> None:
        self._update = updater(run, framing=not is_live)
        self._soup = soups.Remaking(run, with_parents, thrifty=is_live) if soups.is_outdated(run) else None
        if self._soup:
            self.job, self.note = self._soup.job, ""
        else:
            self.note = run.scenario.note_on(scenarios.typed_rule(run))
            self.job = scenarios.rebake_job(run, scenarios.edited(run), with_parents, thrifty=is_live)

    def finish(self, bake: Bake) -> None:
        run = self._update(bake)
        if self._soup:
            self._soup.finish(run, bake)


def on_live_change(first: Callable[[Run], None] | None = None, is_rule_field: bool = False) -> dict[str, Any]:
    """Options for a property that a run's cells depend on. `first` is called on any change, a script's too."""

    def update(settings: PropertyGroup, _context: Context) -> None:
        block = settings.id_data
        if updates_are_off.get() or not isinstance(block, Object) or not (run := Run.of(block)):
            return
        if first:
            first(run)
        if not required(currentframe()).f_back:  # no Python is under way, so the change came from a button
            catch_up(run)
            if is_rule_field and not compat.SUGGESTING_FIELDS_PUSH_UNDO:
                bpy.ops.ed.undo_push(message="Rule")

    return {"update": update, "options": set()}


def is_behind(run: Run) -> bool:
    """Whether the settings ask for other cells than the run has. It refuses settings that cannot be read."""
    if soups.is_outdated(run):
        Rule.parse(run.settings.rule)
        return True
    edited, scenario = scenarios.edited(run), run.scenario
    return (edited.world, edited.generations) != (scenario.world, scenario.generations)


def catch_up(run: Run) -> None:
    """Simulate if that is quick and loses nothing. The frame, the camera and playback are left alone."""
    try:
        run.check_changeable()
        run.check_readable()
        soups.follow_lattice(run)
        if run.mesh.shape_keys or not run.modifier or _is_busy() or not is_behind(run):
            return
        is_large = _is_large(run)
    except LifeError:  # the panel shows it
        return

    def start() -> tuple[Job[Bake], Callable[[Bake], None]]:
        simulation = Simulation(run, is_live=True)

        def finish(bake: Bake) -> None:
            simulation.finish(replace(bake, note=bake.note or simulation.note))
            populations = bake.table.history.populations
            if populations[0] and not populations[-1]:
                _Last.get().died = run.settings.stamp, int(populations.argmin())

        return simulation.job, finish

    last, key = _Last.get(), _key(run)
    if is_large:
        attempts.give_up(key)
    else:
        attempts.attempt(key, start, PATIENCE * (_DRAG_SHARE if monotonic() < last.too_slow + _DRAG_PAUSE else 1))
    if attempts.refusal(key) == attempts.TOO_SLOW:
        last.too_slow = monotonic()


def _is_busy() -> bool:
    """A task may be about to put cells in the run, and a render may be reading them."""
    return compat.is_rendering() or any(progress.stops_on_escape for progress in running().values())


def _is_large(run: Run) -> bool:
    return soups.sites(run) > _MOST_SITES if soups.is_outdated(run) else len(run.scenario.pattern) > _MOST_CELLS


def _key(run: Run) -> str:
    return f"{run.settings.stamp} {scenarios.pending_values(run)} {soups.stored(run).changes}"


def draw_status(context: Context, layout: UILayout, run: Run) -> bool:
    """Whether the run lags behind its settings. It says why; or else why a change may have left nothing on screen."""
    if not is_behind(run):
        stamp, generation = _Last.get().died
        if stamp == run.settings.stamp:
            text = pgettext_iface("Dies out in generation {generation:,}").format(generation=generation)
            paragraph(context, layout, text, translate=False).active = False
        return False
    if reason := attempts.refusal(_key(run)):
        paragraph(context, layout, reason, "ERROR")
    elif reason == attempts.TOO_SLOW:
        paragraph(context, layout, "Too slow to follow at once. Simulate to see the change", "TIME")
    else:
        paragraph(context, layout, "Simulate to see the change", "INFO")
    return True
