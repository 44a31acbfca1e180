"""Placing one part of a seed so that it arrives where the others meet, and searching the ways in which it can.

The *target* is the place and time of the other parts' impact. If they have none, it is the nearest of them. The part is
put at every site around the target, in every phase and orientation, and flown back to generation 0. All these
arrangements are run together, and those are dropped in which it, or a part that used to be hit, makes no difference.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import ceil
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..analysis.objects import census
from ..analysis.orientations import image_hashes, symmetry_matrices
from ..analysis.species import Species
from ..batch import Batch
from ..errors import LifeError
from ..jobs import Job, finish, subtask
from ..lattices import Array, Lattice, vector
from ..pattern import Pattern
from ..scenario import Scenario
from ..steppers.batches import advance_batch
from ..world import World
from .arrangements import Arrangements, digests, lie_within
from .bodies import Body
from .encounters.approaches import GAP, distinct_turns
from .encounters.hits import RUN_UP_SITES, Entrant
from .encounters.results import Result, interests, results_of
from .encounters.search import BUDGET, DEFAULT_LIMIT
from .forecasts import Composition, bodies_job, check_foreseeable, entrants_of, forecasting, without_false_eater
from .settling import check_search_limits, settle_job

DEFAULT_REACH = 2  # sites from the target, on each axis
MAX_REACH = 8
MAX_WORK = 2 * 10**7  # arrangements times the cells of each
MAX_FLIGHT = 1000  # generations until the target
_CELLS_AT_ONCE = 30_000


class _Target(NamedTuple):
    time: int
    place: Array
    is_impact: bool  # of the others. If not, one of them is at the place
    bystanders: frozenset[int]  # the parts that need not be hit


def aim(scenario: Scenario, part: int) -> Composition:
    """The part at this index, moved so that it arrives at the others' impact. Its heading and phase stay."""
    return finish(aiming(scenario, part))


def aiming(scenario: Scenario, part: int) -> Job[Composition]:
    """`aim` as a job."""
    bodies, target = yield from subtask(_target_job(scenario, part), 0, 0.2)
    rows = _around(bodies, part, target, scenario.world.rule.lattice, MAX_REACH, np.zeros(1, np.int64), [0])
    first, count = 0, 8
    while first < len(rows):  # the nearest come first, and one of them nearly always does
        trying = _trying_job(scenario, rows.take(slice(first, first + count)), target, DEFAULT_LIMIT)
        if hits := (yield from subtask(trying, *(0.2 + 0.8 * min(1, at / len(rows)) for at in (first, first + count)))):
            return max(hits, key=lambda hit: hit.impact) if target.is_impact else hits[0]
        first, count = first + count, 4 * count
    raise LifeError(f"{scenario.parts[part].name} cannot get there on this heading. Give it another")


def survivors(
    scenario: Scenario, part: int, reach: int = DEFAULT_REACH, turning: bool = True, limit: int = DEFAULT_LIMIT
) -> list[Composition]:
    """What comes of the part at this index, arriving within `reach` sites of the others' impact. The best come first.

    It is tried in every phase and, if `turning`, in every orientation.
    """
    return finish(survivors_job(scenario, part, reach, turning, limit))


def survivors_job(
    scenario: Scenario, part: int, reach: int = DEFAULT_REACH, turning: bool = True, limit: int = DEFAULT_LIMIT
) -> Job[list[Composition]]:
    check_search_limits(limit, BUDGET)
    if not isinstance(reach, Integral) or not 0 <= reach <= MAX_REACH:
        raise LifeError(f"The reach is a whole number of sites from 0 to {MAX_REACH}, not {reach}")
    bodies, target = yield from subtask(_target_job(scenario, part), 0, 0.02)
    body, lattice = bodies[part], scenario.world.rule.lattice
    turns = distinct_turns(image_hashes(body.batch, lattice)) if turning else np.zeros(1, np.int64)
    count = len(turns) * body.period * len(_steps(reach, lattice))
    if count * sum(len(each.phases[0]) for each in bodies) > MAX_WORK:
        raise LifeError(f"{count:,} placings are too many for so many cells. Lessen the reach, or keep the heading")
    rows = _around(bodies, part, target, lattice, reach, turns, range(body.period))
    hits = yield from subtask(_trying_job(scenario, rows, target, limit), 0.02, 1)
    return sorted(hits, key=lambda hit: -hit.interest)


