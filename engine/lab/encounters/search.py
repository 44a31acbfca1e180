"""Run every encounter, say what came of each, and rank them."""

from collections import Counter
from concurrent.futures import Executor
from functools import partial

from ...analysis.objects import census
from ...analysis.recognition import LIMIT, identifying
from ...analysis.species import Species
from ...batch import Batch
from ...errors import LifeError
from ...jobs import Job, finish, subtask
from ...lattices import SYMMETRIES
from ...pattern import Pattern
from ...rules import Rule
from ...spaces import UNBOUNDED
from ...world import World
from ..bodies import Body
from ..parallel import parallel_job
from ..settling import check_search_limits, settle_job
from .approaches import Approaches, approaches_job
from .hits import Collision, Collisions, Entrant
from .results import Result, interests, results_of

DEFAULT_LIMIT = 1000  # generations after the impact
BUDGET = 2000  # cells that a collision may gain
MAX_CELLS = 5000  # of either body
PORTION = 2048  # encounters in one job


def collisions(
    a: Pattern,
    b: Pattern,
    world: World,
    limit: int = DEFAULT_LIMIT,
    budget: int = BUDGET,
    executor: Executor | None = None,
) -> list[Collision]:
    """Every distinct encounter of a glider with a glider, oscillator or still life, the most interesting first.

    One that has not settled `limit` generations after its impact, or gains `budget` cells, is unresolved.
    """
    return finish(colliding(a, b, world, limit, budget, executor))


def colliding(
    a: Pattern,
    b: Pattern,
    world: World,
    limit: int = DEFAULT_LIMIT,
    budget: int = BUDGET,
    executor: Executor | None = None,
) -> Job[list[Collision]]:
    """`collisions` as a job."""
    check_search_limits(limit, budget)
    if world.space != UNBOUNDED:
        raise LifeError(
            f"Gliders come from far apart, so collisions are searched in unbounded space, not {world.space}"
        )
    first = yield from subtask(_body_job(a, world, "first"), 0, 0)
    second = yield from subtask(_body_job(b, world, "second"), 0, 0)
    if not any(first.displacement + second.displacement):
        raise LifeError(f"Neither pattern moves under rule {world.rule}: one of them must be a glider")
    approaches = yield from subtask(approaches_job(first, second, world.rule), 0, 0.2)
    contents: list[Counter[Species]] = [census(pattern, world) for pattern in (a, b)]
    portions = [approaches.take(slice(start, start + PORTION)) for start in range(0, len(approaches), PORTION)]
    results: list[Result] = []
    work = partial(_results_job, world.rule, limit, budget + len(a) + len(b))
    yield from subtask(parallel_job(work, portions, results.extend, executor), 0.2, 1)
    return _ranked_collisions(approaches, results, world, contents)


def _body_job(pattern: Pattern, world: World, which: str) -> Job[Body]:
    if len(pattern) > MAX_CELLS:
        raise LifeError(f"The {which} pattern has {len(pattern):,} cells. The search takes up to {MAX_CELLS:,}")
    found = yield from identifying(pattern, world)
    if found.period and not found.settles and not found.objects:
        return Body.with_period(pattern, world, found.period, found.displacement)
    if found.objects:
        cause = f"it is a {found.description}" if found.period else "it does not repeat, but scatters"
    elif found.period:
        cause = f"it only becomes a {found.description} at generation {found.settles}"
    elif not pattern:
        cause = "it is empty"
    elif found.settles:
        cause = "it dies"
    else:
        cause = f"it does not repeat in {LIMIT} generations"
    raise LifeError(f"The {which} pattern is no glider, oscillator or still life under rule {world.rule}: {cause}")


def _results_job(rule: Rule, limit: int, budget: int, portion: Approaches) -> Job[list[Result]]:
    starts = Batch.overlaid(portion.free_flight())
    return results_of(portion, (yield from settle_job(starts, len(portion), rule, limit, budget, timed=True)))


def _ranked_collisions(
    approaches: Approaches, results: list[Result], world: World, contents: list[Counter[Species]]
) -> list[Collision]:
    first, second = (_entrant_name(species) for species in contents)
    scores = interests(results, approaches.ways.tolist(), contents[0] + contents[1])
    symmetries, hits = world.rule.lattice.symmetries, []
    columns = approaches.a_phases, approaches.b_phases, approaches.turns, approaches.offsets, approaches.ways
    for result, interest, a_phase, b_phase, turn, offset, ways in zip(
        results, scores, *(column.tolist() for column in columns), strict=True
    ):
        if result.is_miss:
            continue
        entrants = (
            Entrant(first, approaches.a, a_phase - result.run_up, SYMMETRIES[0], (0, 0, 0)),
            Entrant(second, approaches.b, b_phase - result.run_up, symmetries[turn], tuple(offset)),
        )
        hits.append(
            Collision(
                world=world,
                entrants=entrants,
                outcome=result.outcome,
                impact=result.run_up + 1,
                settled=result.settled,
                peak=result.peak,
                relics=result.relics,
                ways=ways,
                interest=interest,
            )
        )
    return Collisions(sorted(hits, key=lambda hit: -hit.interest))


def _entrant_name(contents: Counter[Species]) -> str:
    name = str(next(iter(contents))) if contents.total() == 1 else f"{contents.total()} objects"
    return name[:1].upper() + name[1:]
