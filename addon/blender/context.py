"""Blender's context, typed as our code meets it."""

from typing import Any, TypeVar

import bpy
from bpy.types import Preferences, RegionView3D, Scene, Space, SpaceView3D, ViewLayer, Window, WindowManager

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


def is_playing(context: Context) -> bool:
    return context.screen is not None and context.screen.is_animation_playing


def stop_playing(context: Context) -> None:
    if is_playing(context):
        bpy.ops.screen.animation_cancel(restore_frame=False)


def viewport_of(space: Space | None) -> RegionView3D | None:
    """Its point of view, if it is a 3D viewport."""
    return space.region_3d if isinstance(space, SpaceView3D) else None


def required(value: T | None) -> T:
    """What the stubs call optional, where Blender always has it."""
    assert value is not None
    return value
