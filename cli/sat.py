"""python-sat as the solver of `life3d design`. Nothing else needs it."""

from collections.abc import Iterable, Sequence
from threading import Timer

from ..engine import LifeError

_LONGEST_CALL = 1.0  # seconds


class Glucose:
    """Of python-sat's solvers, the quickest on small gliders, and one that can leave Ctrl+C to Python."""

    def __init__(self) -> None:
        try:
            from pysat.solvers import Glucose42  # type: ignore[import-untyped, import-not-found, unused-ignore]
        except ImportError:
            raise LifeError("Designing needs a SAT solver. Install it with: pip install python-sat") from None
        self._solver = Glucose42()

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self._solver.append_formula(clauses)

    def solve(self, conflicts: int) -> bool | None:
        # On Windows, python-sat often passes over the budget of conflicts, so a timer ends the call too.
        timer = Timer(_LONGEST_CALL, self._solver.interrupt)
        self._solver.clear_interrupt()
        self._solver.conf_budget(conflicts)
        timer.start()
        try:
            # Without `expect_interrupt`, python-sat answers Ctrl+C itself, by a jump out of a signal handler.
            solved: bool | None = self._solver.solve_limited(expect_interrupt=True)
        finally:
            timer.cancel()
            timer.join()
        return solved

    def holding(self) -> set[int]:
        return set(self._solver.get_model())
