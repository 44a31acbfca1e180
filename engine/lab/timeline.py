"""The form and population of every generation of a batch's patterns, from which to tell just when each settled."""

from typing import NamedTuple

import numpy as np

from ..batch import Batch, starts_of
from ..lattices import Array
from .relics import PlacedBody


class Lives(NamedTuple):
    """By id: how many generations each pattern was seen in, its largest population, and where its `hashes` start."""

    lengths: Array
    peaks: Array
    starts: Array
    hashes: Array  # sorted by id, then by generation

    def repeats_since(self, number: int) -> int:
        """The first generation of the cycle of a pattern that was last seen repeating as a whole."""
        forms = self._forms(number)
        period = len(forms) - 1 - np.flatnonzero(forms[:-1] == forms[-1])[-1]
        return _after_last(forms[:-period] != forms[period:])

    def parted_since(self, number: int, bodies: list[PlacedBody]) -> int:
        """The generation from which a pattern was just the bodies that it was last seen as, in free flight."""
        forms = self._forms(number)
        times = np.arange(1 - len(forms), 1, dtype=np.int64)  # for the bodies, the last generation is 0
        free_flight = Batch.overlaid([body.during(times, offset) for body, offset in bodies])
        return _after_last(free_flight.hashes != forms)

    def _forms(self, number: int) -> Array:
        return self.hashes[self.starts[number] : self.starts[number] + self.lengths[number]]


class Timeline:
    def __init__(self, start: Batch) -> None:
        self._entries: list[tuple[Array, Array, Array, Array]] = []
        self.add(start, 0)

    def add(self, batch: Batch, generation: int) -> None:
        """Note one generation of some of the patterns."""
        self._entries.append((batch.ids, np.full(len(batch), generation, np.int64), batch.hashes, batch.sizes))

    def lives(self, count: int) -> Lives:
        """What was noted, for the ids 0 to `count` - 1."""
        ids, generations, hashes, populations = map(np.concatenate, zip(*self._entries, strict=True))
        peaks = np.zeros(count, np.int64)
        np.maximum.at(peaks, ids, populations)
        lengths = np.bincount(ids, minlength=count)
        return Lives(lengths, peaks, starts_of(lengths), hashes[np.lexsort((generations, ids))])


def _after_last(flags: Array) -> int:
    """The index after the last true flag, or 0."""
    indices = np.flatnonzero(flags)
    return int(indices[-1]) + 1 if len(indices) else 0
