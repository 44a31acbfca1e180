"""Making a staged scene for a run."""

from typing import Any

import bpy
import gpu

from .. import compat, storage, timing
from ..bake import Bake
from ..quiet import quietly
from ..staging import stage
from ..storage import settings
from ..view import View
from . import runs

_FULL_HD = 1920, 1080
_WIDEST = 200  # units that an added pattern may span; the viewport's clipping would cut a much wider one


def create(bake: Bake, size: tuple[int, int] = _FULL_HD) -> Any:
    """A new scene with the run, its camera, lights and backdrop. No other scene changes."""
    view = bake.view
    timing.pace(0, bake.table.generations, 1, view.frames, view.impact)  # refuse before anything is made
    scene = _empty(bake.scenario.title, view, size)
    return _staged(scene, runs.create(bake, scene.collection))


def create_for(run: Any) -> Any:
    """The same for a copy of a run that is there already."""
    scenario, generations, stored = storage.scenario(run), storage.table(run).generations, settings(run)
    view = View.of(scenario)
    if timing.is_ours(run):
        timing.pace(0, generations, stored.start, stored.frames, view.impact)
    scene = _empty(scenario.title, view, _FULL_HD)
    return _staged(scene, runs.copy(run, scene.collection))


def _empty(title: str, view: View, size: tuple[int, int]) -> Any:
    scene: Any = bpy.data.scenes.new(title)
    fast = _has_gpu()
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
    render.engine = "CYCLES" if hasattr(scene, "cycles") and not fast else compat.EEVEE
    render.use_motion_blur = view.blur
    render.fps, render.filepath, scene.sync_mode = 24, "//frames/", "FRAME_DROP"
    stored = settings(scene)
    with quietly():
        stored.camera, stored.guide, stored.loop, stored.captions = (
            view.camera,
            view.guide or "auto",
            view.loop,
            view.captions,
        )
    stored.quality = "good" if fast else "draft"
    return scene


def _staged(scene: Any, run: Any) -> Any:
    stage.build(scene, run)
    scene.view_layers[0].update()
    scene.view_layers[0].objects.active = run  # but not selected, or every cell would be outlined
    return scene


def present(context: Any, bake: Bake, staged: bool) -> str:
    """Show a bake in a scene of its own, or at the 3D cursor. Returns its note."""
    if staged:
        show(create(bake), context.window or context.window_manager.windows[0])
    else:
        runs.add(context, bake).scale = [_WIDEST / max(*bake.scenario.pattern.size, _WIDEST)] * 3
    return bake.note


def show(scene: Any, window: Any) -> None:
    """Switch a window to the scene, and its largest viewport to the camera."""
    window.scene = scene
    viewports = [area for area in window.screen.areas if area.type == "VIEW_3D"]
    if area := max(viewports, key=lambda area: area.width * area.height, default=None):
        region = area.spaces.active.region_3d
        region.view_perspective, region.view_camera_zoom, region.view_camera_offset = "CAMERA", 6, (0.04, 0)


def go_to(scene: Any, generation: int | None = None) -> None:
    """Show a generation of a staged scene; by default, one that makes a good still."""
    run = stage.star(scene)
    if generation is None:
        table, view = storage.table(run), View.of(storage.scenario(run))
        populations = table.history.populations
        if settings(run).stack:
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
