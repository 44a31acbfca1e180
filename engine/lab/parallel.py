"""A job in independent portions, done here or on any `concurrent.futures` executor."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from typing import TypeVar

from ..jobs import Job, finish, subtask

Portion = TypeVar("Portion")
T = TypeVar("T")

MAX_PENDING = 256  # portions handed to an executor at a time


def parallel_job(
    work: Callable[[Portion], Job[T]],
    portions: Sequence[Portion],
    gather: Callable[[T], object],
    executor: Executor | None,
) -> Job[None]:
    """Do each portion and `gather` the results in order. For other processes, `work` and `portions` must pickle."""
    if executor is None:
        for done, portion in enumerate(portions):
            gather((yield from subtask(work(portion), done / len(portions), (done + 1) / len(portions))))
        return
    futures: deque[Future[T]] = deque()
    try:
        for done in range(len(portions)):
            due = portions[done + len(futures) : done + MAX_PENDING]
            futures.extend(executor.submit(_finish_portion, work, portion) for portion in due)
            while not wait([futures[0]], 0.02).done:
                yield done / len(portions)
            gather(futures.popleft().result())
    finally:
        for future in futures:
            future.cancel()


def _finish_portion(work: Callable[[Portion], Job[T]], portion: Portion) -> T:
    return finish(work(portion))
