"""Every way in which two bodies can meet, found without running any of them.

Two bodies interact in a generation if stepping them together differs from stepping them apart.
That depends only on the two neighbour counts at each site, so all the offsets at which it happens
can be listed at once. The offsets that one fly-by passes through lie on a line, and the first
of them is the encounter: the later ones cannot be reached from far apart.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from math import gcd, lcm, prod
from typing import NamedTuple

import numpy as np

from ...errors import LifeError
from ...jobs import Job
from ...lattices import Array, Lattice
from ...packing import Packing, firsts, group_numbers, unravel
from ...pattern import Pattern
from ...rules import Rule
from ..bodies import Body
from ..universes import Universes

MAX_PAIRINGS = 2 * 10**9  # of a site near one body with a site near the other, over all phases and orientations
MAX_OFFSETS = 10**8  # between their bounding boxes, likewise
MAX_ENCOUNTERS = 500_000  # before they are reduced by symmetry
GAP = 4  # empty planes between the two at the start of a collision


@dataclass(frozen=True, eq=False)
class Approaches:
    """Row i is `a` and `b`, turned by symmetry `turns[i]` and then moved by `offsets[i]`.

    With `a` at its generation `a_times[i]` and `b` at `b_times[i]`, the next step is the first in
    which they affect each other. `ways[i]` encounters are images of this one, itself included.
    """

    a: Body
    b: Body
    lattice: Lattice
    a_times: Array
    b_times: Array
    turns: Array
    offsets: Array
    ways: Array

    def __len__(self) -> int:
        return len(self.ways)

    def rows(self, which: slice | Array) -> Approaches:
        columns = self.a_times, self.b_times, self.turns, self.offsets, self.ways
        return Approaches(self.a, self.b, self.lattice, *(column[which] for column in columns))

    def apart(self, later: int | Array = 0) -> tuple[Universes, Universes]:
        """Each body alone, `later` generations on, as if it had met nothing. Universe i is row i."""
        b = self.b.during(self.b_times + later).turned(np.array(self.lattice.symmetries, np.int64)[self.turns])
        return self.a.during(self.a_times + later), b.shifted(self.offsets)

    def leads(self) -> tuple[Array, Array]:
        """How long before this the two were last `GAP` apart, and their largest population since."""
        matrices = np.array(self.lattice.symmetries, np.int64)[self.turns]
        leads, peaks = np.full(len(self), -1, np.int64), np.zeros(len(self), np.int64)
        a, b = Universes.listing(self.a.phases), Universes.listing(self.b.phases)
        a_centres, b_centres, back = (2 * a.low + a.sides - 1).T, (2 * b.low + b.sides - 1).T, 0
        while len(near := np.flatnonzero(leads < 0)):
            # Doubled, so that the centre of a box is a whole number.
            a_laps, i = np.divmod(self.a_times[near] - back, self.a.period)
            b_laps, j = np.divmod(self.b_times[near] - back, self.b.period)
            turned = matrices[near] @ (b_centres[j] + 2 * np.outer(b_laps, self.b.displacement))[:, :, None]
            between = turned[:, :, 0] + 2 * self.offsets[near] - a_centres[i]
            between -= 2 * np.outer(a_laps, self.a.displacement)
            gaps = abs(between) - a.sides.T[i] - (abs(matrices[near]) @ b.sides.T[j][:, :, None])[:, :, 0]
            peaks[near] = np.maximum(peaks[near], a.sizes[i] + b.sizes[j])
            leads[near[gaps.max(axis=1) >= 2 * GAP]] = back
            back += 1
        return leads, peaks


def approaching(a: Body, b: Body, rule: Rule) -> Job[Approaches]:
    """One encounter of each class under the lattice's symmetries, and under exchange if `b` is like `a`."""
    matrices = np.array(rule.lattice.symmetries, np.int64)
    forms: dict[bytes, int] = {}
    a_forms, b_forms = _forms(a, matrices, forms), _forms(b, matrices, forms)
    cycle = lcm(a.period, b.period)
    a_travel, b_travel = (np.array(body.displacement, np.int64) * (cycle // body.period) for body in (a, b))
    drifts = matrices @ b_travel - a_travel
    # An orientation that only repeats another's shapes, in whatever phase, adds nothing.
    turns = np.sort(np.unique(b_forms.min(axis=1), return_index=True)[1])
    turns = turns[drifts[turns].any(axis=1)]
    a_halos, b_halos = ([_halo(phase, rule) for phase in body.phases] for body in (a, b))
    pairings = len(turns) * prod(sum(len(halo.kinds) for halo in halos) for halos in (a_halos, b_halos))
    side = sum(
        int(np.ptp(np.concatenate([halo.sites for halo in halos]), axis=0).max()) for halos in (a_halos, b_halos)
    )
    shape = (side + 1, side + 1, 1 if rule.lattice.flat else side + 1)
    if pairings > MAX_PAIRINGS or len(turns) * a.period * b.period * prod(shape) > MAX_OFFSETS:
        raise LifeError("These two are too large, or their periods too long, to try every encounter between them")

    # times[i, j]: when in the joint cycle a is in phase i while b is in phase j, if b starts `lags[i, j]` ahead.
    times, lags = np.empty((2, a.period, b.period), np.int64)
    for lag in range(gcd(a.period, b.period)):
        clock = np.arange(cycle, dtype=np.int64)
        times[clock % a.period, (clock + lag) % b.period] = clock
        lags[clock % a.period, (clock + lag) % b.period] = lag

    found, count = [np.empty((6, 0), np.int64)], 0
    group = max(1, 4_000_000 * len(turns) // max(pairings, 1))
    for first in range(0, len(turns), group):
        chosen = turns[first : first + group]
        touches = []
        for i, halo in enumerate(a_halos):
            k, j, offsets = _touches(halo, b_halos, matrices[chosen], shape, rule)
            # Follow each back to its fly-by's line: b's offset at time 0, less whole cycles of drift.
            time, lag, drift = times[i, j], lags[i, j], drifts[chosen].T[:, k]
            line = offsets + np.outer(a.displacement, time // a.period)
            line -= (matrices[chosen] @ b.displacement).T[:, k] * ((time + lag) // b.period)
            cycles = (line * drift).sum(axis=0, dtype=np.int64) // (drift * drift).sum(axis=0, dtype=np.int64)
            touches.append(np.vstack([chosen[k], lag, line - cycles * drift, time + cycles * cycle]))
            yield (first + len(chosen) * (i + 1) / a.period) / len(turns)
        rows = np.concatenate(touches, axis=1)
        packing = Packing(rows)
        keys = np.sort(packing.pack(rows))
        rows = packing.unpack(keys[firsts(keys // packing.shape[-1])])
        turn, lag, line, time = rows[0], rows[1], rows[2:5], rows[5]
        i, j = time % a.period, (time + lag) % b.period
        offsets = line + (matrices @ b.displacement).T[:, turn] * ((time + lag) // b.period)
        found.append(np.vstack([i, j, turn, offsets - np.outer(a.displacement, time // a.period)]))
        if (count := count + len(turn)) > MAX_ENCOUNTERS:
            raise LifeError(f"These two can meet in more than {MAX_ENCOUNTERS:,} ways, too many to try")
    rows = np.concatenate(found, axis=1)
    kept, ways = _distinct(rows, a, b, a_forms, b_forms, rule.lattice)
    i, j, turn = rows[:3, kept]
    return Approaches(a, b, rule.lattice, i, j, turn, rows[3:, kept].T, ways)


def _centre(pattern: Pattern) -> Array:
    """Twice the centre of the bounding box, which a symmetry moves as it moves any point."""
    centre: Array = np.add(*pattern.bounds, dtype=np.int64)
    return centre


def _forms(body: Body, matrices: Array, known: dict[bytes, int]) -> Array:
    """[symmetry, phase]: a number for each shape, the same wherever it lies."""
    numbers = []
    for phase in body.phases:
        images = (2 * phase.cells - _centre(phase)) @ (np.array([1 << 44, 1 << 26, 1 << 8], np.int64) @ matrices).T
        images = np.sort(images.T + phase.states)
        numbers.append([known.setdefault(image.tobytes(), len(known)) for image in images])
    return np.array(numbers, np.int64).T


class _Halo(NamedTuple):
    """The sites that a pattern holds or touches. A site's kind is 27 times its state, plus its count."""

    sites: Array
    kinds: Array


def _halo(pattern: Pattern, rule: Rule) -> _Halo:
    around = (pattern.cells[pattern.states == 1, None] + rule.lattice.offsets).reshape(-1, 3)
    columns = np.concatenate([pattern.cells, around]).T
    packing = Packing(columns)
    keys, places = np.unique(packing.pack(columns), return_inverse=True)
    # All stages of decay block a site alike.
    weights = np.append(27 * np.minimum(pattern.states, 2), np.ones(len(around)))
    return _Halo(packing.unpack(keys).T, np.bincount(places, weights).astype(np.int64))


@cache
def _clashes(rule: Rule) -> Array:
    """[kind, kind]: whether a site fares otherwise under both bodies than under each alone."""
    states, counts = np.divmod(np.arange(81, dtype=np.int64), 27)

    def lives(state: Array, count: Array) -> Array:
        return np.where(state == 1, np.isin(count, list(rule.survive)), np.isin(count, list(rule.birth)) & (state == 0))

    alone = lives(states, counts).astype(np.int64)
    together = lives(np.maximum.outer(states, states), np.add.outer(counts, counts))
    clashes: Array = (together != np.add.outer(alone, alone)) | (np.minimum.outer(states, states) > 0)
    if rule.states > 2:  # one body's birth cannot take the place of the other's dying cell
        clashes |= np.outer(states > 0, alone > 0) | np.outer(alone > 0, states > 0)
    return clashes


def _touches(
    halo: _Halo, others: list[_Halo], matrices: Array, shape: tuple[int, int, int], rule: Rule
) -> tuple[Array, Array, Array]:
    """(orientation, phase, offset) of each placing of the other body that interacts with this one."""
    sites, kinds = (np.concatenate(column) for column in zip(*others, strict=True))
    phases = group_numbers([len(other.kinds) for other in others])
    turned = matrices @ sites.T
    corners = halo.sites.min(axis=0) - turned.max(axis=2)
    strides = np.array([shape[1] * shape[2], shape[2], 1], np.int64)
    slots = np.arange(len(matrices), dtype=np.int64)[:, None] * len(others) + phases
    theirs, ours = slots * prod(shape) - strides @ turned - (corners @ strides)[:, None], halo.sites @ strides
    marks = np.zeros(len(matrices) * len(others) * prod(shape), bool)
    for kind in np.unique(halo.kinds):
        clashing, mine = theirs[:, _clashes(rule)[kind, kinds]].ravel(), ours[halo.kinds == kind]
        for some in np.array_split(mine, 1 + len(mine) * len(clashing) // 2_000_000):
            marks[some[:, None] + clashing] = True
    rows = unravel(np.flatnonzero(marks), (len(matrices), len(others), *shape))
    return rows[0], rows[1], rows[2:] + corners.T[:, rows[0]]


def _distinct(rows: Array, a: Body, b: Body, a_forms: Array, b_forms: Array, lattice: Lattice) -> tuple[Array, Array]:
    """The first row of each class of encounters, and how many rows the class has."""
    matrices = np.array(lattice.symmetries, np.int64)
    i, j, turn = rows[:3]
    a_centres, b_centres = (np.array([_centre(phase) for phase in body.phases], np.int64) for body in (a, b))
    between = (matrices @ b_centres.T)[turn, :, j] + 2 * rows[3:].T - a_centres[i]
    side, forms = 2 * int(abs(between).max(initial=0)) + 1, int(max(a_forms.max(), b_forms.max())) + 1
    marks = matrices @ (1, 3, 9) @ (1, 19, 361)  # tells the symmetries apart
    order = np.argsort(marks)
    products = order[np.searchsorted(marks[order], matrices[:, None] @ matrices @ (1, 3, 9) @ (1, 19, 361))]
    least = np.full(len(i), np.iinfo(np.int64).max, np.int64)
    for matrix, a_form, product in zip(matrices, a_forms, products, strict=True):
        first, second = a_form[i], b_forms[product[turn], j]
        place = between @ ((side * side, side, 1) @ matrix)
        np.minimum(least, (first * forms + second) * side**3 + place, out=least)
        np.minimum(least, (second * forms + first) * side**3 - place, out=least)
    _, kept, ways = np.unique(least, return_index=True, return_counts=True)
    order = np.argsort(kept)
    return kept[order], ways[order]
