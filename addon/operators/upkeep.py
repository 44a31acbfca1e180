"""Keeps our data whole as objects come and go: by opening, appending, duplicating or deleting."""

from typing import Any

import bpy
from bpy.app import handlers

from .. import storage
from ..actions import hidden_shapes, migration
from ..materials import surface
from ..quiet import is_quiet, quietly
from ..staging import crew

_seen: list[int] = []  # how many objects there were, when all was last in order


def put_in_order() -> None:
    migration.upgrade_all()
    crew.dismiss_copies()
    surface.separate([block for block in bpy.data.objects if storage.is_run(block)])
    hidden_shapes.show_abandoned()


@handlers.persistent  # type: ignore[untyped-decorator]
def _on_update(scene: Any, depsgraph: Any) -> None:
    counts = [len(bpy.data.objects), len(scene.objects)]
    if counts != _seen and depsgraph.mode == "VIEWPORT" and not is_quiet.get():
        _on_load()
        _seen[:] = counts


@handlers.persistent  # type: ignore[untyped-decorator]
def _on_load(*_: Any) -> None:
    _seen.clear()
    with quietly():  # since this may itself cause an update
        put_in_order()


_HANDLERS = (
    (handlers.depsgraph_update_post, _on_update),
    (handlers.load_post, _on_load),
    (handlers.blend_import_post, _on_load),
)


def register() -> None:
    for event, handler in _HANDLERS:
        event.append(handler)


def unregister() -> None:
    for event, handler in _HANDLERS:
        event.remove(handler)
    _seen.clear()
