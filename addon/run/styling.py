"""Making a run's modifier and materials follow its settings."""

from dataclasses import replace

from ...engine.film.populations import stack_height
from ...engine.film.view import View
from ...engine.hints import CHOICES, ViewHints
from ...engine.scenario import Scenario
from ..blender.updates import without_updates
from . import Run
from .materials import surface

# The hints of a view that are a run's settings, and those that are its modifier's inputs.
_HINTED = ("shape", "colour", "palette", "look", "frames", "stack")
_INPUTS = {"trails": int, "bonds": bool, "cutaway": float}


def take_view(run: Run, view: View) -> None:
    settings = run.settings
    other_palette = settings.palette != view.palette
    with without_updates():
        for name in _HINTED:
            setattr(settings, name, getattr(view, name))
    run.set_inputs({name.title(): kind(getattr(view, name)) for name, kind in _INPUTS.items()})
    if other_palette and settings.surface:
        apply_palette(run)


def as_shown(run: Run) -> Scenario:
    """The run's scenario, with its present looks as hints."""
    scenario, settings = run.scenario, run.settings
    view = {name: getattr(settings, name) for name in _HINTED}
    view |= {name: kind(run.input(name.title())) for name, kind in _INPUTS.items()}
    return replace(scenario, view=ViewHints.of(scenario.view.stated() | view))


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
    layers = stack_height(run.table.history.populations) if run.settings.stack else 0
    run.set_owned_inputs({"Stack": layers}, always)


def apply_palette(run: Run) -> None:
    restyle(run)
    surface.apply_palette(run)
    surface.match_swatches(run)
