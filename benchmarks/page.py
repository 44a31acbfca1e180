"""The few figures that the manual shows, each beside the best baseline that was timed."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from . import table
from .harness import Row

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
_START, _END = "<!-- `python -m benchmarks --write` writes from here -->", "<!-- to here -->"
_NO_PEERS = ("limit", "a tenth of the size")

# What the page says, and the work as its benchmark names it.
SHOWN = {
    "From the click until it plays: 4555 on a 100³ torus, 200 generations": "From click to playable: 4555",
    "New Scene, for the median preset": "New Scene: the median",
    "A new 32³ soup of 100 generations, as a slider moves": "A step of its Density slider",
    "Evaluating a frame of a 24³ soup": "A frame of it",
    "Evaluating a frame of 121,592 cells": "A frame of 121,592 cells",
    "A second of Figure 10 as a draft MP4, at 960x540 with no graphics card": "The first second of Figure 10",
    "Memory for a Cycles render of a million cells": "Memory of a Cycles render",
    "Building a text of 200 dots with gliders, under 5766": "200 dots of text, 5766",
    "Stepping 4555 on a 256³ torus, 50 generations": "4555, 256³ torus",
    "Stepping Clouds in a 199³ box, 50 generations": "Clouds, 199³ box",
    "Stepping 2,963 cells of debris and gliders, 500 generations": "2,963 cells of debris",
    "Stepping Conway's Rabbits, 17,331 generations": "Rabbits, 17,331",
    "All 6,524 encounters of two 4555 gliders": "All 6,524 encounters",
    "A survey of 20,000 soups under 4555": "Survey of 20,000 4555 soups",
    "A census of 10,000 objects": "Census of 10,000 objects",
}


def write(rows: Iterable[Row]) -> None:
    named = _with_work(rows)
    figures = table.figures(replace(_beside_best_peer(named, work), work=words) for words, work in SHOWN.items())
    before, _, rest = PAGE.read_text("utf-8").partition(_START)
    after = rest.partition(_END)[2]
    PAGE.write_text("\n".join([before + _START, "", *figures, "", table.machine(), "", _END + after]), "utf-8")


def _with_work(rows: Iterable[Row]) -> list[Row]:
    """A row that names no work has that of the row above."""
    named: list[Row] = []
    for row in rows:
        named.append(row if row.work else replace(row, work=named[-1].work))
    return named


def _beside_best_peer(rows: list[Row], work: str) -> Row:
    """Its baseline is empty if the work has no peer."""
    found = [row for row in rows if row.work.startswith(work)]
    if not found:
        raise LookupError(f"No benchmark's work begins {work!r}")
    peers = [row for row in found if row.baseline not in _NO_PEERS]
    return min(peers, key=lambda row: row.theirs, default=replace(found[0], baseline=""))
