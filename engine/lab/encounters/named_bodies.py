"""The named objects that can take part in a rule's collisions."""

from functools import cache

from ...analysis.species import nameable
from ...rules import Rule
from ...world import World
from ..bodies import Body


@cache
def named_bodies(rule: Rule) -> dict[str, Body]:
    """Gliders first, and the smaller before the larger. Under 5766, those of Conway's that need no barriers too."""
    bodies = {name: body for name, pattern in nameable(rule).items() if (body := Body.of(pattern, World(rule)))}
    return dict(sorted(bodies.items(), key=lambda item: (not any(item[1].displacement), len(item[1].phases[0]))))
