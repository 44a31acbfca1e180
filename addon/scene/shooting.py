"""Composing the shot for a staged scene, from all its runs."""

from contextlib import suppress
from itertools import product

import numpy as np
from bpy.types import Camera, Scene
from mathutils import Matrix

from ...engine import LifeError
from ...engine.film import framing, front_shot, shots, viewpoints
from ...engine.film.explaining import steps_to_neighbours
from ...engine.film.marks import Sort, of_sort
from ...engine.film.streams import streams
from ...engine.film.viewpoints import Direction, Lens
from ...engine.lattices import Array
from ...engine.spaces import UNBOUNDED
from ..run import Run, lessons, placement, timing
from . import camera, figure, optics, roles
from .overlays import room
from .settings import scene_settings

_SLIVER = 1e-3  # of a frame, so that the moments of even a still differ
_USUAL_LENS = Lens(0.36, 0.2)  # for a scene whose camera was deleted
_GLIDER_RADIUS = 4  # sites
_ROOM = 1.7  # times as much, between layers that are far apart, so that the outer ones and the label fit
_AROUND_SITE = np.array(list(product((-0.9, 0.9), repeat=3)), float)


def filmed_runs(scene: Scene, staged: Run) -> list[Run]:
    """The staged run, and each other that renders and whose cells can be foreseen."""
    runs = [staged]
    for run in Run.among(scene.objects):
        if run != staged and not run.object.hide_render and run.modifier and timing.is_foreseeable(run):
            with suppress(LifeError):
                run.check_readable()
                runs.append(run)
    return runs


def compose(scene: Scene, run: Run, loop_travel: Array | None, direction: Direction | None) -> shots.Shot:
    """`loop_travel` is how far the cells move in one loop, if the film is one. A `direction` is kept to."""
    frames, brief = _sample_frames(scene, loop_travel is not None), _brief(scene, run, loop_travel, direction)
    times = {
        filmed: np.array([timing.generation_at(filmed, frame) for frame in frames], float)
        for filmed in filmed_runs(scene, run)
    }
    if brief.move == "front":
        boxes = {filmed: framing.subject(filmed.table, filmed.scenario.view.subject) for filmed in times}
        subject = np.vstack([placement.moved(box, _to_scene(filmed)) for filmed, box in boxes.items()])
        moments = [
            placement.moved(cells, _to_scene(run)) for cells in framing.cells_within(run.table, times[run], boxes[run])
        ]
        return front_shot.compose(frames, moments, subject, brief)
    each = [_moments(filmed, generations, brief.move) for filmed, generations in times.items()]
    return shots.compose(frames, [np.vstack(places) for places in zip(*each, strict=True)], brief)


def best_upright(scene: Scene, run: Run) -> Array | None:
    """The turn of its sites that lays a collision's paths across the picture. None, where up has a meaning."""
    world, table = run.scenario.world, run.table
    has_top = world.rule.lattice.flat or world.space != UNBOUNDED or run.scenario.barriers or run.input("Cutaway")
    if has_top or scene_settings(scene).camera != "collision" or not len(paths := framing.paths(table)):
        return None
    times = np.linspace(0, table.generations, shots.MOMENTS)[[0, 1, -2, -1]]
    moments = framing.moments(table, times, "collision", _shown(run))
    return viewpoints.best_upright([*map(shots.outermost, moments)], paths, _lens(scene))


def entry_generation(scene: Scene, run: Run, direction: Direction | None) -> int:
    """The latest generation, up to 0, in which a collision's gliders are still outside a loop's picture."""
    table = run.table
    if not (lead_in := of_sort(table.marks, Sort.LEAD_IN)) or scene_settings(scene).camera == "front":
        return 0
    brief, times = _brief(scene, run, np.zeros(3), direction), np.linspace(0, table.generations, shots.MOMENTS)
    shot = shots.compose(times * run.settings.frames, _moments(run, times, brief.move), brief)
    coming = [ribbon for ribbon in of_sort(table.marks, Sort.RIBBON) if not ribbon.since]
    for generation in range(0, int(lead_in[0].since), -1):
        places = np.array([ribbon.place + ribbon.vector * generation for ribbon in coming], float).reshape(-1, 3)
        margin = _GLIDER_RADIUS * run.to_world.median_scale
        if not shots.is_in_frame(shot, brief.lens, placement.moved(places, run.to_world), margin).any():
            return generation
    return int(lead_in[0].since)


def bounds(runs: list[Run]) -> Array:
    """The least and the greatest corner of a box in the scene around all that the runs ever show."""
    corners = []
    for run in runs:
        low_and_high = framing.extent(run.table, run.scenario.world.space, _shown(run))
        corners.append(placement.moved(np.array(list(product(*low_and_high.T)), float), _to_scene(run)))
    return np.array([np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)], float)


def _brief(scene: Scene, run: Run, loop_travel: Array | None, direction: Direction | None) -> shots.Brief:
    move = "follow" if loop_travel is not None and loop_travel.any() else scene_settings(scene).camera
    paths = framing.paths(run.table)
    if (site := lessons.explained_site(run)) and move != "figure":
        move, loop_travel = shots.CLOSE_UP, None if loop_travel is None else np.zeros(3)
        paths = steps_to_neighbours(run.table, run.scenario.world, site)
    return shots.Brief(
        move=move,
        lens=_lens(scene),
        paths=paths @ placement.as_array(run.to_world)[:3, :3].T,
        loop=loop_travel,
        corner=run.input("Cutaway") > 0,
        direction=direction,
        streams=streams(run.table).lines @ placement.as_array(run.to_world)[:3, :3].T,
    )


def _lens(scene: Scene) -> Lens:
    viewer = roles.find(scene, camera.CAMERA)
    if not viewer or not isinstance(viewer.data, Camera):
        return _USUAL_LENS
    (width, height), free = optics.field_of_view(scene, viewer.data), room.left_by_cards(scene)
    return Lens(width * free.width, height * free.height, scene_settings(scene).orthographic)


def _shown(run: Run) -> framing.Shown:
    return framing.Shown(run.input("Stack"), run.input("Ribbons"), bool(run.input("Sheets")))


def _moments(run: Run, generations: Array, move: str) -> list[Array]:
    if site := lessons.explained_site(run):
        spacing = np.diag(placement.as_array(lessons.exploding(run, widest=True)))[:3]
        around = _AROUND_SITE * (_ROOM - (_ROOM - 1) / spacing)
        moments = [np.subtract(site, run.origin, dtype=float) + around] * len(generations)
    else:
        moments = framing.moments(run.table, generations, move, _shown(run))
    if len(numbers := figure.places(run)):
        moments = [np.vstack([cells, numbers]) for cells in moments]
    matrix = _to_scene(run)
    return [placement.moved(cells, matrix) for cells in moments]


def _to_scene(run: Run) -> Matrix:
    """From sites, less the origin, with the layers as far apart as they ever are."""
    return run.to_world @ lessons.exploding(run, widest=True)


def _sample_frames(scene: Scene, loops: bool) -> Array:
    """Even moments of the film, in the time of keyframes. A loop ends a frame later, where it starts again."""
    first, last = scene.frame_start, scene.frame_end + loops
    frames = np.linspace(first, last + _SLIVER, shots.MOMENTS)
    if last > first:
        frames[-1] = last
    return frames / timing.stretch(scene)
