"""Keeps a staged scene in step with its run, leaving alone whatever the user has edited."""

from math import ceil, pi
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Scene, TimelineMarker
from mathutils import Matrix, Vector

from ...engine import LifeError
from ...engine.film.looks import LOOKS
from ...engine.film.marks import Sort, of_sort
from ...engine.film.shots import Shot
from ...engine.film.viewpoints import Direction
from ...engine.lattices import Array
from ..blender import ownership
from ..run import Run, lessons, placement, timing
from . import camera, captions, figure, guide, lighting, optics, roles, shooting
from .overlays import upkeep
from .settings import scene_settings

_RUN_ROLE, _PLACE = "Run", "place"
RANGE = "frame range"
_MARKER, _NO_MARKER = "Impact", "none"
_CLEARANCE = 3
_TAIL = 18  # frames in which to take in the last generation


class Loop(NamedTuple):
    """How a film comes back to its first picture."""

    first: int  # generation
    travel: Array  # how far the cells have moved in the scene by then
    fades: bool = False  # it does so by showing nothing


def staged_run(scene: Scene) -> Run | None:
    """The run that a scene was staged for."""
    return Run.of(roles.find(scene, _RUN_ROLE)) if scene_settings(scene).staged else None


def scenes_of(run: Run) -> list[Scene]:
    return [scene for scene in bpy.data.scenes if not scene.library and staged_run(scene) == run]


def build(scene: Scene, run: Run, original: Run) -> None:
    """The run keeps any keyframes that the user has edited. It is `original`, or a copy of that."""
    roles.begin(scene)
    roles.assign(scene, run.object, _RUN_ROLE)
    focus, _ = camera.rig(scene)
    _place_run(scene, run, _standing_turn(original))
    lighting.build(scene, focus)
    guide.build(scene)
    figure.write_numbers(scene, run)
    scene_settings(scene).staged = True
    if upkeep.is_wanted(scene):
        upkeep.describe(scene, run)
    refresh(run, camera_too=True)
    apply_look(scene)


def restage(scene: Scene, run: Run) -> None:
    """For other paths, or another shape of picture. The run turns only if nothing of the user's is placed by it."""
    block = run.object
    is_as_placed = ownership.recorded(block, _PLACE) and ownership.is_ours(block, _PLACE, _place_of(run))
    is_alone = all(roles.has_role(other) or other.parent == block for other in scene.objects)
    is_free = len(block.users_scene) == 1 and not block.parent and not block.constraints
    if is_as_placed and is_alone and is_free and camera.is_ours(scene) and scene_settings(scene).camera == "collision":
        _place_run(scene, run, _standing_turn(run))
    refresh(run, turning=True)


def _standing_turn(run: Run) -> Matrix:
    """The least turn of its sites that keeps the same side up, as for a logo that was stood upright."""
    upward = Vector(placement.nearest_axes(run.to_world)[:, 2].tolist())
    if upward.z:
        return Matrix.Rotation(pi * (upward.z < 0), 3, "X")
    return Matrix.Rotation(pi / 2, 3, Vector((upward.y, -upward.x, 0)))


def _place_run(scene: Scene, run: Run, usual_turn: Matrix) -> None:
    """Turn it to be seen well, and lift it above the viewport's own grid, which would cut through the cells."""
    block, best = run.object, shooting.best_upright(scene, run)
    turn = usual_turn if best is None else Matrix(best.tolist())
    block.matrix_basis = turn.to_4x4() @ run.to_local.inverted_safe()
    block.location.z += ceil(_CLEARANCE - shooting.bounds([run])[0, 2] - 1e-3)
    ownership.record(block, _PLACE, _place_of(run))


def _place_of(run: Run) -> list[float]:
    numbers: list[float] = placement.as_array(run.object.matrix_basis).ravel().tolist()
    return numbers


def apply_look(scene: Scene) -> None:
    if run := staged_run(scene):
        look = LOOKS[run.settings.look]
        lighting.add_bloom(scene, look)
        lighting.apply(scene, look.lit_from_the_front() if scene_settings(scene).camera == "front" else look)
        guide.apply(scene, look)
        figure.apply(scene, look)
        update_captions(scene)


def update_captions(scene: Scene, always: bool = False) -> None:
    if run := staged_run(scene):
        captions.show(scene, run, run.scenario, LOOKS[run.settings.look], scene_settings(scene).captions, always)
        upkeep.follow(scene)


