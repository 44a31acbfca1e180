"""Cutting a run into chunks of time.

Within a chunk, the rows that are carried over from the chunk before come first, and the rest follow in order of
`since`. So a generation reads from the start of its chunk up to the last row that has begun, and the index holds
those two places. A new chunk starts when most of the rows that a generation would read have ended.
"""

from typing import NamedTuple

import numpy as np

from ..history import running_count
from ..lattices import Array
from ..packing import narrowed

_ROWS_PER_CELL = 4  # that a generation may read, for each one that it shows


class Chunk(NamedTuple):
    rows: slice  # of the table
    spans: Array  # for each row, the span that it is a piece of
    stops: Array  # and the generation at which that span stops
    begun: Array  # for each of its generations, how many of its rows have begun
    generations: range


def chunks(since: Array, stop: Array, length: int, free_rows: int) -> list[Chunk]:
    """Of `length` generations. Each span gets a row in every chunk that it reaches into.

    A generation may always read `free_rows`.
    """
    order, stop = narrowed(since).argsort(kind="stable"), narrowed(stop)
    begun, ended = running_count(since, length), running_count(stop, length)
    most_rows, begun_by = np.maximum(_ROWS_PER_CELL * (begun - ended), free_rows).tolist(), begun.tolist()
    found: list[Chunk] = []
    carried = order[:0]
    first = first_row = taken = 0  # of the chunk that is being filled, and how many of `order` earlier chunks took
    for generation in range(1, length + 1):
        if generation < length and len(carried) + begun_by[generation] - taken <= most_rows[generation]:
            continue
        spans = order[taken : begun_by[generation - 1]]
        spans = np.concatenate([carried, spans]) if len(carried) else spans
        rows, stops = slice(first_row, first_row + len(spans)), stop.take(spans)
        found.append(
            Chunk(rows, spans, stops, len(carried) + begun[first:generation] - taken, range(first, generation))
        )
        if generation < length:
            carried = spans.compress(stops > generation)
        first, first_row, taken = generation, rows.stop, begun_by[generation - 1]
    return found
