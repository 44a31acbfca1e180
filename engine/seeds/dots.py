"""Pictures and solids as dots, for gliders to build. The dots stand upright: x is rightward and z up, seen from -Y."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from ..errors import LifeError
from ..jobs import Job
from ..lattices import CUBIC, SQUARE, Array
from .voxels import voxelising

PARTS_OF_A_SOLID = {
    "silhouette": "Its whole shape as seen from the front, one dot deep",
    "outline": "The edge of that shape",
    "surface": "Its skin, in three dimensions",
    "volume": "All of its inside",
}
MOST_COLOURS = 12
_COVERED = 0.35  # of a dot's square; under a half, so that thin strokes stay whole
_FLAT = 0.35  # a solid whose height is under this share of its depth lies on its back, as a text object does
_LEAST_CONTRAST = 0.08
_SAME_COLOUR = 0.1  # colours nearer than this are one
_FINE = 4  # samples along a dot's side, by which a silhouette's coverage is measured
_STANDING_UP = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)], float)


class Dots(NamedTuple):
    """Point p lies at `origin + axes @ p` in its source. `colours` are sRGB from 0 to 1, one for each point."""

    points: Array
    origin: Array
    axes: Array
    colours: Array | None = None

    @property
    def places(self) -> Array:
        places: Array = self.origin + self.points @ self.axes.T
        return places


def from_picture(pixels: Array, across: int) -> Dots:
    """`pixels` is [row from the bottom, column, sRGB and alpha]. The figure gets `across` dots along its longer side.

    The figure is what is opaque or, in a picture with no transparency, what differs from the colour of its border.
    """
    figure = _figure(pixels)
    rows, columns = (np.flatnonzero(figure.any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        raise LifeError("The image is one colour, so it shows nothing to build")
    cropped = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    figure, colours = figure[cropped], pixels[cropped]
    colour_sums = [_shrunk(colours[..., channel] * figure, across) for channel in range(3)]
    sums = np.dstack([_shrunk(figure, across), *colour_sums])
    z, x = np.nonzero(sums[..., 0] >= min(_COVERED, sums[..., 0].max() / 2))
    points = np.column_stack([x, np.zeros(len(x), np.int64), z]).astype(np.int64)
    return Dots(points, np.zeros(3), np.eye(3), sums[z, x, 1:] / sums[z, x, :1])


def from_solid_job(triangles: Array, across: int, part: str) -> Job[Dots]:
    """`part` is one of `PARTS_OF_A_SOLID`. The solid gets `across` dots along its longest side."""
    _, depth, height = np.ptp(triangles.reshape(-1, 3), axis=0)
    turn = _STANDING_UP if height < _FLAT * depth else np.eye(3)
    if part in ("surface", "volume"):
        voxels = yield from voxelising(triangles @ turn.T, across, CUBIC)
        points = np.argwhere((voxels.shell() if part == "surface" else voxels).mask).astype(np.int64)
        return Dots(points, voxels.origin @ turn, turn.T * voxels.pitch)
    lying = _STANDING_UP.T @ turn
    voxels = yield from voxelising(triangles @ lying.T, across * _FINE, SQUARE)
    coverage = _shrunk(voxels.mask.astype(np.float32), across)
    mask = coverage >= min(_COVERED, coverage.max() / 2)
    if part == "outline":
        mask = voxels._replace(mask=mask).shell().mask
    sides = np.divide(voxels.mask.shape, mask.shape) * voxels.pitch
    middle = (triangles @ lying[2]).mean()
    origin = voxels.origin + (sides - voxels.pitch) / 2 + (0, 0, middle)
    points = np.argwhere(mask)[:, [0, 2, 1]].astype(np.int64)
    return Dots(points, origin @ lying, turn.T * sides[[0, 0, 1]])


def colour_groups(colours: Array) -> tuple[Array, Array]:
    """A number for each colour, and the few colours that those stand for. The commonest colours are kept exactly."""
    distinct, of_dot, counts = np.unique(colours.round(2), axis=0, return_inverse=True, return_counts=True)
    distances = np.full((1, len(distinct)), 9, float)
    chosen: list[int] = []
    while len(chosen) < MOST_COLOURS and (errors := distances.min(axis=0)).max() > _SAME_COLOUR:
        chosen.append(int((errors * np.sqrt(counts) * (errors > _SAME_COLOUR)).argmax()))
        distances = np.vstack([distances, np.linalg.norm(distinct - distinct[chosen[-1]], axis=1)])
    return distances[1:].argmin(axis=0)[of_dot.ravel()], distinct[chosen]


def _figure(pixels: Array) -> Array:
    if pixels[..., 3].min() < 0.5:
        opaque: Array = pixels[..., 3] >= 0.5
        return opaque
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])[:, :3]
    differences = (np.abs(pixels[..., channel] - usual) for channel, usual in enumerate(np.median(border, axis=0)))
    contrast = reduce(np.maximum, differences)  # a channel at a time, since numpy is slow along a short axis
    standing_out: Array = contrast > max(_LEAST_CONTRAST, contrast.max() / 3)
    return standing_out


def _shrunk(values: Array, across: int) -> Array:
    """The mean of each of `across` squares along the longer of the first two axes. Pixel art keeps its own pixels."""
    side = max(1, max(values.shape[:2]) / across)
    for axis in (1, 0):  # along the rows first, which lie together in memory
        edges = (
            np.linspace(0, values.shape[axis], max(1, round(values.shape[axis] / side)) + 1).round().astype(np.int64)
        )
        sums = np.add.reduceat(values, edges[:-1], axis=axis, dtype=np.float32)
        values = (sums.swapaxes(axis, -1) / np.diff(edges)).swapaxes(axis, -1)
    return values
