"""The slow half of a simulation. It touches no Blender data, so it can be stopped at any time."""

from dataclasses import dataclass

import numpy as np

from ..analysis.ancestry import ancestry_job
from ..analysis.kinds import Behaviour, classifying, lifetimes_of
from ..analysis.spans import Spans
from ..errors import LifeError
from ..history import History
from ..jobs import Job, subtask
from ..lattices import Array, Vector, vector
from ..pattern import Pattern
from ..scenario import Scenario
from ..world import CELL_BUDGET
from .table import Table, tabulate
from .view import View

MAX_GENERATIONS = 100_000
FEW_LIFETIMES = 30_000  # up to here, kinds and ancestry cost too little to wait until they are wanted
NEAR = 100_000  # sites that a seed may lie from its object's origin
_ANALYSED_COLOURS = ("kind", "part")
_ANALYSED = 0.9  # the share of the progress bar by which only the table is left to make


@dataclass(frozen=True, eq=False)
class Bake:
    scenario: Scenario
    view: View
    table: Table
    analysed: frozenset[str]  # of "kind" and "part": the colourings that the table has data for
    note: str  # what the user should know about the result, if anything


def bake_job(
    scenario: Scenario, colour: str | None = None, origin: Vector | None = None, budget: int = CELL_BUDGET
) -> Job[Bake]:
    """`colour` overrides the scenario's hint. `origin` is the site to put at the object's origin."""
    if scenario.generations > MAX_GENERATIONS:
        raise LifeError(f"A run in Blender has at most {MAX_GENERATIONS:,} generations, not {scenario.generations:,}")
    colour, world = colour or View.of(scenario).colour, scenario.world
    stepped = 0.4 if colour in _ANALYSED_COLOURS else 0.8  # the share of the progress bar
    history = yield from subtask(world.running(scenario.pattern, scenario.generations, budget), 0, stepped)
    is_small = len(history.births) <= FEW_LIFETIMES
    analysed = frozenset(name for name in _ANALYSED_COLOURS if is_small or name == colour)
    spans, parts = yield from _analysis_job(scenario, history, analysed, stepped)
    yield _ANALYSED
    table = tabulate(history, world, _origin(scenario.pattern, origin), spans, parts)
    view = View.of(scenario, history.generations, int(history.populations.max()))
    return Bake(scenario, view, table, analysed, _note(history, budget))


def _analysis_job(
    scenario: Scenario, history: History, analysed: frozenset[str], progress: float
) -> Job[tuple[Spans, Array]]:
    """Each lifetime's kinds, and the part that it descends from. It reports from `progress` up to `_ANALYSED`."""
    living = [part.pattern for part in scenario.living_parts]
    traced = "part" in analysed and len(living) > 1
    if "kind" in analysed:
        start, progress = progress, (progress + _ANALYSED) / 2 if traced else _ANALYSED
        spans = yield from subtask(classifying(history, scenario.world, scenario.barriers), start, progress)
        spans = _with_decaying(spans, history)
    else:
        spans = _unclassified(history, scenario.barriers)
    if not traced:
        return spans, np.zeros(len(history.births), np.float32)
    return spans, (yield from subtask(ancestry_job(history, scenario.world, living), progress, _ANALYSED))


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
    return Spans(np.arange(len(kinds), dtype=np.int64), history.births, history.deaths, kinds)


def _note(history: History, budget: int) -> str:
    if not history.complete:
        return f"Stopped after generation {history.generations:,}, at the budget of {budget:,} cell lifetimes"
    if not history.populations[0]:
        return "The seed has no cells"
    return ""
