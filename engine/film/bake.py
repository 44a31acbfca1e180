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
    stepped = 0.4 if colour in ("kind", "part") else 0.8  # the share of the progress bar
    history = yield from subtask(world.running(scenario.pattern, scenario.generations, budget), 0, stepped)
    analysed = frozenset(name for name in ("kind", "part") if name == colour or len(history.births) <= FEW_LIFETIMES)
    barriers, living = scenario.barriers, [part.pattern for part in scenario.living_parts]
    traced = "part" in analysed and len(living) > 1
    classified = stepped if "kind" not in analysed else (stepped + 0.9) / 2 if traced else 0.9
    if "kind" in analysed:
        spans = _with_decaying(
            (yield from subtask(classifying(history, world, barriers), stepped, classified)), history
        )
    else:
        spans = Spans(
            np.arange(len(history.births), dtype=np.int64), history.births, history.deaths, _barriers(history, barriers)
        )
    if traced:
        parts = yield from subtask(ancestry_job(history, world, living), classified, 0.9)
    else:
        parts = np.zeros(len(history.births), np.float32)
    yield 0.9
    centre = _centre(scenario.pattern)
    if origin is None or max(abs(a - b) for a, b in zip(origin, centre, strict=True)) > NEAR:
        origin = centre
    view = View.of(scenario, history.generations, int(history.populations.max()))
    return Bake(scenario, view, tabulate(history, world, origin, spans, parts), analysed, _note(history, budget))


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


def _barriers(history: History, barriers: Pattern) -> Array:
    kinds = np.zeros(len(history.births), np.int8)
    kinds[lifetimes_of(barriers, history)] = Behaviour.BARRIER
    return kinds


def _note(history: History, budget: int) -> str:
    if not history.complete:
        return f"Stopped after generation {history.generations:,}, at the budget of {budget:,} cell lifetimes"
    if not history.populations[0]:
        return "The seed has no cells"
    return ""
