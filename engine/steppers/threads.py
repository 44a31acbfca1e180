"""Threads for plans that can run side by side. numpy lets go of the interpreter's lock while it works."""

import os
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

from .kernel import Plan, execute

SHARE_BYTES = 1 << 17  # less work than this loses by having a thread of its own
MAX_THREADS = 8  # each holds the lock for about a twentieth of its time
_LONGEST_REST = 128


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads_for(size: int) -> int:
    """How many threads should share `size` bytes."""
    return 1 if size < 2 * SHARE_BYTES else min(cores(), MAX_THREADS, size // SHARE_BYTES)


class ThreadGroup:
    """Does the same amount of work again and again. Its threads live only inside a `with` block.

    On a busy machine they mostly wait for one another. Whenever they have cost more time than
    they saved, they rest for some rounds, and for twice as many the next time.
    """

    def __init__(self, seconds: float) -> None:
        """`seconds` is a guess at the time of a round without threads."""
        self._unthreaded_seconds = self._saved_seconds = seconds
        self._resting, self._rest = 0, 1
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.shutdown()
        self._pool = None

    def execute(self, plans: list[Plan]) -> None:
        started = perf_counter()
        if self._resting or len(plans) == 1:
            for plan in plans:
                execute(plan)
            self._resting = max(self._resting - 1, 0)
            self._unthreaded_seconds = self._saved_seconds = perf_counter() - started
            return
        self._pool = self._pool or ThreadPoolExecutor(len(plans) - 1)
        running = [self._pool.submit(execute, plan) for plan in plans[1:]]
        execute(plans[0])
        for future in running:
            future.result()
        self._saved_seconds += self._unthreaded_seconds - (perf_counter() - started)
        if self._saved_seconds < 0:
            self._resting, self._rest = self._rest, min(2 * self._rest, _LONGEST_REST)
        elif self._saved_seconds > 8 * self._unthreaded_seconds:
            self._saved_seconds, self._rest = 8 * self._unthreaded_seconds, 1
