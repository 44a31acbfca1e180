"""Putting a pattern that came from elsewhere into a world."""

from dataclasses import replace

from ..document import Document
from ..errors import LifeError
from ..pattern import Pattern
from ..rules import Rule
from ..scenario import Part, Scenario
from ..spaces import CONWAY, Space
from ..world import World

GENERATIONS = 100  # for a pattern whose source does not say
_USUAL_RULE = Rule.parse("4555")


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
        if sites.any():
            notes.append("Kept only the cells on FCC sites, where x + y + z is even")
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
