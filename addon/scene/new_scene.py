"""Making a staged scene for a run."""

from typing import Any

import bpy
import gpu
from bpy.types import Scene, Window

from ...engine.film.bake import Bake
from ...engine.film.pacing import pace
from ...engine.film.view import View
from ..blender import compat
from ..blender.context import Context, main_window
from ..blender.updates import without_updates
from ..run import Run, timing
from . import staging
from .runs import add_run, copy_run, create_run
from .settings import scene_settings
from .staging import staged_run

_FULL_HD = 1920, 1080
_WIDEST = 200  # units that an added pattern may span; the viewport's clipping would cut a much wider one


def create_scene(bake: Bake, size: tuple[int, int] = _FULL_HD) -> Any:
    """A new scene with the run, its camera, lights and backdrop. No other scene changes."""
    view = bake.view
    pace(0, bake.table.generations, 1, view.frames, view.impact)  # refuse before anything is made
    scene = _empty(bake.scenario.title, view, size)
    return _staged(scene, create_run(bake, scene.collection))


def create_scene_for(run: Run) -> Any:
    """The same for a copy of a run that is there already."""
    scenario, generations, stored = run.scenario, run.table.generations, run.settings
    view = View.of(scenario)
    if timing.has_our_keys(run):
        pace(0, generations, stored.start, stored.frames, view.impact)
    scene = _empty(scenario.title, view, _FULL_HD)
    return _staged(scene, copy_run(run, scene.collection))


def _empty(title: str, view: View, size: tuple[int, int]) -> Any:
    scene: Scene = bpy.data.scenes.new(title)
    fast = _has_gpu()
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.engine = "CYCLES" if hasattr(scene, "cycles") and not fast else compat.EEVEE
    render.use_motion_blur = view.blur
    render.fps, render.filepath, scene.sync_mode = 24, "//frames/", "FRAME_DROP"
    stored = scene_settings(scene)
    with without_updates():
        stored.camera, stored.guide, stored.loop, stored.captions = (
            view.camera,
            view.guide or "auto",
            view.loop,
            view.captions,
        )
    stored.quality = "good" if fast else "draft"
    return scene


def _staged(scene: Scene, run: Run) -> Any:
    staging.build(scene, run)
    scene.view_layers[0].update()
    scene.view_layers[0].objects.active = run  # but not selected, or every cell would be outlined
    return scene


def present_bake(context: Context, bake: Bake, staged: bool) -> str:
    """Show a bake in a scene of its own, or at the 3D cursor. Returns its note."""
    if staged:
        show_scene(create_scene(bake), main_window(context))
    else:
        add_run(context, bake).scale = [_WIDEST / max(*bake.scenario.pattern.size, _WIDEST)] * 3
    return bake.note


def show_scene(scene: Scene, window: Window) -> None:
    """Switch a window to the scene, and its largest viewport to the camera."""
    window.scene = scene
    viewports = [area for area in window.screen.areas if area.type == "VIEW_3D"]
    if area := max(viewports, key=lambda area: area.width * area.height, default=None):
        region = area.spaces.active.region_3d
        region.view_perspective, region.view_camera_zoom, region.view_camera_offset = "CAMERA", 6, (0.04, 0)


def go_to(scene: Scene, generation: int | None = None) -> None:
    """Show a generation of a staged scene; by default, one that makes a good still."""
    run = staged_run(scene)
    if generation is None:
        table, view = run.table, View.of(run.scenario)
        populations = table.history.populations
        if run.settings.stack:
            generation = table.generations
        elif view.impact >= 0:
            generation = max(0, view.impact - 3)
        else:
            # The latest generation that is still well filled, short of the very end.
            early = populations[: 1 + 3 * len(populations) // 4]
            generation = int((early >= 0.3 * early.max()).nonzero()[0][-1])
    timing.go_to(run, scene, generation)


def _has_gpu() -> bool:
    """EEVEE is the quick engine with a graphics card, and by far the slowest without."""
    return not bpy.app.background and gpu.platform.device_type_get() != "SOFTWARE"
