"""What can take part in a collision: a rule's named objects, and the user's own runs and parts."""

from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache

import bpy

from ...engine import LifeError, Pattern, Rule
from ...engine.lab.encounters.named_bodies import named_bodies
from ..blender.translations import pgettext_rpt, pgettext_tip
from ..run import Run, parts
from ..run.parts import part_settings, parts_of
from .state import WindowState

OWN = "own:"  # before an object's name, in a key of `entrants`
_MOST_OWN = 40


class Previews(WindowState):
    """The simulations that the Lab made, and that its next click may replace. They are not the user's own yet."""

    def __init__(self) -> None:
        self.stamps: set[str] = set()


def is_preview(run: Run | None) -> bool:
    return run is not None and run.settings.stamp in Previews.get().stamps and not parts_of(run)


@lru_cache(maxsize=64)
def rule_named(text: str) -> Rule | None:
    """By the text of a run's Rule field, which is quicker to read than its scenario."""
    with suppress(LifeError):
        return Rule.from_stored(text)
    return None


def own_runs() -> list[Run]:
    # Menus ask this as they are drawn, and most objects can be passed over by their lack of a modifier.
    runs = Run.among(block for block in bpy.data.objects if block.modifiers)
    return [run for run in runs if run.object.users and not is_preview(run)]


def entrants(rule: Rule, gliders_only: bool = False) -> dict[str, tuple[str, str]]:
    """{key: (name, tooltip)} for the rule's named objects, then the user's runs and parts under that rule."""
    still, moving = pgettext_tip("{count} cells"), pgettext_tip("{count} cells, period {period}")
    named = {
        name: (name, (moving if body.period > 1 else still).format(count=len(body.phases[0]), period=body.period))
        for name, body in named_bodies(rule).items()
        if any(body.displacement) or not gliders_only
    }
    runs = [run for run in own_runs() if rule_named(run.settings.rule) == rule]
    own = [(run.name, pgettext_tip("Your own: this run's seed")) for run in runs]
    own_parts = (part for run in runs if part_settings(run.object).layout for part in parts_of(run))
    own += [(part.name, pgettext_tip("Your own: this part")) for part in own_parts]
    return named | {OWN + name: (name, tooltip) for name, tooltip in own[:_MOST_OWN]}


def version_of(key: str) -> Hashable:
    """For one of `entrants`: something that changes when its cells do, and is quicker to read."""
    block = bpy.data.objects.get(key.removeprefix(OWN)) if key.startswith(OWN) else None
    if block and parts.is_part(block):
        return part_settings(block).cells, part_settings(block).phase
    return run.settings.stamp if (run := Run.of(block)) else key


def pattern_of(key: str, rule: Rule) -> Pattern:
    """The cells of one of `entrants`, which may also be given by its bare name."""
    if key in named_bodies(rule):
        return named_bodies(rule)[key].phases[0]
    block = bpy.data.objects.get(key.removeprefix(OWN))
    if block and parts.is_part(block):
        return parts.cells(block)
    if run := Run.of(block):
        return run.scenario.pattern
    if not key:
        text = pgettext_rpt("Rule {rule} has no named glider. Add a run of your own glider, and pick that")
    else:
        text = pgettext_rpt('"{name}" is no run, no part and no named object of rule {rule}')
    raise LifeError(text.format(name=key, rule=rule.name))
