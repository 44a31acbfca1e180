"""Takes a render job to its end: the frames that it lacks, the video, and the delivery. Needs no Blender."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from ...engine import LifeError
from ...engine.jobs import Job, subtask
from .job import COLOUR_CONFIGS, VIDEOS, RenderJob
from .process import News, worker_job


def film_job(blender: str, render_job: RenderJob, trusted: bool, announce: Callable[[str], None]) -> Job[Path]:
    """It must be locked. `trusted` lets the scene's scripts run. `announce` is told what is rendering."""
    if not render_job.delivery_marker.exists():
        if not render_job.is_rendered():
            yield from _frames_job(blender, render_job, trusted, announce)
        if render_job.suffix in VIDEOS and not render_job.video.exists():
            yield from subtask(_encode_job(blender, render_job), 0.97, 1)
    render_job.deliver()
    return render_job.output


def _frames_job(blender: str, render_job: RenderJob, trusted: bool, announce: Callable[[str], None]) -> Job[None]:
    """A graphics card can fail by taking its Blender with it, so a second Blender goes on without the card."""
    latest = News()

    def hear(news: News) -> None:
        nonlocal latest
        if news.device and news.device != latest.device:
            announce(news.device)
        latest = news

    def attempt(failed_card: str) -> Job[None]:
        arguments = "film", str(render_job.output), json.dumps([trusted, failed_card])
        return subtask(worker_job(blender, render_job.folder, *arguments, factory=False, hear=hear), latest.done, 1)

    try:
        yield from attempt("")
    except LifeError:
        if not latest.card:
            raise
        yield from attempt(latest.card)


def _encode_job(blender: str, render_job: RenderJob) -> Job[None]:
    """In a Blender with its own colour configuration, the only one that is sure to leave a frame as it is."""
    environment = {name: value for name, value in os.environ.items() if name not in COLOUR_CONFIGS}
    return worker_job(
        blender, render_job.folder, "encode", str(render_job.output), factory=True, environment=environment
    )
