"""Designing a still life that contains a shape: Bays's "manufactured stable forms".

The cells that are added are the shape's *support*. Narrow margins are tried before wide ones, and the symmetries of the
shape before none. The first support that is found is then thinned, until no part of it can be left out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...errors import LifeError
from ...jobs import Job
from ...lattices import Vector
from ...pattern import Pattern
from ...rules import Rule
from ...symmetry_groups import chosen_groups
from ...world import World
from .mirrors import Mirrors, symmetries_of
from .model import Model, Room
from .solving import FIRST_CONFLICTS, SECONDS, Attempt, Solver, check_design, trying

MARGIN = 2
MAX_MARGIN = 8
MAX_SHAPE = 5000  # cells
SIDES: dict[str, Vector] = {
    "front": (0, -1, 0),
    "back": (0, 1, 0),
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
}


@dataclass(frozen=True, kw_only=True)
class WantedStill:
    rule: Rule
    shape: Pattern
    margin: int = MARGIN  # how far from the shape its support may lie, along each axis
    bare: str | None = None  # one of `SIDES`: all of the support lies behind the shape's first plane on that side
    symmetry: str = "any"  # as `chosen_groups` reads it
    max_cells: int | None = None  # of the support


@dataclass
class Still:
    """Without a `support`, there is none within the margin, unless the search is `out_of_time`."""

    support: Pattern | None = None
    symmetry: str = ""
    out_of_time: bool = False


def supporting(wanted: WantedStill, new_solver: Callable[[], Solver], seconds: float = SECONDS) -> Job[Still]:
    """The shape and its support together have been stepped, and stay as they are."""
    rule, shape, still = wanted.rule, wanted.shape, Still()
    _check(wanted)
    rooms = [_room(wanted, margin) for margin in range(1, wanted.margin + 1)]
    check_design(rule, len(rooms[-1].phases[0]), wanted.max_cells, seconds)
    groups = chosen_groups(wanted.symmetry, rule.lattice)
    tried = symmetries_of([shape, rooms[-1].phases[0]], groups)
    if not tried:
        raise LifeError(f"The shape does not have the symmetry {wanted.symmetry}" + " on that side" * bool(wanted.bare))
    trials = [partial(_trial_job, wanted, room, mirrors, still) for room in rooms for mirrors in tried]
    still.out_of_time = yield from trying(trials, new_solver, seconds)
    if still.support is not None:
        still.out_of_time = False  # at worst it is not as thin as it could be
        if World(rule).advance(whole := shape | still.support) != whole:
            raise LifeError("The solver's answer is no still life")
    return still


def _check(wanted: WantedStill) -> None:
    World(wanted.rule).check(wanted.shape)
    if not 1 <= len(wanted.shape) <= MAX_SHAPE:
        raise LifeError(f"A shape has 1 to {MAX_SHAPE:,} cells, not {len(wanted.shape):,}")
    rule, shape = wanted.rule, wanted.shape
    crowded = shape - World(Rule(range(max(rule.survive, default=-1) + 1), (), rule.lattice)).advance(shape)
    if crowded:
        raise LifeError(
            f"No still life contains this shape: under {rule}, its cell at {next(iter(crowded))} is crowded"
        )
    if not 1 <= wanted.margin <= MAX_MARGIN:
        raise LifeError(f"The margin is from 1 to {MAX_MARGIN}, not {wanted.margin}")
    if wanted.bare not in (None, *SIDES):
        raise LifeError(f'There is no side "{wanted.bare}". Choose from {", ".join(SIDES)}')


def _room(wanted: WantedStill, margin: int) -> Room:
    sites = wanted.shape
    for axis in np.eye(3, dtype=np.int64):
        sites = Pattern.union(sites.shift(step * axis) for step in range(-margin, margin + 1))
    allowed = wanted.rule.lattice.holds(sites.cells)
    if wanted.bare:
        side = SIDES[wanted.bare]
        allowed &= sites.cells @ side < (wanted.shape.cells @ side).max()
    return Room((sites.where(allowed) | wanted.shape,), (0, 0, 0))


def _trial_job(wanted: WantedStill, room: Room, mirrors: Mirrors, still: Still, attempt: Attempt) -> Job[bool]:
    model = Model(room, mirrors)
    yield from model.obeying_job(wanted.rule)
    formula, others = model.formula, model.at(0)
    for site in wanted.shape:
        formula.require(others.pop(site))
    if wanted.max_cells:
        formula.require_at_most(others.values(), wanted.max_cells)
    variables = sorted(set(others.values()))
    while holding := (yield from attempt.solving(formula)):
        still.support, still.symmetry = model.first_phase(holding) - wanted.shape, mirrors.name
        # From now on, only a part of this support will do.
        formula.require(*(-variable for variable in variables if variable in holding))
        for variable in variables:
            if variable not in holding:
                formula.require(-variable)
        attempt.conflicts = FIRST_CONFLICTS
    return still.support is not None
