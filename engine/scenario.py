"""Everything that defines a run, whether it came from a preset, a file, a search or a hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .barriers import lift
from .centring import shift_to_centre
from .display.tables import counted
from .hints import ViewHints
from .pattern import Pattern
from .region import Region
from .rules import Rule
from .spaces import BARRIER_RULE, CONWAY, Slab, Space
from .world import World, check_generations


class Part(NamedTuple):
    name: str
    pattern: Pattern
    barrier: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Scenario:
    """A seed in named parts, a world, a length, and hints on how to show the run."""

    parts: tuple[Part, ...]
    world: World
    generations: int
    title: str = "Life"
    story: str = ""
    credit: str = ""
    view: ViewHints = field(default_factory=ViewHints)

    def __post_init__(self) -> None:
        check_generations(self.generations)

    def __repr__(self) -> str:
        cells = counted(sum(len(part.pattern) for part in self.parts), "cell")
        seed, world = f"{cells} in {counted(len(self.parts), 'part')}", f"{self.world.rule.name}, {self.world.space}"
        return f"<Scenario {self.title!r}: {seed}, rule {world}, {counted(self.generations, 'generation')}>"

    def _repr_svg_(self) -> str:
        """The seed, for Jupyter."""
        return self.pattern._repr_svg_(self.world.rule.lattice)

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

    @property
    def living_parts(self) -> tuple[Part, ...]:
        """The parts that are no barrier."""
        return tuple(part for part in self.parts if not part.barrier)

    def parse_rule(self, text: str) -> Rule:
        """A rule that was typed for this seed. Where the text leaves 2D or 3D open, the seed and its rule decide."""
        solid = any(corner[2] for part in self.parts for corner in part.pattern.bounds)
        return Rule.parse(text, replacing=self.world.rule, solid=solid)

    def note_on(self, rule: Rule) -> str:
        """What the user should know before this seed runs under `rule`; empty if nothing."""
        if self.world.rule.lattice.flat and not rule.lattice.flat:
            return f"Rule {rule.name} is a 3D rule, so this 2D pattern now runs in three dimensions"
        return ""

    def with_world(self, rule: Rule | None = None, space: Space | None = None) -> Scenario:
        """Under another rule or in another space. A seed that lies outside the new space moves to its middle.

        A pattern of Conway's Life that goes between barriers is doubled, and runs under 5766.
        """
        old, parts, changed = self.world, self.parts, self
        if isinstance(space, Slab) and old.rule == CONWAY:
            parts, rule = tuple(part._replace(pattern=lift(part.pattern)) for part in parts), rule or BARRIER_RULE
        elif rule not in (None, old.rule):
            parts = tuple(part._replace(barrier=False) for part in parts)
            changed = self.without_story()
        changed = replace(changed, parts=parts, world=World(rule or old.rule, space or old.space))
        corners = np.array(changed.pattern.bounds, np.int64)
        if space and space != old.space and changed.pattern and not space.holds(corners).all():
            return changed.shifted(shift_to_centre(changed.pattern, changed.world.rule.lattice, space))
        return changed

    def without_story(self) -> Scenario:
        """Without its story, its time of impact and the shot made for it, which hold for one seed under one rule."""
        camera = None if self.view.camera in ("collision", "front") else self.view.camera
        return replace(self, story="", view=replace(self.view, impact=None, camera=camera, subject=None))

    def shifted(self, by: Sequence[int]) -> Scenario:
        return replace(self, parts=tuple(part._replace(pattern=part.pattern.shift(by)) for part in self.parts))

    def confined(self, region: Region) -> Scenario:
        """Within walls of any shape, less the cells that lie outside them."""
        parts = tuple(Part(name, pattern.where(region.holds(pattern.cells))) for name, pattern, _ in self.parts)
        return replace(self.without_story(), parts=parts, world=World(self.world.rule, region))
