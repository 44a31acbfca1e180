"""`WindowManager.life3d_lab`: what to collide, and the list of what came of it."""

from collections.abc import Callable, Sequence

from bpy.props import StringProperty
from bpy.types import WindowManager

from ....engine import Rule
from ....engine.analysis.species import known_rules
from ...blender.context import Context
from ...blender.translations import pgettext_tip
from ...ui.endings import EndingList, Found, changing_menu
from ...ui.entrants import entrants, own_runs, rule_named
from ...ui.properties import MenuItem

# These come before the other rules that have named objects.
RULES = ("4555", "5766", "FCC 3333", "B3/S23", "FCC 4633", "5655", "6855", "Life.011 4544", "Life.110 4544")


class Findings(Found):
    """Of the Lab's last search."""


def lab_settings(context: Context) -> "Lab":
    return Lab.of(context.window_manager)


def _rules(_lab: "Lab") -> Sequence[MenuItem]:
    own = (rule_named(run.settings.rule) for run in own_runs())
    texts = dict.fromkeys([*RULES, *sorted(map(str, known_rules())), *(str(rule) for rule in own if rule)])
    tip = pgettext_tip("Rule {rule}")
    return [(text, "Conway's Life" if text == "B3/S23" else text, tip.format(rule=text)) for text in texts]


def _entrants(gliders_only: bool) -> Callable[["Lab"], Sequence[MenuItem]]:
    def items(settings: "Lab") -> Sequence[MenuItem]:
        found = entrants(Rule.parse(settings.rule), gliders_only)
        return [(key, name, tooltip) for key, (name, tooltip) in found.items()]

    return items


class Lab(EndingList):
    OWNER, ATTRIBUTE = WindowManager, "life3d_lab"
    FOUND, ON_CLICK = Findings, "show_collision"

    wanted_rule: StringProperty(options={"HIDDEN"}, description="The rule last picked")
    wanted_glider: StringProperty(options={"HIDDEN"}, description="The glider last picked")
    wanted_target: StringProperty(options={"HIDDEN"}, description="The target last picked", default="Blinker")
    rule: changing_menu("wanted_rule", "Rule", "The rules that have gliders, and those of your runs", _rules)
    glider: changing_menu("wanted_glider", "Glider", "A named glider, or a run or part of yours", _entrants(True))
    target: changing_menu("wanted_target", "Hits", "A glider, an oscillator or a still life", _entrants(False))


CLASSES = (Lab,)
