"""The slow half of a simulation. It touches no Blender data, so it can be stopped at any time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..analysis.ancestry import Heritage, descent_job, seed_parts
from ..analysis.kinds import Behaviour, classifying, lifetimes_of
from ..analysis.spans import Spans
from ..analysis.tracks import tracks_job
from ..errors import BudgetError, LifeError
from ..history import History
from ..jobs import Job, subtask
from ..lattices import Vector, vector
from ..pattern import Pattern
from ..scenario import Scenario
from ..world import CELL_BUDGET, check_budget
from . import paths
from .budget import budget_for, largest_budget
from .lead_in import lead_in
from .marks import Mark, Sort
from .sheets import sheets
from .table import Shading, Table, tabulate
from .view import View

MAX_GENERATIONS = 100_000
FEW_LIFETIMES = 30_000  # up to here, the analyses cost too little to wait until they are wanted
_VERY_FEW_LIFETIMES = 4000  # up to here, they fit in a live change
NEAR = 100_000  # sites that a seed may lie from its object's origin
ANALYSES = frozenset(("kind", "part", "glider", "bud"))  # each named after the colouring or motion that needs it
_ANALYSED = 0.9  # the share of the progress bar by which only the table is left to make


@dataclass(frozen=True, eq=False)
class Bake:
    scenario: Scenario
    view: View
    table: Table
    analysed: frozenset[str]  # the `ANALYSES` that the table has data from
    note: str  # what the user should know about the result, if anything
    lead_in: Table | None = None
    budget: int = CELL_BUDGET


class _Analysis(NamedTuple):
    spans: Spans
    shading: Shading | None
    marks: list[Mark]


def analyses_for(colour: str, motion: str, has_paths: bool) -> frozenset[str]:
    """What it takes to show a run so. Ribbons and flashes are paths."""
    wanted = {colour, motion, "glider" if has_paths else ""}
    return ANALYSES & (wanted | {"kind"} if "glider" in wanted else wanted)


def bake_job(
    scenario: Scenario,
    wanted: frozenset[str] | None = None,
    origin: Vector | None = None,
    budget: int | None = None,
    thrifty: bool = False,
) -> Job[Bake]:
    """A large run gets only the analyses that are `wanted`, by default for the scenario's view.

    A small one gets all; or if `thrifty`, only parents besides, unless the others cost next to nothing.
    `origin` is the site to put at the object's origin. The default `budget` suits the seed and the machine.
    """
    if scenario.generations > MAX_GENERATIONS:
        raise LifeError(f"A run in Blender has at most {MAX_GENERATIONS:,} generations, not {scenario.generations:,}")
    if wanted is None:
        view = View.of(scenario, is_small=False)
        wanted = analyses_for(view.colour, view.motion, view.flash or view.ribbons > 0)
    if budget is None:
        budget = budget_for(len(scenario.pattern), bool(wanted))
        check_budget(len(scenario.pattern), budget)
    stepped, world = 0.4 if wanted else 0.8, scenario.world  # the share of the progress bar
    history = yield from subtask(world.running(scenario.pattern, scenario.generations, budget), 0, stepped)
    if wanted and len(history.births) > (most := largest_budget(is_analysed=True)):
        raise BudgetError(
            f"This machine has the memory to find kinds, parts, gliders or parents among {most:,} cell lifetimes, "
            f"not {len(history.births):,}. Choose another colour or motion, or a smaller run"
        )
    is_small = len(history.births) <= FEW_LIFETIMES
    view = View.of(scenario, history.generations, int(history.populations.max()), is_small)
    is_cheap = not thrifty or "glider" in wanted or len(history.births) <= _VERY_FEW_LIFETIMES
    analysed = (ANALYSES if is_cheap else wanted | {"bud"}) if is_small else wanted
    spans, shading, marks = yield from subtask(_analysis_job(scenario, history, analysed), stepped, _ANALYSED)
    yield _ANALYSED
    marks += sheets(scenario, history)
    table = tabulate(history, world, _origin(scenario.pattern, origin), spans, shading, marks)
    before = lead_in(scenario, table) if view.impact > 0 and is_small else None
    if before:
        rows = np.array([len(table.lifetime), len(before.lifetime), 0], float)
        table = table.with_mark(Mark(Sort.LEAD_IN, np.zeros(3), rows, -before.generations, 0))
    return Bake(scenario, view, table, analysed, _note(history, budget), before, budget)


def _analysis_job(scenario: Scenario, history: History, analysed: frozenset[str]) -> Job[_Analysis]:
    world, living = scenario.world, [part.pattern for part in scenario.living_parts]
    if "kind" in analysed:
        spans = _with_decaying((yield from subtask(classifying(history, world, scenario.barriers), 0, 0.6)), history)
    else:
        spans = _unclassified(history, scenario.barriers)
    if not (analysed & {"glider", "bud"} or ("part" in analysed and len(living) > 1)):
        return _Analysis(spans, None, [])
    part_of_lifetime, tracks = seed_parts(history, living), None
    own, share = np.zeros((2, len(history.births), 2), np.float32)  # of a part's place on the ramp, and a glider's
    own[:, 0] = part_of_lifetime.clip(0) / max(len(living) - 1, 1)
    if "glider" in analysed:
        tracks = yield from subtask(tracks_job(history, world, spans), 0.6, 0.7)
        own[:, 1], share[:, 1], tints = paths.tints(history, tracks, part_of_lifetime)
    values, steps = yield from subtask(descent_job(history, world, Heritage(own, share)), 0.7, 1)
    marks = []
    if tracks:
        marks = paths.flashes(scenario, history, tracks.each, View.of(scenario).impact)
        tones = np.column_stack([tints, tracks.means(values[:, 0])])
        marks += paths.ribbons(scenario, tracks.each, tones, marks, history.generations)
    return _Analysis(spans, Shading(values[:, 0], values[:, 1], steps), marks)


def _origin(seed: Pattern, wanted: Vector | None) -> Vector:
    """The site that is wanted, unless the seed lies far from it."""
    centre = _centre(seed)
    if wanted is None or max(abs(a - b) for a, b in zip(wanted, centre, strict=True)) > NEAR:
        return centre
    return wanted


def _centre(seed: Pattern) -> Vector:
    """An even site near the middle, so that FCC sites keep their parity in the object's own space."""
    x, y, z = ((low + high) // 2 for low, high in zip(*seed.bounds, strict=True))
    return vector((x + (x + y + z) % 2, y, z))


def _with_decaying(spans: Spans, history: History) -> Spans:
    """Cells that start in decay are never alive, so they have no span, yet need a row."""
    missing = np.flatnonzero(np.bincount(spans.lifetime, minlength=len(history.births)) == 0)
    if not len(missing):
        return spans
    extra = missing, history.births[missing], history.deaths[missing], np.full(len(missing), Behaviour.ACTIVE, np.int8)
    return Spans(*map(np.append, (spans.lifetime, spans.since, spans.until, spans.kind), extra))


def _unclassified(history: History, barriers: Pattern) -> Spans:
    """One span for each lifetime, in which only barriers are told from the rest."""
    kinds = np.zeros(len(history.births), np.int8)
    kinds[lifetimes_of(barriers, history)] = Behaviour.BARRIER
    return Spans(np.arange(len(kinds), dtype=np.int32), history.births, history.deaths, kinds)


def _note(history: History, budget: int) -> str:
    if not history.complete:
        stop = f"Stopped after generation {history.generations:,}, at the budget of {budget:,} cell lifetimes"
        return f"{stop}. To go further, use a smaller seed or raise the Cell Budget"
    if not history.populations[0]:
        return "The seed has no cells"
    return ""
