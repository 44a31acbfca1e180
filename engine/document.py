"""A pattern with what a file or a preset says about it."""

from dataclasses import dataclass

from .pattern import Pattern
from .rules import Rule
from .spaces import Space


@dataclass(frozen=True, kw_only=True)
class Document:
    pattern: Pattern
    rule: Rule | None = None  # None if the source names none
    space: Space | None = None  # None if unbounded
    title: str = ""
    credit: str = ""
    story: str = ""