def refresh(
    run: Run, timing_too: bool = False, camera_too: bool = False, turning: bool = False, framing: bool = True
) -> None:
    """Key the run, and fit its scenes to it. The first two options replace even keyframes that the user has edited.

    The camera keeps to its side of the run, unless it is `turning` or replaced. Without `framing`, it stays as it is.
    """
    scenes, loop = scenes_of(run), None
    directions = {scene: None if camera_too or turning else camera.direction(scene) for scene in scenes}
    if scenes:
        loop, scene_settings(scenes[0]).note = find_loop(scenes[0], run, directions[scenes[0]])
    if timing_too or timing.has_our_keyframes(run):
        keyframes = timing.paced(run, run.table.generations, timing.impact(run), loop and loop.first)
        timing.write_keyframes(run, keyframes)
        timing.write_fade(run, keyframes if loop and loop.fades else None)
    for scene in scenes:
        _fit_range(scene, run, loop, timing_too)
        scene_settings(scene).unframed = not framing
        if not framing:
            _follow_without_camera(scene, run, loop)
        elif timing.is_foreseeable(run) or (camera_too and not camera.is_animated(scene)):
            _follow_action(scene, run, loop, directions[scene], camera_too)
        else:
            scene_settings(scene).note = "The camera cannot follow a run that is timed by a driver or by several strips"
        update_captions(scene)


def _follow_action(scene: Scene, run: Run, loop: Loop | None, direction: Direction | None, camera_too: bool) -> None:
    mark_impact(scene, run)
    if animating := camera_too or camera.is_ours(scene):
        camera.rig(scene)
    shot = shooting.compose(scene, run, loop.travel if loop else None, direction)
    if animating:
        camera.animate(scene, shot, camera_too)
        optics.follow_camera(scene)
    guide.mend(scene, roles.find(scene, camera.FOCUS), LOOKS[run.settings.look])
    place_guide(scene, run, shot, loop)


def _follow_without_camera(scene: Scene, run: Run, loop: Loop | None) -> None:
    """A floor that moved would look like a jump of the camera, but a cage must hold the cells."""
    if timing.is_foreseeable(run):
        mark_impact(scene, run)
        if scene_settings(scene).guide == "cage" and (shot := camera.keyed_shot(scene)):
            place_guide(scene, run, shot, loop)


def find_loop(scene: Scene, run: Run, direction: Direction | None) -> tuple[Loop | None, str]:
    """None if the film is no loop; and why it cannot be, if it was asked to."""
    if run.settings.direction == "ping-pong":
        return Loop(0, np.zeros(3)), ""
    if not scene_settings(scene).loop:
        return None, ""
    has_an_ending = timing.impact(run) >= 0 or scene_settings(scene).camera == "front"
    if has_an_ending and run.has_input("Fade"):
        return Loop(shooting.entry_generation(scene, run, direction), np.zeros(3), fades=True), ""
    try:
        table, first = run.table, timing.loop_start(run)
    except LifeError as error:
        return None, str(error)
    before, after = (table.site[table.rows(generation)].min(axis=0) for generation in (first, table.generations))
    travel = after - before if run.settings.direction == "forward" else before - after
    return Loop(first, placement.as_array(run.to_world @ lessons.exploding(run))[:3, :3] @ travel), ""


def _fit_range(scene: Scene, run: Run, loop: Loop | None, always: bool) -> None:
    if not (times := timing.keyframe_range(run)):
        return
    first, last = times
    if not loop and not run.settings.duration:
        last = max(found[1] for each in shooting.filmed_runs(scene, run) if (found := timing.keyframe_range(each)))
    tail = -1 if loop else 0 if run.settings.duration or run.settings.hold_end else _TAIL
    start, end = (ceil(time * timing.stretch(scene) - 1e-3) for time in (first, last))
    if ownership.claim(scene, RANGE, (scene.frame_start, scene.frame_end), (start, end + tail), always):
        scene.frame_start, scene.frame_end = start, end + tail
        ownership.record(scene, RANGE, (scene.frame_start, scene.frame_end))  # as Blender has limited it


def mark_impact(scene: Scene, run: Run) -> None:
    """The marker moves, and is not made anew, since a camera may be bound to it."""
    impact, marker = timing.impact(run), _impact_marker(scene)
    present = marker.frame if marker else _NO_MARKER
    if impact >= 0:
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


def place_guide(scene: Scene, run: Run, shot: Shot, loop: Loop | None) -> None:
    style, cage = scene_settings(scene).guide, shooting.bounds(shooting.filmed_runs(scene, run))
    rests = run.scenario.world.rule.lattice.flat or style == "cage"
    level = float(cage[0, 2] - (0 if rests else 0.6 + 0.012 * shot.distance.min()))
    if style == "auto" and run.input("Sheets") and of_sort(run.table.marks, Sort.SHEET):
        style = "none"  # they show depth and motion themselves
    elif style == "auto":
        style = "lattice" if loop and _crosses_floor(run, loop) else guide.suitable_style(shot, level)
    guide.place(scene, style, shot, level, cage, loop.travel if loop else None)


def _crosses_floor(run: Run, loop: Loop) -> bool:
    upward = placement.as_array(run.to_world)[2, :3]
    coming = [ribbon.vector for ribbon in of_sort(run.table.marks, Sort.RIBBON) if loop.first < 0 == ribbon.since]
    return bool(loop.travel[2]) or any(way @ upward > 1e-3 for way in coming)
