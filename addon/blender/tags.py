"""A datablock's custom properties, which are saved with it and need no add-on."""

from collections.abc import MutableMapping
from typing import Any

from bpy.types import ID


def tags(block: ID) -> MutableMapping[str, Any]:
    """The datablock itself is the mapping, though its type stubs do not say so."""
    mapping: Any = block
    properties: MutableMapping[str, Any] = mapping
    return properties
