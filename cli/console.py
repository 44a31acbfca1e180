"""What commands print: results on standard output, progress on standard error."""

import sys
from collections.abc import Iterable, Sequence
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from ..engine.jobs import Job, finish

T = TypeVar("T")


class Report(NamedTuple):
    """One result, as text for people and as data for `--json`."""

    text: str
    data: Any


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns, with numbers to the right."""
    lines = [heading, *rows]
    widths = [max(len(str(cell)) for cell in column) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            str(cell).rjust(width) if isinstance(cell, int | float) else str(cell).ljust(width)
            for cell, width in zip(line, widths, strict=True)
        ).rstrip()
        for line in lines
    )


def with_progress(label: str, job: Job[T]) -> T:
    """Finish a job. If it takes over a second, show how far it is: in place, or line by line in a log."""
    live, started = sys.stderr.isatty(), monotonic()
    due = started + 1

    def show(done: float) -> None:
        nonlocal due
        if (now := monotonic()) >= due:
            due = now + (0.1 if live else 5)
            left = f", about {(now - started) * (1 - done) / done:.0f} s left" if done > 0.02 else ""
            print(f"{label}: {done:.0%}{left}", end="\x1b[K\r" if live else "\n", file=sys.stderr, flush=True)

    try:
        return finish(job, show)
    finally:
        if live:
            print(end="\x1b[K", file=sys.stderr, flush=True)
