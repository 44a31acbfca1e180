"""Shorthands for declaring settings."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from bpy.props import EnumProperty

from ...engine import LifeError
from ..quiet import is_quiet


def on_change(apply: Callable[[Any], None]) -> dict[str, Any]:
    """Options for a setting that calls `apply` with its object or scene.

    It cannot be keyed, since the keys would need the add-on. The sidebar shows why a run cannot change.
    """

    def update(settings: Any, _context: Any) -> None:
        if not is_quiet.get():
            with suppress(LifeError):
                apply(settings.id_data)

    return {"update": update, "options": set()}


def choice(name: str, description: str, values: Mapping[str, str], **options: Any) -> Any:
    items = [(value, value.title(), tooltip) for value, tooltip in values.items()]
    options.setdefault("options", set())
    return EnumProperty(name=name, description=description, items=items, **options)
