"""The named objects that can take part in a rule's collisions."""

from functools import cache

from ..barriers import lift
from ..bodies import Body
from ..pattern import Pattern
from ..rules import Rule
from ..spaces import BARRIER_RULE, CONWAY
from ..species import known
from ..world import World


@cache
def cast(rule: Rule) -> dict[str, Body]:
    """Gliders first, and the smaller before the larger. Under 5766, those of Conway's that need no barriers too."""
    patterns: dict[str, Pattern] = known(rule)
    if rule == BARRIER_RULE:
        patterns = {name: lift(pattern) for name, pattern in known(CONWAY).items()} | patterns
    bodies = {name: body for name, pattern in patterns.items() if (body := Body.of(pattern, World(rule)))}
    return dict(sorted(bodies.items(), key=lambda item: (not any(item[1].displacement), len(item[1].phases[0]))))
