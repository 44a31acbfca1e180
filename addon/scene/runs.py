"""Making runs and putting new cells in them, with their scenes kept in step."""

from collections.abc import Container

import bpy
from bpy.types import Collection, FCurve, Object

from ...engine.film.bake import Bake
from ...engine.film.pacing import pace
from ..blender import compat, keyframes
from ..blender.context import Context
from ..blender.objects import collection_for_new, select_only
from ..blender.updates import without_updates
from ..run import Run, hidden_objects, timing
from ..run.instancing.edits import ask_before_change
from ..run.instancing.modifier import ensure_modifier, group_for_size
from ..run.lessons import copy_empties
from ..run.scenarios import PENDING_SETTINGS, keep_original
from ..run.styling import follow_table, restyle, take_colours, take_view
from ..run.timing import record_tempo
from . import notes, preferences, staging, teaching
from .overlays import upkeep


def create_run(bake: Bake, collection: Collection, start: int = 1) -> Run:
    """A new run, with generation 0 on frame `start`. Nothing else changes."""
    pace(0, bake.table.generations, start, bake.view, bake.view.impact)  # refuse before anything is made
    teaching.check_view(bake)
    run = Run(bpy.data.objects.new(bake.scenario.title, bpy.data.meshes.new(bake.scenario.title)))
    collection.objects.link(run.object)
    with without_updates():
        run.settings.start = start
    update_run(run, bake, restyled=True)
    return run


def copy_run(run: Run, collection: Collection) -> Run:
    """The run with all its looks, modifiers and timing, but for its place in the scene. It shares nothing."""
    block = run.object.copy()
    block.data = run.mesh.copy()
    block.hide_viewport = block.hide_render = False
    keyframes.own_action(block)
    _free_transform(block)
    hidden_objects.release(block)
    collection.objects.link(block)
    ensure_modifier(block)
    restyle(copy := Run(block), asking=False)
    copy_empties(copy, run)
    if copy.input("Notes"):
        notes.ensure(copy)
    return copy


def _free_transform(block: Object) -> None:
    """From any parent, constraint, keyframe or driver."""

    def moves_it(fcurve: FCurve) -> bool:
        return fcurve.data_path.removeprefix("delta_").startswith(("location", "rotation_", "scale"))

    block.parent = None
    block.constraints.clear()
    if data := block.animation_data:
        for fcurve in filter(moves_it, compat.fcurves(data)):
            compat.remove_fcurve(data, fcurve)
        for driver in filter(moves_it, data.drivers[:]):
            data.drivers.remove(driver)


def add_run(context: Context, bake: Bake) -> Run:
    """A new run at the 3D cursor, as the user prefers it, and selected as any added object is."""
    run = create_run(preferences.styled(bake), collection_for_new(context), context.scene.frame_start)
    preferences.give_budget(run, bake)
    run.object.location = context.scene.cursor.location
    select_only(run.object, context.view_layer)
    return run


def update_run(
    run: Run, bake: Bake, restyled: bool = False, keeping: Container[str] = (), framing: bool = True
) -> None:
    """Put a bake in a run. Its looks and the user's keyframes stay, unless `restyled` takes the bake's view.

    The `PENDING_SETTINGS` settings become the bake's, but for those in `keeping`.
    Without `framing`, the camera stays as it is.
    """
    run.check_changeable()
    settings, scenario = run.settings, bake.scenario
    if not restyled and (timing.has_our_keyframes(run) or not run.modifier):  # refuse before anything changes
        timing.paced(run, bake.table.generations, bake.view.impact)
    if Run.of(run.object):  # and not one that is being made
        if group := group_for_size(run.object, bake.table.is_huge):
            ask_before_change(run.object, group)
        keep_original(run, scenario)
    run.store(bake)
    values = scenario.world.rule.name, str(scenario.world.space), scenario.generations
    for name, value in zip(PENDING_SETTINGS, values, strict=True):
        if name not in keeping:
            setattr(settings, name, value)
    remade = ensure_modifier(run.object)
    if restyled:
        take_view(run, bake.view)
        if not scenario.living_parts:  # then they hide nothing
            run.set_inputs({"Barrier Size": run.input("Size"), "Sheets": bool(scenario.view.sheets)})
    restyle(run, asking=False)
    if restyled:
        take_colours(run, bake.view)
    follow_table(run)
    upkeep.follow_run(run)
    staging.refresh(run, timing_too=remade and not timing.curve(run), framing=framing)
    record_tempo(run)
    if restyled:
        teaching.take_view(run, bake.view)
