"""Simulations that are not baked know only the frames that were played, so a worker plays them before it renders."""

from collections.abc import Iterator
from math import floor
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...engine.jobs import Job
from ..blender.context import current_context
from ..run import timing


def exists(scene: Scene) -> bool:
    """Baked or not."""
    return bool(scene.rigidbody_world) or first_frame(scene) is not None or any(map(_point_caches, _modifiers()))


def first_frame(scene: Scene) -> int | None:
    """Where the earliest such simulation starts, or None if there is none."""
    starts = [start for modifier in _modifiers() for start in _starts(modifier, scene)]
    world = scene.rigidbody_world
    if world and world.enabled and not world.point_cache.is_baked:
        starts.append(world.point_cache.frame_start)
    if not starts:
        return None
    return min(*starts, floor(min(starts) * timing.stretch(scene)))


def play_job(scene: Scene, first: int, last: int, caches: Path) -> Job[None]:
    """Fill the caches. Those of fluids go into the folder `caches`, and not among the user's."""
    for number, domain in enumerate(filter(None, map(_replayed_fluid, _modifiers()))):
        domain.cache_directory = str(caches / str(number))
    layer = bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]
    with current_context().temp_override(scene=scene, view_layer=layer):
        bpy.context.evaluated_depsgraph_get()  # makes it the active one, and no other may write to a cache
    frames = range(first, last + 2)  # motion blur looks into the next frame
    for done, frame in enumerate(frames):
        yield done / len(frames)
        scene.frame_set(frame)


def _modifiers() -> Iterator[Any]:
    return (modifier for thing in bpy.data.objects for modifier in thing.modifiers)


def _starts(modifier: Any, scene: Scene) -> Iterator[int]:
    yield from (cache.frame_start for cache in _point_caches(modifier) if not cache.is_baked)
    if domain := _replayed_fluid(modifier):
        yield domain.cache_frame_start
    for zone in modifier.bakes if modifier.type == "NODES" else ():
        yield zone.frame_start if zone.use_custom_simulation_frame_range else scene.frame_start


def _point_caches(modifier: Any) -> list[Any]:
    match modifier.type:
        case "CLOTH" | "SOFT_BODY":
            return [modifier.point_cache]
        case "PARTICLE_SYSTEM":
            return [modifier.particle_system.point_cache]
        case "DYNAMIC_PAINT" if modifier.canvas_settings:
            return [surface.point_cache for surface in modifier.canvas_settings.canvas_surfaces]
    return []


def _replayed_fluid(modifier: Any) -> Any:
    domain = modifier.domain_settings if modifier.type == "FLUID" else None
    return domain if domain and domain.cache_type == "REPLAY" else None
