"""Shapes as cells, at a resolution that keeps them legible."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..analysis.clusters import connected_components
from ..batch import joined_ranges
from ..errors import LifeError
from ..jobs import Job, subtask
from ..lattices import Array, Lattice, cubic
from ..packing import group_numbers
from .voxels import Voxels, empty_voxels, grown, mask_on_job

FACES = cubic("001")
MAX_CELLS, MAX_SITES = 500_000, 30_000_000
_RESOLUTIONS = (48, 64, 80, 96, 128, 160, 200, 256, 320, 400, 500)
_FEW_CELLS = 7_000  # with fewer, letters are crude
_MANY_CELLS, _MANY_SITES = 40_000, 8_000_000  # past either, the resolution is raised no further
_MANY_TRIANGLES = 500_000  # a scan or a sculpt, whose edges would take seconds to draw
_EDGE_BATCH = 2_000  # triangles
_JOINT = 2  # sites by which a hairline reaches into the stroke that it leaves
_STOUT = 0.985  # the share of a legible shape that lies in strokes two sites wide or more
_DEPTH = 4  # sites, for a shape that is thinner


class _Trial(NamedTuple):
    resolution: int
    pieces: int
    is_legible: bool


def pieces(mask: Array, lattice: Lattice = FACES) -> Array:
    """For each site of `np.argwhere(mask)`, a number from 0 that it shares with all that neighbours join it to."""
    sites = np.argwhere(mask) + 1
    rows = np.full(np.array(mask.shape, np.int64) + 2, -1, np.int64)
    rows[tuple(sites.T)] = own = np.arange(len(sites), dtype=np.int64)
    beside = np.stack([rows[tuple((sites + step).T)] for step in lattice.offsets if tuple(step) > (0, 0, 0)])
    joined = connected_components(len(sites), np.broadcast_to(own, beside.shape)[beside >= 0], beside[beside >= 0])
    labels: Array = np.unique(joined, return_inverse=True)[1]
    return labels


def logo_job(shapes: Sequence[Array], resolution: int = 0) -> Job[list[Voxels]]:
    """The inside of each array of triangles, all on one lattice. A `resolution` of 0 is chosen from the shapes.

    Flat shapes get some depth, and where they overlap, the later covers the earlier, as in a drawing.
    """
    together = np.concatenate(shapes)
    if not np.ptp(together, axis=(0, 1)).any():
        raise LifeError("The shape has no size")
    resolution = resolution or (yield from subtask(_resolution_job(together), 0, 0.5))
    if (sites := empty_voxels(together, resolution).mask.size) > MAX_SITES:
        raise LifeError(f"The shape would span {sites:,} sites, and the limit is {MAX_SITES:,}. Lower the resolution")
    whole = yield from subtask(_sites_job(together, resolution), 0.5, 0.6)
    if (cells := np.count_nonzero(_deepened(whole).mask)) > MAX_CELLS:
        raise LifeError(f"The shape would have {cells:,} cells, and the limit is {MAX_CELLS:,}. Lower the resolution")
    found, free = [], np.ones(whole.mask.shape, bool)
    for done, triangles in enumerate(reversed(shapes)):
        start, stop = (0.6 + 0.4 * number / len(shapes) for number in (done, done + 1))
        mask = whole.mask if len(shapes) == 1 else (yield from subtask(mask_on_job(triangles, whole), start, stop))
        mask = _with_hairlines(whole._replace(mask=mask), triangles)
        if min(mask.shape) == 1 and (mask & free).any():
            mask, free = mask & free, free & ~mask
        found.append(_cropped(_deepened(whole._replace(mask=mask))))
    return found[::-1]


def _sites_job(triangles: Array, resolution: int) -> Job[Voxels]:
    """The mask may be empty, for a shape that is all hairlines."""
    empty = empty_voxels(triangles, resolution)
    return empty._replace(mask=(yield from mask_on_job(triangles, empty)))


def _with_hairlines(voxels: Voxels, triangles: Array) -> Array:
    """The mask, with the edges of the triangles drawn in wherever a stroke is too thin to be sure of its sites."""
    mask = voxels.mask
    if len(triangles) > _MANY_TRIANGLES:
        return mask
    edges = _drawn_edges((triangles - voxels.origin) / voxels.pitch, mask.shape)
    thin = (edges | mask) & ~grown(_stout_part(mask), 3, beyond=False)
    for _ in range(_JOINT):
        thin = grown(thin, 3, beyond=False)
    mended: Array = mask | (edges & thin)
    return mended


def _drawn_edges(triangles: Array, shape: tuple[int, ...]) -> Array:
    """Each edge as a line of sites that are joined by faces."""
    drawn = np.zeros(shape, bool)
    for first in range(0, len(triangles), _EDGE_BATCH):
        batch = triangles[first : first + _EDGE_BATCH]
        starts, spans = batch.reshape(-1, 3), (np.roll(batch, 1, axis=1) - batch).reshape(-1, 3)
        steps = np.abs(spans).max(axis=1).astype(np.int64) + 1
        edge, step = group_numbers(steps), joined_ranges(np.zeros_like(steps), steps)
        here, there = (
            np.round(starts[edge] + spans[edge] * (at / steps[edge])[:, None]).astype(np.int64)
            for at in (step, step + 1)
        )
        for axis in range(3):
            here[:, axis] = there[:, axis]
            drawn[tuple(here.clip(0, np.array(shape, np.int64) - 1).T)] = True
    return drawn


def _deepened(voxels: Voxels) -> Voxels:
    """A shape of a few layers, with the middle one repeated."""
    axis, layers = 2 - int(np.argmin(voxels.mask.shape[::-1])), min(voxels.mask.shape)
    if layers >= _DEPTH:
        return voxels
    repeats = 1 + (_DEPTH - layers) * (np.arange(layers, dtype=np.int64) == layers // 2)
    origin = voxels.origin - np.eye(3)[axis] * voxels.pitch * (_DEPTH - layers) / 2
    return voxels._replace(mask=voxels.mask.repeat(repeats, axis), origin=origin)


def _cropped(voxels: Voxels) -> Voxels:
    sites = np.argwhere(voxels.mask)
    if not len(sites):
        raise LifeError("The shape is too thin to hold a cell at this resolution")
    low, high = sites.min(axis=0), sites.max(axis=0) + 1
    mask = voxels.mask[tuple(map(slice, low, high))].copy()
    return voxels._replace(mask=mask, origin=voxels.origin + voxels.pitch * low)


def _resolution_job(triangles: Array) -> Job[int]:
    """The lowest that gives cells enough, stout strokes, and as many pieces as the next. Or else the highest."""
    last = _Trial(_RESOLUTIONS[0], 0, False)
    for number, resolution in enumerate(_RESOLUTIONS):
        start, stop = (step / len(_RESOLUTIONS) for step in (number, number + 1))
        mask = _deepened((yield from subtask(_sites_job(triangles, resolution), start, stop))).mask
        if (cells := np.count_nonzero(mask)) > _MANY_CELLS or mask.size > _MANY_SITES:
            break
        trial = _Trial(resolution, int(pieces(mask).max(initial=0)), bool(cells >= _FEW_CELLS) and _is_stout(mask))
        if last.is_legible and last.pieces == trial.pieces:
            break
        last = trial
    return last.resolution


def _is_stout(mask: Array) -> bool:
    return bool(np.count_nonzero(_stout_part(mask)) > _STOUT * np.count_nonzero(mask))


def _stout_part(mask: Array) -> Array:
    """The sites that lie in a cube of eight of the mask's, or in a square of four if it is flat."""
    kept = mask.copy()
    views = [kept.swapaxes(0, axis) for axis in range(3) if mask.shape[axis] > 1]
    for view in views:
        view[:-1] &= view[1:]
        view[-1] = False
    for view in views:
        view[1:] |= view[:-1]
    return kept
