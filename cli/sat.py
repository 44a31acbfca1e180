"""python-sat as the solver of `life3d design`. Nothing else needs it."""

from collections.abc import Iterable, Sequence

from ..engine import LifeError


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
        self._solver.conf_budget(conflicts)
        # Without `expect_interrupt`, python-sat answers Ctrl+C itself, by a jump out of a signal handler.
        solved: bool | None = self._solver.solve_limited(expect_interrupt=True)
        return solved

    def holding(self) -> set[int]:
        return set(self._solver.get_model())
