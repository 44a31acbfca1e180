"""What commands print: results on standard output, progress on standard error."""

import sys
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..engine.jobs import Job, TimeLeft, finish

if TYPE_CHECKING:
    from ..engine import Rule  # which needs numpy

T = TypeVar("T")


class Report(NamedTuple):
    """One result, as text for people and as data for `--json`."""

    text: str
    data: Any


def under(rule: "Rule") -> str:
    """To open a report: "Rule 4555", or a name such as "Conway's Life"."""
    return rule.heading.removeprefix("Rule: ")


def with_progress(label: str, job: Job[T]) -> T:
    """Finish a job. If it takes over a second, show how far it is: in place, or line by line in a log."""
    live, time_left, due = sys.stderr.isatty(), TimeLeft(), monotonic() + 1

    def show(done: float) -> None:
        nonlocal due
        time_left.note(done)
        if (now := monotonic()) >= due:
            due = now + (0.1 if live else 5)
            left = "" if (seconds := time_left.seconds()) is None else f", about {seconds:.0f} s left"
            print(f"{label}: {done:.0%}{left}", end="\x1b[K\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        return finish(job, show)
    finally:
        if live:
            print(end="\x1b[K", file=sys.stderr, flush=True)
