"""`WindowManager.life3d`: the rule and preset chosen in the sidebar. They are no part of the user's file."""

from collections.abc import Sequence
from contextlib import suppress

from bpy.props import EnumProperty, StringProperty
from bpy.types import WindowManager

from ....engine import LifeError, Rule
from ....engine.library.presets import Preset
from ....engine.rule_names import NAMED_RULES
from ...blender.settings import Settings
from ...ui.properties import MenuItem, keep_alive
from . import catalogue

ALL, TYPED = "all", "typed"


def chosen_rule(picker: "Picker") -> Rule | None:
    """None for all rules. A typed rule that is no rule raises."""
    return None if picker.rule == ALL else Rule.parse(picker.typed if picker.rule == TYPED else picker.rule)


def offered(picker: "Picker") -> list[Preset]:
    with suppress(LifeError):
        return catalogue.entries(chosen_rule(picker))
    return []


def chosen_preset(picker: "Picker") -> Preset | None:
    presets = offered(picker)
    return presets[_index(picker)] if presets else None


def menu(key: str, presets: list[Preset], grouped: bool = False) -> Sequence[MenuItem]:
    items = [
        (p.name, f"{p.group}: {p.title} ({p.rule})" if grouped else p.title, p.story, catalogue.icon(p.name), number)
        for number, p in enumerate(presets)
    ]
    return keep_alive(key, items)


def _index(picker: "Picker") -> int:
    return next((number for number, preset in enumerate(offered(picker)) if preset.name == picker.wanted), 0)


def _choose(picker: "Picker", number: int) -> None:
    picker.wanted = offered(picker)[number].name


class Picker(Settings):
    OWNER = WindowManager

    rule: EnumProperty(
        name="Rule",
        description="Show the presets for this rule",
        items=[
            (ALL, "All Rules", "Show every preset"),
            (TYPED, "Type a Rule", "Use a rule in any notation"),
            *((name, name, f"Rule {text}") for name, text in NAMED_RULES.items()),
        ],
    )
    typed: StringProperty(name="Rule", description="Such as 4555, FCC 3333, B3/S23, 3D4,5/5 or 4/4/5/M", default="4555")
    wanted: StringProperty(default=catalogue.DEFAULT, options={"HIDDEN"}, description="The preset last picked")
    preset: EnumProperty(
        name="Preset",
        description="Click for all the presets",
        items=lambda picker, _: menu("picker", offered(picker)),
        get=_index,
        set=_choose,
    )


CLASSES = (Picker,)
