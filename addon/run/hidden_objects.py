"""The user's objects that a run stands in for. They are hidden for as long as the run is in a scene."""

from uuid import uuid4

import bpy
from bpy.types import Object, ViewLayer

from ..blender.tags import tags

_HIDDEN_FOR, _STANDS_IN = "life3d_hidden_for", "life3d_stands_in"  # one token, since a pointer would keep the run
_WAS_RENDERED = "life3d_was_rendered"


def hide(shape: Object, run: Object, view_layer: ViewLayer) -> None:
    if _HIDDEN_FOR not in tags(shape):
        shape[_HIDDEN_FOR] = uuid4().hex
    run[_STANDS_IN] = shape[_HIDDEN_FOR]
    shape[_WAS_RENDERED] = tags(shape).get(_WAS_RENDERED) or not shape.hide_render
    shape.hide_set(True, view_layer=view_layer)
    shape.hide_render = True


def release(run: Object) -> None:
    """A copy of a run that goes to another scene stands in for nothing there."""
    tags(run.object).pop(_STANDS_IN, None)


def show_abandoned() -> None:
    hidden = [shape for shape in bpy.data.objects if _HIDDEN_FOR in tags(shape) and shape.is_editable]
    tokens = (
        {run[_STANDS_IN] for run in bpy.data.objects if _STANDS_IN in tags(run.object) and run.object.users_scene}
        if hidden
        else ()
    )
    for shape in hidden:
        if shape[_HIDDEN_FOR] not in tokens:
            del shape[_HIDDEN_FOR]
            if tags(shape).pop(_WAS_RENDERED, False):
                shape.hide_render = False
            for layer in (layer for scene in shape.users_scene for layer in scene.view_layers):
                if layer.objects.get(shape.name) == shape:
                    shape.hide_set(False, view_layer=layer)
