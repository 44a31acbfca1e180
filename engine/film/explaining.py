"""What a film needs in order to explain a run: the colours of fates, a site worth explaining, and exploded layers."""

import numpy as np

from ..analysis.kinds import Behaviour
from ..fates import Fate
from ..lattices import Array, Vector, vector
from ..pattern import Pattern
from ..region import Region
from ..world import World
from .table import Header, Table

# Fates borrow the ramp of kinds, which has seven flat colours: green, blue, red, yellow and purple here.
KIND_OF_FATE = {
    Fate.SURVIVES: Behaviour.PERIOD_3,
    Fate.LONELY: Behaviour.STILL,
    Fate.CROWDED: Behaviour.ACTIVE,
    Fate.BORN: Behaviour.PERIOD_4_TO_7,
    Fate.DECAYS: Behaviour.GLIDER,
}
_WATCHED = 8  # generations in which a site should have something to show
_CANDIDATES = 2000


def tone_of(fate: Fate) -> float:
    """Its place on the ramp of kinds."""
    return (KIND_OF_FATE[fate] + 0.5) / Behaviour.BARRIER


def telling_site(table: Table, generation: int) -> Vector:
    """One that is about to be born, and then changes often. Failing that, one that dies, or any live one.

    Of equals, the one nearest to the middle of the cells.
    """
    history, living = table.history, table.rows(generation)
    living = living[table.kind[living] != Behaviour.BARRIER]
    middle = table.site[living].mean(axis=0) + table.origin if len(living) else np.array(table.origin, float)
    choices = (
        history.sites[(history.births == generation + 1)],
        history.sites[(history.deaths == generation + 1) & (generation < history.generations)],
        table.site[living].astype(np.int64) + table.origin,
        history.sites,
    )
    sites = next((each for each in choices if len(each)), np.array([table.origin], np.int64))
    sites = sites[np.argsort(((sites - middle) ** 2).sum(axis=1, dtype=float), kind="stable")[:_CANDIDATES]]
    return vector(sites[_changes(table, sites, generation).argmax()])


def _changes(table: Table, sites: Array, generation: int) -> Array:
    """In how many of the next few generations each site is born or dies."""
    history, counts = table.history, np.zeros(len(sites), np.int64)
    for moment in range(generation + 1, min(generation + _WATCHED, history.generations) + 1):
        changed = set(Pattern(history.sites[(history.births == moment) | (history.deaths == moment)]) & Pattern(sites))
        counts += np.array([site in changed for site in map(vector, sites)], bool)
    return counts


def steps_to_neighbours(table: Table, world: World, site: Vector) -> Array:
    """One for each live neighbour of a site, in each of the first few generations in which it has any."""
    history, offsets = table.history, np.array(world.rule.lattice.offsets, np.int64)
    near = np.flatnonzero((np.abs(history.sites - site) <= 1).all(axis=1))
    near = near[(history.sites[near, None] - site == offsets).all(axis=2).any(axis=1)]
    end = history.births[near].min(initial=history.generations) + _WATCHED
    shown = (np.minimum(history.deaths[near], end) - history.births[near]).clip(0)
    steps: Array = (history.sites[near] - site).repeat(shown, axis=0).astype(float)
    return steps


def sites_beyond(region: Region) -> Array:
    """Those within a region's box that touch it and are no part of it: where only its walls prevent a birth."""
    near = np.pad(region.mask, 1)
    for axis in range(3):
        near = near | np.roll(near, 1, axis) | np.roll(near, -1, axis)
    return np.argwhere(near[1:-1, 1:-1, 1:-1] & ~region.mask).astype(np.int64)


def exploding(table: Table, axis: int, gap: float) -> Array:
    """The 4 x 4 matrix that opens a gap of so many sites between layers. The run's lowest layer stays where it is."""
    matrix = np.eye(4)
    matrix[axis, axis], matrix[axis, 3] = 1 + gap, -gap * table.index[Header.LOW + axis]
    return matrix
