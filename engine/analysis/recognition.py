"""What a pattern does as a whole: die, stand, oscillate, travel, fire, puff, replicate or scatter.

It is run until it dies or repeats. One that does neither is given a census from time to time, and is known once every
cell belongs to an object. Those objects are then run backwards, to find since when they have been all that there is.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm

import numpy as np

from ..display.tables import counted
from ..jobs import Job, finish, subtask
from ..lattices import Vector, vector
from ..pattern import Pattern
from ..spaces import Finite
from ..world import World
from .layers import layers
from .members import Member
from .motion import LIMIT, MAX_LIMIT, Kind, Motion, check_limit, kind_of
from .objects import search_job
from .repeats import each_generation, repeats_so_far
from .replicators import replication
from .species import Species
from .timetable import Timetable

__all__ = ["LIMIT", "Identity", "Kind", "Motion", "check_limit", "identify", "identifying", "limit_for"]

MAX_CENSUS_LIMIT = 2048  # the longest period of an object in a pattern that does not repeat as a whole
MAX_BEFORE_REPLICATING = 64  # generations


@dataclass(frozen=True, repr=False)
class Identity(Motion):
    """`settles` is the first generation of the cycle, the first with no cells, or a methuselah's lifespan.

    A pattern that never repeats as a whole has `objects`: its guns, rakes, puffers or replicator, or else all that
    it scatters into. Its period and displacement are those of the first.
    """

    settles: int = 0
    objects: tuple[Species, ...] = ()

    def __repr__(self) -> str:
        moves = f", moves {self.displacement}" if any(self.displacement) else ""
        since = f", from generation {self.settles:,}" if self.settles else ""
        objects = f", {counted(len(self.objects), 'object')}" if self.objects else ""
        return f"<Identity: {self.description}{moves}{since}{objects}>"


def limit_for(generations: int) -> int:
    """How long to wait for the seed of a run of this length, so that the end of the run is understood."""
    return LIMIT if generations <= LIMIT else min(generations + LIMIT, MAX_LIMIT)


def identify(pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None) -> Identity:
    """What the whole pattern is, or becomes, if that shows within `limit` generations.

    While the cells of `barriers` are all there, they are left out, and taken to be endless.
    """
    return finish(identifying(pattern, world, limit, barriers=barriers))


def identifying(
    pattern: Pattern, world: World, limit: int = LIMIT, *, barriers: Pattern | None = None
) -> Job[Identity]:
    """`identify` as a job."""
    check_limit(limit)
    stack, identities = layers(pattern, world, barriers), []
    for number, layer in enumerate(stack):
        job = _identify_layer_job(layer.pattern, layer.world, limit)
        identities.append((yield from subtask(job, number / len(stack), (number + 1) / len(stack))))
    return _as_one(identities)


def _as_one(identities: list[Identity]) -> Identity:
    """What some layers are as one pattern. They repeat together only if they travel together."""
    settles = max(one.settles for one in identities)
    lasting = [one for one in identities if one.kind is not Kind.EXTINCT]
    if not lasting:
        return Identity(Kind.EXTINCT, settles=settles)
    if len(lasting) == 1:
        return replace(lasting[0], settles=settles if lasting[0].kind is not Kind.UNRESOLVED else 0)
    if any(one.kind is Kind.UNRESOLVED or one.objects for one in lasting):
        return Identity(Kind.UNRESOLVED)
    period = lcm(*(one.period for one in lasting))
    moves = {vector(step * period // one.period for step in one.displacement) for one in lasting}
    if len(moves) > 1:
        return Identity(Kind.UNRESOLVED)
    (move,) = moves
    return Identity(kind_of(period, move), period, move, settles)


def _identify_layer_job(pattern: Pattern, world: World, limit: int) -> Job[Identity]:
    run = _Run(pattern, world, limit)
    for now, repeat in enumerate(repeats_so_far(run.generations(), world)):
        if repeat:
            kind = kind_of(repeat.period, repeat.displacement) if repeat.period else Kind.EXTINCT
            return Identity(kind, repeat.period, repeat.displacement, repeat.since)
        yield now / (limit + 1)
        if now == limit or (now >= LIMIT and now.bit_count() == 1):
            done = now / (limit + 1)
            if found := run.replicator() or (yield from subtask(run.by_census_job(now == limit), done, done)):
                return found
    exploded = len(run.populations) <= limit
    return (run.replicator() if exploded else None) or Identity(Kind.UNRESOLVED)


class _Run:
    """A run that keeps its populations, its latest pattern, and fewer and fewer of the earlier ones."""

    def __init__(self, seed: Pattern, world: World, limit: int) -> None:
        self._seed = self._latest = seed
        self._world, self._limit = world, limit
        self.populations: list[int] = []
        self._kept: dict[int, Pattern] = {}  # by generation

    def generations(self) -> Iterator[Pattern]:
        due = 0
        for now, pattern in enumerate(each_generation(self._seed, self._world, self._limit)):
            self._latest = pattern
            self.populations.append(len(pattern))
            if now == due:
                self._kept[now], due = pattern, now + 16 + now // 8
            yield pattern

    def replicator(self) -> Identity | None:
        world = self._world
        if repeat := replication(self._seed, world, np.array(self.populations, np.int64), MAX_BEFORE_REPLICATING):
            species = Species.replicator(world.advance(self._seed, repeat.since), repeat.period, world.rule)
            return Identity(Kind.REPLICATOR, repeat.period, settles=repeat.since, objects=(species,))
        return None

    def by_census_job(self, is_last_chance: bool) -> Job[Identity | None]:
        """An emitter whose output may yet meet something is given until the last chance to do so."""
        world, now = self._world, len(self.populations) - 1
        search = yield from search_job(self._latest, world, min(now, MAX_CENSUS_LIMIT))
        objects = search.placed()
        if (search.owners < 0).any() or any(one.member.species.kind is Kind.REPLICATOR for one in objects):
            return None
        timetable, is_finite = Timetable(objects, world), isinstance(world.space, Finite)
        if emitters := sorted((one.member for one in objects if one.member.species.emits), key=_rank):
            others = [one for one in objects if not one.member.species.emits]
            if not is_last_chance and (is_finite or (others and not Timetable(others, world).have_parted())):
                return None
            settles = yield from self._since_job(lambda pattern, when: pattern <= timetable.at(when - now))
            first, species = emitters[0], tuple(one.species for one in emitters)
            return Identity(first.species.kind, first.species.period, first.displacement, settles, species)
        velocities = {tuple(Fraction(step, len(one.phases)) for step in one.displacement) for one, _ in objects}
        if is_finite or len(velocities) == 1 or not timetable.have_parted():
            return None
        settles = yield from self._since_job(lambda pattern, when: pattern == timetable.at(when - now))
        return Identity(Kind.SCATTERING, settles=settles, objects=tuple(one.member.species for one in objects))

    def _since_job(self, is_settled: Callable[[Pattern, int], bool]) -> Job[int]:
        """The first generation that is settled, after the last of the kept ones that is not."""
        now = len(self.populations) - 1
        start = next((when for when in reversed(self._kept) if not is_settled(self._kept[when], when)), 0)
        for when, pattern in enumerate(each_generation(self._kept[start], self._world, now - start), start):
            if is_settled(pattern, when):
                return when
            yield 1.0
        return now


def _rank(emitter: Member) -> tuple[int, str, Vector]:
    """Guns come first, then rakes, then puffers."""
    return list(Kind).index(emitter.species.kind), emitter.species.code, emitter.displacement
