"""Changing a seed by hand: which site a ray points at, and the scenario with cells added or erased."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..lattices import Array, Lattice, Vector, vector
from ..pattern import Pattern
from ..scenario import Part, Scenario
from ..world import World

REACH = 10_000  # sites; a ray that meets a plane further off than this only grazes it
TIE_BREAK = (3e-4, 2e-4, 1e-4)  # settles which site is nearest to a place midway between two


class Hit(NamedTuple):
    cell: Vector
    beside: Vector  # the site next to the cell, on the side that the ray hit


class Ray(NamedTuple):
    """In the coordinates of sites."""

    start: Array
    direction: Array

    def cast(self, pattern: Pattern, lattice: Lattice) -> Hit | None:
        """The first cell in the way. Cells are unit cubes, or on FCC spheres that touch."""
        direction = self.direction / np.linalg.norm(self.direction)
        offsets = pattern.cells - self.start
        along = offsets @ direction
        misses = np.einsum("ij,ij->i", offsets, offsets) - along**2  # squared distances from the ray
        near = np.flatnonzero((misses < (0.5 if lattice.is_fcc else 0.75)) & (along > 0))
        if lattice.is_fcc:
            distances = along[near] - np.sqrt(0.5 - misses[near])
        else:
            slopes = np.where(np.abs(direction) < 1e-9, 1e-9, direction)
            middles, halves = offsets[near] / slopes, 0.5 / np.abs(slopes)
            entries, exits = (middles - halves).max(axis=1), (middles + halves).min(axis=1)
            distances = np.where(entries <= exits, entries, np.inf)
        if not np.isfinite(distances).any():
            return None
        first = near[distances.argmin()]
        axes = np.eye(3, dtype=np.int64)
        steps = np.array(lattice.offsets, np.int64) if lattice.is_fcc else np.vstack([axes, -axes])
        step = steps[(steps @ (distances.min() * direction - offsets[first])).argmax()]
        return Hit(vector(pattern.cells[first]), vector(pattern.cells[first] + step))

    def meet(self, axis: int, level: int, lattice: Lattice) -> Vector | None:
        """The site of a plane that is nearest to where the ray crosses it."""
        rise, gap = self.direction[axis] / np.linalg.norm(self.direction), level - self.start[axis]
        if rise * gap <= 0 or abs(gap) > REACH * abs(rise):
            return None
        point = self.start + self.direction * gap / self.direction[axis]
        point[axis] = level
        return _rounded(point, lattice, axis)


def nearest_site(place: Array, world: World) -> Vector:
    """Of the world's lattice. On a torus it wraps round; walls do not count."""
    lattice = world.rule.lattice
    site = np.array(_rounded(place * (1, 1, not lattice.flat), lattice), np.int64)
    return vector(site % np.array(world.space.sides, np.int64) if world.space.wraps else site)


def _rounded(point: Array, lattice: Lattice, fixed_axis: int | None = None) -> Vector:
    """On FCC, an odd site gives way along the axis on which it fits worst."""
    site = np.floor(point + 0.5)
    if lattice.is_fcc and site.sum(dtype=float) % 2:
        errors = point - site + TIE_BREAK
        worst = np.where(np.arange(3, dtype=np.int64) == fixed_axis, -1, np.abs(errors)).argmax()
        site[worst] += np.copysign(1, errors[worst])
    return vector(site)


def mirrored(sites: Iterable[Vector] | Array, mirrors: Mapping[int, int]) -> Pattern:
    """With their images. `mirrors` gives, for each axis, twice the mirror's position, so it may lie between sites."""
    cells = Pattern(sites).cells
    for axis, twice in mirrors.items():
        images = cells.copy()
        images[:, axis] = twice - cells[:, axis]
        cells = np.vstack([cells, images])
    return Pattern(cells)


def with_cells(scenario: Scenario, cells: Pattern) -> Scenario:
    """Those that are free sites of its world join the last part that is no barrier."""
    world, parts = scenario.world, list(scenario.parts)
    new = cells.where(world.space.holds(cells.cells) & world.rule.lattice.holds(cells.cells)) - scenario.pattern
    if living := [index for index, part in enumerate(parts) if not part.barrier]:
        parts[living[-1]] = parts[living[-1]]._replace(pattern=parts[living[-1]].pattern | new)
    else:
        parts.append(Part("Drawn", new))
    return reseeded(scenario, parts)


def without_cells(scenario: Scenario, cells: Pattern) -> Scenario:
    """Barriers are spared."""
    return reseeded(scenario, [p if p.barrier else p._replace(pattern=p.pattern - cells) for p in scenario.parts])


def from_generation(scenario: Scenario, pattern: Pattern, generation: int) -> Scenario:
    """The scenario that starts from one of its own generations. Barriers that still stand stay barriers."""
    barriers = [part for part in scenario.parts if part.barrier and part.pattern <= pattern]
    rest = pattern - Pattern.union(part.pattern for part in barriers)
    return reseeded(scenario, [Part(f"Generation {generation}", rest), *barriers])


def reseeded(scenario: Scenario, parts: Iterable[Part]) -> Scenario:
    return replace(scenario.without_story(), parts=tuple(parts))
