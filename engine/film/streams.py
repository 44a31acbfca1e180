"""The streams of a run: lanes along which one glider follows another, as from a gun."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ..analysis.clusters import SHARING, clusters
from ..analysis.groups import Cells
from ..analysis.kinds import Behaviour
from ..lattices import Array
from ..spaces import UNBOUNDED
from .table import Table

_LEAST_GLIDERS = 4  # in a lane
_MOST_GLIDERS = 200  # that are compared: those nearest to what stays
_LANE_RADIUS = 1.2  # sites by which a glider's middle may wobble
_LINES = np.array([way for way in product((-1, 0, 1), repeat=3) if way > (0, 0, 0)], float)
_LINES /= np.linalg.norm(_LINES, axis=1, keepdims=True)


class Streams(NamedTuple):
    lines: Array  # a unit vector for each axis or diagonal that has a stream, one way or both
    spacing: float  # sites from one glider to the next


def streams(table: Table) -> Streams:
    """As the last generation shows them. A run that was not classified has none, nor has one in which all glides."""
    rows = table.rows(table.generations)
    gliding = table.kind[rows] == Behaviour.GLIDER
    if gliding.all() or not gliding.any():
        return Streams(np.empty((0, 3)), 0.0)
    middles = _middles(table.site[rows[gliding]])
    distances = np.linalg.norm(middles - table.site[rows[~gliding]].mean(axis=0), axis=1)
    middles = middles[distances.argsort()[:_MOST_GLIDERS]]
    ways = middles[:, None] - middles
    along = np.abs(ways @ _LINES.T)  # [glider, glider, line]
    in_lane = (ways**2).sum(axis=2, keepdims=True, dtype=float) - along**2 < _LANE_RADIUS**2
    in_stream = np.count_nonzero(in_lane, axis=1) >= _LEAST_GLIDERS  # [glider, line]
    gaps = np.where(in_lane & (along > SHARING), along, np.inf).min(axis=1)[in_stream]
    return Streams(_LINES[in_stream.any(axis=0)], float(np.median(gaps)) if len(gaps) else 0.0)


def _middles(sites: Array) -> Array:
    """Of each cluster but the small ones, which are sparks."""
    cells = Cells(sites.T.astype(np.int64), np.ones(len(sites), np.uint8), np.zeros(len(sites), np.int64))
    labels = clusters(cells, SHARING, UNBOUNDED)
    sizes = np.bincount(labels)
    middles: Array = np.transpose([np.bincount(labels, weights=column) for column in sites.T]) / sizes[:, None]
    return middles[4 * sizes > np.median(sizes[labels])]
