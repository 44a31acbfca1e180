"""How far the film that is being rendered has come."""

from collections import deque
from pathlib import Path

from ....engine.jobs import TimeLeft
from ...blender.translations import pgettext_iface
from ...render.job import VIDEOS, RenderJob, is_whole


class FilmProgress:
    """It counts the frames on the disk, so those of an earlier attempt and those that are copied count too."""

    def __init__(self, output: Path) -> None:
        self._output, self._time_left = output, TimeLeft()
        self._lacking: deque[Path] = deque()
        self.frames = 0  # until a Blender has opened the scene

    @property
    def made(self) -> int:
        return self.frames - len(self._lacking)

    def update(self, done: float) -> None:
        self._time_left.note(done)
        if not self.frames and (render_job := RenderJob.unfinished(self._output)) and (plan := render_job.plan()):
            self.frames, self._lacking = len(plan.frames), deque(map(render_job.frame, render_job.missing(plan)))
        while self._lacking and is_whole(self._lacking[0]):
            self._lacking.popleft()

    def frames_in_words(self) -> str:
        return frames_in_words(self.made, self.frames) if self.frames > 1 else pgettext_iface("Rendering")

    def time_in_words(self) -> str:
        if not self.frames:
            return pgettext_iface("Preparing the scene")
        if not self._lacking:
            return pgettext_iface("Encoding the video") if self._output.suffix.lower() in VIDEOS else ""
        if (seconds := self._time_left.seconds()) is None:
            return pgettext_iface("Timing the first frames") if self.frames > 1 else ""
        return time_left_in_words(seconds)


def frames_in_words(made: int, frames: int) -> str:
    text = pgettext_iface("{made} of 1 frame") if frames == 1 else pgettext_iface("{made:,} of {frames:,} frames")
    return text.format(made=made, frames=frames)


def time_left_in_words(seconds: float) -> str:
    if seconds < 55:
        return pgettext_iface("About {seconds} s left").format(seconds=5 * max(1, round(seconds / 5)))
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return pgettext_iface("About {hours:,} h {minutes} min left").format(hours=hours, minutes=minutes)
    return pgettext_iface("About {minutes} min left").format(minutes=minutes)
