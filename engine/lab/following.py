"""Follow the soups that pass the sieve, and note the objects that show in them.

At each checkpoint a soup falls into clusters. Each is tried on its own, and is an object if it repeats; a large one
is not tried until the soup shows it a second time. The other clusters are the soup's *core*. A soup without a core has
come apart. One whose core has a form that it had before is making the same things again and again, so `identify` is
asked whether it is a gun, a rake or a puffer.

Soups share only the answers to questions that each would have asked alone, so an outcome is the same in any company.

This is far cheaper than `settle_job`, which splits whole soups and proves that their objects never meet: under
B5,8/S5,8, 24 soups that had passed the sieve took that 11 seconds, and this less than one.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import NamedTuple

import numpy as np

from ..analysis.clusters import SHARING, clusters
from ..analysis.groups import Cells, Groups
from ..analysis.members import trials_job
from ..analysis.motion import Kind
from ..analysis.objects import census
from ..analysis.orientations import image_hashes, standard_form
from ..analysis.recognition import Identity, identifying
from ..analysis.repeats import Checkpoints
from ..analysis.species import Species
from ..batch import Batch, hash_columns
from ..jobs import Job, subtask
from ..lattices import Array
from ..pattern import Pattern
from ..steppers.batches import advance_batch
from ..world import World
from .relics import relics_job
from .settling import Fate, step_portions
from .sieve import PERIOD

MAX_PERIOD = 48  # of an object in a soup that does not repeat as a whole
MAX_CELLS = 400  # of such an object
_SMALL = 40  # cells in a cluster that is tried at first sight. With 16, HighLife's bomber was taken for a replicator
# Generations between checkpoints. They are uneven, so that a phase of any period soon comes round again.
_STRIDES = (12, 12, 10, 11, 7, 9, 13, 16)
_WATCH = 64, 128  # the least and most generations that `identify` is given. With 576, a failure took 6 seconds
_UNKNOWN = Identity(Kind.UNRESOLVED)


@dataclass
class Outcome:
    """A soup's fate, the checkpoint at which that was seen, and the most of each species that it had at once."""

    fate: Fate = Fate.DIED
    age: int = 0
    species: Counter[Species] = field(default_factory=Counter)


class _Sighting(NamedTuple):
    age: int
    sites: int  # a hash of those of the core


@dataclass
class _Followed:
    """A soup's outcome so far, and the forms that it has shown."""

    limit: int
    outcome: Outcome
    large_clusters: Counter[int] = field(default_factory=Counter)
    cores: dict[int, _Sighting] = field(default_factory=dict)  # the latest of each
    asked: set[int] = field(default_factory=set)  # cores that `identify` could make nothing of


def is_notable(species: Species) -> bool:
    """Whether the sieve lets every soup through that leaves it."""
    if species.kind is Kind.OSCILLATOR:
        return PERIOD % species.period > 0
    return species.kind not in (Kind.STILL, Kind.UNRESOLVED)


def _growers(identity: Identity) -> list[Species]:
    return [species for species in identity.objects if species.emits or species.kind is Kind.REPLICATOR]


