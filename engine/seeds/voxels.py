"""Triangles into cells."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np

from ..batch import joined_ranges
from ..errors import LifeError
from ..jobs import Job, finish, subtask
from ..lattices import CUBIC, Array, Lattice
from ..packing import firsts, group_numbers
from ..pattern import Pattern
from ..world import check_budget
from .soups import soup_grid

MAX_RESOLUTION = 512
MAX_CROSSINGS = 30_000_000  # of rays and triangles, along one axis
_BATCH = 1 << 19  # about the most crossings that are found at once


class Voxels(NamedTuple):
    """The centre of site (x, y, z) of the mask lies at `origin + pitch * (x, y, z)` among the triangles."""

    mask: Array
    origin: Array
    pitch: float
    lattice: Lattice

    def shell(self, thickness: int = 1) -> "Voxels":
        """Only the sites within `thickness` of the outside."""
        core = self.mask
        for _ in range(min(thickness, max(core.shape))):
            core = ~grown(~core, 2 if self.lattice.flat else 3, beyond=True)
        return self._replace(mask=self.mask & ~core)

    def pattern(self, density: float = 1.0, seed: int = 0, budget: float = inf) -> Pattern:
        """Each site of the lattice in the mask, alive with probability `density`. At most `budget` of them."""
        grid = soup_grid(self.mask.shape, density, seed, self.lattice) & self.mask
        check_budget(int(np.count_nonzero(grid)), budget)
        return Pattern.from_grid(grid)


def voxelise(triangles: Array, resolution: int, lattice: Lattice = CUBIC, depth: int = 1) -> Voxels:
    """The inside of an (n, 3, 3) array of triangles, with `resolution` sites along its longest side.

    Small holes, overlaps and flipped faces do no harm, and parts thinner than a site are kept.
    A flat shape is made `depth` sites deep. The square lattice takes the outline seen from above.
    """
    return finish(voxelising(triangles, resolution, lattice, depth))


def voxelising(triangles: Array, resolution: int, lattice: Lattice = CUBIC, depth: int = 1) -> Job[Voxels]:
    """`voxelise` as a job."""
    if not (1 <= resolution <= MAX_RESOLUTION and 1 <= depth <= MAX_RESOLUTION):
        raise LifeError(f"The resolution and the depth are from 1 to {MAX_RESOLUTION}")
    voxels = yield from _filled_job(triangles, empty_voxels(triangles, resolution, lattice))
    mask, origin, pitch, _ = voxels
    if lattice.flat or not min(mask.shape) == 1 < max(mask.shape):
        return voxels
    axis = int(np.argmin(mask.shape))
    return Voxels(mask.repeat(depth, axis), origin - np.eye(3)[axis] * pitch * (depth - 1) / 2, pitch, lattice)


def empty_voxels(triangles: Array, resolution: int, lattice: Lattice = CUBIC) -> Voxels:
    """The box of sites around some triangles."""
    low, high = _bounds(triangles, lattice)
    pitch = float((high - low).max()) / resolution or 1.0
    shape = np.maximum(np.round((high - low) / pitch), 1).astype(np.int64)
    return Voxels(np.zeros(shape, bool), (low + high - pitch * (shape - 1)) / 2, pitch, lattice)


def voxelise_in_place_job(triangles: Array, lattice: Lattice) -> Job[Voxels]:
    """Like `voxelising`, for triangles in the coordinates of sites. The origin is a site of the lattice."""
    low, high = _bounds(triangles, lattice)
    origin = np.floor(low / 2) * 2
    shape = np.ceil(high) + 1 - origin
    if shape.max() > MAX_RESOLUTION:
        raise LifeError(f"The shape is {shape.max():,.0f} sites across, and the limit is {MAX_RESOLUTION}")
    return (yield from _filled_job(triangles, Voxels(np.zeros(shape.astype(np.int64), bool), origin, 1.0, lattice)))


def _bounds(triangles: Array, lattice: Lattice) -> tuple[Array, Array]:
    """The least and greatest coordinate on each axis."""
    triangles = np.asarray(triangles, dtype=None)
    if triangles.shape[1:] != (3, 3) or not len(triangles) or not np.isfinite(triangles).all():
        raise LifeError("The shape needs faces, with finite coordinates")
    axes = [triangles[..., axis] * (axis < 2 or not lattice.flat) for axis in range(3)]
    return np.array([axis.min() for axis in axes], float), np.array([axis.max() for axis in axes], float)


def _filled_job(triangles: Array, box: Voxels) -> Job[Voxels]:
    mask = yield from mask_on_job(triangles, box)
    if not mask.any():
        raise LifeError("The shape is too thin to hold a cell at this resolution")
    return box._replace(mask=mask)


def mask_on_job(triangles: Array, box: Voxels) -> Job[Array]:
    """Which sites of a box that holds the triangles are inside them. There may be none."""
    points = np.array(np.transpose(triangles), float, order="C")  # indexed [axis, corner, triangle]
    points[2] *= not box.lattice.flat
    points = (points - box.origin[:, None, None]) / box.pitch
    votes, skin = np.zeros(box.mask.shape, np.int8), np.zeros(box.mask.shape, bool)
    for axis in range(3):
        order = [(axis + 1) % 3, (axis + 2) % 3, axis]
        voting = _ray_votes_job(points[order], votes.transpose(order), skin.transpose(order))
        yield from subtask(voting, axis / 3.3, (axis + 1) / 3.3)
    mask: Array = votes > 0
    mask |= skin & ~grown(mask, 3, beyond=False)
    return mask


def _ray_votes_job(points: Array, votes: Array, skin: Array) -> Job[None]:
    """Send a ray along each line of the last axis. It votes on which sites are inside, and marks what it hits."""
    _, height, length = votes.shape
    found, total = [np.empty(0, np.int64)], 0
    for done, triangles in _batches(points):
        u, v, w, entering = _crossings(triangles)
        if (total := total + len(u)) > MAX_CROSSINGS:
            raise LifeError("The shape has too many layers of faces for this resolution")
        u, v = u.clip(0, len(votes) - 1), v.clip(0, height - 1)
        skin[u, v, np.round(w).astype(np.int64).clip(0, length - 1)] = True
        found.append(((u * height + v) * (length + 1) + np.ceil(w).astype(np.int64).clip(0, length)) * 2 + entering)
        yield 0.7 * done
    sorted_hits = np.sort(np.concatenate(found))
    places, signs = sorted_hits >> 1, (sorted_hits & 1) * 2 - 1
    rays = places // (length + 1)
    starts = np.flatnonzero(firsts(rays))
    hits, winding = np.diff(starts, append=len(rays)), np.cumsum(signs, dtype=np.int64)
    winding -= (winding - signs)[starts].repeat(hits)
    # Winding is right for overlapping parts, and parity for flipped faces. A ray through a hole abstains.
    balanced, holed = winding[starts + hits - 1] == 0, hits % 2 == 1
    inside = np.where(balanced.repeat(hits), winding != 0, winding % 2 == 1) & ~holed.repeat(hits)
    lengths = np.diff(places, prepend=0, append=len(votes) * height * (length + 1))
    lines = (np.append(False, inside) * 2 - 1).astype(np.int8).repeat(lengths).reshape(-1, length + 1)
    lines[rays[starts[holed]]] = 0
    # Plane by plane, in the order of the votes' memory: across it, the sum takes many times as long.
    order = np.argsort(votes.strides[1:])[::-1]
    for row, plane in enumerate(lines.reshape(len(votes), height, -1)[..., :-1]):
        votes[row].transpose(order)[...] += np.ascontiguousarray(plane.transpose(order))
        if row % 32 == 0:
            yield 0.7 + 0.3 * row / len(votes)


def _batches(points: Array) -> Iterator[tuple[float, Array]]:
    """The triangles that a ray may hit, a few at a time, with the share of them done."""
    rows, columns = (np.ceil(axis.max(axis=0)) - np.ceil(axis.min(axis=0)) for axis in points[:2])
    chosen = np.flatnonzero(rows * columns)
    work = np.cumsum((rows * columns)[chosen] + 4, dtype=float)
    for start, stop in pairwise([*np.flatnonzero(firsts(work // _BATCH)).tolist(), len(chosen)]):
        yield work[stop - 1] / work[-1], points.take(chosen[start:stop], axis=2)


def _crossings(points: Array) -> tuple[Array, Array, Array, Array]:
    """The u and v of each ray that hits, the depth w of the hit, and which way the face looks.

    Spans are half open, and an edge is computed alike for both its faces, so no ray slips between two.
    """
    (du, dv), (eu, ev) = points[:2, 1] - points[:2, 0], points[:2, 2] - points[:2, 0]
    low, middle, high = np.take_along_axis(points, points[0].argsort(axis=0)[None], axis=1).swapaxes(0, 1)
    triangle, u = _whole_numbers(low[0], high[0])
    low, middle, high = (corner.take(triangle, axis=1) for corner in (low, middle, high))
    before = u < middle[0]
    edges: list[tuple[Any, Any]] = [(low, high), (np.where(before, low, middle), np.where(before, middle, high))]
    (v0, w0), (v1, w1) = (a[1:] + (b[1:] - a[1:]) * ((u - a[0]) / (b[0] - a[0])) for a, b in edges)
    row, v = _whole_numbers(np.minimum(v0, v1), np.maximum(v0, v1))
    w = w0[row] + (w1 - w0)[row] * (v - v0[row]) / (v1 - v0)[row]
    return u[row], v, w, (du * ev > dv * eu)[triangle[row]]


def _whole_numbers(low: Array, high: Array) -> tuple[Array, Array]:
    """Each i and n with low[i] <= n < high[i]."""
    start = np.ceil(low).astype(np.int64)
    counts = np.ceil(high).astype(np.int64) - start
    return group_numbers(counts), joined_ranges(start, counts)


def grown(mask: Array, axes: int, beyond: bool) -> Array:
    """With every site that touches one of the mask. Sites outside the array count as `beyond`."""
    for axis in range(axes):
        old, mask = mask.swapaxes(0, axis), mask.copy()
        new = mask.swapaxes(0, axis)
        new[1:] |= old[:-1]
        new[:-1] |= old[1:]
        new[[0, -1]] |= beyond
    return mask
