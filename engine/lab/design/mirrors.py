"""The symmetries that a design is tried with. Each makes the search smaller, and may leave out the answer.

Here a symmetry is a 4 x 4 matrix that acts on (x, y, z, 1), so that it holds both a turn and a shift.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ...analysis.orientations import symmetry_matrices
from ...lattices import Array, Lattice, Vector, vector
from ...pattern import Pattern
from ...symmetry_groups import Group


@dataclass(frozen=True, eq=False)
class Mirrors:
    """Each of `group` leaves every phase as it is. `glide` makes of each phase the one that is half a period on."""

    name: str
    group: Array
    middle: Vector = (0, 0, 0)  # the group's centre, rounded down
    glide: Array | None = None

    @staticmethod
    def about(centre: Array, turns: Array, name: str) -> "Mirrors":
        """The centre is in half sites."""
        group = [_symmetry(turn, (centre - turn @ centre) // 2) for turn in turns]
        return Mirrors(name, np.array(group, np.int64), vector(centre >> 1))

    @property
    def order(self) -> int:
        """By how many times they cut down the unknowns."""
        return len(self.group) * (1 if self.glide is None else 2)

    def keep(self, pattern: Pattern) -> bool:
        return all(Pattern(moved(pattern.cells, symmetry)) == pattern for symmetry in self.group)


def moved(cells: Array, symmetry: Array) -> Array:
    images: Array = cells @ symmetry[:3, :3].T + symmetry[:3, 3]
    return images


def orientations(group: Group, displacement: Vector, boxes: list[Vector]) -> Iterator[Mirrors]:
    """The different ways to set the group in some boxes, so that it keeps an object on its course."""
    turns, travel = symmetry_matrices(group.lattice), np.array(displacement, np.int64)
    sides, centre = np.array(boxes, np.int64).T, np.array(group.centre, np.int64)
    harmless = turns[(turns @ travel == travel).all(axis=1) & (abs(turns) @ sides == sides).all(axis=(1, 2))]

    def form(turn: Array) -> frozenset[bytes]:
        return _as_set(Mirrors.about((turn @ centre) & 1, turn @ group.matrices @ turn.T, "").group)

    seen: set[frozenset[bytes]] = set()
    for turn in turns:
        matrices = turn @ group.matrices @ turn.T
        if (matrices @ travel == travel).all() and form(turn) not in seen:
            seen.update(map(form, harmless @ turn))
            mirrors = Mirrors.about(turn @ centre, matrices, group.name)
            yield mirrors
            # One site along the group's axis, a box meets the FCC lattice in another way.
            free = [axis for axis in np.eye(3, dtype=np.int64) if (matrices @ axis == axis).all()]
            if group.lattice.is_fcc and free:
                yield replace(mirrors, middle=vector(free[0] + mirrors.middle))


def symmetries_of(patterns: Sequence[Pattern], groups: Sequence[Group]) -> list[Mirrors]:
    """The ways to set one of the groups about the first pattern's middle so that it keeps them all, largest first.

    The pattern settles the centre, so only the point group counts.
    """
    turns, (low, high) = symmetry_matrices(groups[0].lattice), np.array(patterns[0].bounds, np.int64)
    centre = low + high
    fits = (centre - turns @ centre) % 2 == 0
    own = [turn for turn in turns[fits.all(axis=1)] if all(map(Mirrors.about(centre, turn[None], "").keep, patterns))]
    kept = _as_set(np.array(own, np.int64))
    found: dict[frozenset[bytes], Mirrors] = {}
    for group, turn in product(groups, turns):
        matrices = turn @ group.matrices @ turn.T
        if (members := _as_set(matrices)) <= kept:
            found.setdefault(members, Mirrors.about(centre, matrices, group.name.partition("-")[0]))
    return sorted(found.values(), key=lambda mirrors: -mirrors.order)


def glides(mirrors: Mirrors, displacement: Vector, lattice: Lattice) -> Iterator[Mirrors]:
    """The group with each glide that suits it: one that keeps the group, and done twice is a whole period."""
    travel, members = np.array(displacement, np.int64), _as_set(mirrors.group)
    back, seen = _symmetry(np.eye(3), -travel), set()
    for turn, nudge in product(symmetry_matrices(lattice), product((0, 1), repeat=3)):
        glide = _symmetry(turn, travel // 2 + nudge + mirrors.middle - turn @ mirrors.middle)
        if (
            np.array_equal(turn @ travel, travel)
            and lattice.holds(glide[None, :3, 3]).all()
            and (back @ glide @ glide).tobytes() in members
            and not (mirrors.group[:, :3, :3] == turn).all(axis=(1, 2)).any()  # or the period would be half as long
            and (images := _as_set(glide @ mirrors.group)) == _as_set(mirrors.group @ glide)
            and images not in seen
        ):
            seen.add(images)
            yield replace(mirrors, glide=glide)


def _symmetry(turn: Array, shift: Array) -> Array:
    symmetry = np.eye(4, dtype=np.int64)
    symmetry[:3, :3], symmetry[:3, 3] = turn, shift
    return symmetry


def _as_set(symmetries: Array) -> frozenset[bytes]:
    return frozenset(symmetry.tobytes() for symmetry in symmetries)
