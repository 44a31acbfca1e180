"""Everything that defines a run, whether it came from a preset, a file, a search or a hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from .pattern import Pattern
from .world import World


class Part(NamedTuple):
    name: str
    pattern: Pattern
    barrier: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Scenario:
    """`view` holds hints on how to show the run; docs/presets.md lists them."""

    parts: tuple[Part, ...]
    world: World
    generations: int
    title: str = "Life"
    story: str = ""
    credit: str = ""
    view: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def pattern(self) -> Pattern:
        """The seed: all parts together."""
        if len(self.parts) == 1:
            return self.parts[0].pattern
        return Pattern.union(part.pattern for part in self.parts)
