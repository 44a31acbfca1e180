"""Following an object that a census has found, forward and back through a history.

Its species tells where each of its cells must be in any generation. It lasts for as long as they are all there and no
other cell touches them, which is checked for many generations at a time.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..analysis.objects import Located
from ..analysis.species import Species
from ..history import History
from ..jobs import Job
from ..lattices import Array
from ..packing import Packing
from ..pattern import Pattern
from ..spaces import Space
from ..world import World

_FIRST_STRIDE, _SITES_AT_ONCE = 16, 200_000  # generations, and look-ups


class _Cycle(NamedTuple):
    """An object's phases as it lies, and the empty sites that touch them. The first phase has its corner at 0."""

    sites: Array  # [phase, site, axis]; a smaller phase repeats some
    states: Array  # [phase, site]
    middle: Array
    reach: Array  # from the middle to the faces of a box around it


class Course(NamedTuple):
    """Where an object would be in any generation, if nothing disturbed it and a torus had no seam."""

    cycle: _Cycle
    found_in: int  # the generation of the cycle's first phase
    corner: Array  # and where that was
    step: Array  # in each period

    @property
    def velocity(self) -> Array:
        velocity: Array = self.step / len(self.cycle.sites)
        return velocity

    @property
    def start(self) -> Array:
        """Its middle in generation 0."""
        start: Array = self.corner + self.cycle.middle - self.velocity * self.found_in
        return start

    def at(self, generations: Array, space: Space) -> tuple[Array, Array]:
        """The sites and states of `_Cycle`, for each generation."""
        laps, phases = np.divmod(generations - self.found_in, len(self.cycle.sites))
        sites = self.cycle.sites[phases] + (self.corner + laps[:, None] * self.step)[:, None]
        return sites % np.array(space.sides, np.int64) if space.wraps else sites, self.cycle.states[phases]


class Flight(NamedTuple):
    """An object from generation `first` to `last`. One that rests has a flight too, with no velocity."""

    species: Species
    first: int
    last: int
    course: Course

    def cells(self, generation: int, space: Space) -> Array:
        """Its sites, some of them twice."""
        sites, states = self.course.at(np.array([generation], np.int64), space)
        cells: Array = sites[states > 0]
        return cells


