"""Follow the soups that pass the sieve, and note the objects that show in them.

At each checkpoint a soup falls into clusters. A form of cluster that shows for the second time is tried on its own,
and is an object if it repeats. The other clusters are the soup's *core*. A soup without a core has come apart. One
whose core has a form that it had before is making the same things again and again, so `identify` is asked whether it
is a gun, a rake or a puffer. That is slow, so it is asked once for each core.

This is far cheaper than `settle_job`, which splits whole soups and proves that their objects never meet: under
B5,8/S5,8, 24 soups that had passed the sieve took that 11 seconds, and this less than one.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from itertools import cycle

import numpy as np

from ..analysis.clusters import SHARING, clusters
from ..analysis.groups import Cells, Groups
from ..analysis.members import trials_job
from ..analysis.motion import Kind
from ..analysis.objects import census
from ..analysis.orientations import image_hashes
from ..analysis.recognition import Identity, identifying
from ..analysis.repeats import Checkpoints
from ..analysis.species import Species
from ..batch import Batch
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
        self._outcomes: dict[int, Outcome] = {}  # by a soup's form
        self._seen: set[int] = set()  # forms of clusters
        self._objects: dict[int, list[Species]] = {}  # for each form of cluster that has been tried
        self._cores: dict[int, Identity] = {}  # for each form of core that has come again, that of the first such soup
        self._identities: dict[tuple[int, bool], Identity] = {}  # by the form tried, and whether in its soup

    def outcomes_job(self, soups: Batch, limit: int) -> Job[list[Outcome]]:
        """For each soup, within `limit` generations. Many have the same form, and only one of those is followed."""
        forms = soups.hashes.tolist()
        examples = {form: index for index, form in enumerate(forms) if form not in self._outcomes}
        live = soups.take(np.array(list(examples.values()), np.int64))
        outcomes = [self._outcomes.setdefault(form, Outcome()) for form in examples]
        yield from self._follow_job(replace(live, ids=np.arange(len(live), dtype=np.int64)), outcomes, limit)
        return [self._outcomes[form] for form in forms]

    def _follow_job(self, live: Batch, outcomes: list[Outcome], limit: int) -> Job[None]:
        checkpoints, age = Checkpoints(live), 0
        cores: list[dict[int, int]] = [{} for _ in outcomes]  # by id: the age at which it had each form of core
        for stride in cycle(_STRIDES):
            if not len(live) or age + stride > limit:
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
                job = self._retire_job(live, checkpoints.repeated(), outcomes, cores)
                live = live.take(~(yield from subtask(job, age / limit, age / limit)))
        for number in live.ids.tolist():
            outcomes[number].fate = Fate.UNSETTLED

    def _retire_job(
        self, live: Batch, repeated: Array, outcomes: list[Outcome], cores: list[dict[int, int]]
    ) -> Job[Array]:
        """Note what each soup holds now, and tell whether its fate is known."""
        own = [outcomes[number] for number in live.ids.tolist()]
        lineup = live.lined_up(SHARING)
        cells = Cells.of(lineup.pattern)
        parts = Groups.by_label(cells, clusters(cells, SHARING, self._world.space), self._world)
        owners = cells.columns[0, parts.first_rows] // lineup.pitch
        in_core = yield from self._note_objects_job(parts, owners, own)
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
        for index in np.flatnonzero(~retired).tolist():
            form, outcome, earlier = int(forms[index]), own[index], cores[live.ids[index]]
            if form in earlier and form not in self._cores:
                chosen = in_core & (owners == index)
                core = lineup.pattern.where(parts.per_row(chosen)).shift(-lineup.shifts[index], 0, 0)
                job = self._identity_job(live.pattern(index), core, parts.take(chosen), outcome.age - earlier[form])
                identity = yield from job
                self._cores |= {other: identity for other, age in earlier.items() if age >= earlier[form]}
            earlier[form] = outcome.age
            if (known := self._cores.get(form)) and known.kind is not Kind.UNRESOLVED:
                outcome.species |= Counter(set(_growers(known)))
                outcome.fate, retired[index] = Fate.GREW if _growers(known) else Fate.SETTLED, True
        return retired

    def _identity_job(self, soup: Pattern, core: Pattern, parts: Batch, interval: int) -> Job[Identity]:
        """For a soup whose core, which has these clusters, has come again after `interval` generations.

        A core that stays in place is judged with the whole soup, since a gun may need the objects near it. Of one
        that travels, the largest cluster is tried alone: whole soups that were only chaotic took up to a minute each.
        """
        forms = image_hashes(parts, self._world.rule.lattice).min(axis=0)  # in any orientation
        if (yield from self._world.advancing(soup, interval)) & core == core:
            form, pattern, limit = int(forms.sum(dtype=np.uint64)), soup, min(max(_WATCH[0], 2 * interval), _WATCH[1])
        else:
            largest = int(np.lexsort((forms, parts.sizes))[-1])
            form, pattern, limit = int(forms[largest]), parts.pattern(largest), _WATCH[0]
        if (form, pattern is soup) not in self._identities:
            found = yield from identifying(pattern, self._world, limit)
            self._identities[form, pattern is soup] = found if pattern is soup or _growers(found) else _UNKNOWN
        return self._identities[form, pattern is soup]

    def _note_objects_job(self, parts: Groups, owners: Array, outcomes: list[Outcome]) -> Job[Array]:
        """For each cluster, whether it is part of a core. `owners` are the indices of their soups' outcomes."""
        hashes, examples, form_of_part, counts = np.unique(
            parts.hashes, return_index=True, return_inverse=True, return_counts=True
        )
        forms = hashes.tolist()
        seen_again = (counts > 1) | np.array([form in self._seen for form in forms], bool)
        untried = np.array([form not in self._objects for form in forms], bool)
        due = seen_again & untried & (parts.sizes[examples] <= MAX_CELLS)
        self._seen.update(forms)
        trials = yield from trials_job(parts, examples[due], self._world, MAX_PERIOD)
        for form, (members, with_sparks) in zip(hashes[due].tolist(), trials, strict=True):
            self._objects[form] = [member.species for member in members]
            if with_sparks:
                self._objects[form] = list(census(with_sparks, self._world, MAX_PERIOD).elements())
            elif len(members) == 1:  # then it is known in every phase and orientation
                images = image_hashes(Batch.of(members[0].phases), self._world.rule.lattice)
                self._objects |= dict.fromkeys(images.ravel().tolist(), self._objects[form])

        objects = [self._objects.get(form, []) for form in forms]
        notable = [list(filter(is_notable, species)) for species in objects]
        now: defaultdict[int, list[Species]] = defaultdict(list)
        for index, form in zip(owners.tolist(), form_of_part.tolist(), strict=True):
            if notable[form]:
                now[index] += notable[form]
        for index, species in now.items():
            outcomes[index].species |= Counter(species)
        in_core: Array = np.array([not species for species in objects], bool)[form_of_part]
        return in_core
