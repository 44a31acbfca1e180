"""Keeps our data whole as objects come and go: by opening, appending, duplicating or deleting."""

import bpy
from bpy.types import Depsgraph, Object, Scene

from ...blender.context import current_context
from ...blender.updates import updates_are_off
from ...run import Run, hidden_objects, lessons, placement, storage
from ...run.materials import surface
from ...scene import roles, teaching
from ...ui.active_run import active_run
from ...ui.state import WindowState
from . import migration


class _LastSeen(WindowState):
    objects: tuple[int, int] | None = None  # in the file and in the scene, when all was last in order
    newest: int | None = None  # the greatest session_uid of any object then


def _put_in_order(*_: object) -> None:
    _LastSeen.get().objects = None
    migration.upgrade_all()
    roles.clear_copies()
    hidden_objects.show_abandoned()
    lessons.forget_deleted()


def _complete_newcomers() -> None:
    """Only they: an older run may share a slicer, or lack its text, because the user wants it so."""
    seen = _LastSeen.get()
    newest, seen.newest = seen.newest, max((block.session_uid for block in bpy.data.objects), default=0)
    if newest is not None:
        for run in Run.among(block for block in bpy.data.objects if block.session_uid > newest):
            if run.object.users_scene and not run.object.override_library and run.object.is_editable:
                teaching.complete(run)


def _on_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.mode != "VIEWPORT" or updates_are_off.get():
        return
    if (objects := (len(bpy.data.objects), len(scene.objects))) != _LastSeen.get().objects:
        _put_in_order()
        _complete_newcomers()
        _LastSeen.get().objects = objects
    if bpy.context.view_layer and (active := active_run(current_context())):
        surface.separate(active)  # only the one whose ramp the sidebar shows: there may be thousands of copies
    changed = [update.id.original for update in depsgraph.updates if update.id and update.is_updated_geometry]
    for run in Run.among(block for block in changed if isinstance(block, Object)):
        if run.object.is_editable and run.settings.format <= storage.FORMAT:
            migration.upgrade_run(run)  # it may have been made local
            placement.note(run.object, run.to_local)
            lessons.carry_marker(run)


def _on_load(*_: object) -> None:
    _put_in_order()
    _LastSeen.get().newest = None
    _complete_newcomers()


HANDLERS = {"depsgraph_update_post": _on_update, "load_post": _on_load, "blend_import_post": _put_in_order}
