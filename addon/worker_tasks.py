"""What the background Blender of `worker` does."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene, Window

from ..engine import LifeError, archive
from ..engine.film.bake import bake_job
from ..engine.jobs import Job, finish, subtask
from . import registration
from .blender import compat
from .blender.context import current_context
from .features.edit import assembling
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
        "edit": _edit_job,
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
    with _new_file(blend) as window:
        scene = yield from _scene_job(Path(source), (int(width), int(height)))
        go_to(scene, None if generation == "best" else int(generation))
        show_scene(scene, window)


def _edit_job(parent: Parent, order: str, blend: str, width: str, height: str) -> Job[None]:
    """`order` is a JSON file that gives each shot's .blend or packed scenario, and the fields of its `Entrance`."""
    shots, size = json.loads(Path(order).read_text("utf-8")), (int(width), int(height))
    saved = {source: _saved_scene(source) for source, _ in shots if source.lower().endswith(".blend")}
    with _new_file(blend) as window:
        edit = None
        for number, (source, entrance) in enumerate(shots):
            if source in saved:
                shot = _append_scene(source, saved[source])
            else:
                shot = yield from subtask(
                    _scene_job(Path(source), size), number / len(shots), (number + 1) / len(shots)
                )
            edit = edit or assembling.new_edit(assembling.USUAL_NAME, shot, size)
            if warning := assembling.add_shot(edit, shot, assembling.Entrance(**entrance)):
                parent.tell(warning=warning)
        compat.show_in_sequencer(window, edit)


@contextmanager
def _new_file(blend: str) -> Iterator[Window]:
    """It is saved with only the scenes that are made meanwhile."""
    bpy.ops.wm.read_homefile(use_empty=True)
    empty = list(bpy.data.scenes)
    yield current_context().window_manager.windows[0]
    bpy.data.batch_remove(empty)
    bpy.ops.wm.save_as_mainfile(filepath=blend, compress=True)


def _scene_job(source: Path, size: tuple[int, int]) -> Job[Scene]:
    bake = yield from bake_job(archive.unpack(source.read_bytes()))
    if not bake.table.history.complete:
        stop = bake.note.partition(". ")[0]  # its advice is for the sidebar
        raise LifeError(f"{stop}. Ask for at most that many generations, or use a smaller seed")
    scene = create_scene(bake, size)
    if note := scene_settings(scene).note:
        raise LifeError(note)
    return scene


def _saved_scene(blend: str) -> str:
    """The name of the one that a file opens on, which only opening it tells."""
    bpy.ops.wm.open_mainfile(filepath=blend, load_ui=True, use_scripts=False)
    return current_context().window_manager.windows[0].scene.name


def _append_scene(blend: str, name: str) -> Scene:
    libraries: Any = bpy.data.libraries  # its stubs do not know that this is a context manager
    with libraries.load(blend) as (_, wanted):
        wanted.scenes = [name]
    scene: Scene = wanted.scenes[0]
    return scene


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
