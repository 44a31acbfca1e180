"""What follows from the number of cells in each generation."""

from itertools import pairwise

import numpy as np

from ..history import History
from ..lattices import Array

MAX_STACKED = 2_000_000  # cells


def bars(populations: Array, count: int) -> list[tuple[int, int]]:
    """Up to `count` even stretches of a run: the first generation of each, and its fullest."""
    edges = np.linspace(0, len(populations), min(count, len(populations)) + 1).astype(np.int64).tolist()
    return [(start, start + int(populations[start:stop].argmax())) for start, stop in pairwise(edges)]


def stack_height(populations: Array) -> int:
    """How many generations may be piled up."""
    if populations.sum(dtype=np.int64) <= MAX_STACKED:
        return len(populations)
    return max(1, MAX_STACKED // int(populations.max()))


def telling_generation(populations: Array, impact: int, stacked: bool, has_paths: bool = False) -> int:
    """One that makes a good still. With its paths drawn, a collision's last shows what came in and what left."""
    if stacked:
        return len(populations) - 1
    if impact >= 0 and has_paths:
        return len(populations) - 1 if populations[-1] else impact + int(populations[impact:].argmax())
    if impact >= 0:
        return max(0, impact - 3)
    # The latest that is still well filled, short of the very end.
    early = populations[: 1 + 3 * len(populations) // 4]
    return int((early >= 0.3 * early.max()).nonzero()[0][-1])


def cells_shown(populations: Array, times: Array, stack: int) -> Array:
    """How many cells show at each time, before any cutaway."""
    totals = np.append(0, populations.cumsum(dtype=np.int64))
    ends = np.ceil(times).astype(np.int64) + 1
    counts: Array = totals[ends] - totals[np.maximum(ends - max(1, stack), 0)]
    return counts


def trail_marks(history: History, times: Array, trails: int) -> int:
    """How many beads the trails have, at all those times together."""
    dead = np.bincount(np.maximum(history.deaths, 0), minlength=len(history)).cumsum(dtype=np.int64)
    now = times.astype(np.int64)
    return int((dead[now] - dead[np.maximum(now - trails, 0)]).sum(dtype=np.int64))
