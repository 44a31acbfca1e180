"""Every way in which two bodies, `a` and `b`, can meet, found without running any of them.

1. Choose the orientations of `b` that differ, and in which it moves relative to `a`.
2. For each, and each pair of phases, list the `contacts`: the offsets at which the two affect each other.
3. Sort the contacts into *fly-bys*: those that the two would pass through one after another, if they could pass
   through each other. Only the earliest of a fly-by is an encounter. The rest cannot be reached from far apart.
4. Keep one of each class of encounters that are images of one another.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import gcd, lcm, prod

import numpy as np

from ...analysis.orientations import image_hashes, symmetry_matrices, symmetry_products
from ...batch import Batch
from ...errors import LifeError
from ...jobs import Job
from ...lattices import Array, Lattice
from ...packing import Packing, firsts
from ...rules import Rule
from ..bodies import Body
from .contacts import Contacts, contacts, halo_of, offset_box

MAX_PAIRINGS = 2 * 10**9  # of a site near one body with a site near the other, over all phases and orientations
MAX_OFFSETS = 10**8  # between their bounding boxes, likewise
MAX_ENCOUNTERS = 500_000  # before they are reduced by symmetry
GAP = 4  # empty planes between the two at the start of a collision
_PAIRINGS_AT_ONCE = 4_000_000  # two gliders took half as long again with one orientation at a time


@dataclass(frozen=True, eq=False)
class Approaches:
    """Row i is `a` and `b`, with `b` turned by symmetry `turns[i]` and then moved by `offsets[i]`.

    With `a` in its phase `a_phases[i]` and `b` in `b_phases[i]`, the next step is the first in which they affect
    each other. `ways[i]` encounters are images of this one, itself included.
    """

    a: Body
    b: Body
    lattice: Lattice
    a_phases: Array
    b_phases: Array
    turns: Array
    offsets: Array
    ways: Array

    def __len__(self) -> int:
        return len(self.ways)

    def take(self, rows: slice | Array) -> Approaches:
        columns = self.a_phases, self.b_phases, self.turns, self.offsets, self.ways
        return Approaches(self.a, self.b, self.lattice, *(column[rows] for column in columns))

    @property
    def matrices(self) -> Array:
        """For each row, the matrix that turns `b`."""
        matrices: Array = symmetry_matrices(self.lattice)[self.turns]
        return matrices

    @property
    def bodies(self) -> tuple[Body, Body]:
        return self.a, self.b

    @property
    def courses(self) -> Array:
        """[row, body, axis]: how far each moves in a period."""
        return np.stack(np.broadcast_arrays(self.a.displacement, self.matrices @ self.b.displacement), axis=1)

    def free_flight(self, later: int | Array = 0) -> tuple[Batch, Batch]:
        """Each body `later` generations on, as if it had met nothing. Pattern i of each batch is row i."""
        b = self.b.during(self.b_phases + later).turned(self.matrices).shifted(self.offsets)
        return self.a.during(self.a_phases + later), b

    def run_ups(self) -> tuple[Array, Array]:
        """For each row, how long ago the two were last `GAP` planes apart, and their largest population since."""
        lengths, peaks = np.zeros(len(self), np.int64), np.zeros(len(self), np.int64)
        near, ago = np.arange(len(self), dtype=np.int64), 0
        while len(near):
            rows = self.take(near)
            populations = self.a.populations(rows.a_phases - ago) + self.b.populations(rows.b_phases - ago)
            lengths[near], peaks[near] = ago, np.maximum(peaks[near], populations)
            near, ago = near[rows._gaps(-ago) < GAP], ago + 1
        return lengths, peaks

    def _gaps(self, later: int) -> Array:
        """For each row, the empty planes between the two bounding boxes in free flight, on the axis with most."""
        a_sides = self.a.sides(self.a_phases + later)
        b_sides = abs(_each_turned(self.matrices, self.b.sides(self.b_phases + later)))
        gaps: Array = (abs(self.doubled_separations(later)) - a_sides - b_sides).max(axis=1) // 2
        return gaps

    def doubled_separations(self, later: int = 0) -> Array:
        """[row, axis]: twice the step from the centre of `a` to that of `b`, which makes it a whole number."""
        b_centres = _each_turned(self.matrices, self.b.doubled_centres(self.b_phases + later)) + 2 * self.offsets
        separations: Array = b_centres - self.a.doubled_centres(self.a_phases + later)
        return separations


def _each_turned(matrices: Array, vectors: Array) -> Array:
    turned: Array = (matrices @ vectors[:, :, None])[:, :, 0]
    return turned


def approaches_job(a: Body, b: Body, rule: Rule) -> Job[Approaches]:
    """One encounter of each class under the lattice's symmetries, and under exchange if `b` is like `a`."""
    a_forms, b_forms = _form_numbers(a, b, rule.lattice)
    fly_bys = _FlyBys(a, b, rule.lattice)
    turns = distinct_turns(b_forms)
    encounters = yield from _encounters_job(fly_bys, turns[fly_bys.drifts[turns].any(axis=1)], rule)
    return _one_of_each_class(encounters, a_forms, b_forms)


