"""Keeps a staged scene in step with its run, leaving alone whatever the user has edited."""

from itertools import product
from math import ceil

import bpy
import numpy as np
from bpy.types import Scene, TimelineMarker
from mathutils import Matrix

from ...engine import LifeError
from ...engine.film import framing, shots
from ...engine.film.framing import extent
from ...engine.film.looks import LOOKS
from ...engine.film.pacing import pace
from ...engine.film.view import View
from ...engine.lattices import Array
from ..blender import ownership
from ..run import Run, placement, timing
from . import camera, captions, guide, lighting, roles
from .settings import scene_settings

_RUN_ROLE = "Run"
RANGE = "frame range"
_MARKER, _NO_MARKER = "Impact", "none"
_CLEARANCE = 3
_SLIVER = 1e-3  # of a frame, so that the moments of even a still differ
_USUAL_FIELD_OF_VIEW = 0.36, 0.2  # for a scene whose camera was deleted
_TAIL = 18  # frames in which to take in the last generation


def staged_run(scene: Scene) -> Run | None:
    """The run that a scene was staged for."""
    return Run.of(roles.find(scene, _RUN_ROLE)) if scene_settings(scene).staged else None


def scenes_of(run: Run) -> list[Scene]:
    return [scene for scene in bpy.data.scenes if not scene.library and staged_run(scene) == run]


def build(scene: Scene, run: Run) -> None:
    """The run keeps any keyframes that the user has edited."""
    roles.begin(scene)
    roles.assign(scene, run.object, _RUN_ROLE)
    # Above the viewport's own grid, which would cut through the cells.
    lift = Matrix.Translation((0, 0, ceil(_CLEARANCE - extent(run.table, run.scenario.world.space)[0, 2])))
    run.object.matrix_world = lift @ run.to_local.inverted_safe()
    focus, _ = camera.rig(scene)
    lighting.build(scene, focus)
    guide.build(scene)
    scene_settings(scene).staged = True
    refresh(run, camera_too=True)
    apply_look(scene)


def apply_look(scene: Scene) -> None:
    if run := staged_run(scene):
        look = LOOKS[run.settings.look]
        lighting.add_bloom(scene, look)
        lighting.apply(scene, look)
        guide.apply(scene, look)
        update_captions(scene)


def update_captions(scene: Scene, always: bool = False) -> None:
    if run := staged_run(scene):
        captions.show(scene, run, run.scenario, LOOKS[run.settings.look], scene_settings(scene).captions, always)


def record_ours(scene: Scene, run: Run) -> None:
    """Go through every value that we keep up, for `ownership.recording_only`."""
    look, first = LOOKS[run.settings.look], _first_generation(run, scene)[0]
    lighting.apply(scene, look)
    guide.apply(scene, look)
    if text := roles.find(scene, captions.CAPTIONS):
        captions.follow_settings(text, run, look, scene_settings(scene).captions)
    _mark_impact(scene, run)
    loop_travel = _loop_travel(run, first)
    shot = _compose_shot(scene, run, loop_travel)
    _place_guide(scene, run, shot, loop_travel)
    if viewer := roles.find(scene, camera.CAMERA):
        camera.aim(viewer, shot)


def refresh(run: Run, timing_too: bool = False, camera_too: bool = False) -> None:
    """Key the run, and fit its scenes to it. The options replace even keyframes that the user has edited."""
    scenes, first, slowed = scenes_of(run), 0, -1
    if scenes:
        first, scene_settings(scenes[0]).note = _first_generation(run, scenes[0])
        if scene_settings(scenes[0]).camera == "collision" and not first:
            slowed = View.of(run.scenario).impact
    if timing_too or timing.has_our_keyframes(run):
        last = run.table.generations
        timing.write_keyframes(run, pace(first, last, run.settings.start, run.settings.frames, slowed))
    for scene in scenes:
        _fit_range(scene, run, bool(first), timing_too)
        if timing.is_foreseeable(run) or (camera_too and not camera.is_animated(scene)):
            _follow_action(scene, run, first, camera_too)
        else:
            scene_settings(scene).note = "The camera cannot follow a run that is timed by a driver or by several strips"
        update_captions(scene)


def _follow_action(scene: Scene, run: Run, first: int, camera_too: bool) -> None:
    _mark_impact(scene, run)
    if animating := camera_too or camera.is_ours(scene):
        camera.rig(scene)
    loop_travel = _loop_travel(run, first)
    shot = _compose_shot(scene, run, loop_travel)
    if animating:
        camera.animate(scene, shot, camera_too)
    guide.mend(scene, roles.find(scene, camera.FOCUS), LOOKS[run.settings.look])
    _place_guide(scene, run, shot, loop_travel)


