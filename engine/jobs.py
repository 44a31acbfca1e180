"""Long work as generators, so that a window or a terminal can show progress and stop it."""

from collections.abc import Callable, Generator
from time import monotonic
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


class TimeLeft:
    """How long a job will take yet, by its pace over the later half of its steps.

    The first steps say little: a render starts slowly, and one that is resumed leaps to where it was.
    """

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._steps: list[tuple[float, float]] = []  # when it reached each fraction

    def note(self, done: float) -> None:
        """Call this with each fraction that the job yields."""
        if not self._steps or done > self._steps[-1][1]:
            self._steps.append((self._clock(), done))

    def seconds(self) -> float | None:
        """None until there is a pace to go by."""
        if len(self._steps) < 3:
            return None
        (then, before), (now, done) = self._steps[len(self._steps) // 2], self._steps[-1]
        return (1 - done) * (now - then) / (done - before)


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