def distinct_turns(forms: Array) -> Array:
    """From a body's forms, [symmetry, phase]: the symmetries that do not just repeat another's, in whatever phase."""
    return np.sort(np.unique(forms.min(axis=1), return_index=True)[1])


def _form_numbers(a: Body, b: Body, lattice: Lattice) -> tuple[Array, Array]:
    """For each body, [symmetry, phase]: a small number for each form, which is the same for both bodies."""
    hashes = image_hashes(Batch.joined([a.batch, b.batch]), lattice)
    numbers = np.unique(hashes.ravel(), return_inverse=True)[1].reshape(hashes.shape)
    return numbers[:, : a.period], numbers[:, a.period :]


def _encounters_job(fly_bys: _FlyBys, turns: Array, rule: Rule) -> Job[Approaches]:
    """Every encounter with `b` in one of these orientations."""
    a, b = fly_bys.a, fly_bys.b
    a_halos, b_halos = ([halo_of(phase, rule) for phase in body.phases] for body in (a, b))
    box = offset_box(a_halos, b_halos, rule)
    pairings_per_turn = sum(len(halo.sites) for halo in a_halos) * sum(len(halo.sites) for halo in b_halos)
    if len(turns) * pairings_per_turn > MAX_PAIRINGS or len(turns) * a.period * b.period * prod(box) > MAX_OFFSETS:
        raise LifeError("These two are too large, or their periods too long, to try every encounter between them")

    found, at_once = [], max(1, _PAIRINGS_AT_ONCE // pairings_per_turn)
    for first in range(0, len(turns), at_once):
        some_turns, moments = turns[first : first + at_once], []
        for a_phase, halo in enumerate(a_halos):
            touching = contacts(halo, b_halos, symmetry_matrices(rule.lattice)[some_turns], box, rule)
            moments.append(fly_bys.moments_of(a_phase, touching._replace(turns=some_turns[touching.turns])))
            yield (first + len(some_turns) * (a_phase + 1) / a.period) / len(turns)
        found.append(_earliest_of_each_fly_by(np.concatenate(moments, axis=1)))
        if sum(earliest.shape[1] for earliest in found) > MAX_ENCOUNTERS:
            raise LifeError(f"These two can meet in more than {MAX_ENCOUNTERS:,} ways, too many to try")
    return fly_bys.approaches_at(found)


class _FlyBys:
    """Converts between a placing of the two bodies and a *moment* of a fly-by.

    At time t of a fly-by, `a` is at its generation t, and `b` at its generation t + lag, moved by an origin. After one
    `cycle` both are in the same phases again, and `b` has drifted. So origins that differ by whole drifts belong to
    one fly-by, and the one that lies within a drift of zero is used for it.

    A moment is a column of six numbers: turn, lag, the origin's x, y and z, and time. The first five name the fly-by.
    """

    def __init__(self, a: Body, b: Body, lattice: Lattice) -> None:
        self.a, self.b, self.lattice = a, b, lattice
        self.cycle = lcm(a.period, b.period)
        self.b_displacements = symmetry_matrices(lattice) @ b.displacement  # [turn, axis]
        a_travel = np.array(a.displacement, np.int64) * (self.cycle // a.period)
        self.drifts = self.b_displacements * (self.cycle // b.period) - a_travel  # [turn, axis]

        # [phase of a, phase of b]: the lag, and the time within a cycle, at which those two phases come together.
        self.lags, self.times = np.empty((2, a.period, b.period), np.int64)
        times = np.arange(self.cycle, dtype=np.int64)
        for lag in range(gcd(a.period, b.period)):
            phases = times % a.period, (times + lag) % b.period
            self.lags[phases], self.times[phases] = lag, times

    def moments_of(self, a_phase: int, touching: Contacts) -> Array:
        turns, b_phases, offsets = touching
        lags, times = self.lags[a_phase, b_phases], self.times[a_phase, b_phases]
        origins, drifts = offsets - self._travel(turns, lags, times), self.drifts.T[:, turns]
        cycles = (origins * drifts).sum(axis=0, dtype=np.int64) // (drifts * drifts).sum(axis=0, dtype=np.int64)
        return np.vstack([turns, lags, origins - cycles * drifts, times + cycles * self.cycle])

    def approaches_at(self, tables: Sequence[Array]) -> Approaches:
        """A row for each moment in some tables of them."""
        moments = np.concatenate([np.empty((6, 0), np.int64), *tables], axis=1)
        turns, lags, origins, times = moments[0], moments[1], moments[2:5], moments[5]
        a_phases, b_phases = times % self.a.period, (times + lags) % self.b.period
        offsets = origins + self._travel(turns, lags, times)
        return Approaches(self.a, self.b, self.lattice, a_phases, b_phases, turns, offsets.T, np.ones_like(turns))

    def _travel(self, turns: Array, lags: Array, times: Array) -> Array:
        """[axis, row]: how much further `b` has moved than `a` by each time, counting their whole periods."""
        b_travel = self.b_displacements.T[:, turns] * ((times + lags) // self.b.period)
        travel: Array = b_travel - np.outer(self.a.displacement, times // self.a.period)
        return travel


def _earliest_of_each_fly_by(moments: Array) -> Array:
    packing = Packing(moments)
    keys = np.sort(packing.pack(moments))
    without_time = keys // packing.shape[-1]
    return packing.unpack(keys[firsts(without_time)])


def _one_of_each_class(encounters: Approaches, a_forms: Array, b_forms: Array) -> Approaches:
    """The first of each class of encounters that are images of one another, with the size of the class as its `ways`.

    An encounter is described in full by the two forms and the step from one to the other. That is packed into one
    number for each symmetry, with either body first. The least of these numbers names the class.
    """
    separations = encounters.doubled_separations()
    side = 2 * int(abs(separations).max(initial=0)) + 1
    strides = np.array([side * side, side, 1], np.int64)
    form_count = int(max(a_forms.max(), b_forms.max())) + 1
    products = symmetry_products(encounters.lattice)

    classes = np.full(len(encounters), np.iinfo(np.int64).max, np.int64)
    for symmetry, matrix in enumerate(symmetry_matrices(encounters.lattice)):
        a_form = a_forms[symmetry][encounters.a_phases]
        b_form = b_forms[products[symmetry][encounters.turns], encounters.b_phases]
        step = separations @ (strides @ matrix)
        np.minimum(classes, (a_form * form_count + b_form) * side**3 + step, out=classes)
        np.minimum(classes, (b_form * form_count + a_form) * side**3 - step, out=classes)
    _, first_rows, ways = np.unique(classes, return_index=True, return_counts=True)
    order = np.argsort(first_rows)
    return replace(encounters.take(first_rows[order]), ways=ways[order])
