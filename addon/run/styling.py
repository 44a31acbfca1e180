"""Making a run's modifier and materials follow its settings."""

from dataclasses import replace

import numpy as np

from ...engine import LifeError
from ...engine.film.bake import ANALYSES, FEW_LIFETIMES, analyses_for
from ...engine.film.palettes import linear
from ...engine.film.populations import stack_height
from ...engine.film.view import View
from ...engine.hints import CHOICES, ViewHints, web_colours
from ...engine.scenario import Scenario
from ..blender.updates import without_updates
from . import Run, lessons, timing
from .instancing.cells import cells
from .instancing.edits import ask_before_change
from .instancing.modifier import is_for_huge_run, is_outdated, renew_modifier, suit_size
from .instancing.skin import voxel_for
from .materials import ramps, surface

# The hints of a view that are a run's settings, and those that are its modifier's inputs.
_HINTED = ("shape", "colour", "motion", "palette", "look", "stack", *timing.TEMPO)
_INPUTS = {
    "trails": int,
    "bonds": bool,
    "cutaway": float,
    "ribbons": int,
    "flash": bool,
    "sheets": bool,
    "realize": bool,
}
_MENUS = ("shape", "colour", "motion")
_NEED_NEWEST = {"skin", "distance", "glider", "bud", "clay"}  # choices that an earlier release's modifier lacks


def take_view(run: Run, view: View) -> None:
    settings = run.settings
    colours = settings.palette, run.brand
    with without_updates():
        for name in _HINTED:
            setattr(settings, name, getattr(view, name))
        if view.brand:
            first, *second = (linear(colour)[:3] for colour in web_colours(view.brand))
            settings.brand_colour, settings.use_second_colour = first, bool(second)
            settings.second_colour = second[0] if second else settings.second_colour
    renew_modifier(run.object)
    run.set_inputs({name.title(): kind(getattr(view, name)) for name, kind in _INPUTS.items()})
    if colours != (settings.palette, run.brand) and settings.surface:
        apply_palette(run)


def is_of_earlier_release(run: Run) -> bool:
    return is_outdated(run.object) or not surface.can_fade(run)


def renew(run: Run, view: View) -> None:
    """Take this release's nodes, and what a new run would show that an earlier release's could not."""
    if is_outdated(run.object):
        ask_before_change(run.object, cells())
    renew_modifier(run.object)
    surface.renew(run)
    with without_updates():
        run.settings.motion = view.motion
    run.set_inputs({"Ribbons": view.ribbons, "Flash": view.flash, "Sheets": view.sheets})
    follow_menus(run)
    follow_table(run)


def take_colours(run: Run, view: View) -> None:
    """Fill the gradient with a colour for each part, if the view has those."""
    if view.colours and (node := ramps.find(run.settings.surface, ramps.GRADIENT)):
        ramps.fill_steps(node, web_colours(view.colours))
        surface.match_swatches(run)


def as_shown(run: Run) -> Scenario:
    """The run's scenario, with its present looks as hints."""
    scenario, settings = run.scenario, run.settings
    view = {name: getattr(settings, name) for name in _HINTED}
    view |= {name: kind(run.input(name.title())) for name, kind in _INPUTS.items()}
    view["skin_detail"] = round(run.input("Skin Detail"), 3) if settings.shape == "skin" else None
    gradient = ramps.find(settings.surface, ramps.GRADIENT)
    view["colours"] = " ".join("#" + colour for colour in ramps.steps(gradient)) or None if gradient else None
    view |= lessons.as_hints(run)
    view["brand"] = run.brand if settings.palette == "brand" else None
    return replace(scenario, view=ViewHints.of(scenario.view.stated() | view))


def wanted_analyses(run: Run, with_parents: bool = False) -> frozenset[str]:
    """Those that the run needs, to be shown as it is set.

    Finding parents takes several times as long as simulating. So a run that has been budding only because it is small
    does not keep that as it grows, unless it is asked to.
    """
    settings = run.settings
    was_asked = "bud" in settings.analysed and settings.analysed != ANALYSES and settings.vertices > FEW_LIFETIMES
    motion = settings.motion if with_parents or was_asked else "grow"
    return analyses_for(settings.colour, motion, bool(run.input("Ribbons") or run.input("Flash")))


def restyle(run: Run, asking: bool = True) -> None:
    """While `asking`, a choice that would take the user's edits to the nodes out of the picture is first refused."""
    run.check_changeable()
    if run.settings.colour == "fate" and lessons.is_too_large_for_fates(run.table):
        with without_updates():
            run.settings.colour = "age"  # see `lessons.NO_FATES`
    try:
        _take_group(run, asking)
    except LifeError:
        _take_back_choices(run)
        raise
    follow_menus(run)
    _follow_look(run)
    surface.ensure_materials(run)
    lessons.paint_ghosts(run)


def _take_group(run: Run, asking: bool) -> None:
    """One that can show what is chosen."""
    chosen = {getattr(run.settings, name) for name in (*_MENUS, "look")}
    if run.settings.colour == "fate":
        lessons.begin(run, asking)
    if chosen & _NEED_NEWEST and is_outdated(run.object):
        if asking:
            ask_before_change(run.object, cells())
        renew_modifier(run.object)


def _take_back_choices(run: Run) -> None:
    """Those that the run's group cannot show."""
    shown = {name: dict(enumerate(CHOICES[name])).get(run.input(name.title())) for name in _MENUS}
    lacking = {"fate", *(_NEED_NEWEST if is_outdated(run.object) else ())}
    with without_updates():
        for name, choice in (shown | {"look": surface.shown_look(run)}).items():
            if choice and getattr(run.settings, name) in lacking:
                setattr(run.settings, name, choice)


def _follow_look(run: Run, always: bool = False) -> None:
    """Glass shows buried cells, and so may a material of the user's."""
    run.set_owned_inputs({"Show Buried": run.settings.look == "glass" or bool(run.settings.material)}, always)


def follow_menus(run: Run, chosen: str = "") -> None:
    """The setting that the user has just `chosen` counts for more than what they typed in the modifier."""
    for name in _MENUS:
        number = list(CHOICES[name]).index(getattr(run.settings, name))
        run.set_owned_inputs({name.title(): number}, always=name == chosen)


def follow_table(run: Run) -> None:
    """What depends on the cells."""
    if suit_size(run.object, run.table.is_huge):
        _follow_look(run, always=True)
    update_stack(run)
    run.set_owned_inputs({"Skin Detail": run.scenario.view.skin_detail or voxel_for(most_cells(run))})
    surface.ensure_sheet(run)
    lessons.follow_world(run)


def most_cells(run: Run) -> int:
    """For a huge run it is an upper bound, since reading its table would take gigabytes."""
    if is_for_huge_run(run.object):
        return run.settings.vertices
    populations = run.table.history.populations
    return int(populations.sum(dtype=np.int64) if run.input("Stack") else populations.max())


def update_stack(run: Run, always: bool = False) -> None:
    layers = stack_height(run.table.history.populations) if run.settings.stack else 0
    run.set_owned_inputs({"Stack": layers}, always)


def apply_palette(run: Run) -> None:
    restyle(run)
    surface.apply_palette(run)
    surface.match_swatches(run)
    lessons.paint_ghosts(run)
