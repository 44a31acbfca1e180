"""What a run's colours mean: a function in `LEGENDS` for each colouring."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..analysis.kinds import Behaviour
from ..fates import Fate
from ..scenario import Scenario
from .explaining import tone_of
from .looks import CLAY, SHEET
from .marks import Sort, of_sort
from .palettes import BARRIER
from .shapes import Paint
from .table import Header, Table

_MOST_NAMED = 6  # parts, gliders or states; more become a scale
KIND_NAMES = "Changing", "Still life", "Period 2", "Period 3", "Period 4 to 7", "Period 8 and up", "Glider", "Barrier"
_FATES = {
    Fate.SURVIVES: "Survives",
    Fate.LONELY: "Dies, lonely",
    Fate.CROWDED: "Dies, crowded",
    Fate.BORN: "Is born",
    Fate.DECAYS: "Decays",
}


class Coloured(NamedTuple):
    """A run, and those of its settings that bear on its colours."""

    scenario: Scenario
    table: Table
    colour: str
    look: str
    old_age: float
    is_stacked: bool
    has_sheets: bool


class Legend(NamedTuple):
    title: str
    entries: tuple[tuple[str, Paint], ...] = ()  # each with a swatch
    scale: tuple[str, str] | None = None  # the whole ramp, and what its two ends mean


def _age(run: Coloured) -> Legend:
    if run.look == "clay":
        return Legend("Colour shows age", (("Newborn", 0.0),))
    return Legend("Colour shows age", scale=("Newborn", f"{run.old_age:.3g}+ generations"))


def _kind(run: Coloured) -> Legend:
    kinds = [kind for kind in run.table.kinds if kind != Behaviour.BARRIER]
    return Legend(
        "What a cell is part of", tuple((KIND_NAMES[kind], (kind + 0.5) / Behaviour.BARRIER) for kind in kinds)
    )


def _state(run: Coloured) -> Legend:
    decay = run.table.history.decay
    if decay >= _MOST_NAMED:
        return Legend("Colour shows state", scale=("Alive", "Nearly gone"))
    fading = [(f"Fading, {step} of {decay}" if decay > 1 else "Fading", step / decay) for step in range(1, decay + 1)]
    return Legend("Colour shows state", (("Alive", 0.0), *fading))


def _neighbours(run: Coloured) -> Legend:
    most = int(run.table.index[Header.MOST_NEIGHBOURS])
    has_more = most < len(run.scenario.world.rule.lattice.offsets)
    return Legend("Live neighbours", scale=("0", f"{most} or more" if has_more else str(most)))


def _height(run: Coloured) -> Legend:
    if run.is_stacked:
        return Legend("Colour shows time", scale=("Latest", "Earliest"))
    return Legend("Colour shows height", scale=("Top", "Bottom"))


def _part(run: Coloured) -> Legend:
    names = [part.name for part in run.scenario.living_parts]
    if len(names) > _MOST_NAMED:
        return Legend("Descended from", scale=("The first part", "The last"))
    return Legend("Descended from", tuple((name, at / max(len(names) - 1, 1)) for at, name in enumerate(names)))


def _distance(_run: Coloured) -> Legend:
    return Legend("Distance from the centre", scale=("Outermost", "Innermost"))


def _glider(run: Coloured) -> Legend:
    """What is in the seed goes by the name of its part."""
    table, parts = run.table, run.scenario.living_parts
    rows = table.rows(0)[table.kind[table.rows(0)] != Behaviour.BARRIER]
    tones, examples = np.unique(table.tint[rows], return_index=True)
    new = [path.tone for path in of_sort(table.marks, Sort.RIBBON) if path.since]
    if not parts or len(tones) + len(new) > _MOST_NAMED:
        return Legend("Each glider has a colour", scale=("One glider", "Another"))
    names = [parts[round(place * (len(parts) - 1))].name for place in table.part[rows[examples]].tolist()]
    names = _numbered([*names, *["New glider"] * len(new)])
    return Legend("Colour shows origin", tuple(zip(names, map(float, (*tones, *new)), strict=True)))


def _fate(run: Coloured) -> Legend:
    fates = [fate for fate in _FATES if fate != Fate.DECAYS or run.table.history.decay]
    return Legend("In the next generation", tuple((_FATES[fate], tone_of(fate)) for fate in fates))


def _numbered(names: list[str]) -> list[str]:
    """Those that occur more than once."""
    return [f"{name} {names[: at + 1].count(name)}" if names.count(name) > 1 else name for at, name in enumerate(names)]


LEGENDS: dict[str, Callable[[Coloured], Legend]] = {
    "age": _age,
    "kind": _kind,
    "state": _state,
    "neighbours": _neighbours,
    "height": _height,
    "part": _part,
    "distance": _distance,
    "glider": _glider,
    "fate": _fate,
}


def legend_of(run: Coloured) -> Legend:
    """The colouring's own entries, and then whatever takes no colour from the ramp."""
    legend = LEGENDS[run.colour](run)
    others: list[tuple[str, Paint]] = [("Older cells", CLAY)] if run.look == "clay" and run.colour != "fate" else []
    if run.has_sheets and of_sort(run.table.marks, Sort.SHEET):
        others.append(("Barrier", SHEET))
    elif Behaviour.BARRIER in run.table.kinds:
        others.append(("Barrier", BARRIER))
    return legend._replace(entries=(*legend.entries, *others))
