"""Designing a glider or an oscillator: every phase lies in a box, which travels with it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ...analysis.members import members_of
from ...analysis.species import Species
from ...errors import LifeError
from ...jobs import Job
from ...lattices import Vector, vector
from ...pattern import Pattern
from ...rules import Rule
from ...symmetry_groups import chosen_groups
from ...world import World
from .formula import FALSE
from .mirrors import Mirrors, glides, orientations
from .model import Model, Room
from .solving import SECONDS, Attempt, Solver, check_design, trying

MAX_PERIOD = 64


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """After `period` generations, and no sooner, the object is back and has moved by `displacement`."""

    rule: Rule
    period: int
    displacement: Vector = (0, 0, 0)
    box: Vector = (7, 7, 7)  # on a flat lattice its height is not used
    start: Vector | None = None  # a smaller box for the first phase, in the middle of the other
    symmetry: str = "any"  # as `chosen_groups` reads it
    glide: bool = False  # whether the phase half a period on must be a mirrored or turned copy
    max_cells: int | None = None  # in the first phase
    count: int = 1  # of different species


@dataclass(frozen=True)
class Design:
    pattern: Pattern
    species: Species
    symmetry: str
    glide: bool


@dataclass
class Designs:
    """If there are fewer than were wanted and the search is not `out_of_time`, there are no others."""

    found: list[Design] = field(default_factory=list)
    out_of_time: bool = False


def designing(wanted: Wanted, new_solver: Callable[[], Solver], seconds: float = SECONDS) -> Job[Designs]:
    """Search with the highest symmetry first. Each answer has been stepped, and is one object and not several."""
    _check(wanted, seconds)
    designs = Designs()
    forward = vector(map(abs, wanted.displacement))  # answers are mirrored to the wanted course afterwards
    trials = [partial(_trial_job, wanted, forward, each, designs.found) for each in _mirrors_to_try(wanted, forward)]
    designs.out_of_time = yield from trying(trials, new_solver, seconds)
    return designs


def _mirrors_to_try(wanted: Wanted, forward: Vector) -> list[Mirrors]:
    lattice, boxes = wanted.rule.lattice, [wanted.box, wanted.start or wanted.box]
    plain = [each for group in chosen_groups(wanted.symmetry, lattice) for each in orientations(group, forward, boxes)]
    tried = [] if wanted.glide else list(plain)
    if wanted.period % 2 == 0 and (wanted.glide or (wanted.symmetry == "any" and any(forward))):
        tried += [gliding for each in plain for gliding in glides(each, forward, lattice)]
    if not tried:
        what = wanted.symmetry + (" and a glide" if wanted.glide else "")
        raise LifeError(f"Nothing that moves by {wanted.displacement} can have the symmetry {what}")
    return sorted(tried, key=lambda mirrors: -mirrors.order)


def _check(wanted: Wanted, seconds: float) -> None:
    rule, period, displacement = wanted.rule, wanted.period, wanted.displacement
    least = 1 if any(displacement) else 2
    if not least <= period <= MAX_PERIOD:
        raise LifeError(f"The period is from {least} to {MAX_PERIOD}, not {period}")
    if max(map(abs, displacement)) > period:
        raise LifeError(f"Nothing outruns light, at one site a generation, so none moves {displacement} in {period}")
    if not rule.lattice.holds(np.array([displacement], np.int64)).all():
        need = "z = 0" if rule.lattice.flat else "an even x + y + z"
        raise LifeError(f"Under rule {rule} a move has {need}, unlike {displacement}")
    if wanted.glide and period % 2:
        raise LifeError(f"A glide takes half a period, so the period must be even, not {period}")
    start = wanted.start or wanted.box
    if min(*wanted.box, *start, wanted.count) < 1:
        raise LifeError("The sides of a box, and the count, are 1 or more")
    if any(side > most for side, most in zip(start, wanted.box, strict=True)):
        raise LifeError(f"The first phase's box {start} must fit in the box {wanted.box}")
    x, y, z = wanted.box
    check_design(rule, period * x * y * (1 if rule.lattice.flat else z), wanted.max_cells, seconds)


def _room(wanted: Wanted, forward: Vector, middle: Vector) -> Room:
    """Like a group's centre, the middle of a box with even sides lies half a site above `middle`."""
    lattice, phases = wanted.rule.lattice, []
    for time in range(wanted.period):
        x, y, z = wanted.start if wanted.start and time == 0 else wanted.box
        sides = np.array([x, y, 1 if lattice.flat else z], np.int64)
        corner = middle - (sides - 1) // 2 + np.array(forward, np.int64) * time // wanted.period
        box = Pattern.from_grid(np.ones(sides, bool), vector(corner))
        phases.append(box.where(lattice.holds(box.cells)))
    return Room(tuple(phases), forward)


