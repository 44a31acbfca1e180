"""Keeps a staged scene in step with its run, leaving alone whatever the user has edited."""

from itertools import product
from math import ceil
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine import LifeError
from ...engine.lattices import Array
from .. import ownership, placement, storage, timing
from ..instancing import modifier
from ..looks import LOOKS
from ..storage import settings
from ..view import View
from . import action, camera, captions, crew, guide, lighting, shots

STAR = "Run"
RANGE = "frame range"
_MARKER, _NO_MARKER = "Impact", "none"
_CLEARANCE = 3
_TAIL = 18  # frames in which to take in the last generation


def star(scene: Any) -> Any:
    """The run that a scene was staged for, or None."""
    run = crew.find(scene, STAR) if settings(scene).staged else None
    return run if storage.is_run(run) else None


def scenes_of(run: Any) -> list[Any]:
    return [scene for scene in bpy.data.scenes if not scene.library and star(scene) == run]


def build(scene: Any, run: Any) -> None:
    """The run keeps any keys that the user has edited."""
    crew.begin(scene)
    crew.cast(scene, run, STAR)
    # Above the viewport's own grid, which would cut through the cells.
    lift = Matrix.Translation((0, 0, ceil(_CLEARANCE - _extent(run)[0, 2])))
    run.matrix_world = lift @ storage.to_local(run).inverted_safe()
    focus, _ = camera.rig(scene)
    lighting.build(scene, focus)
    guide.build(scene)
    settings(scene).staged = True
    refresh(run, camera_too=True)
    light(scene)


def light(scene: Any) -> None:
    if run := star(scene):
        look = LOOKS[settings(run).look]
        lighting.add_bloom(scene, look)
        lighting.apply(scene, look)
        guide.apply(scene, look)
        caption(scene)


def caption(scene: Any, always: bool = False) -> None:
    if run := star(scene):
        captions.show(scene, run, storage.scenario(run), LOOKS[settings(run).look], settings(scene).captions, always)


def record_ours(scene: Any) -> None:
    """Go through every value that we keep up, for `ownership.recording_only`."""
    run = star(scene)
    look, first = LOOKS[settings(run).look], _first_generation(run, scene)[0]
    lighting.apply(scene, look)
    guide.apply(scene, look)
    if text := crew.find(scene, captions.CAPTIONS):
        captions.follow_settings(text, run, look, settings(scene).captions)
    _mark(scene, run)
    shot, loop = _compose(scene, run, first)
    _place_guide(scene, run, shot, loop)
    if viewer := crew.find(scene, camera.CAMERA):
        camera.aim(viewer, shot)


def refresh(run: Any, timing_too: bool = False, camera_too: bool = False) -> None:
    """Key the run, and fit its scenes to it. The options replace even keys that the user has edited."""
    scenes, first, slowed = scenes_of(run), 0, -1
    if scenes:
        first, settings(scenes[0]).note = _first_generation(run, scenes[0])
        if settings(scenes[0]).camera == "collision" and not first:
            slowed = View.of(storage.scenario(run)).impact
    if timing_too or timing.is_ours(run):
        last = storage.table(run).generations
        timing.key(run, timing.pace(first, last, settings(run).start, settings(run).frames, slowed))
    for scene in scenes:
        _fit_range(scene, run, bool(first), timing_too)
        if timing.is_foreseeable(run) or (camera_too and not camera.is_keyed(scene)):
            _follow_action(scene, run, first, camera_too)
        else:
            settings(scene).note = "The camera cannot follow a run that is timed by a driver or by several strips"
        caption(scene)


def _follow_action(scene: Any, run: Any, first: int, camera_too: bool) -> None:
    _mark(scene, run)
    if directing := camera_too or camera.is_ours(scene):
        camera.rig(scene)
    shot, loop = _compose(scene, run, first)
    if directing:
        camera.direct(scene, shot, camera_too)
    guide.mend(scene, crew.find(scene, camera.FOCUS), LOOKS[settings(run).look])
    _place_guide(scene, run, shot, loop)


def _first_generation(run: Any, scene: Any) -> tuple[int, str]:
    """Where the film starts, and why it cannot loop if it was asked to."""
    try:
        return timing.loop_start(run) if settings(scene).loop else 0, ""
    except LifeError as error:
        return 0, str(error)


