"""Every offset at which two patterns affect each other's next step, found without stepping them.

What becomes of a site depends only on its state and its number of live neighbours. So each pattern is reduced to its
*halo*: the sites that it holds or touches, each with a *type* that stands for those two facts. A table says which
two types *clash* if they fall on one site. Each clashing pair of sites, one from each halo, gives one offset.
"""

from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np

from ...lattices import Array, Vector
from ...packing import Packing, group_numbers, unravel
from ...pattern import Pattern
from ...rules import Rule

_COUNTS = 27  # a site has 0 to 26 live neighbours
_EMPTY, _ALIVE, _DECAYING = range(3)  # all stages of decay block a site alike
_PAIRS_AT_ONCE = 2_000_000  # which bounds an array of offsets to 16 MB


class Halo(NamedTuple):
    sites: Array  # [site, axis]
    types: Array  # `_COUNTS` times the site's state, plus its number of live neighbours


class Contacts(NamedTuple):
    """Row i is the halo `phases[i]` of the other body, turned by matrix `turns[i]`, then moved by `offsets[:, i]`."""

    turns: Array
    phases: Array
    offsets: Array


def halo_of(pattern: Pattern, rule: Rule) -> Halo:
    neighbours = (pattern.cells[pattern.states == _ALIVE, None] + rule.lattice.offsets).reshape(-1, 3)
    columns = np.concatenate([pattern.cells, neighbours]).T
    packing = Packing(columns)
    keys, site_of_column = np.unique(packing.pack(columns), return_inverse=True)
    shares_of_type = np.append(_COUNTS * np.minimum(pattern.states, _DECAYING), np.ones(len(neighbours)))
    return Halo(packing.unpack(keys).T, np.bincount(site_of_column, shares_of_type).astype(np.int64))


def offset_box(a_halos: list[Halo], b_halos: list[Halo], rule: Rule) -> Vector:
    """The shape of a box that holds every offset at which a halo of each list can overlap, however they are turned."""
    side = _extent(a_halos) + _extent(b_halos) + 1
    return side, side, 1 if rule.lattice.flat else side


def _extent(halos: list[Halo]) -> int:
    return int(np.ptp(np.concatenate([halo.sites for halo in halos]), axis=0).max())


def contacts(halo: Halo, others: list[Halo], matrices: Array, box: Vector, rule: Rule) -> Contacts:
    """Each placing of one of the `others`, turned by one of the `matrices`, that affects `halo` or is affected by it.

    Many pairs of sites give the same offset, so offsets are marked in a grid [matrix, other, x, y, z] of boxes.
    """
    other_sites, other_types = (np.concatenate(column) for column in zip(*others, strict=True))
    turned = matrices @ other_sites.T  # [matrix, axis, site]
    least_offsets = halo.sites.min(axis=0) - turned.max(axis=2)  # [matrix, axis]: the corner of each box

    # The offset is our site less theirs, so its index in the grid is a term for ours plus a term for theirs.
    strides = np.array([box[1] * box[2], box[2], 1], np.int64)
    phase_of_site = group_numbers([len(other.types) for other in others])
    box_numbers = np.arange(len(matrices), dtype=np.int64)[:, None] * len(others) + phase_of_site
    our_terms = halo.sites @ strides
    their_terms = box_numbers * prod(box) - strides @ turned - (least_offsets @ strides)[:, None]

    grid = np.zeros(len(matrices) * len(others) * prod(box), bool)
    for site_type in np.unique(halo.types):
        ours = our_terms[halo.types == site_type]
        theirs = their_terms[:, _clashes(rule)[site_type, other_types]].ravel()
        for some in np.array_split(ours, 1 + len(ours) * len(theirs) // _PAIRS_AT_ONCE):
            grid[some[:, None] + theirs] = True
    marked = unravel(np.flatnonzero(grid), (len(matrices), len(others), *box))
    turns, phases, places = marked[0], marked[1], marked[2:]
    return Contacts(turns, phases, places + least_offsets.T[:, turns])


@cache
def _clashes(rule: Rule) -> Array:
    """[type, type]: whether a site fares otherwise under both patterns than under each on its own."""
    states, counts = np.divmod(np.arange(3 * _COUNTS, dtype=np.int64), _COUNTS)

    def lives_next(state: Array, count: Array) -> Array:
        survives = (state == _ALIVE) & np.isin(count, list(rule.survive))
        lives: Array = survives | ((state == _EMPTY) & np.isin(count, list(rule.birth)))
        return lives

    occupied, lives_apart = states != _EMPTY, lives_next(states, counts)
    cells_apart = lives_apart[:, None].astype(np.int64) + lives_apart  # 2 if both would put a cell there
    cells_together = lives_next(np.maximum.outer(states, states), np.add.outer(counts, counts))
    clashes: Array = (cells_together != cells_apart) | np.outer(occupied, occupied)
    if rule.states > 2:  # one pattern's birth cannot take the place of the other's dying cell
        clashes |= np.outer(occupied, lives_apart) | np.outer(lives_apart, occupied)
    return clashes
