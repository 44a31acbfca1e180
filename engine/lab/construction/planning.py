"""From shapes to a construction that has been seen to work.

Dots and pitches are tried from the boldest down, until one has room for its gliders. Its plan is then fitted to the
wanted duration, and simulated.
"""

from collections.abc import Iterable
from contextlib import closing, suppress
from math import inf

from ...errors import BudgetError, LifeError, is_whole
from ...jobs import Job, T, finish, subtask
from ...lattices import Array
from ...rules import Rule
from ...spaces import UNBOUNDED
from ...world import CELL_BUDGET, World
from .clashes import can_stand
from .dots import Dot, dots_job
from .drafting import HANDOVER, HOLD, RUN_UP, CrowdedError, Design, Draft, Plan, Request, StuckError, over_budget
from .ordering import ORDERS
from .proving import proven_job
from .recipes import recipes_job
from .result import Construction
from .shapes import checked_shapes

MAX_GENERATIONS = 5000  # for one shape
MAX_SEED = 2**63 - 1
MAX_PITCH = 16
_SPREAD = 72  # generations over which impacts are wanted, if no duration is given
_SPREAD_TOGETHER = 24  # for which they wait, if they are wanted all at once
_TAIL = 12  # from the last impact until it has settled, as a rule
_PATIENCE = 300  # generations that a dot may be late before a wider pitch is tried. Each wider one may take longer
_MORE_PATIENCE = 1.25
_CUTS = (1, 1, 2, 3, 100)  # times the overrun, by which each refit brings the impacts forward
_MARGIN = 4  # generations that are added to the overrun


def construct(
    points: Array,
    world: World,
    *,
    order: str = "sweep",
    generations: int | None = None,
    seed: int = 0,
    erase: bool = False,
) -> Construction:
    """Gliders whose collisions leave one dot for each of the (n, 3) `points`, as closely packed as they can be built.

    `order` is one of `ORDERS`, and `generations` is how long building should take. With `erase`, more gliders then
    remove every dot.
    """
    return finish(construction_job([points], world, order=order, generations=generations, seed=seed, erase=erase))


def construction_job(
    shapes: Iterable[Array],
    world: World,
    *,
    order: str = "sweep",
    generations: int | None = None,
    seed: int = 0,
    erase: bool = False,
) -> Job[Construction]:
    """`construct` as a job, for several shapes. Each stands for a while, and is erased as the next one comes."""
    _check_options(world, order, generations, seed)
    request = Request(checked_shapes(shapes, world.rule.lattice), order, int(seed), erase)
    dots = yield from subtask(dots_job(world.rule), 0, 0.05)
    plan = yield from subtask(_never_falling(_plan_job(request, dots, world.rule, generations)), 0.05, 0.75)
    note = ""
    if generations is not None and plan.duration > generations:
        note = (
            f"Building takes {plan.duration:,} generations, not {generations:,}: the gliders have no room to be quicker"
        )
    return (yield from subtask(proven_job(request, plan, world, note), 0.75, 1))


def _check_options(world: World, order: str, generations: int | None, seed: int) -> None:
    if world.space != UNBOUNDED:
        raise LifeError(f"Gliders come from far away, so they build in unbounded space, not {world.space}")
    if order not in ORDERS:
        raise LifeError(f'There is no order "{order}". Choose from {", ".join(ORDERS)}')
    if generations is not None and not is_whole(generations, 1, MAX_GENERATIONS):
        raise LifeError(
            f"Building takes a whole number of generations from 1 to {MAX_GENERATIONS:,}, not {generations}"
        )
    if not is_whole(seed, 0, MAX_SEED):
        raise LifeError(f"The random seed is a whole number from 0 to 2^63 - 1, not {seed}")


