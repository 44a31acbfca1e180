"""Renders a render job's frames. It changes the scene freely, so it runs only on the saved copy."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
import gpu
from bpy.types import CompositorNodeOutputFile, Scene

from ...engine import LifeError
from ...engine.jobs import Job, subtask
from ..blender import compat, strips
from ..blender.context import required
from ..blender.translations import pgettext_rpt
from ..scene import guide, roles
from . import cycles, devices, draft, edits, outline, physics, sound, supersampling
from .job import VIDEOS, RenderJob, is_whole
from .process import Parent
from .repeats import Repeats

_GOOD_SAMPLES = 24
_OPENGL_ENGINES = {"BLENDER_WORKBENCH": "Workbench", compat.EEVEE: "EEVEE"}


def frames_job(scene: Scene, render_job: RenderJob, parent: Parent, failed_card: str) -> Job[None]:
    """Those that the render job lacks. After a `failed_card`, Cycles keeps to the CPU."""
    edits.check(scene, with_sound=render_job.suffix in VIDEOS)
    plan, subframe = (
        outline.plan(scene, render_job.suffix),
        scene.frame_subframe if render_job.suffix == ".png" else 0.0,
    )
    if render_job.suffix in VIDEOS:
        sound.mix(scene, render_job)  # first, so that a take with all its frames has its sound
    render_job.save_plan(plan)
    missing = render_job.missing(plan)
    shots = edits.shots(scene)
    is_slow_draft = render_job.quality == "draft" and bool(shots) and draft.is_on_cpu()
    _set_quality(shots, render_job.quality, is_slow_draft)
    _set_size(scene, render_job)
    _set_output(scene, render_job)
    for shot in shots:
        _prepare_shot(shot, render_job.transparent)
    _choose_device(shots, parent, failed_card)
    sampler = _supersampler(scene, render_job) if is_slow_draft else None
    # From here on nothing may be set in the scene: that would reset the simulations.
    repeats = Repeats(scene)
    originals = {frame: repeats.original(frame) for frame in plan.frames}
    # Copies take no time, so they are no share of the work. The time left is worked out from that share.
    pictures, left = len(set(originals.values())), sum(originals[frame] == frame for frame in missing)
    already = 1 - left / pictures
    for shot in shots if missing else ():
        if (first := physics.first_frame(shot)) is not None:
            last = missing[-1] if shot == scene else shot.frame_end
            yield from subtask(physics.play_job(shot, first, last, render_job.take_folder / "fluids"), already, already)
    engines = {shot.render.engine for shot in shots}
    for frame in missing:
        yield 1 - left / pictures
        if originals[frame] != frame:
            _save(render_job, frame, partial(shutil.copyfile, render_job.frame(originals[frame])))
            continue
        left -= 1
        scene.frame_set(frame, subframe=subframe)
        bpy.ops.render.render(scene=scene.name)
        if engines and engines <= _OPENGL_ENGINES.keys():
            parent.tell(device=_name_with_display(" and ".join(sorted(_OPENGL_ENGINES[name] for name in engines))))
        parent.stop_if_gone()  # the take may be another render's by now
        _save(render_job, frame, partial(_write_result, scene, sampler))
    parent.tell(card="")
    yield 1.0


def _supersampler(scene: Scene, render_job: RenderJob) -> supersampling.Supersampler | None:
    """A still is too short to gain by it, and an edit scales its shots itself."""
    if render_job.suffix != ".png" and not strips.is_edit(scene) and supersampling.suits(scene):
        return supersampling.Supersampler(scene, render_job.take_folder / "large.exr")
    return None


def _write_result(scene: Scene, sampler: supersampling.Supersampler | None, path: Path) -> None:
    result = next(image for image in bpy.data.images if image.type == "RENDER_RESULT")
    if sampler:
        sampler.save(result, path)
    else:
        result.save_render(str(path), scene=scene)


def _save(render_job: RenderJob, frame: int, write: Callable[[Path], object]) -> None:
    """A frame gets its name only when it is whole."""
    unnamed = render_job.take_folder / "partial.png"
    write(unnamed)
    if not is_whole(unnamed):
        text = pgettext_rpt("Frame {frame} could not be written in {folder}. Is the disk full?")
        raise LifeError(text.format(frame=frame, folder=render_job.output.parent))
    unnamed.replace(render_job.frame(frame))


def _set_quality(shots: list[Scene], quality: str, on_cpu: bool) -> None:
    if quality == "draft":
        draft.prepare(*shots, on_cpu=on_cpu)
    elif quality == "final":
        for shot in shots:
            compat.set_engine(shot, "CYCLES")
    else:
        for shot in shots:
            tracing, eevee = required(shot.cycles), required(shot.eevee)
            tracing.samples = min(tracing.samples, _GOOD_SAMPLES)
            tracing.adaptive_threshold = max(tracing.adaptive_threshold, 0.02)
            eevee.taa_render_samples = min(eevee.taa_render_samples, _GOOD_SAMPLES)


def _prepare_shot(shot: Scene, transparent: bool) -> None:
    shot.render.use_multiview = False
    if transparent:
        shot.render.film_transparent = True
        if floor := roles.find(shot, guide.GUIDE):
            floor.hide_render = True
    # Data that is kept from frame to frame misses the changes of simulations and of image sequences.
    if physics.exists(shot) or any(image.source in ("SEQUENCE", "MOVIE") for image in bpy.data.images):
        shot.render.use_persistent_data = False


def _set_size(scene: Scene, render_job: RenderJob) -> None:
    render = scene.render
    if strips.is_edit(scene):
        edits.scale(scene, render_job.scale)
        if render_job.quality == "draft":
            edits.shrink_shots(scene)
    else:
        sizes = outline.resolution(scene, render_job.scale)
        render.resolution_x, render.resolution_y, render.resolution_percentage = sizes


def _set_output(scene: Scene, render_job: RenderJob) -> None:
    render, picture = scene.render, scene.render.image_settings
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
    for tree in compat.compositor_trees():
        for node in [node for node in tree.nodes if isinstance(node, CompositorNodeOutputFile)]:
            tree.nodes.remove(node)  # it would overwrite the user's earlier renders


def _choose_device(shots: list[Scene], parent: Parent, failed_card: str) -> None:
    engines: list[str] = [shot.render.engine for shot in shots]
    if "CYCLES" not in engines:
        others = [engine.title() for engine in engines if engine not in _OPENGL_ENGINES]
        if others or not shots:  # OpenGL's engines know their device only once they have drawn
            parent.tell(device=others[0] if others else "the sequencer")
        return
    cards = []
    if not failed_card and not all(map(cycles.needs_cpu, shots)):
        parent.tell(card="the graphics driver")
        cards = cycles.find_cards()
    cycles.use(cards)
    device, reason = devices.describe(cards), f", since {failed_card} failed" if failed_card else ""
    parent.tell(device=f"Cycles on {device}{reason}", card=device if cards else "")


def _name_with_display(engine: str) -> str:
    try:
        software = gpu.platform.device_type_get() == "SOFTWARE"
        return f"{engine} on {'the CPU' if software else gpu.platform.renderer_get()}"
    except SystemError:  # nothing was drawn, as on a title card
        return engine
