"""Renders a render job's frames. It changes the scene freely, so it runs only on the saved copy."""

import bpy
import gpu
from bpy.types import CompositorNodeOutputFile, Scene

from ...engine import LifeError
from ...engine.jobs import Job, subtask
from ..blender import compat
from ..blender.context import required
from ..scene import guide, roles
from . import cycles, devices, draft, physics
from .job import Plan, RenderJob, is_whole
from .process import Parent

_GOOD_SAMPLES = 24
_OPENGL_ENGINES = {"BLENDER_WORKBENCH": "Workbench", compat.EEVEE: "EEVEE"}


def frames_job(scene: Scene, render_job: RenderJob, parent: Parent, failed_card: str) -> Job[None]:
    """Those that the render job lacks. After a `failed_card`, Cycles keeps to the CPU."""
    if not scene.camera:
        raise LifeError("The scene has no camera")
    plan, subframe = _plan(scene, render_job), scene.frame_subframe if render_job.suffix == ".png" else 0.0
    render_job.save_plan(plan)
    missing = render_job.missing(plan)
    _set_quality(scene, render_job.quality)
    _set_output(scene, render_job)
    # Data that is kept from frame to frame misses the changes of simulations and of image sequences.
    if physics.exists(scene) or any(image.source in ("SEQUENCE", "MOVIE") for image in bpy.data.images):
        scene.render.use_persistent_data = False
    _choose_device(scene, parent, failed_card)
    # From here on nothing may be set in the scene: that would reset the simulations.
    if missing and (first := physics.first_frame(scene)) is not None:
        already = 1 - len(missing) / len(plan.frames)
        yield from subtask(
            physics.play_job(scene, first, missing[-1], render_job.take_folder / "fluids"), already, already
        )
    for done, frame in enumerate(missing, len(plan.frames) - len(missing)):
        yield done / len(plan.frames)
        scene.frame_set(frame, subframe=subframe)
        bpy.ops.render.render(scene=scene.name)
        if engine := _OPENGL_ENGINES.get(scene.render.engine):
            parent.tell(device=_name_with_display(engine))
        parent.stop_if_gone()  # the take may be another render's by now
        _save(scene, render_job, frame)
    parent.tell(card="")
    yield 1.0


def _plan(scene: Scene, render_job: RenderJob) -> Plan:
    render, frames = scene.render, range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    return Plan(
        [scene.frame_current] if render_job.suffix == ".png" else list(frames),
        render.fps,
        render.fps_base * scene.frame_step,
        [render.pixel_aspect_x, render.pixel_aspect_y],
    )


def _save(scene: Scene, render_job: RenderJob, frame: int) -> None:
    """A frame gets its name only when it is whole."""
    partial = render_job.take_folder / "partial.png"
    result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
    result.save_render(str(partial), scene=scene)
    if not is_whole(partial):
        raise LifeError(f"Frame {frame} could not be written in {render_job.output.parent}. Is the disk full?")
    partial.replace(render_job.frame(frame))


def _set_quality(scene: Scene, quality: str) -> None:
    if quality == "draft":
        draft.prepare(scene)
    elif quality == "final":
        compat.set_engine(scene, "CYCLES")
    else:
        tracing, eevee = required(scene.cycles), required(scene.eevee)
        tracing.samples = min(tracing.samples, _GOOD_SAMPLES)
        tracing.adaptive_threshold = max(tracing.adaptive_threshold, 0.02)
        eevee.taa_render_samples = min(eevee.taa_render_samples, _GOOD_SAMPLES)


def _set_output(scene: Scene, render_job: RenderJob) -> None:
    render, picture = scene.render, scene.render.image_settings
    if (percentage := render.resolution_percentage * render_job.scale) % 1 == 0:
        render.resolution_percentage = int(percentage)  # which scales the sequencer's strips too
    else:
        render.resolution_x = int(render.resolution_x * render_job.scale)
        render.resolution_y = int(render.resolution_y * render_job.scale)
    render.use_multiview = False
    if render.use_single_layer:  # which a Blender's first render ignores
        render.use_single_layer = False
        for layer in scene.view_layers:
            layer.use = layer == bpy.context.view_layer
    if picture.has_linear_colorspace:
        picture.color_management = "FOLLOW_SCENE"  # an override for EXR names no view
    compat.set_file_format(scene, "PNG")
    picture.color_mode = "RGBA" if render_job.transparent else "RGB"
    picture.color_depth, picture.compression = "8", 15
    if render_job.transparent:
        render.film_transparent = True
        if floor := roles.find(scene, guide.GUIDE):
            floor.hide_render = True
    for tree in compat.compositor_trees():
        for node in [node for node in tree.nodes if isinstance(node, CompositorNodeOutputFile)]:
            tree.nodes.remove(node)  # it would overwrite the user's earlier renders


def _choose_device(scene: Scene, parent: Parent, failed_card: str) -> None:
    engine: str = scene.render.engine
    if engine != "CYCLES":
        if engine not in _OPENGL_ENGINES:  # those know their device only once they have drawn
            parent.tell(device=engine.title())
        return
    cards = []
    if not failed_card and not cycles.needs_cpu(scene):
        parent.tell(card="the graphics driver")
        cards = cycles.find_cards()
    cycles.use(cards)
    device, reason = devices.describe(cards), f", since {failed_card} failed" if failed_card else ""
    parent.tell(device=f"Cycles on {device}{reason}", card=device if cards else "")


def _name_with_display(engine: str) -> str:
    try:
        software = gpu.platform.device_type_get() == "SOFTWARE"
        return f"{engine} on {'the CPU' if software else gpu.platform.renderer_get()}"
    except SystemError:  # nothing was drawn, as when the sequencer shows only pictures
        return engine
