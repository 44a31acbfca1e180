"""Lifetimes cut into spans of generations, each with one behaviour."""

from typing import NamedTuple

from ..lattices import Array


class Spans(NamedTuple):
    """Row `lifetime` of a history has the `Behaviour` `kind` from generation `since` up to, not in, `until`.

    Sorted by lifetime, then by generation. A lifetime's spans cover it exactly.
    """

    lifetime: Array
    since: Array
    until: Array
    kind: Array
