"""The user's objects that a run stands in for. They are hidden for as long as the run is in a scene."""

from uuid import uuid4

import bpy
from bpy.types import Object, ViewLayer

from ..blender.tags import tags

_HIDDEN_FOR, _STANDS_IN = "life3d_hidden_for", "life3d_stands_in"  # one token, since a pointer would keep the run
_WAS_RENDERED = "life3d_was_rendered"


def hide(original: Object, run: Object, view_layer: ViewLayer) -> None:
    if _HIDDEN_FOR not in tags(original):
        original[_HIDDEN_FOR] = uuid4().hex
    run[_STANDS_IN] = original[_HIDDEN_FOR]
    original[_WAS_RENDERED] = tags(original).get(_WAS_RENDERED) or not original.hide_render
    original.hide_set(True, view_layer=view_layer)
    original.hide_render = True


def release(run: Object) -> None:
    """A copy of a run that goes to another scene stands in for nothing there."""
    tags(run).pop(_STANDS_IN, None)


def show_abandoned() -> None:
    hidden = [original for original in bpy.data.objects if _HIDDEN_FOR in tags(original) and original.is_editable]
    tokens = (
        {run[_STANDS_IN] for run in bpy.data.objects if _STANDS_IN in tags(run) and run.users_scene} if hidden else ()
    )
    for original in hidden:
        if original[_HIDDEN_FOR] not in tokens:
            del original[_HIDDEN_FOR]
            if tags(original).pop(_WAS_RENDERED, False):
                original.hide_render = False
            for layer in (layer for scene in original.users_scene for layer in scene.view_layers):
                if layer.objects.get(original.name) == original:
                    original.hide_set(False, view_layer=layer)
