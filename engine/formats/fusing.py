"""Cells as one closed, 2-manifold surface, in which cells that are neighbours hold together."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..analysis.clusters import connected_components
from ..errors import LifeError
from ..jobs import Job, finish
from ..lattices import CUBIC, FCC, Array, Lattice
from ..packing import Packing, among, firsts
from ..pattern import Pattern

MAX_CELLS = 1_000_000
MAX_SPAN = 50_000  # sites; beyond it, the 32-bit floats of meshes and STL would merge a joint's vertices
JOINT, JOINTS = 0.25, (0.05, 0.45)
_TIP = 0.1  # how far a dodecahedron's tip draws back from another that it would touch

# Octant k of a lattice corner lies on the high side of axis a if bit a of k is set.
# A corner's occupancy has bit k set if that octant holds a cell.
_OCTANTS = np.arange(8, dtype=np.int64)[:, None] >> np.arange(3, dtype=np.int64) & 1
_FILLED = (np.arange(256, dtype=np.int64)[:, None] >> np.arange(8, dtype=np.int64) & 1).astype(bool)


class Solid(NamedTuple):
    """Each row of `faces` runs anticlockwise seen from outside. A triangle repeats its third vertex."""

    vertices: Array
    faces: Array
    owners: Array  # for each face, the row of its cell in the pattern
    pieces: int

    @property
    def triangles(self) -> Array:
        quads = self.faces[self.faces[:, 2] != self.faces[:, 3]]
        return np.concatenate([self.faces[:, :3], quads[:, [0, 2, 3]]])


def fuse(pattern: Pattern, lattice: Lattice = CUBIC, joint: float = JOINT) -> Solid:
    return finish(fusing(pattern, lattice, joint))


def fusing(pattern: Pattern, lattice: Lattice = CUBIC, joint: float = JOINT) -> Job[Solid]:
    """The union of cubes of side 1 + `joint`, or on FCC of rhombic dodecahedra, which need no joint."""
    check(len(pattern))
    if not JOINTS[0] <= round(joint, 6) <= JOINTS[1]:
        raise LifeError(f"A joint is from {JOINTS[0]} to {JOINTS[1]} of a cell, not {joint}")
    low, high = pattern.bounds
    if max(int(b) - int(a) for a, b in zip(low, high, strict=True)) > MAX_SPAN:
        raise LifeError(f"Cells can be fused up to {MAX_SPAN:,} sites apart, and these lie further")
    if lattice.is_fcc and not lattice.holds(pattern.cells - pattern.cells[0]).all():
        raise LifeError("These cells are not all on one FCC lattice")
    columns = pattern.cells.T.astype(np.int64)
    return _dodecahedra_job(columns) if lattice.is_fcc else _cubes_job(columns, joint / 2)


def check(cells: int) -> None:
    if not cells:
        raise LifeError("There are no cells to fuse")
    if cells > MAX_CELLS:
        raise LifeError(f"At most {MAX_CELLS:,} cells can be fused, and these are {cells:,}")


def _index_corners(keys: Array, steps: Array) -> tuple[Array, Array]:
    """The sorted keys that are a step from some cell, and for each step and cell, the place among them."""
    reached = (keys + steps[:, None]).ravel()
    order = reached.argsort(kind="stable")  # merges the sorted stretches
    ordered = reached[order]
    new = firsts(ordered)
    places = np.empty(len(reached), np.int32)
    places[order] = new.cumsum(dtype=np.int32) - 1
    return ordered[new], places.reshape(len(steps), -1)


def _count_pieces(places: Array) -> int:
    """How many groups the cells form by sharing corners."""
    cells = np.arange(places.shape[1], dtype=np.int32)
    holder = np.empty(places.max() + 1, np.int32)
    holder[places] = cells
    others = holder[places]
    apart = others != cells
    labels = connected_components(len(cells), np.broadcast_to(cells, others.shape)[apart], others[apart])
    return int(np.count_nonzero(np.bincount(labels)))


def _compact(faces: Array, count: int) -> tuple[Array, Array]:
    """Which of `count` possible vertices are used, and the faces in terms of those alone."""
    used = np.zeros(count, bool)
    used[faces] = True
    return np.flatnonzero(used), (used.cumsum(dtype=np.int32) - 1)[faces]


def _cubes_job(columns: Array, margin: float) -> Job[Solid]:
    """Growing the cubes turns each lattice corner into a small cube, and each edge into a thin bar.

    The surface is tiled by their sides and the cells' own. A corner's eight vertices stay apart
    only along the axes on which faces look both ways, so a lone cell still has just six faces.
    """
    packing = Packing(columns, (1,))
    corners, places = _index_corners(packing.pack(columns), (1 - _OCTANTS) @ packing.strides)
    yield 0.2
    occupancies, cells = np.zeros(len(corners), np.uint8), np.zeros((8, len(corners)), np.int32)
    for octant, place in enumerate(places):
        occupancies[place] |= 1 << octant
        cells[octant, place] = np.arange(len(place), dtype=np.int64)
    onward = np.zeros((3, len(corners)), np.int32)  # the next corner along each axis, where a cell's edge leads there
    for axis, octant in product(range(3), range(8)):
        if octant >> axis & 1:
            onward[axis, places[octant]] = places[octant ^ 1 << axis]
    # For each occupancy and axis, whether a face looks up the axis, and whether one looks down it.
    exposed = _FILLED[:, :, None] & ~_FILLED[:, np.arange(8, dtype=np.int64)[:, None] ^ (1, 2, 4)]
    up, down = ((exposed & (side == _OCTANTS)).any(axis=1) for side in (0, 1))
    splits = ((up & down) @ (1, 2, 4)).astype(np.uint8)[occupancies]

    faces, owners = [], []
    for step, (axis, side, long_u, long_v) in enumerate(product(range(3), *[(0, 1)] * 3)):
        yield 0.25 + 0.5 * step / 24
        u, v = (axis + 1) % 3, (axis + 2) % 3
        beside = _FILLED & (_OCTANTS[:, u] >= long_u) & (_OCTANTS[:, v] >= long_v)
        shows = beside.any(axis=1) & ~(beside & (_OCTANTS[:, axis] == side)).any(axis=1)
        start = np.flatnonzero(shows[occupancies])
        ring = []
        for far_u, far_v in ((0, 0), (1, 0), (1, 1), (0, 1))[:: 1 if side else -1]:
            corner = onward[u][start] if far_u and long_u else start
            corner = onward[v][corner] if far_v and long_v else corner
            vertex = side << axis | (far_u ^ long_u) << u | (far_v ^ long_v) << v
            ring.append(corner.astype(np.int32) * 8 + (splits[corner] & vertex))
        repeats = np.array([ring[k] == ring[k - 1] for k in range(4)], bool)
        faced = np.flatnonzero(repeats.sum(axis=0, dtype=np.uint8) < 2)
        turns = (repeats[:, faced].argmax(axis=0)[:, None] + np.arange(1, 5, dtype=np.int64)) % 4  # a repeat goes last
        faces.append(np.array(ring, np.int32)[turns, faced[:, None]])
        owners.append(cells[beside.argmax(axis=1)[occupancies[start[faced]]], start[faced]])
    used, numbered = _compact(np.concatenate(faces), 8 * len(corners))
    yield 0.8
    signs = np.where((up & down)[:, None], 2 * _OCTANTS - 1, (up * 1 - down)[:, None])
    offsets = (
        (margin * signs - 0.5).reshape(-1, 3).take(occupancies[used >> 3].astype(np.intp) * 8 + (used & 7), axis=0)
    )
    vertices = offsets + packing.unpack(corners[used >> 3]).T
    yield 0.9
    return Solid(vertices, numbered, np.concatenate(owners), _count_pieces(places))


def _dodecahedra_job(columns: Array) -> Job[Solid]:
    """Neighbours share a whole face. Only a tip, where six sites meet, can pinch the surface.

    It does so if two opposite sites differ from the other four, and then becomes two vertices.
    """
    packing = Packing(2 * columns, (2,))
    keys, tips = packing.pack(2 * columns), 2 * np.eye(3, dtype=np.int64)
    steps = np.concatenate([tips, -tips, 2 * _OCTANTS - 1])
    corners, places = _index_corners(keys, steps @ packing.strides)
    yield 0.3
    occupancies = np.zeros(len(corners), np.uint8)
    for tip in range(6):
        occupancies[places[tip]] |= 1 << tip
    pinched = np.full(64, -1, np.int8)  # the axis of the two sites
    for axis in range(3):
        pinched[[9 << axis, 63 ^ 9 << axis]] = axis
    axes = pinched[occupancies]

    faces, owners, number = [], [], steps.tolist().index
    for step, offset in enumerate(np.array(FCC.offsets, np.int64)):
        yield 0.3 + 0.5 * step / 12
        cells = np.flatnonzero(~among(keys + 2 * offset @ packing.strides, keys))
        a, b = np.diag(offset)[offset != 0]
        across = np.cross(a, b)
        ring = []
        # The short diagonal comes first, so that a face with a moved tip folds along it.
        for corner in (offset + across, 2 * a, offset - across, 2 * b):
            place = places[number(corner.tolist())][cells]
            high = np.append(offset - corner > 0, False)  # the side of the corner on which the face lies
            ring.append(2 * place + high[axes[place]])
        faces.append(np.stack(ring, axis=1))
        owners.append(cells)
    used, numbered = _compact(np.concatenate(faces), 2 * len(corners))
    vertices, axes = packing.unpack(corners[used >> 1]).T / 2, axes[used >> 1]
    moved = np.flatnonzero(axes >= 0)
    vertices[moved, axes[moved]] += _TIP * (2 * (used[moved] & 1) - 1)
    yield 0.9
    return Solid(vertices, numbered, np.concatenate(owners), _count_pieces(places[6:]))
