"""How a seed's parts will end, however short their run is, and which of them meet nothing on the way."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..batch import Batch
from ..errors import LifeError
from ..jobs import Job, finish, subtask
from ..lattices import SYMMETRIES, Array
from ..pattern import Pattern
from ..scenario import Scenario
from ..spaces import UNBOUNDED
from ..steppers.batches import trace_batch
from ..world import World
from .arrangements import Arrangements, digests
from .bodies import Body, approaching_pairs
from .composing import MAX_CELLS, MAX_FORESIGHT, body_of, first_impact
from .encounters.hits import Collision, Entrant, Outcome
from .encounters.results import Result, results_of
from .encounters.search import BUDGET, DEFAULT_LIMIT
from .settling import settle_job

MAX_WAIT = 10_000  # generations in which to look for an impact
_STRIDE = 24  # generations that are traced at a time


@dataclass(frozen=True, kw_only=True)
class Composition(Collision):
    """A collision of a seed's parts. Its `start` is that seed, and its `impact` is 0 if none is foreseen."""

    @staticmethod
    def of(world: World, entrants: Sequence[Entrant], result: Result, impact: int, interest: float) -> "Composition":
        return Composition(
            world=world,
            entrants=tuple(entrants),
            outcome=result.outcome,
            impact=impact,
            settled=result.settled,
            peak=result.peak,
            relics=result.relics,
            ways=1,
            interest=interest,
        )

    def scenario(self) -> Scenario:
        """The parts as they lie, with time to see what is left."""
        return self._scenario_from(0) if self.impact else self._scenario_from(0).without_story()


@dataclass(frozen=True)
class Forecast:
    """`untouched` are the indices of the parts that meet nothing: until `ending.settled`, if it is unresolved."""

    ending: Composition
    untouched: tuple[int, ...]


def forecast(scenario: Scenario) -> Forecast:
    return finish(forecasting(scenario))


def forecasting(scenario: Scenario) -> Job[Forecast]:
    """`forecast` as a job."""
    check_foreseeable(scenario)
    world, patterns = scenario.world, [part.pattern for part in scenario.parts]
    found = yield from subtask(bodies_job(scenario), 0, 0.1)
    # A part that does not repeat is only ever asked for its generation 0, where the run then starts.
    bodies = [body or Body((pattern,), (0, 0, 0)) for body, pattern in zip(found, patterns, strict=True)]
    impact = (distant_impact(bodies, world) or 0) if all(found) else 0
    row = Arrangements.as_they_lie(bodies, max(0, impact - 1))
    start = row.free_flight()
    budget = BUDGET + len(scenario.pattern)
    settling = settle_job(Batch.overlaid(start), 1, world.rule, DEFAULT_LIMIT, budget, timed=True)
    (result,) = results_of(row, (yield from subtask(settling, 0.1, 0.6)))
    searching = _untouched_job([batch.pattern(0) for batch in start], world, result.settled - result.run_up)
    untouched = yield from subtask(searching, 0.6, 1)
    result = without_false_eater(result, bodies, untouched)
    return Forecast(Composition.of(world, entrants_of(scenario, bodies), result, impact, 0), tuple(untouched))


def check_foreseeable(scenario: Scenario) -> None:
    if scenario.world.space != UNBOUNDED or scenario.barriers:
        raise LifeError("Endings are foreseen only in unbounded space, without barriers")
    if not scenario.parts or not all(part.pattern for part in scenario.parts):
        raise LifeError("Every part must have cells")
    if (cells := sum(len(part.pattern) for part in scenario.parts)) > MAX_CELLS:
        raise LifeError(f"Endings are foreseen for up to {MAX_CELLS:,} cells, and these parts have {cells:,}")
    if cells > len(scenario.pattern):
        raise LifeError("Two parts overlap")


def bodies_job(scenario: Scenario) -> Job[list[Body | None]]:
    """None for a part that does not repeat."""
    bodies = []
    for part in scenario.parts:
        bodies.append(body_of(part.pattern, scenario.world.rule))
        yield len(bodies) / len(scenario.parts)
    return bodies


def entrants_of(scenario: Scenario, bodies: Sequence[Body]) -> list[Entrant]:
    return [
        Entrant(part.name, body, 0, SYMMETRIES[0], (0, 0, 0)) for part, body in zip(scenario.parts, bodies, strict=True)
    ]


def distant_impact(bodies: Sequence[Body], world: World) -> int | None:
    """The first generation that differs from free flight, whatever the length of the run."""
    if not len(approaching_pairs(bodies, np.zeros((len(bodies), 3), np.int64))):
        return None
    cells = sum(len(body.phases[0]) for body in bodies)
    return first_impact(bodies, world.rule, min(MAX_WAIT, MAX_FORESIGHT // cells))


def without_false_eater(result: Result, bodies: Sequence[Body], untouched: Collection[int]) -> Result:
    """Parts at rest that nothing reached have eaten nothing, though they alone are left."""
    if result.outcome is Outcome.EATEN and all(
        any(body.displacement) or index in untouched for index, body in enumerate(bodies)
    ):
        return result._replace(outcome=Outcome.DEBRIS)
    return result


def _untouched_job(patterns: list[Pattern], world: World, generations: int) -> Job[list[int]]:
    """The patterns that, in every generation, are as they would be alone, and leave the rest as it would be.

    Only those that end as they would alone can be. They are tried all together, and then by halves.
    """
    count = len(patterns)
    traces, last = yield from _traces_job([*patterns, Pattern.union(patterns)], world, generations)
    ends = {number: last.pattern(index) for index, number in enumerate(last.ids.tolist())}
    whole = set(ends.get(count, ()))
    groups, untouched = [[index for index in range(count) if whole.issuperset(ends.get(index, ()))]], []
    while groups and (group := groups.pop()):
        rest = Pattern.union(pattern for index, pattern in enumerate(patterns) if index not in group)
        without, _ = yield from _traces_job([rest], world, generations)
        if (without[:, 0] + traces[:, group].sum(axis=1, dtype=np.uint64) == traces[:, count]).all():
            untouched += group
        elif len(group) > 1:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return sorted(untouched)


def _traces_job(patterns: list[Pattern], world: World, generations: int) -> Job[tuple[Array, Batch]]:
    """[generation, pattern]: the `digests` of each pattern's run. Also the patterns at the end."""
    batch, traces = Batch.of(patterns), []
    for done in range(0, generations, _STRIDE):
        stepped = trace_batch(batch, world, min(_STRIDE, generations - done))
        traces += [digests(later, len(patterns)) for later in stepped]
        batch = stepped[-1]
        yield 0.0
    return np.array(traces, np.uint64), batch
