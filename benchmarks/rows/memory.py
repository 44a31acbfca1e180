"""Memory, at its peak and beyond the input."""

import shlex
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from life3d.engine import Pattern, Rule, Torus, World, soup
from life3d.engine.world import CELL_BUDGET

from ..baselines import roll
from ..harness import Row, limit

RULE = Rule.parse("4555")
_REPORT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _peak(call: Callable[[], Any]) -> tuple[int, Any]:
    tracemalloc.start()
    result = call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak, result


def bench_stepping() -> Iterator[Row]:
    tile = soup(128, 0.2, 1).grid((0, 0, 0), (128, 128, 128))
    seed = Pattern.from_grid(np.tile(tile, (8, 8, 8)))
    peak, result = _peak(lambda: World(RULE, Torus(1024, 1024, 1024)).advance(seed, 10))
    assert np.array_equal(result.grid((896, 0, 512), tile.shape), roll(tile, RULE, 10))
    yield limit("4555, 1024³ torus, 10 generations", peak, 1e9, "B")


def bench_recording() -> Iterator[Row]:
    seed = soup(100, 0.2, 1)
    peak, history = _peak(lambda: World(RULE).run(seed, 200))
    count, size = len(history.births), history.sites.nbytes + history.births.nbytes + history.deaths.nbytes
    yield limit("A lifetime in a history", size / count, 32, "B")
    yield limit(f"Recording {count:,} lifetimes", peak, 4 * size, "B")
    peak, history = _peak(lambda: World(Rule.parse("Crystal Growth 1")).run(Pattern([(0, 0, 0)]), 100_000))
    assert not history.complete
    yield limit(f"Recording an explosion up to the budget of {CELL_BUDGET:,} lifetimes", peak, 1e9, "B")


def _peak_of_command(words: str) -> int:
    """Of the whole process. A small Python starts it, since a child's peak begins at its parent's size."""
    command = [sys.executable, "-c", _REPORT_PEAK, sys.executable, "-m", "life3d", *shlex.split(words)]
    peak = int(subprocess.run(command, check=True, capture_output=True).stdout.split()[-1])
    return peak if sys.platform == "darwin" else peak * 1024


def bench_commands() -> Iterator[Row]:
    for words, most in (
        ("census crystal-growth-1 -g 27", 150e6),
        ('survey "Crystal Growth 1" --budget 100000 -n 100', 1e9),
    ):
        yield limit(f"The process of `life3d {words}`", _peak_of_command(words), most, "B")
