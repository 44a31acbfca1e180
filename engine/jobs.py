"""Long work as generators, so that a window or a terminal can show progress and stop it."""

from collections.abc import Callable, Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")

# Yields the fraction done every few hundredths of a second, and returns the result.
# Closing it cancels the work.
Job: TypeAlias = Generator[float, None, T]


def finish(job: Job[T], progress: Callable[[float], None] | None = None) -> T:
    """Run a job to its end."""
    try:
        while True:
            done = next(job)
            if progress:
                progress(done)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        job.close()


def subtask(job: Job[T], start: float, end: float) -> Job[T]:
    """The job as the part of a longer one that runs from `start` to `end`."""
    try:
        while True:
            yield start + (end - start) * next(job)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        job.close()
