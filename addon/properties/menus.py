"""Menus whose items are worked out when they open."""

from typing import Any, TypeAlias

Items: TypeAlias = list[tuple[Any, ...]]

_items: dict[str, Items] = {}


def kept(menu: str, items: Items) -> Items:
    """Blender keeps only pointers to the strings of such a menu, so something else must keep the strings."""
    if _items.get(menu) != items:
        _items[menu] = items
    return _items[menu]
