"""Surveys by symmetry group."""

from collections.abc import Iterator
from functools import partial

from life3d.engine import Rule
from life3d.engine.lab.survey import survey

from ..harness import Row, limit, timed


def bench_group_survey() -> Iterator[Row]:
    for symmetry, most in (("C4v", 4), ("C2v", 6), ("C1", 30)):
        ours = timed(partial(survey, Rule.parse("4555"), 400_000, symmetry=symmetry))
        yield limit(f"Survey of 400,000 4555 soups with symmetry {symmetry}", ours.seconds, most)
