"""Finding unfinished films on the disk, since undo, a crash or an unsaved quit makes a scene forget its own.

Each film that is begun leaves a note in the extension's user folder. The note also says whether its scripts may run:
the work folder cannot be believed on that, as it may have come from someone else.
"""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import bpy
from bpy.types import Scene

from ...blender.translations import pgettext_iface
from ...blender.user_folder import user_folder
from ...render.job import RenderJob, rendered, unfinished_in
from .settings import VideoSettings
from .watching import frames_in_words

_FRESH = 20  # seconds for which a search serves; panels ask on every redraw


class Film(NamedTuple):
    output: Path
    progress: str


class _Note(NamedTuple):
    output: str
    trusted: bool


def remember(render_job: RenderJob, trusted: bool) -> None:
    (_notes() / f"{render_job.take}.json").write_text(json.dumps(_Note(str(render_job.output), trusted)), "utf-8")


def is_trusted(render_job: RenderJob) -> bool:
    return _read(_notes() / f"{render_job.take}.json") == _Note(str(render_job.output), trusted=True)


def films(scene: Scene) -> list[Film]:
    """Those with a note, and any beside the file or the scene's last film. Its own is first, then the newest."""
    return _search(bpy.data.filepath, VideoSettings.of(scene).output, int(monotonic() / _FRESH))


def refresh() -> None:
    _search.cache_clear()


@lru_cache(maxsize=1)
def _search(blend: str, last_output: str, _period: int) -> list[Film]:
    outputs = _noted()
    for folder in {Path(path).parent for path in (blend or Path.home() / "_", last_output) if path}:
        with suppress(OSError):
            outputs.update(unfinished_in(folder))
    found = []
    for render_job in filter(None, map(RenderJob.unfinished, outputs)):
        with suppress(OSError):  # another Blender may be delivering it
            found.append(
                (str(render_job.output) == last_output, render_job.take_folder.stat().st_mtime, _film(render_job))
            )
    return [film for *_, film in sorted(found, reverse=True)]


def _noted() -> set[Path]:
    """Also drops the notes of films that have ended, unless their drive is away."""
    outputs = set()
    for path in _notes().glob("*.json"):
        if note := _read(path):
            output = Path(note.output)
            outputs.add(output)
            with suppress(OSError):
                if output.parent.is_dir() and not RenderJob(output, "", take=path.stem).take_folder.exists():
                    path.unlink()
    return outputs


def _film(render_job: RenderJob) -> Film:
    done, plan = len(rendered(render_job.take_folder)), render_job.plan()
    if plan:
        return Film(render_job.output, frames_in_words(done, len(plan.frames)))
    # Its scene has not been opened yet, or release 1.0.0 began it.
    text = pgettext_iface("1 frame") if done == 1 else pgettext_iface("{made:,} frames")
    return Film(render_job.output, text.format(made=done))


def _read(path: Path) -> _Note | None:
    try:
        return _Note(*json.loads(path.read_text("utf-8")))
    except (OSError, ValueError, TypeError):
        return None


def _notes() -> Path:
    return user_folder("renders", create=True)
