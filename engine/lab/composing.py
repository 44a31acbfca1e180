"""Arranging a seed's parts by hand: what snaps to the lattice, where a glider can be aimed, and when parts meet."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import gcd

import numpy as np

from ..analysis.orientations import image_hashes, symmetry_matrices
from ..batch import Batch
from ..errors import LifeError
from ..lattices import SYMMETRIES, Array, Lattice, Symmetry, Vector, vector
from ..pattern import Pattern
from ..rules import Rule
from ..scenario import Part, Scenario
from ..seeds.drawing import reseeded
from ..spaces import UNBOUNDED
from ..steppers.batches import advance_batch
from ..world import World
from .bodies import Body

MAX_CELLS = 5000  # in a part that has a phase
MAX_FORESIGHT = 10**6  # cells times generations in which to look for an impact


def nearest_site(point: Array, lattice: Lattice) -> Vector:
    # Ties go one way whatever the rounding errors, so parts that were turned together stay in step.
    point = np.asarray(point, float) * (1, 1, not lattice.flat) + (0.012, 0.011, 0.010)
    site = np.round(point)
    if lattice.is_fcc and site.sum(dtype=float) % 2:
        axis = np.abs(point - site).argmax()
        site[axis] += np.sign(point - site)[axis]
    return vector(site)


def nearest_symmetry(matrix: Array, choices: tuple[Symmetry, ...]) -> Symmetry:
    """The one most like a 3 x 3 matrix of any scale."""
    axes = matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-9)
    return choices[int((np.array(choices, np.int64) * axes).sum(axis=(1, 2), dtype=float).argmax())]


def headings(displacement: Vector, lattice: Lattice) -> list[Vector]:
    """Every course that a glider can be turned to."""
    return sorted(set(map(vector, symmetry_matrices(lattice) @ displacement)), reverse=True)


def heading_name(displacement: Vector, turn: Symmetry = SYMMETRIES[0]) -> str:
    """Such as `+X -Z`, after a turn."""
    steps = vector(np.array(turn, np.int64) @ displacement // gcd(*displacement))
    signs = {1: "+", -1: "-"}
    return " ".join(signs.get(step, f"{step:+}") + axis for step, axis in zip(steps, "XYZ", strict=True) if step)


def aimed(symmetry: Symmetry, displacement: Vector, heading: Vector, lattice: Lattice) -> Symmetry:
    """The symmetry that sends a glider along `heading` and is most like the present one, mirrored only if need be."""
    fitting = [s for s in lattice.symmetries if vector(np.array(s, np.int64) @ displacement) == heading]
    return _most_like(symmetry, fitting)


def _most_like(symmetry: Symmetry, choices: list[Symmetry]) -> Symmetry:
    handed = [s for s in choices if np.linalg.det(s) * np.linalg.det(symmetry) > 0]
    return nearest_symmetry(np.array(symmetry, np.int64), tuple(handed or choices))


def pose_as(pattern: Pattern, body: Body, present: Symmetry, lattice: Lattice) -> tuple[Symmetry, int, Vector]:
    """The symmetry, phase and offset that make a body into a pattern, with the least change from the present turn."""
    turns, phases = np.nonzero(image_hashes(body.batch, lattice) == Batch.of([pattern]).hashes)
    if not len(turns):
        raise LifeError("That is another object than this part")
    phase_of = {lattice.symmetries[turn]: phase for turn, phase in zip(turns.tolist(), phases.tolist(), strict=True)}
    symmetry = _most_like(present, list(phase_of))
    corner = body.phases[phase_of[symmetry]].transform(symmetry).cells[0]
    return symmetry, phase_of[symmetry], vector(pattern.cells[0] - corner)


@lru_cache(maxsize=1024)
def body_of(pattern: Pattern, rule: Rule) -> Body | None:
    """None if the pattern does not repeat, or is too large to ask."""
    return Body.of(pattern, World(rule)) if len(pattern) <= MAX_CELLS else None


def recomposed(scenario: Scenario, parts: list[Part], bodies: list[Body | None]) -> Scenario:
    """With other parts. `bodies` are the same parts in free flight, from which their impact is found."""
    scenario = reseeded(scenario, parts)
    scenario.world.check(scenario.pattern)
    if not foreseeable(scenario, bodies):
        return scenario
    impact = first_impact([body for body in bodies if body], scenario.world.rule, scenario.generations)
    return scenario if impact is None else replace(scenario, view=replace(scenario.view, impact=impact))


def foreseeable(scenario: Scenario, bodies: list[Body | None]) -> bool:
    """Whether the impact is looked for: only between a few small, periodic parts in open space."""
    small = len(scenario.pattern) * scenario.generations <= MAX_FORESIGHT
    return small and len(bodies) > 1 and all(bodies) and scenario.world.space == UNBOUNDED


def first_impact(bodies: Sequence[Body], rule: Rule, generations: int) -> int | None:
    """The first generation that differs from free flight. Every step is tried at once, so none runs away."""
    at_once = max(1, 50_000 // sum(len(body.phases[0]) for body in bodies))
    for first in range(0, generations, at_once):
        times = np.arange(first, min(first + at_once, generations), dtype=np.int64)
        before, after = (Batch.overlaid([body.during(times + step) for body in bodies]) for step in (0, 1))
        if not first and len(before.pattern(0)) < before.sizes[0]:
            return 0
        stepped = advance_batch(before, World(rule), 1)
        free = stepped.ids[stepped.hashes == after.hashes[stepped.ids]]
        if len(free) < len(times):
            return int(np.delete(times, free)[0]) + 1
    return None
