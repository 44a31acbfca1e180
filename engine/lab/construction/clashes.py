"""Which standing dots a reaction would disturb, or be disturbed by, and when.

Dots stand on a grid, all alike and in the same phase. A reaction may come very close to one, and even share
neighbours with it, so long as every site fares as it would with each on its own. Where dots are one site apart, a site
can touch several, and then that must hold whichever of them are there.
"""

from itertools import product

import numpy as np

from ...lattices import Array
from ...packing import Packing
from ...rules import Rule
from ..bodies import Body
from .dots import Reaction, timed_cells

_ALIVE = 32  # a site's type is its number of live neighbours, plus this if it is alive


def can_stand(dot: Body, pitch: int, rule: Rule) -> bool:
    """Whether dots leave each other alone at this pitch, whichever of them are there."""
    cells = timed_cells(list(dot.phases), 0)
    return bool(np.ptp(cells[:, 1:], axis=0).max() + 1 < pitch) and not len(_clashes(cells, dot, pitch, rule, True))


def reaction_clashes(reaction: Reaction, pitch: int) -> Array:
    """Rows of generation, x, y and z: the reaction clashes then with a dot so many places from its own."""
    return _clashes(reaction.cells, reaction.dot, pitch, reaction.hit.world.rule, True)


def flight_clashes(reaction: Reaction, glider: Body, pitch: int) -> Array:
    """Likewise for one glider's last `pitch` periods before the start. Further back, they repeat."""
    laps = np.arange(-pitch * reaction.dot.period, 0, dtype=np.int64)
    cells = timed_cells(list(glider.phases), 0) + laps[:, None, None] * (glider.period, *glider.displacement)
    return _clashes(cells.reshape(-1, 4), reaction.dot, pitch, reaction.hit.world.rule, False)


def _halo(cells: Array, rule: Rule) -> tuple[Array, Array]:
    """For timed cells, the timed sites that they hold or touch, as columns, and the type of each."""
    packing = Packing(cells.T, (1,))
    keys = packing.pack(cells.T)
    steps = np.array(rule.lattice.offsets, np.int64) @ packing.strides[1:]
    sites, counts = np.unique(np.append(keys, keys[:, None] + steps), return_counts=True)
    counts[sites.searchsorted(keys)] += _ALIVE - 1
    return packing.unpack(sites), counts.astype(np.int64)


def _clashes(cells: Array, dot: Body, pitch: int, rule: Rule, holds_own_dot: bool) -> Array:
    sites, types = _halo(cells, rule)
    dot_sites, dot_types = _halo(timed_cells(list(dot.phases), 0), rule)
    corner = dot_sites[1:].min(axis=1, keepdims=True)
    around_dot = np.zeros((dot.period, *[2 * pitch] * 3), np.int64)
    around_dot[dot_sites[0], *(dot_sites[1:] - corner)] = dot_types

    # On each axis a site may touch the dot in whose square of the grid it lies, and the one before.
    squares, within = np.divmod(sites[1:] - corner, pitch)
    overlaps = np.ptp(dot_sites[1:], axis=1) >= pitch
    backs = np.array(list(product(*(range(1 + overlap) for overlap in overlaps))), np.int64)[:, :, None]
    places = squares - backs  # [dot, axis, site]
    theirs = around_dot[sites[0] % dot.period, *(within + backs * pitch).swapaxes(0, 1)]  # [dot, site]
    if holds_own_dot:
        theirs *= places.any(axis=1)
    which, where = np.nonzero(theirs)
    others = theirs[:, where]
    others[which, np.arange(len(which), dtype=np.int64)] = 0
    clashing = _fares_otherwise(types[where], theirs[which, where], others, rule)
    which, where = which[clashing], where[clashing]
    return np.column_stack([sites[0, where], places[which, :, where]])


def _fares_otherwise(ours: Array, theirs: Array, others: Array, rule: Rule) -> Array:
    """For sites of two types, whether the two interfere, with any choice of the `others` added.

    Sets of neighbour counts are held as bits.
    """
    birth, survive = (np.int64(sum(1 << count for count in counts)) for counts in (rule.birth, rule.survive))

    def living_counts(types: Array) -> Array:
        return np.where(types >= _ALIVE, survive, birth)

    ours_lives, theirs_lives = ((living_counts(types) >> types % _ALIVE) & 1 for types in (ours, theirs))
    possible = np.int64(1) << (ours % _ALIVE + theirs % _ALIVE)
    for counts in others:
        possible |= possible << counts
    living = living_counts(ours | theirs)
    wrong = possible & np.where(ours_lives | theirs_lives, ~living, living)
    differs: Array = (wrong | (ours_lives & theirs_lives) | (ours & theirs & _ALIVE)) != 0
    return differs