class Follower:
    def __init__(self, history: History, world: World) -> None:
        self._history, self._space = history, world.space
        self._low, self._high = history.sites.min(axis=0), history.sites.max(axis=0)
        self._packing, self._span = Packing(history.sites.T), len(history) + history.decay + 1
        self._site_keys = self._packing.pack(history.sites.T)
        self._keys = self._site_keys.searchsorted(self._site_keys).astype(np.int64) * self._span + history.births

    def flight_job(self, found: Located, generation: int) -> Job[Flight | None]:
        """None for an object that another touches."""
        pattern, best = _in_one_piece(found.pattern, self._space), None
        corner, step = np.array(pattern.bounds[0], np.int64), np.array(found.displacement, np.int64)
        for cycle in _cycles(found.species, _at_zero(pattern), found.displacement):
            course = Course(cycle, generation, corner, step)
            ahead = yield from self._lasting_job(course, 1)
            behind = yield from self._lasting_job(course, -1)
            if ahead and (not best or ahead + behind - 2 > best.last - best.first):
                best = Flight(found.species, generation - behind + 1, generation + ahead - 1, course)
        return best

    def _lasting_job(self, course: Course, way: int) -> Job[int]:
        """For how many generations the object is there, from the one it was found in and going one `way` in time."""
        most = len(self._history) - course.found_in if way > 0 else course.found_in + 1
        if len(course.cycle.sites) == 1 and not course.step.any():
            return min(most, self._standing(course, way))
        done, stride = 0, _FIRST_STRIDE
        while done < most:
            generations = course.found_in + way * np.arange(done, min(done + stride, most), dtype=np.int64)
            sites, states = course.at(generations, self._space)
            is_there = (self._states(sites, generations[:, None]) == states).all(axis=1)
            if not is_there.all():
                return done + int(is_there.argmin())
            done, stride = done + len(generations), min(4 * stride, 1 + _SITES_AT_ONCE // states.shape[1])
            yield 0.0
        return done

    def _standing(self, course: Course, way: int) -> int:
        """The same for a still life, which is there until one of its sites changes. It may pass the history's end."""
        history, now = self._history, course.found_in
        sites, states = course.at(np.array([now], np.int64), self._space)
        if (self._states(sites, np.array([[now]], np.int64)) != states).any():
            return 0
        rows, sites, is_alive = self._latest_rows(sites, now)[0], sites[0], states[0] > 0
        if way > 0:
            later = np.minimum(rows + 1, len(history.births) - 1)
            is_next = (history.sites[later] == sites).all(axis=1) & (history.births[later] > now)
            changes = np.append(history.deaths[rows[is_alive]], history.births[later[is_next]])
            return int(changes.min()) - now
        has_lived = (history.sites[rows] == sites).all(axis=1) & (history.births[rows] <= now)
        changes = np.append(history.births[rows[is_alive]], history.deaths[rows[has_lived & ~is_alive]] + history.decay)
        return now + 1 - int(changes.max())

    def _latest_rows(self, sites: Array, generations: Array | int) -> Array:
        """Of the last lifetime to have begun at each site. Without one, it is the row before where that would be."""
        keys = self._packing.pack(sites.clip(self._low, self._high).reshape(-1, 3).T).reshape(sites.shape[:2])
        wanted = self._site_keys.searchsorted(keys).astype(np.int64) * self._span + generations
        rows: Array = self._keys.searchsorted(wanted, "right") - 1
        return rows

    def _states(self, sites: Array, generations: Array) -> Array:
        """An empty site has 0."""
        history, rows = self._history, self._latest_rows(sites, generations)
        deaths = history.deaths[rows]
        is_there = (history.sites[rows] == sites).all(axis=2) & (history.births[rows] <= generations)
        states: Array = np.maximum(generations + 2 - deaths, 1) * (is_there & (generations < deaths + history.decay))
        return states


def _in_one_piece(pattern: Pattern, space: Space) -> Pattern:
    """With the cells that lie across a torus's seam brought to the others."""
    if not space.wraps:
        return pattern
    sides, first = np.array(space.sides, np.int64), pattern.cells[0]
    return Pattern(first + (pattern.cells - first + sides // 2) % sides - sides // 2, pattern.states)


def _at_zero(pattern: Pattern) -> Pattern:
    return pattern.shift(-np.array(pattern.bounds[0], np.int64))


@lru_cache(256)
def _cycles(species: Species, form: Pattern, displacement: tuple[int, ...]) -> list[_Cycle]:
    """Each way for a species to go on from a form. There is only one, unless walls or its own gliders decide."""
    return [_cycle(species, phases, displacement) for phases in dict.fromkeys(_futures(species, form, displacement))]


def _futures(species: Species, form: Pattern, displacement: tuple[int, ...]) -> Iterator[tuple[Pattern, ...]]:
    for symmetry in species.rule.lattice.symmetries:
        if tuple(np.array(symmetry, np.int64) @ species.displacement) != displacement:
            continue
        for at, phase in enumerate(species.phases):
            if len(phase) == len(form) and _at_zero(turned := phase.transform(symmetry)) == form:
                later = (each.shift(species.displacement) for each in species.phases[:at])
                corner = np.array(turned.bounds[0], np.int64)
                yield tuple(each.transform(symmetry).shift(-corner) for each in (*species.phases[at:], *later))


def _cycle(species: Species, phases: tuple[Pattern, ...], displacement: tuple[int, ...]) -> _Cycle:
    # What a gun or a puffer has just let go of may touch it.
    offsets = np.array([(0, 0, 0)] if species.emits else species.rule.lattice.offsets, np.int64)
    halos = [Pattern((phase.cells[:, None] + offsets).reshape(-1, 3)) - phase for phase in phases]
    pairs, velocity = list(zip(phases, halos, strict=True)), np.array(displacement, float) / len(phases)
    most = max(len(phase) + len(halo) for phase, halo in pairs)
    sites = [np.resize(np.vstack([phase.cells, halo.cells]), (most, 3)) for phase, halo in pairs]
    states = [np.resize(np.pad(phase.states, (0, len(halo))), most) for phase, halo in pairs]
    riding = np.vstack([phase.cells - velocity * at for at, phase in enumerate(phases)])
    low, high = riding.min(axis=0), riding.max(axis=0)
    return _Cycle(np.array(sites, np.int64), np.array(states, np.int64), (low + high) / 2, (high - low + 1) / 2)
