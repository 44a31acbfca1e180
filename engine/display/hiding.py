"""Where cells fall on the page, and which of them can be seen."""

import numpy as np

from ..lattices import Array
from .shading import SOLID_VIEW

UNIT = 10  # of the page, to a site
# Rows: a step along x, y and z, to the right and down. They are whole numbers, which keeps a drawing short.
STEPS = np.round(UNIT * SOLID_VIEW[:2].T * (1, -1)).astype(np.int64)
NEARER = np.sign(SOLID_VIEW[2]).astype(np.int64)  # on each axis, the way towards the eye
RADIUS = 6.8  # of a sphere; neighbours on the FCC lattice nearly touch
_REACH = 10  # of any cell, from its middle
_LEEWAY = 0.75  # so that a cell is kept even if its visible corner falls between the samples
_SAMPLE = 0.4, 0.3  # within each square unit: on no line that a cube's edge can follow, so the thinnest slit has some


def open_faces(sites: Array) -> Array:
    """[cube, axis]: whether its near face is free of a neighbour. The sites count from 0."""
    filled = np.zeros(sites.max(axis=0) + 3, bool)
    filled[tuple(sites.T + 1)] = True
    return np.column_stack([~filled[tuple((sites + step).T + 1)] for step in np.diag(NEARER)])


def unhidden(sites: Array, spheres: bool) -> Array:
    """For cells from the farthest to the nearest, whether any of each is left to see once all are painted."""
    points = sites @ STEPS
    points -= points.min(axis=0) - _REACH
    width, height = points.max(axis=0) + _REACH + 1
    places, ranks = points @ (1, width), np.arange(len(sites), dtype=np.int32)
    nearest = np.zeros(width * height, np.int32)
    for offset in _footprint(spheres, 0) @ (1, width):
        nearest[places + offset] = np.maximum(nearest[places + offset], ranks)
    shows = np.zeros(len(sites), bool)
    for offset in _footprint(spheres, _LEEWAY) @ (1, width):
        shows |= nearest[places + offset] <= ranks
    return shows


def _footprint(spheres: bool, leeway: float) -> Array:
    """The points that a cell covers, from its middle. A cube's outline has a pair of sides for each axis."""
    points = np.indices((2 * _REACH + 1,) * 2, np.int64).reshape(2, -1).T - _REACH
    samples = points + _SAMPLE
    if spheres:
        inside = np.hypot(*samples.T) <= RADIUS + leeway
    else:
        normals = STEPS[:, ::-1] * (1, -1) / np.hypot(*STEPS.T)[:, None]
        inside = (abs(samples @ normals.T) <= abs(STEPS @ normals.T).sum(axis=0, dtype=float) / 2 + leeway).all(axis=1)
    covered: Array = points[inside]
    return covered
