"""Filming a scene of the open file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import bpy
from bpy.types import Scene

from ....engine.jobs import Job
from ...render import edits, outline, scripts, snapshot
from ...render.filming import film_job
from ...render.job import FORMATS, VIDEOS, RenderJob
from . import unfinished
from .settings import VideoSettings


def last_output(scene: Scene) -> Path | None:
    return Path(output) if (output := VideoSettings.of(scene).output) else None


def free_path(scene: Scene) -> Path:
    """A name that no film has, finished or not: beside the last film, or else the .blend, or else at home."""
    settings = VideoSettings.of(scene)
    folder = Path(settings.output or bpy.data.filepath or Path.home() / "_").parent
    stem = "-".join(bpy.path.clean_name(scene.name, replace=" ").lower().split()) or "life"
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{FORMATS[settings.format]}" for n in count(1))
    return next(path for path in paths if not path.exists() and not RenderJob.unfinished(path))


def new_film_job(
    scene: Scene, output: Path, quality: str, overwrite: bool, announce: Callable[[str], None]
) -> Job[Path]:
    """Save a copy of the file as it is at the job's first step, and film that."""
    edits.check(scene, with_sound=output.suffix.lower() in VIDEOS)
    transparent = VideoSettings.of(scene).transparent and output.suffix.lower() != ".mp4"
    render_job = RenderJob(output, quality, transparent, overwrite, outline.scale_for(quality), scene.name)
    render_job.check()
    with _working_on(render_job):
        render_job.begin()
        VideoSettings.of(scene).output, trusted = str(output), scripts.trusted()
        try:
            yield from snapshot.save_job(render_job, trusted)
        except BaseException:
            render_job.discard()
            raise
        unfinished.remember(render_job, trusted)
        render_job.save()
        return (yield from film_job(bpy.app.binary_path, render_job, trusted, announce))


def resume_job(output: Path, announce: Callable[[str], None]) -> Job[Path]:
    with _working_on(RenderJob.resumed(output)):
        render_job = RenderJob.resumed(output)  # it may have changed before the lock was ours
        return (yield from film_job(bpy.app.binary_path, render_job, unfinished.is_trusted(render_job), announce))


def discard(output: Path) -> None:
    render_job = RenderJob.resumed(output)
    with _working_on(render_job):
        render_job.discard()


@contextmanager
def _working_on(render_job: RenderJob) -> Iterator[None]:
    try:
        with render_job.locked():
            yield
    finally:
        unfinished.refresh()
