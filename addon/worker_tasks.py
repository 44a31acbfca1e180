"""What the background Blender of `worker` does."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import bpy

from ..engine import LifeError, archive
from ..engine.film.bake import bake_job
from ..engine.jobs import Job, finish, subtask
from . import registration
from .blender.context import current_context
from .features.export import animations
from .render import frames, snapshot, video
from .render.job import VIDEOS, RenderJob
from .render.process import Parent
from .scene.new_scene import create_scene, go_to, show_scene
from .scene.settings import scene_settings


def main(folder: str, task: str, *arguments: str) -> None:
    parent = Parent(Path(folder))
    if not hasattr(bpy.types.Object, "life3d"):  # the user's preferences may have enabled the extension
        registration.register(lambda _: 1)
    tasks: dict[str, Callable[..., Job[None]]] = {
        "stage": _stage_job,
        "film": _film_job,
        "encode": _encode_job,
        "export": _export_job,
    }
    try:
        finish(tasks[task](parent, *arguments), lambda done: parent.tell(done=done))
    except (LifeError, OSError, RuntimeError) as error:  # Blender's own failures are RuntimeErrors
        parent.tell(error=" ".join(str(error).removeprefix("Error: ").split()))
    except MemoryError:
        parent.tell(error="There is not enough memory for this")
    else:
        parent.tell(finished=True)
    if not bpy.app.binary_path:  # the `bpy` module can crash or hang as Python exits
        os._exit(0)


def _stage_job(_parent: Parent, source: str, blend: str, width: str, height: str, generation: str) -> Job[None]:
    """`generation` is the one to leave the scene at: a number, or "best"."""
    bake = yield from bake_job(archive.unpack(Path(source).read_bytes()))
    if not bake.table.history.complete:
        stop = bake.note.partition(". ")[0]  # its advice is for the sidebar
        raise LifeError(f"{stop}. Ask for at most that many generations, or use a smaller seed")
    bpy.ops.wm.read_homefile(use_empty=True)
    empty = list(bpy.data.scenes)
    scene = create_scene(bake, (int(width), int(height)))
    if note := scene_settings(scene).note:
        raise LifeError(note)
    go_to(scene, None if generation == "best" else int(generation))
    context = current_context()
    show_scene(scene, context.window_manager.windows[0])
    bpy.data.batch_remove(empty)
    bpy.ops.wm.save_as_mainfile(filepath=blend, compress=True)


def _export_job(parent: Parent, *arguments: str) -> Job[None]:
    bpy.ops.wm.read_homefile(use_empty=True)
    return animations.writing_job(parent, *arguments)


def _film_job(parent: Parent, output: str, conditions: str) -> Job[None]:
    render_job, (trusted, failed_card) = RenderJob.resumed(Path(output)), json.loads(conditions)
    scene = snapshot.load(render_job, trusted)
    bpy.app.handlers.render_stats.append(lambda *_: parent.stop_if_gone())  # one frame can take an hour
    context = current_context()
    with context.temp_override(window=context.window_manager.windows[0]):
        yield from subtask(frames.frames_job(scene, render_job, parent, failed_card), 0, 0.97)
    if render_job.suffix in VIDEOS and video.can_encode():
        video.encode(render_job)


def _encode_job(_parent: Parent, output: str) -> Job[None]:
    yield 0.0
    video.encode(RenderJob.resumed(Path(output)))
