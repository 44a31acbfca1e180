"""Follow the soups that pass the sieve, and note the objects that show in them.

At each checkpoint a soup falls into clusters. A form of cluster that shows for the second time is tried on its own,
and is an object if it repeats. The other clusters are the soup's *core*. A soup without a core has come apart. One
whose core has a form that it had before is making the same things again and again, as a gun or a puffer does.

This is far cheaper than `settle_job`, which splits whole soups and proves that their objects never meet: under
B5,8/S5,8, 24 soups that had passed the sieve took that 11 seconds.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from ..analysis.clusters import SHARING, clusters
from ..analysis.groups import Cells, Groups
from ..analysis.members import members_job
from ..analysis.repeats import Checkpoints
from ..analysis.species import Species
from ..batch import Batch
from ..jobs import Job, subtask
from ..lattices import Array
from ..pattern import Pattern
from ..world import World
from .relics import relics_job
from .settling import Fate, advance_within_job
from .sieve import PERIOD

MAX_PERIOD = 48  # of an object in a soup that does not repeat as a whole
MAX_CELLS = 400  # of such an object


@dataclass
class Followed:
    """By id: each soup's fate, the checkpoint at which it was seen, and the most of each species that it had at once.

    `cores` are those that came again.
    """

    fates: Array
    ages: Array
    species: defaultdict[int, Counter[Species]] = field(default_factory=lambda: defaultdict(Counter))
    cores: dict[int, Pattern] = field(default_factory=dict)


def is_notable(species: Species) -> bool:
    """Whether the sieve lets every soup through that leaves it."""
    return bool(species.period and (species.speed or species.emits or PERIOD % species.period))


def follow_job(soups: Batch, world: World, limit: int, budget: int) -> Job[Followed]:
    """Follow soups with ids from 0 for up to `limit` generations, and up to `budget` cells each."""
    follower, age = _Follower(soups, world), 0
    followed = follower.followed
    while len(follower.live) and age + PERIOD <= limit:
        age += PERIOD
        followed.ages[follower.live.ids] = age
        job = advance_within_job(follower.live, world, PERIOD, budget)
        follower.live, grew = yield from subtask(job, age / limit, age / limit)
        followed.fates[grew] = Fate.GREW
        if len(follower.live):
            yield from subtask(follower.retire_job(), age / limit, age / limit)
    followed.fates[follower.live.ids] = Fate.UNSETTLED
    return followed


class _Follower:
    def __init__(self, soups: Batch, world: World) -> None:
        self.live, self.world = soups, world
        self.followed = Followed(np.full(len(soups), Fate.DIED, np.int8), np.zeros(len(soups), np.int64))
        self.checkpoints = Checkpoints(soups)
        self.seen: set[int] = set()  # forms of clusters
        self.objects: dict[int, list[Species]] = {}  # for each form that has been tried
        self.cores: set[tuple[int, int]] = set()  # (id, form)

    def retire_job(self) -> Job[None]:
        live, followed = self.live, self.followed
        self.checkpoints.add(live)
        lineup = live.lined_up(SHARING)
        cells = Cells.of(lineup.pattern)
        parts = Groups.by_label(cells, clusters(cells, SHARING, self.world.space), self.world)
        owners = cells.columns[0, parts.first_rows] // lineup.pitch
        in_core = yield from self._note_objects_job(parts, live.ids[owners])
        retired = np.bincount(owners[in_core], minlength=len(live)) == 0
        # An object with wide gaps in it shows only in a soup that repeats as a whole.
        whole = self.checkpoints.repeated() & ~retired
        relics_of_each = yield from relics_job(live.take(whole), self.world)
        for number, relics in zip(live.ids[whole].tolist(), relics_of_each, strict=True):
            followed.species[number] |= Counter(relic.species for relic in relics if is_notable(relic.species))
        retired |= whole
        followed.fates[live.ids[retired]] = Fate.SETTLED

        forms = np.zeros(len(live), np.uint64)
        np.add.at(forms, owners[in_core], parts.hashes[in_core])
        for index in np.flatnonzero(~retired).tolist():
            core = number, _ = int(live.ids[index]), int(forms[index])
            if core in self.cores:
                own = lineup.pattern.where(parts.per_row(in_core & (owners == index)))
                followed.cores[number] = own.shift(-lineup.shifts[index], 0, 0)
                followed.fates[number], retired[index] = Fate.GREW, True
            self.cores.add(core)
        self.live = live.take(~retired)

    def _note_objects_job(self, parts: Groups, ids: Array) -> Job[Array]:
        """For each cluster, whether it is part of a core. `ids` are those of their soups."""
        hashes, examples, form_of_part, counts = np.unique(
            parts.hashes, return_index=True, return_inverse=True, return_counts=True
        )
        forms = hashes.tolist()
        seen_again = (counts > 1) | np.array([form in self.seen for form in forms], bool)
        untried = np.array([form not in self.objects for form in forms], bool)
        due = seen_again & untried & (parts.sizes[examples] <= MAX_CELLS)
        self.seen.update(forms)
        members_of_each = yield from members_job(parts, examples[due], self.world, MAX_PERIOD)
        for form, members in zip(hashes[due].tolist(), members_of_each, strict=True):
            self.objects[form] = [member.species for member in members]

        objects = [self.objects.get(form, []) for form in forms]
        notable = [list(filter(is_notable, species)) for species in objects]
        now: defaultdict[int, list[Species]] = defaultdict(list)
        for number, form in zip(ids.tolist(), form_of_part.tolist(), strict=True):
            now[number] += notable[form]
        for number, species in now.items():
            if species:
                self.followed.species[number] |= Counter(species)
        in_core: Array = np.array([not species for species in objects], bool)[form_of_part]
        return in_core
