"""Telling how a mesh was transformed, from its vertices' sites and positions. Matrices are 4 by 4."""

import numpy as np

from ..lattices import Array

ANCHORS = 4  # a corner of a box, and its neighbours along X, Y and Z
_ROW = 256  # sites
_SLACK, _ROUNDING = 0.05, 1e-5  # of a site, and of a coordinate


def with_anchors(sites: Array, size: int) -> Array:
    """`size` rows, the first of them the sites, and then the anchors of a box around those.

    A wide box tells the turn and the scale more exactly than a small one.
    """
    low, high = (_extreme(end, sites) if len(sites) else np.zeros(3) for end in (np.minimum, np.maximum))
    anchors = low - 0.5 + np.vstack([np.zeros(3), np.diag(high - low + 1.0)])
    return np.concatenate([sites, np.zeros((size - len(sites), 3), np.float32), anchors], dtype=np.float32)


def _extreme(end: np.ufunc, sites: Array) -> Array:
    """On each axis. numpy is many times quicker over long rows, so many sites are first made into one."""
    whole = len(sites) // _ROW * _ROW
    rows = sites[:whole].reshape(-1, 3 * _ROW)
    extreme: Array = end.reduce(np.vstack([end.reduce(rows).reshape(-1, 3), sites[whole:]]) if whole else sites)
    return extreme


def from_anchors(sites: Array, positions: Array) -> Array:
    """The map that took the four anchors from their sites to their positions."""
    axes = (positions[1:] - positions[0]).T / (np.diag(sites[1:]) - sites[0])
    return _matrix(axes, positions[0] - axes @ sites[0])


def fit(sites: Array, positions: Array) -> Array:
    """The map that best takes any sites to their positions. Across a flat set, it keeps to the scale along it."""
    centre, spread = sites.mean(axis=0), sites - sites.mean(axis=0)
    axes = np.linalg.lstsq(spread, positions - positions.mean(axis=0), rcond=None)[0].T
    left, scales, right = np.linalg.svd(axes)
    if (rank := np.linalg.matrix_rank(spread)) < 3:
        scales[rank:] = scales[:rank].mean() if rank else 1
        left[:, 2] *= np.sign(np.linalg.det(left @ right))
        axes = left * scales @ right
    return _matrix(axes, positions.mean(axis=0) - axes @ centre)


def moved(points: Array, matrix: Array) -> Array:
    if np.array_equal(matrix, np.eye(4)):
        return points
    result: Array = points @ matrix[:3, :3].T + matrix[:3, 3]
    return result


def agree(sites: Array, positions: Array, matrix: Array) -> bool:
    """Whether all have moved as a matrix says."""
    scale = np.linalg.norm(matrix[:3, :3], axis=0).mean()
    slack = _SLACK * scale + _ROUNDING * np.abs(positions).max(initial=0)
    return bool(np.abs(moved(sites, matrix) - positions).max(initial=0) <= slack)


def _matrix(axes: Array, shift: Array) -> Array:
    return np.vstack([np.column_stack([axes, shift]), (0, 0, 0, 1)])
