"""Filming a scene of the open file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import bpy
from bpy.types import Scene

from ....engine import LifeError
from ....engine.jobs import Job
from ...render import scripts, snapshot
from ...render.filming import filming
from ...render.job import FORMATS, RenderJob
from ...scene.settings import scene_settings
from . import unfinished


def last_output(scene: Scene) -> Path | None:
    return Path(output) if (output := scene_settings(scene).output) else None


def free_path(scene: Scene) -> Path:
    """A name that no film has, finished or not: beside the last film, or else the .blend, or else at home."""
    stored = scene_settings(scene)
    folder = Path(stored.output or bpy.data.filepath or Path.home() / "_").parent
    stem = "-".join(bpy.path.clean_name(scene.name, replace=" ").lower().split()) or "life"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{FORMATS[stored.format]}" for n in count(1))
    return next(path for path in paths if not path.exists() and not RenderJob.unfinished(path))


def starting(scene: Scene, output: Path, quality: str, overwrite: bool, announce: Callable[[str], None]) -> Job[Path]:
    """Save a copy of the file as it is at the job's first step, and film that."""
    if not scene.camera:
        raise LifeError("The scene has no camera")
    transparent = scene_settings(scene).transparent and output.suffix.lower() != ".mp4"
    order = RenderJob(output, quality, transparent, overwrite, 0.5 if quality == "draft" else 1, scene.name)
    order.check()
    with _working_on(order):
        order.begin()
        scene_settings(scene).output, trusted = str(output), scripts.trusted()
        try:
            yield from snapshot.saving(order, trusted)
        except BaseException:
            order.discard()
            raise
        unfinished.remember(order, trusted)
        order.save()
        return (yield from filming(bpy.app.binary_path, order, trusted, announce))


def resuming(output: Path, announce: Callable[[str], None]) -> Job[Path]:
    with _working_on(RenderJob.resumed(output)):
        order = RenderJob.resumed(output)  # it may have changed before the lock was ours
        return (yield from filming(bpy.app.binary_path, order, unfinished.is_trusted(order), announce))


def discard(output: Path) -> None:
    order = RenderJob.resumed(output)
    with _working_on(order):
        order.discard()


@contextmanager
def _working_on(order: RenderJob) -> Iterator[None]:
    try:
        with order.locked():
            yield
    finally:
        unfinished.refresh()