class Follower:
    """Follows batches of soups for up to `budget` cells each. What it learns from one batch speeds up the next."""

    def __init__(self, world: World, budget: int) -> None:
        self._world, self._budget = world, budget
        self._outcomes: dict[tuple[int, int], Outcome] = {}  # by a soup's form and limit
        self._objects: dict[int, list[Species]] = {}  # for each form of cluster that has been tried
        self._identities: dict[tuple[bytes, int], Identity] = {}  # by standard form and limit

    def outcomes_job(self, soups: Batch, limits: Array | int) -> Job[list[Outcome]]:
        """For each soup, within its limit of generations. Many are alike, and only one of those is followed."""
        keys = list(zip(soups.hashes.tolist(), np.broadcast_to(limits, len(soups)).tolist(), strict=True))
        examples = {key: index for index, key in enumerate(keys) if key not in self._outcomes}
        live = soups.take(np.array(list(examples.values()), np.int64))
        followed = [_Followed(key[1], self._outcomes.setdefault(key, Outcome())) for key in examples]
        yield from self._follow_job(replace(live, ids=np.arange(len(live), dtype=np.int64)), followed)
        return [self._outcomes[key] for key in keys]

    def _follow_job(self, live: Batch, followed: list[_Followed]) -> Job[None]:
        checkpoints, age, outcomes = Checkpoints(live), 0, [soup.outcome for soup in followed]
        limits = np.array([soup.limit for soup in followed], np.int64)
        limit = int(limits.max(initial=0))
        for stride in cycle(_STRIDES):
            has_time = limits[live.ids] >= age + stride
            for number in live.ids[~has_time].tolist():
                outcomes[number].fate = Fate.UNSETTLED
            if not len(live := live.take(has_time)):
                break
            for number in live.ids.tolist():
                outcomes[number].age = age + stride
            survivors = []
            for portion in step_portions(live, age + PERIOD, stride):
                stepped = advance_batch(portion, self._world, stride)
                for number in stepped.ids[stepped.sizes > self._budget].tolist():
                    outcomes[number].fate = Fate.GREW
                survivors.append(stepped.take(stepped.sizes <= self._budget))
                yield age / limit
            live, age = Batch.joined(survivors), age + stride
            if len(live):
                checkpoints.add(live)
                job = self._retire_job(live, checkpoints.repeated(), [followed[number] for number in live.ids.tolist()])
                live = live.take(~(yield from subtask(job, age / limit, age / limit)))

    def _retire_job(self, live: Batch, repeated: Array, followed: list[_Followed]) -> Job[Array]:
        """Note what each soup holds now, and tell whether its fate is known."""
        own = [soup.outcome for soup in followed]
        lineup = live.lined_up(SHARING)
        cells = Cells.of(lineup.pattern)
        parts = Groups.by_label(cells, clusters(cells, SHARING, self._world.space), self._world)
        owners = cells.columns[0, parts.first_rows] // lineup.pitch
        in_core = yield from self._note_objects_job(parts, owners, followed)
        retired: Array = np.bincount(owners[in_core], minlength=len(live)) == 0
        # An object with wide gaps in it shows only in a soup that repeats as a whole.
        whole = np.flatnonzero(repeated & ~retired)
        for index, relics in zip(whole.tolist(), (yield from relics_job(live.take(whole), self._world)), strict=True):
            own[index].species |= Counter(relic.species for relic in relics if is_notable(relic.species))
        retired[whole] = True
        for index in np.flatnonzero(retired).tolist():
            own[index].fate = Fate.SETTLED

        forms = np.zeros(len(live), np.uint64)
        np.add.at(forms, owners[in_core], parts.hashes[in_core])
        of_cells = hash_columns(*live.columns, live.states) * parts.per_row(in_core)
        sites = np.add.reduceat(of_cells, live.starts, dtype=np.uint64)
        for index in np.flatnonzero(~retired).tolist():
            form, soup, outcome = int(forms[index]), followed[index], own[index]
            now, before = _Sighting(outcome.age, int(sites[index])), soup.cores.get(form)
            if before and form not in soup.asked:
                if before.sites == now.sites:
                    watch = min(max(_WATCH[0], 2 * (now.age - before.age)), _WATCH[1])
                    known = yield from self._identifying(live.pattern(index), watch)
                else:
                    known = yield from self._traveller_job(parts.take(in_core & (owners == index)))
                soup.asked.update(other for other, seen in soup.cores.items() if seen.age >= before.age)
                if known.kind is not Kind.UNRESOLVED:
                    outcome.species |= Counter(set(_growers(known)))
                    outcome.fate, retired[index] = Fate.GREW if _growers(known) else Fate.SETTLED, True
            soup.cores[form] = now
        return retired

    def _traveller_job(self, parts: Batch) -> Job[Identity]:
        """For a core of these clusters that has come again elsewhere. Only the largest is tried.

        A core that stays in place is judged with the whole soup, since a gun may need the objects near it. Doing so
        with these too took up to a minute for a soup that was only chaotic.
        """
        forms = image_hashes(parts, self._world.rule.lattice).min(axis=0)  # in any orientation
        found = yield from self._identifying(parts.pattern(int(np.lexsort((forms, parts.sizes))[-1])), _WATCH[0])
        return found if _growers(found) else _UNKNOWN

    def _identifying(self, pattern: Pattern, limit: int) -> Job[Identity]:
        form, symmetry = standard_form(pattern, self._world.rule.lattice)
        if (form, limit) not in self._identities:
            self._identities[form, limit] = yield from identifying(pattern.transform(symmetry), self._world, limit)
        return self._identities[form, limit]

    def _note_objects_job(self, parts: Groups, owners: Array, followed: list[_Followed]) -> Job[Array]:
        """For each cluster, whether it is part of a core. `owners` are the indices of their soups."""
        judged = parts.sizes <= _SMALL
        large = np.flatnonzero(~judged & (parts.sizes <= MAX_CELLS))
        shown = list(zip(owners[large].tolist(), parts.hashes[large].tolist(), strict=True))
        for index, form in shown:
            followed[index].large_clusters[form] += 1
        judged[large] = [followed[index].large_clusters[form] > 1 for index, form in shown]
        chosen = np.flatnonzero(judged)
        hashes, examples, form_of_part = np.unique(parts.hashes[chosen], return_index=True, return_inverse=True)
        forms, examples = hashes.tolist(), chosen[examples]
        due = np.array([form not in self._objects for form in forms], bool)
        trials = yield from trials_job(parts, examples[due], self._world, MAX_PERIOD)
        for form, (members, with_sparks) in zip(hashes[due].tolist(), trials, strict=True):
            self._objects[form] = [member.species for member in members]
            if with_sparks:
                self._objects[form] = list(census(with_sparks, self._world, MAX_PERIOD).elements())
            elif len(members) == 1:  # then it is known in every phase and orientation
                images = image_hashes(Batch.of(members[0].phases), self._world.rule.lattice)
                self._objects |= dict.fromkeys(images.ravel().tolist(), self._objects[form])

        objects = [self._objects[form] for form in forms]
        notable = [list(filter(is_notable, species)) for species in objects]
        now: defaultdict[int, list[Species]] = defaultdict(list)
        for index, form in zip(owners[chosen].tolist(), form_of_part.tolist(), strict=True):
            if notable[form]:
                now[index] += notable[form]
        for index, species in now.items():
            followed[index].outcome.species |= Counter(species)
        in_core = np.ones(len(parts), bool)
        in_core[chosen] = np.array([not species for species in objects], bool)[form_of_part]
        return in_core
