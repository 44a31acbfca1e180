"""Patterns that make copies of themselves.

Copies that are made on one site cancel, so their number comes and goes. But a pattern that is some copies of itself
after a period is the same copies, twice as far out, after two periods, and four times as far out after four.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..lattices import Array
from ..pattern import Pattern
from ..world import World
from .repeats import MAX_GUESSES, Repeat

MAX_COPIES = 125


def replication(pattern: Pattern, world: World, populations: Array, latest: int = 0) -> Repeat | None:
    """The first generation up to `latest` that replicates, and its period. `populations` are those of its run."""
    for since, period in islice(_guesses(populations, latest), MAX_GUESSES):
        parent = world.advance(pattern, since)
        later = world.advance(parent, period)
        offsets = _offsets_of_copies(parent, later)
        for spread in (1, 2):
            if offsets:
                later = world.advance(later, spread * period)
                offsets = offsets if later == Pattern.union(parent.shift(2 * spread * one) for one in offsets) else []
        if offsets:
            return Repeat(since, period)
    return None


def _guesses(populations: Array, latest: int) -> Iterator[tuple[int, int]]:
    for since, size in enumerate(populations[: latest + 1].tolist()):
        later = populations[since:]
        periods = np.arange(1, (len(later) + 3) // 4, dtype=np.int64)
        copies, rest = np.divmod(later[periods], max(size, 1))
        steady = (later[2 * periods] == later[periods]) & (later[4 * periods] == later[periods])
        for period in periods[steady & (rest == 0) & (copies > 1) & (copies <= MAX_COPIES)].tolist():
            yield since, period


def _offsets_of_copies(parent: Pattern, later: Pattern) -> list[Array]:
    """Where the copies lie, if `later` is nothing else. Its first cell must be the first of some copy."""
    offsets = []
    while later:
        offsets.append(later.cells[0] - parent.cells[0])
        if later & (copy := parent.shift(offsets[-1])) != copy:
            return []
        later -= copy
    return offsets
