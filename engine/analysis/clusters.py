"""Which cells are near each other, for many generations at once.

The cells are packed into sorted keys, by generation, then x, y and z. Those of one *line*, which differ only along
the last axis, then lie side by side. Each cell is linked to the next in its own line, and to the first within reach
in each nearby line, which a search of the keys finds. That misses some near pairs, but never a cluster: the cell
that was missed lies further along its line, and makes a link of its own, back to this line or along that one.
The clusters are the connected components of the links.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from ..lattices import Array
from ..packing import Packing
from ..spaces import Space
from .groups import Cells

# Reaches: the most by which two cells may differ on each axis.
TOUCHING = 1
SHARING = 2  # cells further apart than this have no neighbour in common

_FEW_CELLS = 1000  # are simply searched
# In a crowd, a table with an entry for every site is quicker than searching: twice as quick for a 60^3 soup.
_TABLE_MAX_SITES_PER_CELL = 200
# A few cells search all their lines in one call, which halved the time for a 6^3 soup. Many would only waste memory.
_SEARCHES_AT_ONCE = 20_000
# More cells merge their links two lines at a time. All 25 lines at once took 400 MB for a crystal of 250,000 cells.
_MERGED_AT_ONCE = 50_000


def clusters(cells: Cells, reach: int, space: Space, joined: Array | None = None) -> Array:
    """A label for each cell, from 0, shared with the cells of its generation that are within `reach`.

    Cells that have the same label in `joined` share one too.
    """
    labels = np.arange(len(cells.when), dtype=np.int64) if joined is None else joined
    if not len(labels):
        return labels
    points, point_labels = np.vstack([cells.when, cells.columns]), labels
    if space.wraps:
        points, point_labels = _with_copies_past_seams(points, labels, reach, space)
    packing = Packing(points, (reach,))
    keys = packing.pack(points)
    order = keys.argsort(kind="stable")
    keys, point_labels = keys[order] - keys[order[0]], point_labels[order]
    offsets, lengths = _stretches_in_reach(packing)
    index_from = _key_finder(keys)
    at_once = len(offsets) if len(keys) <= _MERGED_AT_ONCE else 2
    for first in range(0, len(offsets), at_once):
        lines = slice(first, first + at_once)
        links = _links(keys, point_labels, offsets[lines], lengths[lines], index_from)
        merged = connected_components(int(labels.max()) + 1, *links)
        labels, point_labels = merged[labels], merged[point_labels]
    return labels


def merge_labels(labels: Array, a: Array, b: Array) -> Array:
    """New labels from 0, after each label in `a` has been made one with its partner in `b`."""
    merged: Array = connected_components(int(labels.max()) + 1, a, b)[labels]
    return merged


def connected_components(count: int, a: Array, b: Array) -> Array:
    """Labels 0, 1, 2, ... for `count` things, equal where the links from `a` to `b` join them.

    This is union-find on all links at once: each round hangs one end's root under the other's.
    """
    parents = np.arange(count, dtype=np.int64)
    under_lower = True
    while len(open_links := np.flatnonzero(a != b)):
        a, b = a[open_links], b[open_links]
        low, high = np.minimum(a, b), np.maximum(a, b)
        # A root takes only one parent in a round. If the direction never changed, a hub could need a round a link.
        if under_lower:
            parents[high] = low
        else:
            parents[low] = high
        under_lower = not under_lower
        while not np.array_equal(grandparents := parents[parents], parents):
            parents = grandparents
        a, b = parents[a], parents[b]
    is_root = parents == np.arange(count, dtype=np.int64)
    labels: Array = (np.cumsum(is_root, dtype=np.int64) - 1)[parents]
    return labels


def _with_copies_past_seams(points: Array, labels: Array, reach: int, torus: Space) -> tuple[Array, Array]:
    """Each point near a low face is repeated beyond the opposite one, with its label. Row 0 is the generation."""
    for axis, side in enumerate(torus.sides, start=1):
        if side != 1:
            near = np.flatnonzero(points[axis] < reach)
            copies = points[:, near]
            copies[axis] += side
            points, labels = np.hstack([points, copies]), np.append(labels, labels[near])
    return points, labels


def _links(
    keys: Array, labels: Array, offsets: Array, lengths: Array, index_from: Callable[[Array], Array]
) -> tuple[Array, Array]:
    """The labels at the two ends of each link that the sorted keys make in some nearby lines."""
    padded = np.append(keys, np.iinfo(np.int64).max)  # for searches that pass the last key
    at_once = max(1, _SEARCHES_AT_ONCE // len(keys))
    a, b = [], []
    for first in range(0, len(offsets), at_once):
        lines = slice(first, first + at_once)
        stretch_starts = keys + offsets[lines, None]  # [line, cell]
        found = index_from(stretch_starts)
        in_reach = np.flatnonzero(padded.take(found) - stretch_starts <= lengths[lines, None])
        a.append(labels.take(in_reach % len(keys) if at_once > 1 else in_reach))
        b.append(labels.take(found.take(in_reach)))
    return np.concatenate(a), np.concatenate(b)


def _stretches_in_reach(packing: Packing) -> tuple[Array, Array]:
    """For each nearby line, where a cell looks for a link: from its own key plus an offset, for a length of keys."""
    reach, (_, x_stride, y_stride, z_stride) = packing.reach, packing.strides
    in_one_plane = packing.shape[3] == 2 * reach + 1
    across, along = ([x_stride], y_stride) if in_one_plane else ([x_stride, y_stride], z_stride)
    lines = np.array(list(product(range(-reach, reach + 1), repeat=len(across))), np.int64) @ across
    # In its own line it looks ahead, in an earlier line behind, and in a later line both ways.
    offsets = np.where(lines == 0, along, lines - reach * along)
    lengths = np.where(lines > 0, 2 * reach, reach - 1).astype(np.int64) * along
    return offsets, lengths


def _key_finder(keys: Array) -> Callable[[Array], Array]:
    """A function that gives the index of the first of the sorted keys at or after each site. They start at 0."""
    if len(keys) <= _FEW_CELLS:
        return keys.searchsorted
    if keys[-1] >= _TABLE_MAX_SITES_PER_CELL * len(keys):
        return lambda sites: np.array([_merged_indices(keys, line) for line in sites], np.int64)
    table = np.arange(len(keys) + 1, dtype=np.int32).repeat(np.diff(keys, prepend=-1, append=keys[-1] + 1))
    return lambda sites: table.take(sites, mode="clip")


def _merged_indices(keys: Array, sites: Array) -> Array:
    """`keys.searchsorted(sites)`, for sorted sites. The stable sort merges the two, in under half the time."""
    is_site = np.concatenate([sites, keys]).argsort(kind="stable") < len(sites)
    indices: Array = np.flatnonzero(is_site) - np.arange(len(sites), dtype=np.int64)
    return indices
