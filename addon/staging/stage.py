"""Keeps a staged scene in step with its run, leaving alone whatever the user has edited."""

from math import ceil
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine import LifeError
from ...engine.lattices import Array
from .. import storage, timing
from ..instancing import modifier
from ..looks import LOOKS
from ..storage import settings
from ..view import View
from . import action, camera, captions, crew, guide, lighting, shots

STAR = "Run"
_MARKER = "Impact"
_CLEARANCE = 3
_TAIL = 18  # frames in which to take in the last generation


def star(scene: Any) -> Any:
    """The run that a scene was staged for, or None."""
    run = crew.find(scene, STAR) if settings(scene).staged else None
    return run if storage.is_run(run) else None


def scenes_of(run: Any) -> list[Any]:
    return [scene for scene in bpy.data.scenes if not scene.library and star(scene) == run]


def build(scene: Any, run: Any) -> None:
    crew.cast(run, STAR)
    # Above the viewport's own grid, which would cut through the cells.
    run.matrix_world = Matrix.Translation((0, 0, ceil(_CLEARANCE - _extent(run)[0, 2])))
    focus, _ = camera.rig(scene)
    lighting.build(scene, focus)
    guide.build(scene)
    settings(scene).staged = True
    refresh(run, timing_too=True, camera_too=True)
    light(scene)


def light(scene: Any) -> None:
    if run := star(scene):
        look = LOOKS[settings(run).look]
        lighting.apply(scene, look)
        guide.apply(scene, look)
        caption(scene)


def caption(scene: Any) -> None:
    if run := star(scene):
        captions.show(scene, run, storage.scenario(run), LOOKS[settings(run).look], settings(scene).captions)


def refresh(run: Any, timing_too: bool = False, camera_too: bool = False) -> None:
    """Key the run, and fit its scenes to it. The options replace even keys that the user has edited."""
    scenes, last = scenes_of(run), storage.table(run).generations
    stage = settings(scenes[0]) if scenes else None
    first, impact = 0, View.of(storage.scenario(run)).impact
    if stage:
        stage.note = ""
        try:
            first = timing.loop_start(run) if stage.loop else 0
        except LifeError as error:
            stage.note = str(error)
    if timing_too or timing.is_ours(run):
        slowed = impact if stage and stage.camera == "collision" and not first else -1
        timing.key(run, timing.pace(first, last, settings(run).start, settings(run).frames, slowed))
    for scene in scenes:
        _fit_range(scene, run, bool(first), timing_too)
        _mark(scene, timing.frame_of(run, impact) if 0 <= impact <= last else None)
        _shoot(scene, run, first, camera_too)
        caption(scene)


def _fit_range(scene: Any, run: Any, loop: bool, always: bool) -> None:
    stage, fcurve = settings(scene), timing.curve(run)
    if fcurve and (always or tuple(stage.fitted) == (scene.frame_start, scene.frame_end)):
        start, end = fcurve.range()
        scene.frame_start, scene.frame_end = ceil(start), ceil(end) + (-1 if loop else _TAIL)
        stage.fitted = scene.frame_start, scene.frame_end


def _mark(scene: Any, frame: int | None) -> None:
    if marker := scene.timeline_markers.get(_MARKER):
        scene.timeline_markers.remove(marker)
    if frame is not None:
        scene.timeline_markers.new(_MARKER, frame=frame)


def _shoot(scene: Any, run: Any, loop_start: int, always: bool) -> None:
    stage, table, scenario = settings(scene), storage.table(run), storage.scenario(run)
    matrix, stack = np.array(run.matrix_world), modifier.get(run, "Stack")
    turn, shift, impact = matrix[:3, :3].T, matrix[:3, 3], View.of(scenario).impact
    frames = np.linspace(scene.frame_start, scene.frame_end + bool(loop_start) + 1e-3, shots.MOMENTS)
    frames[-1] = round(frames[-1]) if frames[-1] > frames[0] + 0.5 else frames[-1]
    generations = np.array([timing.generation_at(run, frame) for frame in frames])
    loop: Array | None = None
    if loop_start:
        before, after = (table.position[table.rows(g)] for g in (loop_start, table.generations))
        loop = (after.min(axis=0) - before.min(axis=0)) @ turn
    directing = always or camera.is_ours(scene)
    viewer = camera.rig(scene)[1] if directing else crew.find(scene, camera.CAMERA)
    brief = shots.Brief(
        move="follow" if loop is not None and loop.any() else stage.camera,
        lens=camera.lens(scene, viewer) if viewer else (0.36, 0.2),
        paths=action.paths(table, scenario, impact) @ turn,
        loop=loop,
        corner=modifier.get(run, "Cutaway") > 0,
    )
    moments = [cells @ turn + shift for cells in action.moments(table, generations, brief.move, stack, impact)]
    shot = shots.compose(frames, moments, brief)
    if directing:
        camera.direct(scene, shot)

    corners = _extent(run)[np.indices((2, 2, 2)).reshape(3, -1).T, np.arange(3)] @ turn + shift
    cage = np.array([corners.min(axis=0), corners.max(axis=0)])
    rests = scenario.world.rule.lattice.flat or stage.guide == "cage"
    level = float(cage[0, 2] - (0 if rests else 0.6 + 0.012 * shot.distance.min()))
    climbs = loop is not None and loop[2] != 0
    style = stage.guide if stage.guide != "auto" else "lattice" if climbs else guide.fitting(shot, level)
    guide.mend(scene, crew.find(scene, camera.FOCUS), LOOKS[settings(run).look])
    guide.place(scene, style, shot, level, cage, loop)


def _extent(run: Any) -> Array:
    """The corners of the run's space where it has walls, and elsewhere of all its cells."""
    table, sides = storage.table(run), storage.scenario(run).world.space.sides
    ends = [
        (-at, side - 1 - at) if side else (line.min(), line.max()) if len(line) else (0, 0)
        for line, side, at in zip(table.position.T, sides, table.origin, strict=True)
    ]
    corners: Array = np.array(ends, float).T + np.array([[-0.5], [0.5]])
    return corners
