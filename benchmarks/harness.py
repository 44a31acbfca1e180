"""Timing, and the rows that report it."""

import operator
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

PATIENCE = 0.6  # seconds after which a call is not repeated again
MOST_REPEATS = 25
CPU = "LIFE3D_BENCHMARK_CPU"  # in the environment, so that it reaches Blender too


def clock() -> float:
    if CPU in os.environ:
        return time.process_time() + os.times().children_user + os.times().children_system
    return time.perf_counter()


class Timing(NamedTuple):
    seconds: float
    result: Any


@dataclass(frozen=True)
class Row:
    """Life3D's cost beside a baseline's, in seconds ("s") or bytes ("B"). No `work` means that of the row above.

    `gain` is the target for theirs / ours. `within` is the target for ours / theirs.
    """

    work: str
    ours: float
    baseline: str
    theirs: float
    gain: float | None = None
    within: float | None = None
    unit: str = "s"

    @property
    def met(self) -> bool:
        return self.ours * (self.gain or 0) <= self.theirs and self.ours <= self.theirs * (self.within or float("inf"))


def timed(call: Callable[[], Any]) -> Timing:
    """The best of as many calls as fit in `PATIENCE`, and the last result."""
    times: list[float] = []
    while sum(times) < PATIENCE and len(times) < MOST_REPEATS:
        result = None  # freed outside the timing
        started = clock()
        result = call()
        times.append(clock() - started)
    return Timing(min(times), result)


def versus(
    work: str,
    ours: Timing,
    baseline: str,
    theirs: Timing,
    agree: Callable[[Any, Any], Any] = operator.eq,
    gain: float | None = None,
    within: float | None = None,
) -> Row:
    """Two ways to do the same work. `agree` is given our result and theirs."""
    if not agree(ours.result, theirs.result):
        raise AssertionError(f"Life3D and {baseline} disagree: {work}")
    return Row(work, ours.seconds, baseline, theirs.seconds, gain, within)


def limit(work: str, ours: float, most: float, unit: str = "s") -> Row:
    """Work that has no peer, beside what a user can be asked to put up with."""
    return Row(work, ours, "limit", most, within=1, unit=unit)


def linear(work: str, usual: Timing, tenfold: Timing) -> Row:
    """Ten times the input should take about ten times as long. Caches and sorting may double that."""
    return Row(work, tenfold.seconds, "a tenth of the size", usual.seconds, within=20)


def command(*arguments: str) -> str:
    """What `life3d` prints, run in a new process."""
    return subprocess.run([sys.executable, "-m", "life3d", *arguments], check=True, capture_output=True).stdout.decode()
