"""Why a site is as it is in the next generation."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from .errors import LifeError, is_whole
from .lattices import Array, Vector, vector
from .pattern import MAX_COORDINATE, Pattern
from .rules import Rule
from .spaces import Space


class Fate(StrEnum):
    """A cell that dies is lonely if the rule lets none survive on so few neighbours, and otherwise crowded.

    Node groups number the fates in this order.
    """

    EMPTY = "empty"
    BORN = "born"
    SURVIVES = "survives"
    LONELY = "lonely"
    CROWDED = "crowded"
    DECAYS = "decays"


WORDS = {
    Fate.EMPTY: "stays empty",
    Fate.BORN: "born",
    Fate.SURVIVES: "survives",
    Fate.LONELY: "dies, lonely",
    Fate.CROWDED: "dies, crowded",
    Fate.DECAYS: "decays",
}


@dataclass(frozen=True, repr=False)
class Explanation:
    """`count` is the number of `neighbours`, but on a torus so narrow that one cell touches a site from two sides."""

    site: Vector
    neighbours: Pattern  # the live ones
    count: int
    fate: Fate

    def __str__(self) -> str:
        return f"{self.count} neighbour{'' if self.count == 1 else 's'}: {WORDS[self.fate]}"

    def __repr__(self) -> str:
        return f"<Explanation of {self.site}, with {self}>"


def fate_of(rule: Rule, state: int, count: int) -> Fate:
    """Of a site in a state, 0 for an empty one, with so many live neighbours."""
    if state == 0:
        return Fate.BORN if count in rule.birth else Fate.EMPTY
    if state > 1:
        return Fate.DECAYS
    if count in rule.survive:
        return Fate.SURVIVES
    return Fate.CROWDED if any(fewer < count for fewer in rule.survive) else Fate.LONELY


def explain(pattern: Pattern, site: Sequence[int], rule: Rule, space: Space) -> Explanation:
    place = checked_site(site, rule, space)
    around = np.array(rule.lattice.offsets, np.int64) + place
    if space.wraps:
        around %= np.array(space.sides, np.int64)
    nearby = pattern & Pattern(np.vstack([around, place]))
    state_at = dict(zip(nearby, nearby.states.tolist(), strict=True))
    live = [cell for cell in map(vector, around) if state_at.get(cell) == 1]
    fate = fate_of(rule, state_at.get(vector(place), 0), len(live))
    return Explanation(vector(place), Pattern(live), len(live), fate)


def checked_site(site: Sequence[int], rule: Rule, space: Space) -> Array:
    """Three integers. Under a 2D rule, two will do."""
    numbers = list(site) if isinstance(site, Sequence | np.ndarray) else []
    numbers += [0] * (rule.lattice.flat and len(numbers) == 2)
    if len(numbers) != 3 or not all(is_whole(number, 1 - MAX_COORDINATE, MAX_COORDINATE - 1) for number in numbers):
        raise LifeError(f"A site is three whole numbers, such as (0, 2, -1), not {site!r:.40}")
    place = np.array([numbers], np.int64)
    if not rule.lattice.holds(place)[0]:
        need = "z = 0" if rule.lattice.flat else "an even x + y + z"
        raise LifeError(f"Under rule {rule} a site has {need}, which {vector(numbers)} has not")
    if not space.holds(place)[0]:
        raise LifeError(f"{vector(numbers)} lies outside the {space}, whose sites count from 0")
    first: Array = place[0]
    return first
