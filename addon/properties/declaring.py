"""Shorthands for declaring settings."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import bpy
from bpy.props import EnumProperty

from ...engine import LifeError
from ..quiet import is_quiet


def on_change(apply: Callable[[Any], None]) -> dict[str, Any]:
    """Options for a setting that calls `apply` with its object or scene.

    It cannot be keyed, since the keys would need the add-on. A callback cannot report, so a refusal pops up.
    """

    def update(settings: Any, context: Any) -> None:
        if not is_quiet.get():
            try:
                apply(settings.id_data)
            except LifeError as error:
                _refuse(context, str(error))

    return {"update": update, "options": set()}


def _refuse(context: Any, message: str) -> None:
    if bpy.app.background or not context.window:
        print(f"Life 3D: {message}", file=sys.stderr)
    else:
        context.window_manager.popup_menu(
            lambda menu, _: menu.layout.label(text=message), title="Life 3D", icon="ERROR"
        )


def choice(name: str, description: str, values: Mapping[str, str], **options: Any) -> Any:
    items = [(value, value.title(), tooltip) for value, tooltip in values.items()]
    options.setdefault("options", set())
    return EnumProperty(name=name, description=description, items=items, **options)