def _trial_job(wanted: Wanted, forward: Vector, mirrors: Mirrors, found: list[Design], attempt: Attempt) -> Job[bool]:
    model = Model(_room(wanted, forward, mirrors.middle), mirrors)
    yield from model.obeying_job(wanted.rule)
    _require_the_full_period(model)
    _require_one_place(model, mirrors, wanted.rule)
    first = model.at(0)
    if wanted.max_cells:
        model.formula.require_at_most(first.values(), wanted.max_cells)
    while holding := (yield from attempt.solving(model.formula)):
        for design in _designs_in(model.first_phase(holding), wanted, forward, mirrors):
            if all(design.species != other.species for other in found):
                found.append(design)
                if len(found) == wanted.count:
                    return True
        model.formula.require(*(-each if each in holding else each for each in sorted(set(first.values()))))
    return False


def _require_the_full_period(model: Model) -> None:
    period, displacement = model.room.period, model.room.displacement
    for parts in range(2, period + 1):
        if not any(number % parts for number in (period, *displacement)):
            dx, dy, dz = (step // parts for step in displacement)
            early = model.at(period // parts)
            first = {(x + dx, y + dy, z + dz): variable for (x, y, z), variable in model.at(0).items()}
            model.formula.require_a_difference(
                (first.get(site, FALSE), early.get(site, FALSE)) for site in first | early
            )


def _require_one_place(model: Model, mirrors: Mirrors, rule: Rule) -> None:
    """Require some cells, and that they cannot slide back in the box, which would give the same object again."""
    phases = [model.at(time) for time in range(model.room.period)]
    model.formula.require(*sorted(set(phases[0].values())))
    turns = np.array([*mirrors.group, *([] if mirrors.glide is None else [mirrors.glide])], np.int64)[:, :3, :3]
    for slide in np.array([(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 0, 1), (0, 1, 1)], np.int64):
        if (turns @ slide == slide).all() and rule.lattice.holds(slide[None]).all():
            dx, dy, dz = vector(slide)
            hindmost = {at[x, y, z] for at in phases for x, y, z in at if (x - dx, y - dy, z - dz) not in at}
            model.formula.require(*sorted(hindmost))


def _designs_in(solution: Pattern, wanted: Wanted, forward: Vector, mirrors: Mirrors) -> list[Design]:
    """The objects of a solution that are as wanted. It may also hold still lifes, or be a pair of mirror images."""
    world, designs = World(wanted.rule), []
    if world.advance(solution, wanted.period) != solution.shift(forward):
        raise LifeError("The solver's answer does not repeat")
    x, y, z = (-1 if step < 0 else 1 for step in wanted.displacement)
    for member in members_of(solution, world, wanted.period, forward):
        pattern = Pattern(solution.cells[member.cells])
        if member.species.period == wanted.period and mirrors.keep(pattern):
            on_course = pattern.transform(((x, 0, 0), (0, y, 0), (0, 0, z)))
            designs.append(Design(on_course, member.species, mirrors.name, mirrors.glide is not None))
    return designs
