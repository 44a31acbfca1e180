"""Surveys by symmetry group."""

from collections.abc import Iterator
from functools import partial

from life3d.engine import Rule
from life3d.engine.lab.survey import survey
from life3d.engine.steppers.orbits import ball

from ..harness import Row, limit, timed, versus


def bench_group_survey() -> Iterator[Row]:
    for symmetry, most in (("C4v", 4), ("C2v", 6), ("C1", 30)):
        ours = timed(partial(survey, Rule.parse("4555"), 400_000, symmetry=symmetry))
        yield limit(f"Survey of 400,000 4555 soups with symmetry {symmetry}", ours.seconds, most)


def bench_first_survey() -> Iterator[Row]:
    again = partial(survey, Rule.parse("5766"), 20_000, symmetry="any")

    def first() -> object:
        ball.cache_clear()
        return again()

    work = "A session's first survey of 20,000 5766 soups, in every group"
    yield versus(work, timed(first), "a later one", timed(again), within=2.5)
