"""Making runs, and simulating them again."""

from collections.abc import Collection
from typing import Any

import bpy
from bpy.types import Collection, ViewLayer

from ...engine.film.bake import Bake
from ...engine.film.pacing import pace
from ..blender import compat, keyframes
from ..blender.context import Context
from ..blender.updates import without_updates
from ..run import Run, hidden_objects, timing
from ..run.instancing.modifier import ensure_modifier
from ..run.scenarios import TYPED, keep_original
from ..run.styling import restyle, take_view, update_stack
from ..run.timing import record_pace
from . import staging

_TRANSFORMS = ("location", "rotation_", "scale")


def create_run(bake: Bake, collection: Collection, start: int = 1) -> Any:
    """A new run, with generation 0 on frame `start`. Nothing else changes."""
    pace(0, bake.table.generations, start, bake.view.frames)  # refuse before anything is made
    run = bpy.data.objects.new(bake.scenario.title, bpy.data.meshes.new(bake.scenario.title))
    collection.objects.link(run)
    with without_updates():
        run.settings.start = start
    update_run(run, bake, restyled=True)
    return run


def copy_run(run: Run, collection: Collection) -> Any:
    """The run with all its looks, modifiers and timing, but for its place in the scene. It shares nothing."""
    made = run.object.copy()
    made.data, made.parent = run.mesh.copy(), None
    made.hide_viewport = made.hide_render = False
    made.constraints.clear()
    keyframes.own_action(made)
    for fcurves in (compat.fcurves(made), made.animation_data.drivers) if made.animation_data else ():
        for fcurve in [fcurve for fcurve in fcurves if fcurve.data_path.removeprefix("delta_").startswith(_TRANSFORMS)]:
            fcurves.remove(fcurve)
    hidden_objects.release(made)
    collection.objects.link(made)
    ensure_modifier(made.object)
    restyle(made)
    return made


def add_run(context: Context, bake: Bake) -> Any:
    """A new run at the 3D cursor, selected as any added object is."""
    editable = context.collection and context.collection.is_editable
    run = create_run(bake, context.collection if editable else context.scene.collection, context.scene.frame_start)
    run.object.location = context.scene.cursor.location
    select(run, context.view_layer)
    return run


def select(run: Run, view_layer: ViewLayer) -> None:
    view_layer.update()
    if run.name in view_layer.objects:
        for other in view_layer.objects.selected[:]:
            other.select_set(False, view_layer=view_layer)
        run.object.select_set(True, view_layer=view_layer)
        view_layer.objects.active = run


def update_run(run: Run, bake: Bake, restyled: bool = False, keeping: Collection[str] = ()) -> None:
    """Put a bake in a run. Its looks and the user's keys stay, unless `restyled` takes the bake's view.

    The `TYPED` settings become the bake's, but for those in `keeping`.
    """
    run.check_changeable()
    stored, scenario = run.settings, bake.scenario
    if not restyled and (timing.has_our_keys(run) or not run.modifier):  # refuse before anything changes
        pace(0, bake.table.generations, stored.start, stored.frames, bake.view.impact)
    if Run.of(run):
        keep_original(run, scenario)
    run.store(bake)
    values = str(scenario.world.rule), str(scenario.world.space), scenario.generations
    for name, value in zip(TYPED, values, strict=True):
        if name not in keeping:
            setattr(stored, name, value)
    remade = ensure_modifier(run.object)
    if restyled:
        take_view(run, bake.view)
        if all(part.barrier for part in scenario.parts):  # then they hide nothing
            run.set_inputs({"Barrier Size": run.input("Size")})
    restyle(run)
    update_stack(run)
    staging.refresh(run, timing_too=remade and not timing.curve(run))
    record_pace(run)
