"""Putting a pattern that came from elsewhere into a world."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..barriers import lift
from ..document import Document
from ..errors import LifeError
from ..lattices import Lattice
from ..pattern import Pattern
from ..region import Region
from ..rules import Rule
from ..scenario import Part, Scenario
from ..spaces import BARRIER_RULE, CONWAY, UNBOUNDED, Slab, Space
from ..world import World

GENERATIONS = 100  # for a pattern whose source does not say
_USUAL_RULE = Rule.parse("4555")


def centring(pattern: Pattern, lattice: Lattice, space: Space | None = None) -> tuple[int, ...]:
    """The shift to the middle of the space, or to the origin, that keeps cells on the lattice."""
    sides = (space or UNBOUNDED).sides
    if any(side and size > side for size, side in zip(pattern.size, sides, strict=True)):
        raise LifeError(f"The pattern is {'x'.join(map(str, pattern.size))}, too large for the {space}")
    corner = [(side - size) // 2 if side else -(size // 2) for size, side in zip(pattern.size, sides, strict=True)]
    if lattice.flat and pattern.size[2] <= 1:
        corner[2] = 0
    shift = np.subtract(corner, pattern.bounds[0], dtype=np.int64)
    if lattice.is_fcc and pattern and (pattern.cells[0] + shift).sum(dtype=np.int64) % 2:
        shift[np.argmax([side - size if side else 1 for size, side in zip(pattern.size, sides, strict=True)])] += 1
    return tuple(shift.tolist())


def centred(pattern: Pattern, lattice: Lattice, space: Space | None = None) -> Pattern:
    return pattern.shift(centring(pattern, lattice, space))


def check_world(pattern: Pattern, rule: Rule | None, space: Space | None) -> None:
    """Refuse a pattern that cannot run under its own rule, if it has one."""
    if rule:
        World(rule, space).check(pattern)


def with_rule(document: Document, rule: Rule | None = None) -> Document:
    """A model or a list names no rule. This gives it `rule` or the usual one, and puts it on that lattice."""
    if document.rule:
        return document
    pattern, notes = document.pattern, list(document.notes)
    if rule is None:
        if pattern.top_state > 1:
            raise LifeError(f"The pattern has states up to {pattern.top_state}, so it needs a multi-state rule")
        rule = CONWAY if pattern and pattern.size[2] == 1 else _USUAL_RULE
        notes.append(f"The file names no rule, so it runs under {rule}")
    if rule.lattice.flat and pattern.size[2] == 1:
        pattern = pattern.shift(0, 0, -pattern.bounds[0][2])
    elif rule.lattice.is_fcc and not (sites := rule.lattice.holds(pattern.cells)).all():
        pattern = pattern.where(sites) if sites.any() else pattern.shift(1, 0, 0)
        notes += ["Kept only the cells on FCC sites, where x + y + z is even"] * bool(sites.any())
    return replace(document, pattern=pattern, rule=rule, notes=tuple(notes))


def scenario_from(document: Document) -> Scenario:
    document = with_rule(document)
    assert document.rule
    title = document.title or "Pattern"
    return Scenario(
        parts=(Part(title, document.pattern),),
        world=World(document.rule, document.space),
        generations=GENERATIONS,
        title=title,
        credit=document.credit,
        story=document.story,
    )


def rehoused(scenario: Scenario, rule: Rule | None = None, space: Space | None = None) -> Scenario:
    """Under another rule or in another space. A seed that lies outside the new space moves to its middle.

    A pattern of Conway's Life that goes between barriers is doubled, and runs under 5766.
    """
    old, parts = scenario.world, scenario.parts
    if isinstance(space, Slab) and old.rule == CONWAY:
        parts, rule = tuple(part._replace(pattern=lift(part.pattern)) for part in parts), rule or BARRIER_RULE
    elif rule not in (None, old.rule):
        parts = tuple(part._replace(barrier=False) for part in parts)
        scenario = untold(scenario)
    scenario = replace(scenario, parts=parts, world=World(rule or old.rule, space or old.space))
    corners = np.array(scenario.pattern.bounds, np.int64)
    if space and space != old.space and scenario.pattern and not space.holds(corners).all():
        return shifted(scenario, centring(scenario.pattern, scenario.world.rule.lattice, space))
    return scenario


def shifted(scenario: Scenario, by: Sequence[int]) -> Scenario:
    return replace(scenario, parts=tuple(part._replace(pattern=part.pattern.shift(by)) for part in scenario.parts))


def untold(scenario: Scenario) -> Scenario:
    """Without its story and its time of impact, which hold for one seed under one rule."""
    view = {key: value for key, value in scenario.view.items() if key != "impact" and value != "collision"}
    return replace(scenario, story="", view=view)


def confined(scenario: Scenario, region: Region) -> Scenario:
    """Within walls of any shape, less the cells that lie outside them."""
    parts = tuple(Part(name, cells.where(region.holds(cells.cells))) for name, cells, _ in scenario.parts)
    return replace(untold(scenario), parts=parts, world=World(scenario.world.rule, region))
