"""Generations side by side, as a numbered figure.

The figure is a scenario of its own, with a part for each generation and a length of none. Its rows lie along a
direction of the lattice that the camera move `figure` sees level. Without perspective, all are seen alike.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import ceil

import numpy as np

from ..analysis.recognition import identifying
from ..errors import LifeError
from ..hints import ViewHints
from ..jobs import Job, subtask
from ..lattices import Array, Lattice, Vector, vector
from ..pattern import Pattern
from ..scenario import Part, Scenario
from ..world import World

MAX_PHASES, MAX_CELLS = 48, 2_000_000
ALONG_ROWS = (2, 1, 0)  # on a solid lattice; along an axis, cells would hide one another
ELEVATION = np.radians(22)  # of the camera
_LONGEST_PERIOD, _SAMPLES = 24, 6  # phases that are shown unasked
_HOLD = 120  # frames
_KEPT_HINTS = ("shape", "palette", "brand", "look", "bonds", "captions", "font", "caption_size", "skin_detail")
_KEPT_COLOURS = ("state", "neighbours", "fate")  # the others need a past, or are measured across the whole figure
_SPAN = re.compile(r"(\d{1,8})(?:(?:-|\u2013|\.\.)(\d{1,8}))?")


def parse_generations(text: str) -> list[int]:
    """Such as "0-4" or "0, 10, 20". None for an empty text."""
    generations: list[int] = []
    for word in filter(None, re.split(r"[\s,;]+", re.sub(r"\s*(-|\u2013|\.\.)\s*", r"\1", text))):
        if not (span := _SPAN.fullmatch(word)) or int(span[2] or span[1]) < int(span[1]):
            raise LifeError(f'Generations are written as in "0-4" or "0, 10, 20", not "{word[:40]}"')
        generations += range(int(span[1]), int(span[2] or span[1]) + 1)[: MAX_PHASES + 1]
        if len(generations) > MAX_PHASES:
            raise LifeError(f"A figure has at most {MAX_PHASES} phases")
    return generations


def figure_job(scenario: Scenario, generations: Sequence[int] = (), aspect: float = 16 / 9) -> Job[Scenario]:
    """With no `generations`, one period if the seed soon repeats, and otherwise a few from the whole run.

    `aspect` is the picture's width over its height. Barriers are left out.
    """
    generations = generations or (yield from subtask(_telling_generations_job(scenario), 0, 0.3))
    phases = yield from subtask(_phases_job(scenario, generations), 0.3, 1)
    if not any(phases):
        raise LifeError("There are no cells in those generations")
    rule = scenario.world.rule
    placed, names_at = _laid_out(phases, rule.lattice, aspect)
    stated = scenario.view.stated()
    hints = {name: stated[name] for name in _KEPT_HINTS if name in stated}
    hints["colour"] = stated["colour"] if stated.get("colour") in _KEPT_COLOURS else None if rule.states > 2 else "part"
    hints |= {"camera": "figure", "orthographic": True, "guide": "none", "hold_end": _HOLD, "names_at": names_at}
    parts = tuple(Part(str(generation), phase) for generation, phase in zip(generations, placed, strict=True))
    view = ViewHints.of(hints | {"counter": "" if stated.get("captions") else None})
    return replace(scenario, parts=parts, world=World(rule), generations=0, story="", view=view)


def _telling_generations_job(scenario: Scenario) -> Job[Sequence[int]]:
    found = yield from identifying(scenario.pattern, scenario.world, 2 * _LONGEST_PERIOD, barriers=scenario.barriers)
    if found.period and not found.settles and found.period <= _LONGEST_PERIOD:
        return range(found.period)
    last = min(scenario.generations, found.settles + found.period or scenario.generations)
    evenly: list[int] = np.unique(np.linspace(0, last, _SAMPLES).round().astype(np.int64)).tolist()
    return evenly


def _phases_job(scenario: Scenario, generations: Sequence[int]) -> Job[list[Pattern]]:
    found, pattern, now, last = {}, scenario.pattern, 0, max(*generations, 1)
    for generation in sorted(set(generations)):
        steps = scenario.world.advancing(pattern, generation - now, MAX_CELLS)
        pattern = yield from subtask(steps, now / last, generation / last)
        found[generation], now = pattern - scenario.barriers, generation
        if sum(len(found.get(each, ())) for each in generations) > MAX_CELLS:
            raise LifeError(f"A figure has at most {MAX_CELLS:,} cells. Choose fewer generations, or earlier ones")
    return [found[generation] for generation in generations]


def _laid_out(phases: list[Pattern], lattice: Lattice, aspect: float) -> tuple[list[Pattern], list[Vector]]:
    """The phases in rows, and a site beneath each."""
    phases, is_flat, unit = _centred(phases), lattice.flat, 1 + lattice.is_fcc  # FCC sites need even shifts
    across, down = (
        np.array(way, np.int64) for way in (((1, 0, 0), (0, -1, 0)) if is_flat else (ALONG_ROWS, (0, 0, -1)))
    )
    right = across / np.linalg.norm(across)
    up = -down if is_flat else np.cross((0, 0, 1), right) * np.sin(ELEVATION) - down * np.cos(ELEVATION)
    cells = np.vstack([phase.cells for phase in phases])
    wide, tall = 2 * np.abs(cells @ right).max() + 1.4, np.ptp(cells @ up) + 1.4
    gap = max(wide, tall) / 4  # between columns; a number takes as much again
    columns = min(
        range(1, len(phases) + 1),
        key=lambda count: max(count * (wide + gap) / aspect, ceil(len(phases) / count) * (tall + 3 * gap)),
    )
    columns = ceil(len(phases) / ceil(len(phases) / columns))  # as many in each row as can be
    drop = -down @ up
    column_step = across * unit * ceil((wide + gap / 2) / (across @ right) / unit)
    row_step = down * unit * ceil((tall + 2 * gap) / drop / unit)
    beneath = down * round((0.7 + gap * 0.7 - (cells @ up).min()) / drop)
    shifts = [column_step * (number % columns) + row_step * (number // columns) for number in range(len(phases))]
    placed = [phase.shift(shift) for phase, shift in zip(phases, shifts, strict=True)]
    return placed, [vector(shift + beneath) for shift in shifts]


def _centred(phases: list[Pattern]) -> list[Pattern]:
    """About the origin: all alike if they stay near one place, so that what moves is seen to, and else each alone."""
    whole = Pattern.union(phases)
    stays = max(whole.size) <= 1 + max(max(phase.size) for phase in phases)
    return [phase.shift(-_even_middle(whole if stays else phase)) for phase in phases]


def _even_middle(pattern: Pattern) -> Array:
    middle: Array = np.array(pattern.bounds, np.int64).sum(axis=0, dtype=np.int64) // 2
    middle[0] += middle.sum(dtype=np.int64) % 2 * pattern.on_fcc_sites
    return middle
