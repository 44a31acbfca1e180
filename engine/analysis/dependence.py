"""Which cells need each other to take their next step.

A cell *acts on* its own site and, while it is alive, on its neighbours'. All the cells that act on a site are put
in one group if the site is occupied, or if a cell is about to be born there. That is not yet enough: on its own, a
group might cause a birth that its neighbours now crowd out. So all that act on such a site are joined too, again
and again until there is no such site left.
"""

from typing import NamedTuple

import numpy as np

from ..lattices import Array
from ..packing import Packing, firsts
from ..world import World
from .clusters import merge_labels
from .groups import Cells


class _Actions(NamedTuple):
    """Cell `cell[i]` acts on site `site[i]`. Sites are numbered from 0, each generation's apart, and are in order."""

    cell: Array
    site: Array
    first_cell: Array  # for each site, one of the cells that act on it
    own_site: Array  # for each cell
    earlier_site: Array  # for each cell, its site a generation earlier; -1 if nothing acted on that


def dependent_groups(cells: Cells, world: World, links: tuple[Array, Array] | None = None) -> Array:
    """Labels for the smallest groups that take their next step alone exactly as they do together.

    Given several generations, a cell also joins those it came from. `links` are more pairs of cells to join.
    """
    actions = _actions(cells, world)
    causes_birth = np.zeros(len(world.rule.lattice.offsets) + 2, bool)  # by the number of cells that act on a site
    causes_birth[list(world.rule.birth)] = True

    children = np.flatnonzero(actions.earlier_site >= 0)
    a, b = children, actions.first_cell[actions.earlier_site[children]]
    if links:
        a, b = np.append(links[0], a), np.append(links[1], b)

    binding = causes_birth.take(np.bincount(actions.site), mode="clip")  # for each site, whether it joins its cells
    binding[actions.own_site] = True
    joined_a, joined_b = _links_at(binding, actions)
    labels = merge_labels(np.arange(len(cells.when), dtype=np.int64), np.append(a, joined_a), np.append(b, joined_b))
    while (crowded_out := _births_crowded_out(actions, labels, ~binding, causes_birth)).any():
        binding |= crowded_out
        a, b = _links_at(crowded_out, actions)
        labels = merge_labels(labels, labels[a], labels[b])
    return labels


def _actions(cells: Cells, world: World) -> _Actions:
    steps = np.array([(0, 0, 0), *world.rule.lattice.offsets], np.int64)
    around = (cells.columns[:, :, None] + steps.T[:, None, :]).reshape(3, -1)  # each cell's site, then its neighbours
    if world.space.wraps:
        around %= np.array(world.space.sides, np.int64)[:, None]
    points = np.vstack([cells.when.repeat(len(steps)), around])
    packing = Packing(points, (1,))
    keys = packing.pack(points)

    is_alive, is_own_site = cells.states == 1, ~steps.any(axis=1)
    acting = np.flatnonzero((is_alive[:, None] | is_own_site).ravel() & world.space.holds(around.T))
    acting = acting[keys[acting].argsort(kind="stable")]
    is_new_site = firsts(keys[acting])
    cell, site_keys = acting // len(steps), keys[acting[is_new_site]]

    own_keys = keys[:: len(steps)]
    earlier_keys = own_keys - packing.strides[0]
    nearest = site_keys.searchsorted(earlier_keys)
    return _Actions(
        cell=cell,
        site=np.cumsum(is_new_site, dtype=np.int64) - 1,
        first_cell=cell[is_new_site],
        own_site=site_keys.searchsorted(own_keys),
        earlier_site=np.where(site_keys.take(nearest, mode="clip") == earlier_keys, nearest, -1),
    )


def _links_at(sites: Array, actions: _Actions) -> tuple[Array, Array]:
    """Pairs of cells that join all those acting on each site for which `sites` is true."""
    rows = np.flatnonzero(sites[actions.site])
    return actions.cell[rows], actions.first_cell[actions.site[rows]]


def _births_crowded_out(actions: _Actions, labels: Array, candidates: Array, causes_birth: Array) -> Array:
    """For each site, whether it is one of the `candidates` and some group alone would cause a birth there."""
    rows = np.flatnonzero(candidates[actions.site])
    pairs = np.sort(actions.site[rows] * len(labels) + labels[actions.cell[rows]])  # (site, group) as one number
    starts = np.flatnonzero(firsts(pairs))
    neighbours = np.diff(starts, append=len(pairs))
    fertile_pairs = pairs[starts[causes_birth.take(neighbours, mode="clip")]]
    crowded_out = np.zeros(len(candidates), bool)
    crowded_out[fertile_pairs // len(labels)] = True
    return crowded_out
