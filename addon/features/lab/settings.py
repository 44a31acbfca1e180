"""`WindowManager.life3d_lab`: what to collide, and the list of what came of it."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, IntProperty, StringProperty

from ....engine import Rule
from ....engine.lab.encounters import ORDERS, Collision, Outcome, grouped
from ...blender.context import Context
from ...blender.updates import without_updates
from ...ui.entrants import entrants, own_runs, rule_named
from ...ui.properties import MenuItem, keep_alive, on_change
from . import preview

RULES = ("4555", "5766", "FCC 3333", "B3/S23", "FCC 4633", "5655", "6855", "Life.011 4544", "Life.110 4544")
ALL = "all"
OUTCOMES = {
    Outcome.TURNED: ("CON_FOLLOWPATH", "A glider leaves on a new course"),
    Outcome.REFLECTED: ("LOOP_BACK", "A glider goes back the way that one came"),
    Outcome.SURVIVING: ("FORWARD", "A glider flies on"),
    Outcome.EATEN: ("PINNED", "The glider is gone, and what it hit is unharmed"),
    Outcome.DEBRIS: ("STICKY_UVS_DISABLE", "Only still lifes and oscillators are left"),
    Outcome.UNRESOLVED: ("QUESTION", "It was still going, or growing, when the search gave up"),
    Outcome.ANNIHILATION: ("GHOST_DISABLED", "Nothing is left"),
}
_ORDERS = {
    "interest": ("Best", "New gliders first, then rare, long-lived and large endings"),
    "duration": ("Longest", "Most generations from the impact until all has settled"),
    "peak": ("Biggest", "Most cells at its height"),
    "debris": ("Most Left", "Most cells in the end"),
}


def chosen(context: Context) -> Any:
    return context.window_manager.life3d_lab


def _rules(_lab: Any) -> MenuItem:
    own = (rule_named(run.settings.rule) for run in own_runs())
    texts = dict.fromkeys([*RULES, *(str(rule) for rule in own if rule)])
    return [(text, "Conway's Life" if text == "B3/S23" else text, f"Rule {text}") for text in texts]


def _entrants(gliders_only: bool) -> Callable[[Any], MenuItem]:
    def items(stored: Any) -> MenuItem:
        found = entrants(Rule.parse(stored.rule), gliders_only)
        return [(key, name, tooltip) for key, (name, tooltip) in found.items()]

    return items


def _outcomes(_lab: Any) -> MenuItem:
    counts = Counter(hit.outcome for hit in preview.session.hits)
    found = [(o.value, f"{o.title()} ({counts[o]:,})", OUTCOMES[o][1]) for o in Outcome if counts[o]]
    return [(ALL, "All", "Every outcome"), *found]


def _menu(key: str, name: str, description: str, items: Callable[[Any], MenuItem], **options: Any) -> Any:
    """A menu whose items come and go. The choice is kept by its identifier, in the property `key`."""

    def get(stored: Any) -> int:
        return next((number for number, item in enumerate(items(stored)) if item[0] == getattr(stored, key)), 0)

    def choose(stored: Any, number: int) -> None:
        setattr(stored, key, items(stored)[number][0])

    listed = lambda stored, _context: keep_alive(key, items(stored))  # noqa: E731
    return EnumProperty(name=name, description=description, items=listed, get=get, set=choose, **options)


def relist(manager: Any) -> None:
    """Fill the list with a row for each ending that passes the filter."""
    stored = manager.life3d_lab
    hits = [hit for hit in preview.session.hits if stored.outcome in (ALL, hit.outcome)]
    preview.session.groups = grouped(sorted(hits, key=ORDERS[stored.order], reverse=True))
    stored.rows.clear()
    for best, *_ in preview.session.groups:
        stored.rows.add().name = best.summary
    with without_updates():
        stored.row, stored.variant = -1, 1


def picked(stored: Any) -> list[Collision]:
    """The collisions of the row that was clicked, if any."""
    groups = preview.session.groups
    return groups[stored.row] if len(stored.rows) == len(groups) and 0 <= stored.row < len(groups) else []


def _click(manager: Any) -> None:
    manager.life3d_lab.variant = 1


def _vary(manager: Any) -> None:
    stored, operator = manager.life3d_lab, bpy.ops.life3d.show_collision  # type: ignore[attr-defined]
    with without_updates():
        stored.variant = min(stored.variant, len(picked(stored)))
    if operator.poll():
        operator("INVOKE_DEFAULT", True)  # with a step to undo, which a change to this setting does not get


class Ending(bpy.types.PropertyGroup):
    """Its name is the row's tooltip."""


class Lab(bpy.types.PropertyGroup):
    wanted_rule: StringProperty(options={"HIDDEN"}, description="The rule last picked")
    wanted_glider: StringProperty(options={"HIDDEN"}, description="The glider last picked")
    wanted_target: StringProperty(options={"HIDDEN"}, description="The target last picked", default="Blinker")
    wanted_outcome: StringProperty(options={"HIDDEN"}, description="The outcome last picked")
    rule: _menu("wanted_rule", "Rule", "The rules that have gliders, and those of your runs", _rules)
    glider: _menu("wanted_glider", "Glider", "A named glider, or a run or part of yours", _entrants(True))
    target: _menu("wanted_target", "Hits", "A glider, an oscillator or a still life", _entrants(False))
    outcome: _menu("wanted_outcome", "Outcome", "List only this outcome", _outcomes, **on_change(relist))
    order: EnumProperty(
        name="Order",
        description="Which come first",
        items=[(key, *texts) for key, texts in _ORDERS.items()],
        **on_change(relist),
    )
    rows: CollectionProperty(type=Ending, description="The different endings")
    row: IntProperty(name="Ending", description="Click to watch it", default=-1, **on_change(_click))
    variant: IntProperty(
        name="Variant", description="Step through the collisions that end so", default=1, min=1, **on_change(_vary)
    )


ATTACHED = (bpy.types.WindowManager, "life3d_lab", Lab)


def unregister() -> None:
    preview.session = preview.Findings()


CLASSES = (Ending, Lab)
