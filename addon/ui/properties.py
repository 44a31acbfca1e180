"""Shorthands for declaring properties."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import bpy
from bpy.types import ID, Object, PropertyGroup

from ...engine import LifeError, Rule
from ...engine.rule_names import NAMED_RULES
from ..blender.context import Context
from ..blender.updates import updates_are_off
from ..run import Run

Block = TypeVar("Block", bound=ID)
# An identifier, a label and a tooltip, and perhaps an icon and a number.
MenuItem: TypeAlias = tuple[str, str, str] | tuple[str, str, str, int, int]

props: Any = bpy.props  # for functions that return a property: the stubs say that these return nothing
_menus: dict[str, Sequence[MenuItem]] = {}


def on_change(apply: Callable[[Block], None]) -> dict[str, Any]:
    """Options for a property that calls `apply` with its datablock.

    It cannot be animated, since that would need the add-on. A callback cannot report, so a refusal pops up.
    """

    def update(settings: PropertyGroup, context: Context) -> None:
        if not updates_are_off.get():
            try:
                apply(settings.id_data)
            except LifeError as error:
                _refuse(context, str(error))

    return {"update": update, "options": set()}


def on_run_change(apply: Callable[[Run], None]) -> dict[str, Any]:
    """The same for a property of a run, if that may be changed."""

    def apply_to(block: Object) -> None:
        (run := Run(block)).check_changeable()
        apply(run)

    return on_change(apply_to)


def _refuse(context: Context, message: str) -> None:
    if bpy.app.background or not context.window:
        print(f"Life3D: {message}", file=sys.stderr)
    else:
        context.window_manager.popup_menu(lambda menu, _: menu.layout.label(text=message), title="Life3D", icon="ERROR")


def choice(name: str, description: str, values: Mapping[str, str | tuple[str, str]], **options: object) -> object:
    """A menu. Each value has a tooltip, or a label and a tooltip."""
    items = [(key, key.title(), texts) if isinstance(texts, str) else (key, *texts) for key, texts in values.items()]
    return props.EnumProperty(name=name, description=description, items=items, **{"options": set()} | options)


def rule_field(description: str, **options: object) -> object:
    """Text that suggests the named rules."""

    def search(_settings: object, _context: object, _text: str) -> list[tuple[str, str]]:
        return [(rule.name, rule.words) for rule in map(Rule.parse, NAMED_RULES)]

    return props.StringProperty(
        name="Rule", description=description, search=search, search_options={"SUGGESTION"}, **options
    )


def file_filter(*suffixes: str) -> object:
    globs = ";".join(f"*{suffix}" for suffix in suffixes)
    return props.StringProperty(description="The files to show", default=globs, options={"HIDDEN"})


def keep_alive(menu: str, items: Sequence[MenuItem]) -> Sequence[MenuItem]:
    """Of a menu that is worked out as it opens, Blender keeps only pointers, so something must keep the strings."""
    if _menus.get(menu) != items:
        _menus[menu] = items
    return _menus[menu]
