"""Keeps our data whole as objects come and go: by opening, appending, duplicating or deleting."""

from typing import Any

import bpy
from bpy.app import handlers
from bpy.types import Depsgraph, Scene

from ...blender.updates import updates_are_off
from ...run import Run, hidden_objects, storage
from ...run.materials import surface
from ...scene import roles
from ...ui.active_run import active_run
from . import migration

_seen: list[int] = []  # how many objects there were, when all was last in order


def put_in_order() -> None:
    migration.upgrade_all()
    roles.clear_copies()
    hidden_objects.show_abandoned()


@handlers.persistent  # type: ignore[untyped-decorator]
def _on_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.mode != "VIEWPORT" or updates_are_off.get():
        return
    if (counts := [len(bpy.data.objects), len(scene.objects)]) != _seen:
        put_in_order()
        _seen[:] = counts
    if bpy.context.view_layer and (run := active_run(bpy.context)):
        surface.separate(run)  # only the one whose ramp the sidebar shows: there may be thousands of copies
    for block in [update.id.original for update in depsgraph.updates if update.is_updated_geometry]:
        if Run.of(block) and block.is_editable and block.settings.format <= storage.FORMAT:
            migration.upgrade_run(block)  # it may have been made local
            storage.note_placement(block)


@handlers.persistent  # type: ignore[untyped-decorator]
def _on_load(*_: Any) -> None:
    _seen.clear()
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