def _first_generation(run: Run, scene: Scene) -> tuple[int, str]:
    """Where the film starts, and why it cannot loop if it was asked to."""
    try:
        return timing.loop_start(run) if scene_settings(scene).loop else 0, ""
    except LifeError as error:
        return 0, str(error)


def _fit_range(scene: Scene, run: Run, loops: bool, always: bool) -> None:
    if times := timing.keyframe_range(run):
        start, end = (ceil(time * timing.stretch(scene)) for time in times)
        wanted = start, end + (-1 if loops else _TAIL)
        if ownership.claim(scene, RANGE, (scene.frame_start, scene.frame_end), wanted, always):
            scene.frame_start, scene.frame_end = wanted
            ownership.record(scene, RANGE, (scene.frame_start, scene.frame_end))  # as Blender has limited it


def _mark_impact(scene: Scene, run: Run) -> None:
    """The marker moves, and is not made anew, since a camera may be bound to it."""
    impact, marker = View.of(run.scenario).impact, _impact_marker(scene)
    present = marker.frame if marker else _NO_MARKER
    if 0 <= impact <= run.table.generations:
        frame = timing.frame_of(run, impact)
        if ownership.claim(scene, _MARKER, present, frame):
            (marker or scene.timeline_markers.new(_MARKER)).frame = frame
    elif not (marker and marker.camera) and ownership.claim(scene, _MARKER, present, _NO_MARKER) and marker:
        scene.timeline_markers.remove(marker)


def _impact_marker(scene: Scene) -> TimelineMarker | None:
    """Ours, or else one that the user has moved or made."""
    named = [marker for marker in scene.timeline_markers if marker.name == _MARKER]
    ours = [marker for marker in named if ownership.is_ours(scene, _MARKER, marker.frame)]
    return next(iter(ours + named), None)


def _loop_travel(run: Run, loop_start: int) -> Array | None:
    """How far the cells move in the scene in one loop, if the film is one."""
    if not loop_start:
        return None
    table = run.table
    before, after = (table.site[table.rows(generation)] for generation in (loop_start, table.generations))
    travel: Array = placement.as_array(run.to_world)[:3, :3] @ (after.min(axis=0) - before.min(axis=0))
    return travel


def _sample_frames(scene: Scene, loops: bool) -> Array:
    """Even moments of the film, in the time of keyframes. A loop ends a frame later, where it starts again."""
    first, last = scene.frame_start, scene.frame_end + loops
    frames = np.linspace(first, last + _SLIVER, shots.MOMENTS)
    if last > first:
        frames[-1] = last
    return frames / timing.stretch(scene)


def _compose_shot(scene: Scene, run: Run, loop_travel: Array | None) -> shots.Shot:
    table, scenario, matrix = run.table, run.scenario, placement.as_array(run.to_world)
    turn, shift, impact = matrix[:3, :3].T, matrix[:3, 3], View.of(scenario).impact
    frames, viewer = _sample_frames(scene, loop_travel is not None), roles.find(scene, camera.CAMERA)
    brief = shots.Brief(
        move="follow" if loop_travel is not None and loop_travel.any() else scene_settings(scene).camera,
        lens=camera.field_of_view(scene, viewer) if viewer else _USUAL_FIELD_OF_VIEW,
        paths=framing.paths(table, scenario, impact) @ turn,
        loop=loop_travel,
        corner=run.input("Cutaway") > 0,
    )
    generations = np.array([timing.generation_at(run, frame) for frame in frames], float)
    moments = framing.moments(table, generations, brief.move, run.input("Stack"), impact)
    return shots.compose(frames, [cells @ turn + shift for cells in moments], brief)


def _place_guide(scene: Scene, run: Run, shot: shots.Shot, loop_travel: Array | None) -> None:
    style = scene_settings(scene).guide
    low_and_high = extent(run.table, run.scenario.world.space)
    corners = placement.moved(np.array(list(product(*low_and_high.T)), float), run.to_world)
    cage = np.array([corners.min(axis=0), corners.max(axis=0)], float)
    rests = run.scenario.world.rule.lattice.flat or style == "cage"
    level = float(cage[0, 2] - (0 if rests else 0.6 + 0.012 * shot.distance.min()))
    if style == "auto":
        climbs = loop_travel is not None and loop_travel[2] != 0
        style = "lattice" if climbs else guide.suitable_style(shot, level)
    guide.place(scene, style, shot, level, cage, loop_travel)
