"""Lifetimes cut into spans of generations, each with one behaviour."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..batch import joined_ranges
from ..history import History
from ..lattices import Array
from ..packing import distinct, firsts

_KIND_BITS = 3  # enough for every `Behaviour`


class Spans(NamedTuple):
    """Row `lifetime` of a history has the `Behaviour` `kind` from generation `since` up to, not in, `until`.

    Those that `classify` returns are sorted by lifetime, then by generation, and cover each lifetime exactly.
    """

    lifetime: Array
    since: Array
    until: Array
    kind: Array

    @staticmethod
    def uniform(lifetimes: Array, since: Array, until: Array | int, behaviour: int) -> Spans:
        """A span for each lifetime, all with one behaviour."""
        return Spans(lifetimes, since, np.broadcast_to(until, len(since)), np.full(len(since), behaviour, np.int8))

    @staticmethod
    def from_cells(lifetimes: Array, when: Array, behaviours: Array) -> Spans:
        """From cells sorted by lifetime and generation. Active cells, whose behaviour is 0, get no span."""
        after_a_gap = firsts(when - np.arange(len(when), dtype=np.int64))
        starts = np.flatnonzero(firsts(lifetimes) | firsts(behaviours) | after_a_gap)
        lengths, inactive = np.diff(starts, append=len(when)), behaviours[starts] > 0
        starts, lengths = starts[inactive], lengths[inactive]
        return Spans(lifetimes[starts], when[starts], when[starts] + lengths, behaviours[starts])


def covering_spans(history: History, known: Sequence[Spans]) -> Spans:
    """Spans that cover every lifetime: the `known` ones, which must not overlap, and active ones in the gaps."""
    given = Spans(*map(np.concatenate, zip(*known, strict=True)))
    cut = distinct(given.lifetime.astype(np.int64))  # the lifetimes that may be more than one active span
    owners, since, behaviours = _changes(history, given, cut)

    # Start with each span active and as long as its lifetime. A cell that only decays has none.
    counts = (history.births < history.deaths).astype(np.int32)
    counts[cut] = np.bincount(cut.searchsorted(owners), minlength=len(cut))
    lifetime = np.arange(len(counts), dtype=np.int32).repeat(counts)
    spans = Spans(lifetime, history.births[lifetime], history.deaths[lifetime], np.zeros(len(lifetime), np.int8))

    rows = joined_ranges(lifetime.searchsorted(cut.astype(np.int32)), counts[cut])
    spans.since[rows], spans.kind[rows] = since, behaviours
    followers = rows[~firsts(owners)]
    spans.until[followers - 1] = spans.since[followers]
    return spans


def _changes(history: History, given: Spans, cut: Array) -> tuple[Array, Array, Array]:
    """(lifetime, generation, behaviour), in order, for each time that one of the `cut` takes on a new behaviour."""
    width = len(history) + 1

    def moments(lifetimes: Array, generations: Array) -> Array:
        """(lifetime, generation) as one number, with the low bits left free for a behaviour."""
        packed: Array = (lifetimes.astype(np.int64) * width + generations) << _KIND_BITS
        return packed

    # A lifetime turns active at its birth and at the end of each span, unless a span starts then: that sorts last.
    births, ends = moments(cut, history.births[cut]), moments(given.lifetime, given.until)
    events = np.concatenate([births, ends, moments(given.lifetime, given.since) + given.kind])
    events.sort()
    last_of_its_moment = np.roll(firsts(events >> _KIND_BITS), -1)
    events = events[last_of_its_moment]

    lifetimes, since = np.divmod(events >> _KIND_BITS, width)
    behaviours = events & ((1 << _KIND_BITS) - 1)
    is_change = (firsts(lifetimes) | firsts(behaviours)) & (since < history.deaths[lifetimes])
    return lifetimes[is_change], since[is_change], behaviours[is_change]
