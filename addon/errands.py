"""What the background Blender of `worker` does."""

import os
from pathlib import Path
from typing import Any

import bpy

from ..engine import LifeError, archive
from ..engine.jobs import Job, finish, stage
from . import registration
from .actions import animations, scenes
from .bake import baking
from .render import frames, video
from .render.order import VIDEOS, Order
from .render.process import ERROR, PROGRESS


def main(errand: str, *arguments: str) -> None:
    if not hasattr(bpy.types.Object, "life3d"):  # the user's preferences may have enabled the extension
        registration.register(lambda _: 1)
    try:
        errands: dict[str, Any] = {"stage": _staging, "film": _filming, "export": _exporting}
        finish(errands[errand](*arguments), lambda done: _say(PROGRESS, done))
    except (LifeError, OSError, RuntimeError) as error:  # Blender's own failures are RuntimeErrors
        _say(ERROR, " ".join(str(error).removeprefix("Error: ").split()))
    if not bpy.app.binary_path:  # the `bpy` module can crash or hang as Python exits
        os._exit(0)


def _say(prefix: str, news: object) -> None:
    os.write(1, f"\n{prefix}{news}\n".encode(errors="replace"))


def _staging(source: str, blend: str, width: str, height: str, generation: str) -> Job[None]:
    """`generation` is the one to leave the scene at: a number, or "best"."""
    bake = yield from baking(archive.unpack(Path(source).read_bytes()))
    if not bake.table.history.complete:
        raise LifeError(f"{bake.note}. Ask for at most that many generations")
    bpy.ops.wm.read_homefile(use_empty=True)
    empty = list(bpy.data.scenes)
    scene = scenes.create(bake, (int(width), int(height)))
    if note := scene.life3d.note:
        raise LifeError(note)
    scenes.go_to(scene, None if generation == "best" else int(generation))
    context: Any = bpy.context
    scenes.show(scene, context.window_manager.windows[0])
    bpy.data.batch_remove(empty)
    bpy.ops.wm.save_as_mainfile(filepath=blend, compress=True)


def _exporting(*arguments: str) -> Job[None]:
    bpy.ops.wm.read_homefile(use_empty=True)
    return animations.writing(*arguments)


def _filming(output: str) -> Job[None]:
    order = Order.unfinished(Path(output))
    if not order:
        raise LifeError(f"There is no unfinished render of {output}")
    bpy.ops.wm.open_mainfile(filepath=str(order.blend))
    scene = bpy.data.scenes[order.scene] if order.scene else bpy.context.scene
    yield from stage(frames.rendering(scene, order), 0, 0.97)
    if order.suffix in VIDEOS:
        video.encode(scene, order)
