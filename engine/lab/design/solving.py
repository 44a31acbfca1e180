"""Sharing a solver's time among several models of one design.

Nobody can tell beforehand which model is easy. So each gets a share of conflicts, the solver's measure of work, and
those that need more start again with four times as many. The first model is the likeliest, and is always one such
round ahead. One model is in memory at a time.
"""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from time import monotonic
from typing import Protocol, TypeAlias

from ...errors import LifeError
from ...jobs import Job
from ...rules import Rule
from .formula import Formula

SECONDS = 60
MAX_SITES = 20_000  # in all phases together. Each takes up to 200 clauses
MAX_CELLS = 200  # as a bound on the cells. It takes twice that many clauses for each site
FIRST_CONFLICTS = 4000
_CONFLICTS_AT_ONCE = 500
_CLAUSES_AT_ONCE = 20_000


class Solver(Protocol):
    """A SAT solver. The engine has none of its own: `life3d.cli.sat` adapts python-sat's."""

    def add(self, clauses: Iterable[Sequence[int]]) -> None: ...

    def solve(self, conflicts: int) -> bool | None:
        """Whether the clauses can all hold, or None if it stopped first: after about so many more conflicts."""

    def holding(self) -> set[int]:
        """The literals of the last solution."""


class Attempt:
    """One solver at work on one formula, until it has had its share of conflicts."""

    def __init__(self, solver: Solver, conflicts: float) -> None:
        self._solver, self.conflicts = solver, conflicts
        self.ruled_out = False

    def solving(self, formula: Formula) -> Job[set[int] | None]:
        """The literals of a solution, if one is found. The formula's clauses move into the solver."""
        while formula.clauses:
            self._solver.add(formula.clauses[-_CLAUSES_AT_ONCE:])
            del formula.clauses[-_CLAUSES_AT_ONCE:]
            yield 0.0
        while self.conflicts > 0:
            self.conflicts -= _CONFLICTS_AT_ONCE
            if solved := self._solver.solve(_CONFLICTS_AT_ONCE):
                return self._solver.holding()
            if solved is not None:
                self.ruled_out = True
                break
            yield 0.0
        return None


# Builds one model and searches it. It returns whether the design now has all the answers that it wants.
Trial: TypeAlias = Callable[[Attempt], Job[bool]]


def trying(trials: Sequence[Trial], new_solver: Callable[[], Solver], seconds: float) -> Job[bool]:
    """Run the trials until one says that it is enough, or all are ruled out. Return whether time ran out first."""
    started, conflicts = monotonic(), FIRST_CONFLICTS
    while trials:
        unsettled: list[Trial] = []
        for trial in trials:
            share = conflicts if unsettled else inf if trial is trials[-1] else 4 * conflicts
            attempt = Attempt(new_solver(), share)
            job = trial(attempt)
            try:
                while (spent := monotonic() - started) < seconds:
                    yield spent / seconds
                    next(job)
                return True
            except StopIteration as stop:
                if stop.value:
                    return False
            if not attempt.ruled_out:
                unsettled.append(trial)
        trials, conflicts = unsettled, 4 * conflicts
    return False


def check_design(rule: Rule, sites: int, max_cells: int | None, seconds: float) -> None:
    if rule.states > 2:
        raise LifeError(f"Only rules with two states can be designed for, and {rule} has {rule.states}")
    if sites > MAX_SITES:
        raise LifeError(f"A design has room for up to {MAX_SITES:,} sites in all its phases, not {sites:,}")
    if max_cells is not None and not 1 <= max_cells <= MAX_CELLS:
        raise LifeError(f"The most cells is a number from 1 to {MAX_CELLS:,}, not {max_cells}")
    if not seconds > 0:
        raise LifeError(f"The time limit is more than 0 seconds, not {seconds:g}")
