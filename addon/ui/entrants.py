"""TODO"""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import bpy

from ...engine import LifeError, Pattern, Rule
from ...engine.lab.encounters.named_bodies import named_bodies
from ..features.lab.preview import session
from ..run import Run, parts
from ..run.parts import part_settings, parts_of

OWN = "own:"  # before an object's name, in a key of `entrants`
_MOST_OWN = 40


@lru_cache(maxsize=64)
def rule_named(text: str) -> Rule | None:
    """By the text of a run's Rule field, which is quicker to read than its scenario."""
    with suppress(LifeError):
        return Rule.from_stored(text)
    return None


def own_runs() -> list[Any]:
    # Menus ask this as they are drawn, and most objects can be passed over by their lack of a modifier.
    found = (block for block in bpy.data.objects if block.modifiers and Run.of(block))
    return [run for run in found if run.object.users and not is_preview(run)]


def entrants(rule: Rule, gliders_only: bool = False) -> dict[str, tuple[str, str]]:
    """{key: (name, tooltip)} for the rule's named objects, then the user's runs and parts under that rule."""
    found = {
        name: (name, f"{len(body.phases[0])} cells" + f", period {body.period}" * (body.period > 1))
        for name, body in named_bodies(rule).items()
        if any(body.displacement) or not gliders_only
    }
    own = [run for run in own_runs() if rule_named(run.settings.rule) == rule]
    pieces = [part for run in own if part_settings(run).layout for part in parts_of(run)]
    for block in (own + pieces)[:_MOST_OWN]:
        found[OWN + block.name] = block.name, "Your own: " + ("this part" if block in pieces else "this run's seed")
    return found


def pattern_of(key: str, rule: Rule) -> Pattern:
    """The cells of one of `entrants`, which may also be given by its bare name."""
    if key in named_bodies(rule):
        return named_bodies(rule)[key].phases[0]
    block = bpy.data.objects.get(key.removeprefix(OWN))
    if parts.is_part(block):
        return parts.cells(block)
    if Run.of(block):
        return block.scenario.pattern
    if not key:
        raise LifeError(f"Rule {rule} has no named glider. Add a run of your own glider, and pick that")
    raise LifeError(f'"{key}" is no run, no part and no named object of rule {rule}')


def is_preview(run: Run) -> bool:
    return bool(run) and run.settings.stamp in session.stamps and not parts_of(run)
