"""What a run shows beside its cells: the paths of gliders, flashes at impacts, and sheets for barriers."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..batch import starts_of
from ..lattices import Array
from ..packing import group_numbers


class Sort(IntEnum):
    """Files hold these numbers."""

    RIBBON = 0
    FLASH = 1
    SHEET = 2
    LINE = 3
    LEAD_IN = 4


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
    tone: float = 0.0  # under colour by glider
    part: float = 0.0  # and by part


class Field(IntEnum):
    """Places in a mark's record. Files hold them."""

    PLACE = 0
    VECTOR = 3
    SINCE = 6
    UNTIL = 7
    TAIL = 8
    TONE = 9
    PART = 10
    LENGTH = 11


def pack(marks: Sequence[Mark]) -> Array:
    """For each sort in turn, how many there are and where their records start; and then the records."""
    if not marks:
        return np.zeros(0, np.float32)
    counts = np.bincount([mark.sort for mark in marks], minlength=len(Sort))
    starts = 2 * len(Sort) + Field.LENGTH * starts_of(counts)
    records = [(*mark.place, *mark.vector, *mark[3:]) for mark in sorted(marks, key=lambda mark: mark.sort)]
    return np.append(np.column_stack([counts, starts]), records).astype(np.float32)


def unpack(numbers: Array) -> tuple[Mark, ...]:
    """Anything after the last record is ignored."""
    counts = numbers[: 2 * len(Sort) : 2].astype(np.int64)
    records = numbers[2 * len(Sort) :][: counts.sum(dtype=np.int64) * Field.LENGTH].reshape(-1, Field.LENGTH)
    return tuple(
        Mark(Sort(sort), row[: Field.VECTOR], row[Field.VECTOR : Field.SINCE], *row[Field.SINCE :].tolist())
        for sort, row in zip(group_numbers(counts).tolist(), records.astype(float), strict=True)
    )


def of_sort(marks: Sequence[Mark], *sorts: Sort) -> list[Mark]:
    return [mark for mark in marks if mark.sort in sorts]


def ribbon_ends(ribbon: Mark, now: float, length: float) -> Array:
    """Its tail and its head, as far as the last `length` generations drew it. No rows if it does not show."""
    tail, head = max(ribbon.since - ribbon.tail, now - length), min(now, ribbon.until)
    ends: Array = ribbon.place + np.outer(np.array([tail, head], float) - ribbon.since, ribbon.vector)
    return ends if now >= ribbon.since and tail < head else ends[:0]