def _target_job(scenario: Scenario, part: int) -> Job[tuple[list[Body], _Target]]:
    """Also every part's body. The part itself may lie anywhere, even on top of another."""
    count, world = len(scenario.parts), scenario.world
    if not isinstance(part, Integral) or not 0 <= part < count:
        raise LifeError(f"The part is an index from 0 to {count - 1}, not {part}")
    if count < 2:
        raise LifeError("Add another part to aim at")
    others = [index for index in range(count) if index != part]
    rest = replace(scenario, parts=tuple(scenario.parts[index] for index in others))
    for some in (rest, replace(scenario, parts=(scenario.parts[part],))):
        check_foreseeable(some)
    found = yield from subtask(bodies_job(scenario), 0, 0.3)
    if len(bodies := [body for body in found if body]) < count:
        raise LifeError(f"{scenario.parts[found.index(None)].name} is no glider, oscillator or still life")
    foreseen = yield from subtask(forecasting(rest), 0.3, 1)
    bystanders = frozenset(others[index] for index in foreseen.untouched)
    if time := foreseen.ending.impact:
        before, free = (Pattern.union(bodies[index].at(at) for index in others) for at in (time - 1, time))
        changed = (world.advance(before, 1) ^ free) or free
        target = _Target(time, changed.cells.mean(axis=0), True, bystanders)
    else:
        nearest = min(others, key=lambda index: float(np.linalg.norm(_centre(bodies[index]) - _centre(bodies[part]))))
        time = _time_to_reach(bodies[part], bodies[nearest])
        target = _Target(time, _centre(bodies[nearest], time), False, bystanders - {nearest})
    if target.time > MAX_FLIGHT:
        raise LifeError(f"They would take more than {MAX_FLIGHT:,} generations to meet. Move the parts closer")
    return bodies, target


def _centre(body: Body, time: int = 0) -> Array:
    low, high, velocity = body.envelope
    centre: Array = (low + high) / 2 + time * velocity
    return centre


def _radius(body: Body) -> float:
    return float((body.envelope.high - body.envelope.low).max() + 1) / 2


def _time_to_reach(body: Body, other: Body) -> int:
    """So that the two start about as far apart as they are now, and far enough for a run-up."""
    velocities = body.envelope.velocity, other.envelope.velocity
    speed = abs(velocities[0] - velocities[1]).max() or abs(velocities[0]).max()
    if not speed:
        raise LifeError("Neither this part nor the nearest one moves: one of them must be a glider")
    least = _radius(body) + _radius(other) + max(GAP, RUN_UP_SITES)
    return ceil(float(max(abs(_centre(body) - _centre(other)).max(), least) / speed))


def _steps(reach: int, lattice: Lattice) -> Array:
    sides = range(-reach, reach + 1)
    return np.array(list(product(sides, sides, (0,) if lattice.flat else sides)), np.int64)


def _around(
    bodies: list[Body], part: int, target: _Target, lattice: Lattice, reach: int, turns: Array, phases: Sequence[int]
) -> Arrangements:
    """Rows at generation 0 in which the part arrives near the target, the nearest first."""
    body, steps = bodies[part], _steps(reach, lattice)
    centres = np.array([_centre(body, target.time + phase) for phase in phases], float)
    if target.is_impact and any(body.displacement):  # its front arrives there, as the others' do, and not its middle
        centres += (_radius(body) + 1) * np.divide(body.displacement, np.linalg.norm(body.displacement))
    matrices = symmetry_matrices(lattice)[turns]
    exact = (target.place - centres @ matrices.swapaxes(1, 2))[:, :, None]  # [turn, phase, 1, axis]
    offsets = np.floor(exact + 0.501).astype(np.int64) + steps  # ties go one way, whatever the rounding errors
    errors = np.linalg.norm(offsets - exact, axis=3).round(6).ravel()
    order = np.argsort(errors, kind="stable")
    order = order[lattice.holds(offsets.reshape(-1, 3)[order])]
    turn, phase, _ = np.unravel_index(order, offsets.shape[:3])
    columns = np.array(phases, np.int64)[phase], matrices[turn], offsets.reshape(-1, 3)[order], np.zeros_like(order)
    return Arrangements(tuple(bodies), part, *columns)


