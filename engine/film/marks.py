"""What a run shows beside its cells: the paths of gliders, flashes at impacts, and sheets for barriers."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..lattices import Array


class Sort(IntEnum):
    RIBBON = 1
    FLASH = 2
    SHEET = 3
    LINE = 4
    LEAD_IN = 5


class Mark(NamedTuple):
    """Places are sites, less the table's origin.

    A ribbon's head is at `place` in generation `since`, and moves by `vector` in each one up to `until`. Its tail
    is where the head would have been `tail` generations before `since`.
    A flash is at `place` in generation `since`, and `vector` is the way that a glider came.
    A sheet, or a line on one, is a box from `place` by `vector`, at least `tail` thick, that stands up to generation
    `until`.
    A lead-in is the generations from `since` up to 0. `vector` begins with its first row in the mesh, and their count.
    """

    sort: Sort
    place: Array
    vector: Array
    since: float
    until: float
    tail: float = 0.0
    tone: float = 0.0


class Field(IntEnum):
    """Places in a mark's record. Files hold them."""

    SORT = 0
    PLACE = 1
    VECTOR = 4
    SINCE = 7
    UNTIL = 8
    TAIL = 9
    TONE = 10
    LENGTH = 11


def pack(marks: Sequence[Mark]) -> Array:
    """Their count, and then a record for each."""
    records = [(mark.sort, *mark.place, *mark.vector, *mark[3:]) for mark in marks]
    return np.append(len(marks), records).astype(np.float32)


def unpack(numbers: Array) -> tuple[Mark, ...]:
    """Anything after the last record is ignored."""
    records = numbers[1 : 1 + int(numbers[0]) * Field.LENGTH].reshape(-1, Field.LENGTH).astype(float)
    return tuple(
        Mark(Sort(int(row[0])), row[Field.PLACE : Field.VECTOR], row[Field.VECTOR : Field.SINCE], *row[Field.SINCE :])
        for row in records
    )


def of_sort(marks: Sequence[Mark], *sorts: Sort) -> list[Mark]:
    return [mark for mark in marks if mark.sort in sorts]


def ribbon_ends(ribbon: Mark, now: float, length: float) -> Array:
    """Its tail and its head, as far as the last `length` generations drew it. No rows if it does not show."""
    tail, head = max(ribbon.since - ribbon.tail, now - length), min(now, ribbon.until)
    ends: Array = ribbon.place + np.outer(np.array([tail, head], float) - ribbon.since, ribbon.vector)
    return ends if now >= ribbon.since and tail < head else ends[:0]
