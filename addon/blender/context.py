"""Blender's context, typed as our code meets it."""

from typing import Any, TypeVar

import bpy
from bpy.types import Preferences, Scene, ViewLayer, Window, WindowManager

T = TypeVar("T")


class Context(bpy.types.Context):
    """Only a type. The stubs allow for a Blender that is still starting, and has none of these."""

    scene: Scene
    view_layer: ViewLayer
    window_manager: WindowManager
    preferences: Preferences


def current_context() -> Context:
    """For timers, handlers and workers, which are given none."""
    context: Any = bpy.context
    typed: Context = context
    return typed


def main_window(context: Context) -> Window:
    """A script has no window of its own."""
    return context.window or context.window_manager.windows[0]


def required(value: T | None) -> T:
    """What the stubs call optional, where Blender always has it."""
    assert value is not None
    return value