def _plan_job(request: Request, dots: list[Dot], rule: Rule, generations: int | None) -> Job[Plan]:
    usual = _SPREAD_TOGETHER if request.order == "together" else _SPREAD
    spread = usual if generations is None else max(int(generations) - RUN_UP - _TAIL, 0)
    if _least_lifetimes(request, dots[0], spread) > CELL_BUDGET:
        raise over_budget()
    least_gap, patience, overdrafts = 1, float(_PATIENCE), 0
    for dot, pitch in _boldest_first(dots, rule):
        if pitch - dot.side < least_gap or not can_stand(dot.body, pitch, rule):
            continue
        try:
            design = yield from subtask(_design_job(request, dot, pitch), 0, 0)
            plan = yield from Draft(request, design, spread, patience).plan_job()
        except StuckError:
            continue
        except CrowdedError:
            least_gap, patience = pitch - dot.side + 1, patience * _MORE_PATIENCE
            continue
        except BudgetError:
            overdrafts += 1  # ever longer strides, so that a hopeless shape is soon refused
            least_gap = pitch - dot.side + overdrafts
            continue
        return plan if generations is None else (yield from _shortened_job(request, plan, spread, generations))
    if overdrafts:
        raise over_budget()
    verb = "build and erase" if request.erased else "build"
    raise LifeError(f"Under rule {rule}, gliders cannot reach every dot of this shape to {verb} it. Try 5766")


def _boldest_first(dots: list[Dot], rule: Rule) -> list[tuple[Dot, int]]:
    """Dots with pitches. A dot with few recipes is slow to build, and an oscillator flickers, so those go last."""
    most = max(len(dot.makers) for dot in dots)

    def rank(choice: tuple[Dot, int]) -> tuple[bool, bool, float]:
        dot, pitch = choice
        # Of two that cover the same share of the shape, the larger dot looks bolder.
        return 4 * len(dot.makers) < most, dot.body.period > 1, -(dot.area**1.2) / pitch**2

    pitches = range(2, MAX_PITCH + 1, 2 if rule.lattice.is_fcc else 1)
    return sorted(((dot, pitch) for dot in dots for pitch in pitches), key=rank)


def _design_job(request: Request, dot: Dot, pitch: int) -> Job[Design]:
    erasers = None
    if request.erased:
        if not (reactions := (yield from dot.erasers_job())):
            raise StuckError
        erasers = yield from recipes_job(reactions, dot.body, pitch, request.places)
    return Design(dot, pitch, (yield from recipes_job(dot.makers, dot.body, pitch, request.places)), erasers)


def _shortened_job(request: Request, plan: Plan, spread: int, generations: int) -> Job[Plan]:
    """Gliders that wait for room make a plan overrun, so their impacts are asked for earlier until it fits."""
    for cut in _CUTS:
        if plan.duration <= generations or not spread:
            break
        spread = max(spread - cut * (plan.duration - generations + _MARGIN), 0)
        with suppress(BudgetError):
            again = yield from Draft(request, plan.design, spread, inf).plan_job()
            plan = min(plan, again, key=lambda each: each.duration)
    return plan


def _least_lifetimes(request: Request, dot: Dot, spread: int) -> float:
    """About how many the run would have if no glider had to wait."""
    flown, begun = 0.0, 0
    for number, points in enumerate(request.shapes):
        whole = begun + RUN_UP + spread + _TAIL
        flown += 2 * len(points) * (begun + RUN_UP + spread / 2)
        flown += len(points) * (whole + HOLD) if number < len(request.erased) else 0
        begun = whole + HOLD + HANDOVER - RUN_UP
    return flown * dot.makers[0].births_in_flight / 2


def _never_falling(job: Job[T]) -> Job[T]:
    """For a job that may start again from 0. Each start takes what is left of the progress bar."""
    base = shown = last = 0.0
    with closing(job):
        while True:
            try:
                done = next(job)
            except StopIteration as stop:
                result: T = stop.value
                return result
            base = shown if done < last else base
            shown, last = base + (1 - base) * 0.7 * done, done
            yield shown
