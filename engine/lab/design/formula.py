"""A rule as clauses, for a SAT solver.

A literal is a variable's number, or minus that for its negation. A count of literals is kept in unary: its entry k is
a literal that holds exactly if more than k of them do. A site's count is the sum of three planes' counts, and a
plane's is the sum of three rows'. Each sum is made once, so neighbouring sites, and mirrored ones, share most.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, product
from typing import TypeAlias

from ...lattices import Vector
from ...rules import Rule

TRUE, FALSE = 1, -1  # variable 1 always holds

Count: TypeAlias = tuple[int, ...]


class Formula:
    """Clauses, of which each needs one literal that holds."""

    def __init__(self) -> None:
        self.clauses = [[TRUE]]
        self._variables = 1
        self._sums: dict[tuple[Count, Count, int], Count] = {}

    def new_variables(self, count: int) -> range:
        self._variables += count
        return range(self._variables - count + 1, self._variables + 1)

    def require(self, *literals: int) -> None:
        """That at least one of them holds."""
        if TRUE not in literals:
            self.clauses.append([literal for literal in literals if literal != FALSE] or [FALSE])

    def require_a_difference(self, pairs: Iterable[tuple[int, int]]) -> None:
        """That the two literals of at least one pair differ."""
        distinct = sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})
        witnesses = self.new_variables(len(distinct))
        for witness, (a, b) in zip(witnesses, distinct, strict=True):
            self.require(-witness, a, b)
            self.require(-witness, -a, -b)
        self.require(*witnesses)

    def require_at_most(self, literals: Iterable[int], most: int) -> None:
        """A literal that is given twice counts twice."""
        counts = [(literal,) * len(list(same)) for literal, same in groupby(sorted(literals)) if literal != FALSE]
        self.require(-more_than(self.total(counts, most + 1), most))

    def total(self, counts: Sequence[Count], cap: int) -> Count:
        """The sum of some counts, in which all numbers from `cap` up are alike."""
        counts = sorted(filter(None, counts))
        if len(counts) < 2:
            return counts[0][:cap] if counts else ()
        half = len(counts) // 2
        return self._sum(self.total(counts[:half], cap), self.total(counts[half:], cap), cap)

    def _sum(self, a: Count, b: Count, cap: int) -> Count:
        if (a, b, cap) in self._sums:
            return self._sums[a, b, cap]
        total = self._sums[a, b, cap] = tuple(self.new_variables(min(len(a) + len(b), cap)))
        for i, j in product(range(len(a) + 1), range(len(b) + 1)):
            if 0 < i + j <= len(total):
                self.require(-more_than(a, i - 1), -more_than(b, j - 1), total[i + j - 1])
            if i + j < len(total):
                self.require(more_than(a, i), more_than(b, j), -total[i + j])
        return total


def more_than(count: Count, number: int) -> int:
    """The literal that says so."""
    return TRUE if number < 0 else count[number] if number < len(count) else FALSE


class Steps:
    """Adds to a formula that sites obey a two-state rule."""

    def __init__(self, formula: Formula, rule: Rule) -> None:
        self._formula = formula
        # A site counts itself too, so that its sums are the same as its neighbours'.
        self.offsets: list[Vector] = sorted([*rule.lattice.offsets, (0, 0, 0)])
        self._living = {False: rule.birth, True: {count + 1 for count in rule.survive}}
        self._cap = max(rule.birth | self._living[True], default=0) + 1
        self._planes = [
            [list(row) for _, row in groupby(plane, lambda at: self.offsets[at][1])]
            for _, plane in groupby(range(len(self.offsets)), lambda at: self.offsets[at][0])
        ]

    def require(self, around: Sequence[int], later: int) -> None:
        """`around` has a literal for each of the `offsets` from a site, and `later` is its next generation."""
        formula, now = self._formula, around[len(around) // 2]

        def count_of(row: list[int]) -> Count:
            return formula.total([(around[at],) for at in row if around[at] != FALSE], self._cap)

        planes = [formula.total([count_of(row) for row in plane], self._cap) for plane in self._planes]
        count = formula.total(planes, self._cap)
        for is_alive, living in self._living.items():
            for lives, same in groupby(range(len(count) + 1), living.__contains__):
                numbers = list(same)
                outside = -more_than(count, numbers[0] - 1), more_than(count, numbers[-1])
                formula.require(-now if is_alive else now, *outside, later if lives else -later)
