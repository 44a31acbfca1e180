"""A run from the soup maker's settings."""

from typing import Any

from ...engine import Box, Pattern, Rule, Torus, World
from ...engine.jobs import Job, stage
from ...engine.scenario import Part, Scenario
from ...engine.seeds.soups import cooking, lively_density
from ...engine.world import CELL_BUDGET
from ..bake import Bake, baking


def making(chosen: Any) -> Job[Bake]:
    """The settings are read at once, so the job holds nothing of Blender's."""
    rule = Rule.parse(chosen.rule)
    width, height, depth = chosen.size
    sides = [width, height, 1 if rule.lattice.flat else depth]
    room = [side + side % 2 * rule.lattice.even for side in sides]  # an FCC torus needs even sides
    world = World(rule, {"open": None, "box": Box(*sides), "torus": Torus(*room)}[chosen.space])
    density = (
        round(chosen.density / 100, 6) if not chosen.automatic else None if chosen.stirring else lively_density(rule)
    )
    seed = cooking(sides, density, chosen.seed, rule.lattice, chosen.symmetry, chosen.stirring, CELL_BUDGET)
    return _baking(seed, world, chosen.generations, f"Soup {chosen.seed}")


def _baking(seed: Job[Pattern], world: World, generations: int, title: str) -> Job[Bake]:
    parts = (Part("Soup", (yield from stage(seed, 0, 0.1))),)
    return (yield from stage(baking(Scenario(parts=parts, world=world, generations=generations, title=title)), 0.1, 1))
