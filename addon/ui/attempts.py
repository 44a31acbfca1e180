"""Work that nobody pressed a button for: it is done at once if that is quick, and otherwise left for the button."""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

from ...engine.jobs import Job
from .operators import FAILURES, explain
from .state import WindowState

T = TypeVar("T")

TOO_SLOW = ""


class _Refusals(WindowState):
    def __init__(self) -> None:
        self.last: dict[str, str] = {}  # the attempt that was last given up, and why


def attempt(key: str, start: Callable[[], tuple[Job[T], Callable[[T], object]]], seconds: float) -> None:
    """`start` gives a job, and what to do with its result. `key` tells this attempt from others."""
    _Refusals.get().last, deadline = {}, monotonic() + seconds
    try:
        job, finish = start()
        try:
            while monotonic() < deadline:
                next(job)
        except StopIteration as end:
            finish(end.value)
        else:
            job.close()
            give_up(key)
    except FAILURES as error:
        give_up(key, explain(error))


def give_up(key: str, reason: str = TOO_SLOW) -> None:
    _Refusals.get().last = {key: reason}


def refusal(key: str) -> str | None:
    """Why an attempt was given up: an error's message, or `TOO_SLOW`. None unless it was the last, and failed."""
    return _Refusals.get().last.get(key)
