"""Every group of symmetries that a finite pattern can have on a lattice.

A group is one of the 33 point groups of the cube, about a centre. Two are the same if moving or turning the lattice
takes one to the other. Centres are in half sites, so that (1, 1, 1) is the corner shared by eight cells.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product

import numpy as np

from .errors import LifeError
from .lattices import SYMMETRIES, Array, Lattice, Symmetry, Vector, vector

# Schoenflies's names, each with symmetries that generate it: where they send x, y and z, with capitals for negatives.
# A `d` after a dot marks a group that stands diagonally to the axes, and `dd` one whose own axis is a diagonal.
_GENERATORS = {
    "C1": "", "Cs": "Xyz", "Cs.d": "yxz", "C2": "XYz", "C2.dd": "yxZ", "Ci": "XYZ", "C3": "yzx",
    "C2v": "Xyz xYz", "C2v.d": "yxz XYz", "C2v.dd": "yxz xyZ", "C4": "Yxz", "S4": "YxZ",
    "C2h": "XYz xyZ", "C2h.dd": "yxZ XYZ", "D2": "XYz xYZ", "D2.d": "XYz yxZ",
    "C3v": "yzx yxz", "D3": "yzx YXZ", "S6": "yzx XYZ",
    "C4v": "Yxz Xyz", "C4h": "Yxz xyZ", "D4": "Yxz xYZ", "D2d": "YxZ xYZ", "D2d.d": "YxZ Xyz",
    "D2h": "Xyz xYz xyZ", "D2h.d": "yxz XYz xyZ", "T": "yzx XYz", "D3d": "yzx yxz XYZ",
    "D4h": "Yxz Xyz xyZ", "Th": "yzx Xyz", "Td": "yzx YxZ", "O": "yzx Yxz", "Oh": "yzx Yxz Xyz",
}  # fmt: skip
_CENTRES: dict[str, Vector] = {
    "cell": (0, 0, 0), "face-x": (1, 0, 0), "face-y": (0, 1, 0), "face-z": (0, 0, 1),
    "edge-z": (1, 1, 0), "edge-y": (1, 0, 1), "edge-x": (0, 1, 1), "corner": (1, 1, 1),
}  # fmt: skip
# Half the sites of FCC are holes, and they have faces, edges and corners too.
_FCC_CENTRES = {"hole" if name == "cell" else f"hole-{name}": (x, y, z + 2)
                for name, (x, y, z) in _CENTRES.items()}  # fmt: skip

SETS = {"any": "Every symmetry group of the lattice in turn", "polar": "Every group that one glider can have, in turn"}


@dataclass(frozen=True)
class Group:
    """Each of `symmetries` acts about `centre`."""

    name: str
    lattice: Lattice
    centre: Vector
    symmetries: frozenset[Symmetry] = field(repr=False)

    @cached_property
    def matrices(self) -> Array:
        return np.array(sorted(self.symmetries), np.int64)

    @property
    def is_polar(self) -> bool:
        """Whether it leaves some direction as it is, along which a glider could travel."""
        return bool(self.matrices.sum(axis=0, dtype=np.int64)[: 2 if self.lattice.flat else 3].any())

    def from_centre(self, sites: Array) -> Array:
        """(n, 3) sites as seen from the centre, in half sites."""
        offsets: Array = 2 * sites - np.array(self.centre, np.int64)
        return offsets

    def images(self, sites: Array) -> Array:
        """[symmetry, site, axis]: where each symmetry sends each of (n, 3) sites."""
        images: Array = (self.from_centre(sites) @ self.matrices.swapaxes(1, 2) + self.centre) >> 1
        return images


@cache
def groups(lattice: Lattice) -> tuple[Group, ...]:
    """The smallest first. Soups are numbered by this order."""
    centres = _CENTRES | _FCC_CENTRES if lattice.is_fcc else _CENTRES
    found = []
    for name, generators in _GENERATORS.items():
        symmetries = _generated(generators)
        if not symmetries <= set(lattice.symmetries):
            continue
        seen: set[Vector] = set()
        for place, centre in centres.items():
            group = Group(f"{name}-{place}", lattice, centre, symmetries)
            if centre not in seen and _keeps_lattice(group):
                found.append(group)
                seen |= _like_centres(group)
    return tuple(found)


@cache
def chosen_groups(text: str, lattice: Lattice) -> tuple[Group, ...]:
    """The groups in a list with commas. `C4v` means that point group about every centre; see also `SETS`."""
    chosen: list[Group] = []
    for word in text.lower().replace(" ", "").split(","):
        matches = [
            group
            for group in groups(lattice)
            if word in ("any", group.name.lower(), group.name.lower().partition("-")[0])
            or (word == "polar" and group.is_polar)
        ]
        if not matches:
            raise LifeError(f'This lattice has no symmetry "{word:.40}". `life3d survey RULE --groups` lists them')
        chosen += matches
    return tuple(dict.fromkeys(chosen))


def _generated(generators: str) -> frozenset[Symmetry]:
    axes = np.eye(3, dtype=np.int64)
    rows = dict(zip("xyzXYZ", [*axes, *-axes], strict=True))
    matrices = [np.array([rows[letter] for letter in word], np.int64) for word in generators.split()]
    found, newest = set(), {SYMMETRIES[0]}
    while newest:
        found |= newest
        products = ((matrix @ symmetry).tolist() for matrix in matrices for symmetry in newest)
        newest = {(vector(x), vector(y), vector(z)) for x, y, z in products} - found
    return frozenset(found)


def _keeps_lattice(group: Group) -> bool:
    if group.lattice.flat and group.centre[2]:
        return False
    moves = np.asarray(group.centre - group.matrices @ group.centre, np.int64)  # of the origin, in half sites
    return not (moves & 1).any() and bool(group.lattice.holds(moves >> 1).all())


def _like_centres(group: Group) -> set[Vector]:
    """The centres that give the same group: along its axis or in its mirror, and after turns that leave it alone."""
    slides = np.array(list(product(range(-2, 3), repeat=3)), np.int64)
    slides = slides[(slides @ group.matrices == slides).all(axis=(0, 2))]
    turns = np.array(group.lattice.symmetries, np.int64)
    turned = turns[:, None] @ group.matrices @ turns.swapaxes(1, 2)[:, None]
    digits = 3 ** np.arange(9, dtype=np.int64)
    same = np.isin(turned.reshape(len(turns), -1, 9) @ digits, group.matrices.reshape(-1, 9) @ digits).all(axis=1)
    centres = np.asarray((slides + group.centre) @ turns[same], np.int64).reshape(-1, 3)
    reduced = centres & 1
    if group.lattice.is_fcc:
        reduced[:, 2] += 2 * ((centres >> 1).sum(axis=1, dtype=np.int64) & 1)
    return set(map(vector, reduced.tolist()))