def _trying_job(scenario: Scenario, rows: Arrangements, target: _Target, limit: int) -> Job[list[Composition]]:
    """The rows in which every part that should make a difference does, in their order."""
    world, cells = scenario.world, sum(len(body.phases[0]) for body in rows.bodies)
    at_once = max(1, _CELLS_AT_ONCE // cells)
    found: list[tuple[Entrant, Result]] = []
    for first in range(0, len(rows), at_once):
        portion = rows.take(slice(first, first + at_once))
        running = _running_job(world, portion, scenario.parts[rows.moved].name, target, limit, BUDGET + cells)
        found += yield from subtask(running, first / len(rows), (first + len(portion)) / len(rows))
    if not found:
        return []
    brought = sum((census(part.pattern, world) for part in scenario.parts), Counter[Species]())
    scores = interests([result for _, result in found], [1] * len(found), brought)
    entrants = entrants_of(scenario, rows.bodies)
    before, after = entrants[: rows.moved], entrants[rows.moved + 1 :]
    return [
        Composition.of(world, (*before, moved, *after), result, result.run_up + 1, score)
        for (moved, result), score in zip(found, scores, strict=True)
    ]


def _running_job(
    world: World, rows: Arrangements, name: str, target: _Target, limit: int, budget: int
) -> Job[list[tuple[Entrant, Result]]]:
    # By twice the time, a part that was aimed at another is as far past it as it started.
    wait = target.time - 1 if target.is_impact else 2 * target.time
    impacts = yield from subtask(rows.impacts_job(world, wait), 0, 0.2)
    gets_there = impacts > target.time // 3  # and does not graze, as it sets out, a part that flies beside it
    rows = rows.at(impacts - 1).take(gets_there & (impacts <= wait + target.is_impact))
    if not len(rows):
        return []
    settling = settle_job(Batch.overlaid(rows.free_flight()), len(rows), world.rule, limit, budget, timed=True)
    endings = yield from subtask(settling, 0.2, 0.9)
    dropped: set[int] = set()
    finals = Batch.joined(endings.finals)
    for index in (rows.moved, *(set(range(len(rows.bodies))) - target.bystanders - {rows.moved})):
        if needless := (yield from subtask(_needless_job(world, rows, finals, endings.ages, index), 0.9, 0.9)):
            dropped |= needless
            finals = finals.take(~np.isin(finals.ids, list(needless)))
    body, symmetries = (
        rows.bodies[rows.moved],
        ((vector(x), vector(y), vector(z)) for x, y, z in rows.matrices.tolist()),
    )
    columns = results_of(rows, endings), rows.phases.tolist(), symmetries, rows.offsets.tolist()
    return [
        (Entrant(name, body, phase, turn, tuple(offset)), without_false_eater(result, rows.bodies, target.bystanders))
        for row, (result, phase, turn, offset) in enumerate(zip(*columns, strict=True))
        if row not in dropped and not result.is_miss
    ]


def _needless_job(world: World, rows: Arrangements, finals: Batch, all_ages: Array, index: int) -> Job[set[int]]:
    """The rows that end with this body as if it had met nothing, and the rest as if it had not been there."""
    if not len(finals):
        return set()
    ages = all_ages[finals.ids]
    alone = rows.take(finals.ids).flight_of(index, ages)
    is_whole, rests = lie_within(alone, finals), digests(finals, len(rows))[finals.ids] - digests(alone, len(alone))
    needless: set[int] = set()
    for age in np.unique(ages[is_whole]).tolist():
        suspects = is_whole & (ages == age)
        ids = finals.ids[suspects]
        # Without the moved body, rows differ only in their times.
        _, examples, alike = np.unique(
            rows.times[ids] if index == rows.moved else ids, return_index=True, return_inverse=True
        )
        others = [batch for at, batch in enumerate(rows.take(ids[examples]).free_flight()) if at != index]
        without = advance_batch(Batch.overlaid(others), world, age)
        needless.update(ids[digests(without, len(examples))[alike] == rests[suspects]].tolist())
        yield 0.0
    return needless