def _fit_range(scene: Any, run: Any, loop: bool, always: bool) -> None:
    if times := timing.key_range(run):
        start, end = (ceil(time * timing.stretch(scene)) for time in times)
        wanted = start, end + (-1 if loop else _TAIL)
        if ownership.claim(scene, RANGE, (scene.frame_start, scene.frame_end), wanted, always):
            scene.frame_start, scene.frame_end = wanted
            ownership.record(scene, RANGE, (scene.frame_start, scene.frame_end))  # as Blender has limited it


def _mark(scene: Any, run: Any) -> None:
    """The marker moves, and is not made anew, since a camera may be bound to it."""
    impact, markers = View.of(storage.scenario(run)).impact, scene.timeline_markers
    frame = timing.frame_of(run, impact) if 0 <= impact <= storage.table(run).generations else None
    named = [marker for marker in markers if marker.name == _MARKER]
    marker = min(named, key=lambda marker: not ownership.is_ours(scene, _MARKER, marker.frame), default=None)
    if frame is None and marker and marker.camera:
        return
    present, wanted = marker.frame if marker else _NO_MARKER, _NO_MARKER if frame is None else frame
    if ownership.claim(scene, _MARKER, present, wanted):
        if frame is not None:
            (marker or markers.new(_MARKER)).frame = frame
        elif marker:
            markers.remove(marker)


def _compose(scene: Any, run: Any, loop_start: int) -> tuple[shots.Shot, Array | None]:
    """The camera's move, and how far the cells travel in a loop if there is one."""
    table, scenario = storage.table(run), storage.scenario(run)
    matrix, stack = np.array(storage.to_world(run), dtype=float), modifier.get(run, "Stack")
    turn, shift, impact = matrix[:3, :3].T, matrix[:3, 3], View.of(scenario).impact
    frames = np.linspace(scene.frame_start, scene.frame_end + bool(loop_start) + 1e-3, shots.MOMENTS)
    frames[-1] = round(frames[-1]) if frames[-1] > frames[0] + 0.5 else frames[-1]
    frames /= timing.stretch(scene)
    generations = np.array([timing.generation_at(run, frame) for frame in frames], dtype=float)
    loop: Array | None = None
    if loop_start:
        before, after = (table.site[table.rows(g)] for g in (loop_start, table.generations))
        loop = (after.min(axis=0) - before.min(axis=0)) @ turn
    viewer = crew.find(scene, camera.CAMERA)
    brief = shots.Brief(
        move="follow" if loop is not None and loop.any() else settings(scene).camera,
        lens=camera.lens(scene, viewer) if viewer else (0.36, 0.2),
        paths=action.paths(table, scenario, impact) @ turn,
        loop=loop,
        corner=modifier.get(run, "Cutaway") > 0,
    )
    moments = [cells @ turn + shift for cells in action.moments(table, generations, brief.move, stack, impact)]
    return shots.compose(frames, moments, brief), loop


def _place_guide(scene: Any, run: Any, shot: shots.Shot, loop: Array | None) -> None:
    style = settings(scene).guide
    corners = placement.moved(np.array(list(product(*_extent(run).T)), dtype=float), storage.to_world(run))
    cage = np.array([corners.min(axis=0), corners.max(axis=0)], dtype=float)
    rests = storage.scenario(run).world.rule.lattice.flat or style == "cage"
    level = float(cage[0, 2] - (0 if rests else 0.6 + 0.012 * shot.distance.min()))
    if style == "auto":
        style = "lattice" if loop is not None and loop[2] != 0 else guide.fitting(shot, level)
    guide.place(scene, style, shot, level, cage, loop)


def _extent(run: Any) -> Array:
    """The corners of the run's space where it has walls, and elsewhere of all its cells."""
    table, sides = storage.table(run), storage.scenario(run).world.space.sides
    ends = [
        (-at, side - 1 - at) if side else (line.min(), line.max()) if len(line) else (0, 0)
        for line, side, at in zip(table.site.T, sides, table.origin, strict=True)
    ]
    corners: Array = np.array(ends, float).T + np.array([[-0.5], [0.5]], dtype=float)
    return corners
