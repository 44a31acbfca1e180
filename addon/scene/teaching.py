"""A run's lesson in its scenes: what a view asks for, and the text that goes with it."""

from collections.abc import Sequence
from math import isclose
from typing import Any

import numpy as np
from bpy.types import Object

from ...engine import LifeError
from ...engine.fates import checked_site
from ...engine.film.bake import Bake
from ...engine.film.explaining import telling_site
from ...engine.film.table import Header
from ...engine.film.view import View
from ..blender import keyframes
from ..blender.context import required
from ..run import Run, lessons, placement, timing
from . import notes

_SWEEP, _LEAST_SWEEP = "sweep", 48  # frames
_READING_HOLD = 0.67  # of a generation
_EXPLODED_GAP = 2.0  # sites


def check_view(bake: Bake) -> None:
    if bake.view.colour == "fate" and lessons.is_too_large_for_fates(bake.table):
        raise LifeError(lessons.NO_FATES)
    if not isinstance(site := bake.view.explain, bool):
        checked_site(site, bake.scenario.world.rule, bake.scenario.world.space)


def take_view(run: Run, view: View) -> None:
    """For a run that has its keyframes."""
    if view.explode or view.slicer or view.counts or view.explain:
        lessons.begin(run, asking=False)
    if view.explode:
        explode(run, view.explode)
    if view.slicer:
        add_slicer(run, view.slicer)
    if view.counts:
        show_counts(run, True)
    if view.explain:
        explain(run, telling_site(run.table, 0) if view.explain is True else view.explain)


def explain(run: Run, site: Sequence[int]) -> Object:
    marker = lessons.explain(run, site)
    notes.ensure(run)
    _leave_time_to_read(run)
    return marker


def complete(run: Run) -> None:
    """Give a run that was duplicated or appended the objects of its lesson, which Blender leaves behind."""
    lessons.separate_empties(run)
    if run.input("Explain") or run.input("Counts"):
        notes.ensure(run)


def stop_explaining(run: Run) -> None:
    run.set_inputs({"Explain": False})
    _leave_time_to_read(run)


def show_counts(run: Run, shown: bool) -> None:
    if shown:
        lessons.begin(run)
        notes.ensure(run)
    run.set_inputs({"Counts": shown})
    _leave_time_to_read(run)


def _leave_time_to_read(run: Run) -> None:
    """A Hold of the user's own stays."""
    inputs: Any = required(required(required(run.modifier).node_group).interface).items_tree
    usual = inputs["Hold"].default_value
    if any(isclose(run.input("Hold"), ours, abs_tol=1e-6) for ours in (usual, _READING_HOLD)):
        run.set_inputs({"Hold": _READING_HOLD if run.input("Explain") or run.input("Counts") else usual})


def explode(run: Run, gap: float = _EXPLODED_GAP) -> None:
    """A sweep of ours is laid again, since it must start above the top layer."""
    lessons.begin(run)
    run.set_inputs({"Explode": float(gap)})
    lessons.carry_marker(run)
    slicer = run.input("Slicer", None)
    if slicer and slicer.parent == run.object and keyframes.curve(slicer, "location") and _has_our_keys(slicer):
        _sweep(run, slicer)


def add_slicer(run: Run, kind: str) -> Object:
    """`kind` is one of the choices for the hint `slicer`. Keyframes of the user's stay."""
    slicer = lessons.add_slicer(run, kind == "box")
    if _has_our_keys(slicer):
        for axis in range(3):
            keyframes.remove(slicer, f"{_SWEEP}{axis}", "location", axis)
        if kind == _SWEEP:
            _sweep(run, slicer)
    return slicer


def _has_our_keys(slicer: Object) -> bool:
    return all(keyframes.are_ours(slicer, f"{_SWEEP}{axis}", "location", axis) for axis in range(3))


def _sweep(run: Run, slicer: Object) -> None:
    """From above the cells to just above their lowest layer, as the run plays."""
    first, last = timing.keyframe_range(run) or (1, 1)
    frames = np.array([first, max(last, first + _LEAST_SWEEP)], float)
    to_parent = run.to_local @ lessons.exploding(run)
    ends = np.array([to_parent.inverted_safe() @ slicer.location] * 2, float)
    upward = placement.as_array(run.to_local.inverted_safe() @ slicer.matrix_basis)[:3, 2]
    across = int(np.abs(upward).argmax())
    low, high = (run.table.index[corner + across] for corner in (Header.LOW, Header.HIGH))
    high += run.table.generations * run.settings.stack
    ends[:, across] = (high + 1, low + 0.5) if upward[across] > 0 else (low - 1, high - 0.5)
    for axis, values in enumerate(placement.moved(ends, to_parent).T):
        keyframes.write(slicer, f"{_SWEEP}{axis}", "location", frames, values, axis)
