"""`WindowManager.life3d_lab`: what to collide, and the list of what came of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from bpy.props import CollectionProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import PropertyGroup, WindowManager

from ....engine import Rule
from ....engine.lab.encounters import ORDERS, Collision, Outcome, grouped
from ...blender.context import Context
from ...blender.settings import Settings
from ...blender.updates import without_updates
from ...ui.entrants import entrants, own_runs, rule_named
from ...ui.operators import our_operators
from ...ui.properties import MenuItem, keep_alive, on_change, props
from ...ui.state import WindowState

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems as Icon

RULES = ("4555", "5766", "FCC 3333", "B3/S23", "FCC 4633", "5655", "6855", "Life.011 4544", "Life.110 4544")
ALL = "all"
OUTCOMES: dict[Outcome, tuple["Icon", str]] = {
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


class Findings(WindowState):
    """Of the last search."""

    def __init__(self) -> None:
        self.hits: list[Collision] = []
        self.groups: list[list[Collision]] = []  # the rows of the list


def lab_settings(context: Context) -> "Lab":
    return Lab.of(context.window_manager)


def _rules(_lab: "Lab") -> Sequence[MenuItem]:
    own = (rule_named(run.settings.rule) for run in own_runs())
    texts = dict.fromkeys([*RULES, *(str(rule) for rule in own if rule)])
    return [(text, "Conway's Life" if text == "B3/S23" else text, f"Rule {text}") for text in texts]


def _entrants(gliders_only: bool) -> Callable[["Lab"], Sequence[MenuItem]]:
    def items(settings: "Lab") -> Sequence[MenuItem]:
        found = entrants(Rule.parse(settings.rule), gliders_only)
        return [(key, name, tooltip) for key, (name, tooltip) in found.items()]

    return items


def _outcomes(_lab: "Lab") -> Sequence[MenuItem]:
    counts = Counter(hit.outcome for hit in Findings.get().hits)
    found = [(o.value, f"{o.title()} ({counts[o]:,})", OUTCOMES[o][1]) for o in Outcome if counts[o]]
    return [(ALL, "All", "Every outcome"), *found]


def _menu(
    key: str, name: str, description: str, items: Callable[["Lab"], Sequence[MenuItem]], **options: object
) -> object:
    """A menu whose items come and go. The choice is kept by its identifier, in the property `key`."""

    def get(settings: "Lab") -> int:
        return next((number for number, item in enumerate(items(settings)) if item[0] == getattr(settings, key)), 0)

    def choose(settings: "Lab", number: int) -> None:
        setattr(settings, key, items(settings)[number][0])

    def listed(settings: "Lab", _context: Context) -> Sequence[MenuItem]:
        return keep_alive(key, items(settings))

    return props.EnumProperty(name=name, description=description, items=listed, get=get, set=choose, **options)


def relist(manager: WindowManager) -> None:
    """Fill the list with a row for each ending that passes the filter."""
    settings = Lab.of(manager)
    hits = [hit for hit in Findings.get().hits if settings.outcome in (ALL, hit.outcome)]
    Findings.get().groups = grouped(sorted(hits, key=ORDERS[settings.order], reverse=True))
    settings.rows.clear()
    for best, *_ in Findings.get().groups:
        settings.rows.add().name = best.summary
    with without_updates():
        settings.row, settings.variant = -1, 1


def picked(settings: "Lab") -> list[Collision]:
    """The collisions of the row that was clicked, if any."""
    groups = Findings.get().groups
    return groups[settings.row] if len(settings.rows) == len(groups) and 0 <= settings.row < len(groups) else []


def _click(manager: WindowManager) -> None:
    Lab.of(manager).variant = 1


def _vary(manager: WindowManager) -> None:
    settings, operator = Lab.of(manager), our_operators.show_collision
    with without_updates():
        settings.variant = min(settings.variant, len(picked(settings)))
    if operator.poll():
        operator("INVOKE_DEFAULT", True)  # with a step to undo, which a change to this setting does not get


class Ending(PropertyGroup):
    """Its name is the row's tooltip."""


class Lab(Settings):
    OWNER, ATTRIBUTE = WindowManager, "life3d_lab"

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


CLASSES = (Ending, Lab)
