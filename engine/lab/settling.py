"""Run many small universes until each has died, come to rest for good, or used up its budget."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from math import lcm
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..analysis.objects import Located, splitting
from ..analysis.recognition import LIMIT, check_limit
from ..analysis.species import Species
from ..errors import LifeError
from ..jobs import Job, subtask
from ..lattices import Array, Vector, vector
from ..pattern import Pattern
from ..rules import Rule
from ..world import World
from .bodies import Body, approaching_pairs
from .universes import Universes

MAX_BUDGET = 1_000_000
_SLICE = 160e6  # sites times generations between two reports of progress
_CELL = 400  # listing a cell costs as much as stepping this many sites


class Fate(IntEnum):
    DIED = 0
    SETTLED = 1  # only still lifes, oscillators and gliders, none of which will ever meet
    GREW = 2
    UNSETTLED = 3


class Relic(NamedTuple):
    """An object that is left, and how far it moves in a period."""

    species: Species
    displacement: Vector


@dataclass
class Endings:
    """What became of each universe, by its number. `ages` are the generations at which that was seen."""

    fates: Array
    ages: Array
    relics: dict[int, tuple[Relic, ...]] = field(default_factory=dict)
    finals: list[Universes] = field(default_factory=list)  # the settled ones, at their ages
    # Only if the run was timed:
    settled: Array = field(default_factory=lambda: np.empty(0, np.int64))
    peaks: Array = field(default_factory=lambda: np.empty(0, np.int64))


def check_budget(limit: int, budget: int) -> None:
    check_limit(limit)
    if not isinstance(budget, Integral) or not 1 <= budget <= MAX_BUDGET:
        raise LifeError(f"The budget is a whole number of cells from 1 to {MAX_BUDGET:,}, not {budget}")


def settling(start: Universes, count: int, rule: Rule, limit: int, budget: int, timed: bool = False) -> Job[Endings]:
    """Follow universes 0 to `count` - 1 for up to `limit` generations, and up to `budget` cells each."""
    endings = Endings(np.full(count, Fate.DIED, np.int8), np.zeros(count, np.int64))
    live, age, repeating, flights = start, 0, [], {}
    # Shapes and populations at each checkpoint, in the order of `live`; then of each generation, if timed.
    shapes, sizes = np.empty((0, len(live)), np.uint64), np.empty((0, len(live)), np.int64)
    record = [_Frame.of(start, 0)] if timed else []
    due = np.zeros(count, np.int64)
    while len(live) and age < limit:
        steps = min(limit - age, 6 if age < 12 else 12 if age < 96 else 24 if age < 384 else 48)
        done, parts = max(age / limit, 0.9 * (1 - len(live) / count)), []
        endings.ages[live.ids] = age + steps
        for part in _slices(live, steps, timed):
            frames = part.advance(rule, steps, trace=timed)
            record += [_Frame.of(frame, age + step) for step, frame in enumerate(frames, 1) if timed]
            endings.fates[frames[-1].ids[frames[-1].sizes > budget]] = Fate.GREW
            parts.append(frames[-1].take(frames[-1].sizes <= budget))
            yield done
        places = np.empty(count, np.int64)
        places[live.ids] = np.arange(len(live), dtype=np.int64)
        live, age = Universes.joined(parts), age + steps
        shapes = np.vstack([shapes[:, places[live.ids]], live.shapes])
        sizes = np.vstack([sizes[:, places[live.ids]], live.sizes])

        over = (shapes[:-1] == shapes[-1]).any(axis=0)
        repeating.append(live.take(over))
        # Gliders leaving other things never repeat as a whole, but their population does.
        steady = (sizes[-3:] == sizes[-1]).all(axis=0) & (len(sizes) > 3) & (due[live.ids] <= age)
        if age == limit:
            steady = (sizes[:-1] == sizes[-1]).any(axis=0)
        if len(tried := np.flatnonzero(steady & ~over)):
            due[live.ids[tried]] = age * 1.3
            located = yield from subtask(_objects(live.take(tried), rule), done, done)
            for index, objects in zip(tried.tolist(), located, strict=True):
                if bodies := _parted(objects, rule):
                    over[index], number = True, int(live.ids[index])
                    flights[number] = bodies
                    endings.relics[number] = tuple(Relic(found.species, found.displacement) for found in objects)
                yield done
            endings.finals.append(live.take(tried[over[tried]]))
        live, shapes, sizes = live.take(~over), shapes[:, ~over], sizes[:, ~over]
    endings.fates[live.ids] = Fate.UNSETTLED

    whole = Universes.joined(repeating)
    relics = yield from subtask(_relics(whole, rule), 0.9, 1)
    known = np.array([all(relic.species.period for relic in left) for left in relics], bool)
    endings.fates[whole.ids[~known]] = Fate.UNSETTLED
    endings.finals.append(whole.take(known))
    endings.relics |= {number: left for number, left, ok in zip(whole.ids.tolist(), relics, known, strict=True) if ok}
    endings.fates[list(endings.relics)] = Fate.SETTLED
    if timed:
        _time(endings, record, flights)
    return endings


def _slices(live: Universes, steps: int, timed: bool) -> Iterator[Universes]:
    sites = np.minimum((live.sides + 8.0).prod(axis=0, dtype=float), 729 * live.sizes)
    work = np.cumsum(steps * sites + _CELL * live.sizes * (steps if timed else 1), dtype=float)
    count = int(work[-1] // _SLICE) + 1
    if count == 1:
        yield live
        return
    cuts = np.unique(np.searchsorted(work, np.linspace(0, work[-1], count + 1)[1:-1]))
    yield from (live.take(rows) for rows in np.split(np.arange(len(live), dtype=np.int64), cuts) if len(rows))


def _objects(universes: Universes, rule: Rule) -> Job[list[list[Located]]]:
    """The objects of each universe, all found in one search. Each universe's are shifted alike."""
    row, pitch, _ = universes.lined_up(LIMIT)
    found: list[list[Located]] = [[] for _ in universes.ids]
    for located in (yield from splitting(row, World(rule))):
        found[located.pattern.cells[0, 0] // pitch].append(located)
    return found


def _relics(universes: Universes, rule: Rule) -> Job[list[tuple[Relic, ...]]]:
    """The objects of universes that repeat as a whole. Only one orientation of each shape is looked into."""
    if not len(universes):
        return []
    _, examples, shapes = np.unique(universes.shapes, return_index=True, return_inverse=True)
    distinct, matrices = universes.take(examples), np.array(rule.lattice.symmetries, np.int64)
    images = np.array([distinct.turned(matrix).shapes for matrix in matrices], np.uint64)
    turns = matrices[images.argmin(axis=0)]
    _, examples, classes = np.unique(images.min(axis=0), return_index=True, return_inverse=True)
    objects = yield from _objects(distinct.take(examples).turned(turns[examples]), rule)
    relics = [
        tuple(
            Relic(found.species, vector(found.displacement @ turn) if any(found.displacement) else found.displacement)
            for found in objects[index]
        )
        for index, turn in zip(classes.tolist(), turns, strict=True)
    ]
    return [relics[shape] for shape in shapes.tolist()]


def _parted(objects: list[Located], rule: Rule) -> list[tuple[Body, Array]]:
    """The objects as bodies and their offsets, if each is periodic and they will never again affect each other."""
    if not all(found.species.period and not found.species.emits for found in objects):
        return []
    offsets = np.array([found.pattern.cells[0] for found in objects], np.int64)
    shapes = (Pattern.from_sorted(o.pattern.cells - o.pattern.cells[0], o.pattern.states) for o in objects)
    bodies = [_body(shape, rule, o.species.period, o.displacement) for shape, o in zip(shapes, objects, strict=True)]
    pairs = approaching_pairs(bodies, offsets)
    velocities = np.array([body.envelope[2] for body in bodies], float)
    if (velocities[pairs[:, 0]] != velocities[pairs[:, 1]]).any():
        return []
    # Near neighbours that keep their distance may still clash in some later phase.
    if near := set(pairs.ravel().tolist()):
        cycle = lcm(*(bodies[index].period for index in near))
        before, after = (Pattern.union(bodies[i].at(time).shift(offsets[i]) for i in near) for time in (0, cycle))
        if cycle > LIMIT**2 or World(rule).advance(before, cycle) != after:
            return []
    return list(zip(bodies, offsets, strict=True))


@lru_cache(maxsize=4096)
def _body(shape: Pattern, rule: Rule, period: int, displacement: Vector) -> Body:
    return Body.following(shape, World(rule), period, displacement)


class _Frame(NamedTuple):
    """One generation of some universes."""

    ids: Array
    generations: Array
    shapes: Array
    sizes: Array

    @staticmethod
    def of(universes: Universes, generation: int) -> "_Frame":
        return _Frame(universes.ids, np.full(len(universes), generation, np.int64), universes.shapes, universes.sizes)


def _time(endings: Endings, record: list[_Frame], flights: dict[int, list[tuple[Body, Array]]]) -> None:
    """Work out each universe's peak, and the first generation from which it was as it ended."""
    ids, generations, shapes, sizes = map(np.concatenate, zip(*record, strict=True))
    endings.peaks = np.zeros(len(endings.fates), np.int64)
    np.maximum.at(endings.peaks, ids, sizes)
    lengths = np.bincount(ids, minlength=len(endings.fates))
    endings.settled = np.where(endings.fates == Fate.DIED, lengths, endings.ages)
    shapes, starts = shapes[np.lexsort((generations, ids))], np.cumsum(lengths, dtype=np.int64) - lengths
    for number in endings.relics:
        seen = shapes[starts[number] : starts[number] + lengths[number]]
        if number in flights:
            times = np.arange(1 - len(seen), 1, dtype=np.int64)
            free = Universes.merged([body.during(times, offset) for body, offset in flights[number]])
            differs = np.flatnonzero(free.shapes != seen)
        else:
            period = len(seen) - 1 - np.flatnonzero(seen[:-1] == seen[-1])[-1]
            differs = np.flatnonzero(seen[:-period] != seen[period:])
        endings.settled[number] = differs[-1] + 1 if len(differs) else 0
