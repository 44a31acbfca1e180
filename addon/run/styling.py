"""Making a run's modifier, materials and scenes follow its settings."""

from dataclasses import replace

import numpy as np

from ...engine.film.view import View
from ...engine.hints import CHOICES
from ...engine.scenario import Scenario
from ..blender.updates import without_updates
from . import Run
from .materials import surface

# The hints of a view that are a run's settings, and those that are its modifier's inputs.
_HINTED = ("shape", "colour", "palette", "look", "frames", "stack")
_INPUTS = {"trails": int, "bonds": bool, "cutaway": float}

MAX_STACKED = 2_000_000  # cells


def take_view(run: Run, view: View) -> None:
    stored = run.settings
    other_palette = stored.palette != view.palette
    with without_updates():
        for name in _HINTED:
            setattr(stored, name, getattr(view, name))
    run.set_inputs({name.title(): kind(getattr(view, name)) for name, kind in _INPUTS.items()})
    if other_palette and stored.surface:
        apply_palette(run)


def as_shown(run: Run) -> Scenario:
    """The run's scenario, with its present looks as hints."""
    scenario, stored = run.scenario, run.settings
    view = {name: getattr(stored, name) for name in _HINTED}
    view |= {name: kind(run.input(name.title())) for name, kind in _INPUTS.items()}
    return replace(scenario, view={**scenario.view, **view})


def restyle(run: Run) -> None:
    run.check_changeable()
    choose_shape_and_colour(run)
    surface.ensure_materials(run)


def choose_shape_and_colour(run: Run, chosen: str = "") -> None:
    """The setting that the user has just `chosen` counts for more than what they typed in the modifier."""
    for name in ("shape", "colour"):
        number = list(CHOICES[name]).index(getattr(run.settings, name))
        run.set_owned_inputs({name.title(): number}, always=name == chosen)


def update_stack(run: Run, always: bool = False) -> None:
    layers = 0
    if run.settings.stack:
        populations = run.table.history.populations
        whole = populations.sum(dtype=np.int64) <= MAX_STACKED
        layers = len(populations) if whole else max(1, MAX_STACKED // int(populations.max()))
    run.set_owned_inputs({"Stack": layers}, always)


def apply_palette(run: Run) -> None:
    restyle(run)
    surface.apply_palette(run)
    surface.match_swatches(run)
