"""A job in independent pieces, done here or on any `concurrent.futures` executor."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from typing import TypeVar

from ..jobs import Job, finish, subtask

Piece = TypeVar("Piece")
T = TypeVar("T")

IN_FLIGHT = 256  # pieces handed to an executor at a time


def spreading(
    work: Callable[[Piece], Job[T]], pieces: Sequence[Piece], gather: Callable[[T], object], executor: Executor | None
) -> Job[None]:
    """Do each piece and `gather` the results in order. For other processes, `work` and `pieces` must pickle."""
    if executor is None:
        for done, piece in enumerate(pieces):
            gather((yield from subtask(work(piece), done / len(pieces), (done + 1) / len(pieces))))
        return
    futures: deque[Future[T]] = deque()
    try:
        for done in range(len(pieces)):
            futures.extend(executor.submit(_do, work, p) for p in pieces[done + len(futures) : done + IN_FLIGHT])
            while not wait([futures[0]], 0.02).done:
                yield done / len(pieces)
            gather(futures.popleft().result())
    finally:
        for future in futures:
            future.cancel()


def _do(work: Callable[[Piece], Job[T]], piece: Piece) -> T:
    return finish(work(piece))
