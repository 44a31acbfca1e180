"""Everything that defines a run, whether it came from a preset, a file, a search or a hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from .pattern import Pattern
from .rules import Rule
from .world import World, check_generations


class Part(NamedTuple):
    name: str
    pattern: Pattern
    barrier: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Scenario:
    """`view` holds hints on how to show the run."""

    parts: tuple[Part, ...]
    world: World
    generations: int
    title: str = "Life"
    story: str = ""
    credit: str = ""
    view: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_generations(self.generations)

    @cached_property
    def pattern(self) -> Pattern:
        """The seed: all parts together."""
        if len(self.parts) == 1:
            return self.parts[0].pattern
        return Pattern.union(part.pattern for part in self.parts)

    @cached_property
    def barriers(self) -> Pattern:
        """The parts that are barriers, together."""
        return Pattern.union(part.pattern for part in self.parts if part.barrier)

    def parse_rule(self, text: str) -> Rule:
        """A rule that was typed for this seed. Where the text leaves 2D or 3D open, the seed and its rule decide."""
        solid = any(corner[2] for part in self.parts for corner in part.pattern.bounds)
        return Rule.parse(text, replacing=self.world.rule, solid=solid)

    def note_on(self, rule: Rule) -> str:
        """What the user should know before this seed runs under `rule`; empty if nothing."""
        if self.world.rule.lattice.flat and not rule.lattice.flat:
            return f"Rule {rule} is a 3D rule, so this 2D pattern now runs in three dimensions"
        return ""
