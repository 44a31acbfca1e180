"""A pattern with what its file says about it."""

from dataclasses import dataclass

from .pattern import Pattern
from .rules import Rule
from .spaces import Space


@dataclass(frozen=True, kw_only=True)
class Document:
    pattern: Pattern
    rule: Rule | None = None  # None if the format has no place for one
    space: Space | None = None  # None if unbounded
    title: str = ""
    credit: str = ""
    story: str = ""
    notes: tuple[str, ...] = ()  # what the user should know about how the file was read

    def _repr_svg_(self) -> str:
        """For Jupyter."""
        return self.pattern._repr_svg_(self.rule.lattice if self.rule else None)
