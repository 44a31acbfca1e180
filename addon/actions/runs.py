"""Making runs, and simulating them again."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import bpy

from ...engine import Rule, Space
from ...engine.jobs import Job
from ...engine.scenario import Scenario
from ...engine.seeds.placing import rehoused
from .. import compat, keys, storage, timing
from ..bake import Bake, baking
from ..instancing import modifier
from ..quiet import quietly
from ..staging import stage
from ..storage import settings
from ..view import View
from . import hidden_shapes
from .styling import record_pace, repaint, restack, restyle

# The hints of a view that are a run's settings, and those that are its modifier's inputs.
_HINTED = ("shape", "colour", "palette", "look", "frames", "stack")
_INPUTS = {"trails": int, "bonds": bool, "cutaway": float}
_TRANSFORMS = ("location", "rotation_", "scale")
TYPED = ("rule", "space", "generations")  # the settings that wait for Simulate


def active(context: Any) -> Any:
    """The run that the sidebar is about: the active object, its parent, or a staged scene's own. Or None."""
    chosen = context.view_layer.objects.active
    return next(filter(storage.is_run, (chosen, chosen and chosen.parent)), None) or stage.star(context.scene)


def create(bake: Bake, collection: Any, start: int = 1) -> Any:
    """A new run, with generation 0 on frame `start`. Nothing else changes."""
    timing.pace(0, bake.table.generations, start, bake.view.frames)  # refuse before anything is made
    run = bpy.data.objects.new(bake.scenario.title, bpy.data.meshes.new(bake.scenario.title))
    collection.objects.link(run)
    with quietly():
        settings(run).start = start
    update(run, bake, restyled=True)
    return run


def copy(run: Any, collection: Any) -> Any:
    """The run with all its looks, modifiers and timing, but for its place in the scene. It shares nothing."""
    made = run.copy()
    made.data, made.parent = run.data.copy(), None
    made.hide_viewport = made.hide_render = False
    made.constraints.clear()
    keys.own_action(made)
    for fcurves in (compat.fcurves(made), made.animation_data.drivers) if made.animation_data else ():
        for fcurve in [fcurve for fcurve in fcurves if fcurve.data_path.removeprefix("delta_").startswith(_TRANSFORMS)]:
            fcurves.remove(fcurve)
    hidden_shapes.release(made)
    collection.objects.link(made)
    modifier.ensure(made)
    restyle(made)
    return made


def add(context: Any, bake: Bake) -> Any:
    """A new run at the 3D cursor, selected as any added object is."""
    editable = context.collection and context.collection.is_editable
    run = create(bake, context.collection if editable else context.scene.collection, context.scene.frame_start)
    run.location = context.scene.cursor.location
    select(run, context.view_layer)
    return run


def select(run: Any, view_layer: Any) -> None:
    view_layer.update()
    if run.name in view_layer.objects:
        for other in view_layer.objects.selected[:]:
            other.select_set(False, view_layer=view_layer)
        run.select_set(True, view_layer=view_layer)
        view_layer.objects.active = run


def edited(run: Any) -> Scenario:
    """The run's scenario, with the rule, space and generations that the sidebar shows now."""
    scenario, stored = storage.scenario(run), settings(run)
    space = None if stored.space == str(scenario.world.space) else Space.parse(stored.space)
    scenario = replace(rehoused(scenario, typed_rule(run), space), generations=stored.generations)
    first = storage.original(run)
    if first and first.world.rule == scenario.world.rule and _same_seed(first, scenario):
        return replace(scenario, parts=first.parts, story=first.story, view=first.view)
    return scenario


def typed_rule(run: Any) -> Rule:
    return storage.scenario(run).parse_rule(settings(run).rule)


def _same_seed(first: Scenario, second: Scenario) -> bool:
    return [part.pattern for part in first.parts] == [part.pattern for part in second.parts]


def _keep_original(run: Any, coming: Scenario) -> None:
    """Barriers, a story and an impact hold under one rule only. They are kept for when the user comes back to it."""
    stored = settings(run)
    first = storage.original(run) or storage.scenario(run)
    if first.world.rule == coming.world.rule or not _same_seed(first, coming):
        stored.original = b""
    elif not stored.original and (first.story or first.view or any(part.barrier for part in first.parts)):
        stored.original = stored.scenario


def typed(run: Any) -> dict[str, Any]:
    return {name: getattr(settings(run), name) for name in TYPED}


def rebaking(run: Any, scenario: Scenario) -> Job[Bake]:
    """Bake a scenario to go in this run. The job holds nothing of Blender's."""
    storage.check(run)
    return baking(scenario, settings(run).colour, storage.origin(run), settings(run).budget)


def update(run: Any, bake: Bake, restyled: bool = False, keeping: Collection[str] = ()) -> None:
    """Put a bake in a run. Its looks and the user's keys stay, unless `restyled` takes the bake's view.

    The `TYPED` settings become the bake's, but for those in `keeping`.
    """
    storage.check(run)
    stored, scenario = settings(run), bake.scenario
    if not restyled and (timing.is_ours(run) or not modifier.find(run)):  # refuse before anything changes
        timing.pace(0, bake.table.generations, stored.start, stored.frames, bake.view.impact)
    if storage.is_run(run):
        _keep_original(run, scenario)
    storage.write(run, bake)
    values = str(scenario.world.rule), str(scenario.world.space), scenario.generations
    for name, value in zip(TYPED, values, strict=True):
        if name not in keeping:
            setattr(stored, name, value)
    remade = modifier.ensure(run)
    if restyled:
        _take(run, bake.view)
        if all(part.barrier for part in scenario.parts):  # then they hide nothing
            modifier.put(run, {"Barrier Size": modifier.get(run, "Size")})
    restyle(run)
    restack(run)
    stage.refresh(run, timing_too=remade and not timing.curve(run))
    record_pace(run)


def _take(run: Any, view: View) -> None:
    stored = settings(run)
    other_palette = stored.palette != view.palette
    with quietly():
        for name in _HINTED:
            setattr(stored, name, getattr(view, name))
    modifier.put(run, {name.title(): kind(getattr(view, name)) for name, kind in _INPUTS.items()})
    if other_palette and stored.surface:
        repaint(run)


def as_shown(run: Any) -> Scenario:
    """The run's scenario, with its present looks as hints."""
    scenario, stored = storage.scenario(run), settings(run)
    view = {name: getattr(stored, name) for name in _HINTED}
    view |= {name: kind(modifier.get(run, name.title())) for name, kind in _INPUTS.items()}
    return replace(scenario, view={**scenario.view, **view})
