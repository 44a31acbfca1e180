"""Filming a scene, and finishing or discarding a film that was interrupted."""

from collections.abc import Callable
from pathlib import Path
from time import monotonic

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Event, OperatorProperties, Scene

from ....engine import LifeError
from ....engine.jobs import Job, finish
from ...blender import strips
from ...blender.context import Context
from ...blender.translations import pgettext_iface, pgettext_rpt, pgettext_tip
from ...render.job import FORMATS, QUALITIES
from ...ui.file_dialogs import SaveDialog, chosen_path
from ...ui.operators import FAILURES, Action, Status, explain
from ...ui.properties import choice
from ...ui.state import WindowState
from ...ui.tasks import Progress, redraw_sidebars, running
from . import films, unfinished
from .settings import VideoSettings
from .watching import FilmProgress

RENDERING = "life3d.render"  # its key in `running`, also when it is resumed
_WORK, _PAUSE = 0.005, 0.2  # seconds


class LastRender(WindowState):
    outlasts_file = True  # as a render does

    output: Path | None = None
    device: str = ""
    failure: str = ""
    progress: FilmProgress | None = None  # of the one that was last begun by a click


class _Film(Action):
    """Define `target` and `start`. From a click, a timer drives the job.

    A modal operator would end when a file is opened, and would hold up Auto Save for as long as the render takes.
    """

    bl_options = set()

    def target(self, context: Context) -> Path:
        raise NotImplementedError

    def start(self, context: Context, output: Path, announce: Callable[[str], None]) -> Job[Path]:
        raise NotImplementedError

    @classmethod
    def ready(cls, context: Context) -> None:
        if RENDERING in running():
            raise LifeError("A render is under way. The Video panel has a button to stop it")

    def act(self, context: Context) -> None:
        latest = LastRender.get()
        latest.output, latest.device, latest.failure = None, "", ""
        job = self.start(context, output := self.target(context), _announce)
        try:
            if not bpy.app.background and self.options.is_invoke:
                _carry_on(job, next(job), output)  # the first step takes the scene as it is now, or refuses
            else:
                latest.output = finish(job)
        except StopIteration as end:
            latest.output = end.value
        if latest.output:
            text = pgettext_rpt("Wrote {file} with {device}") if latest.device else pgettext_rpt("Wrote {file}")
            self.report({"INFO"}, text.format(file=latest.output, device=latest.device))


def _announce(device: str) -> None:
    LastRender.get().device = device


def _carry_on(job: Job[Path], done: float, output: Path) -> None:
    latest = LastRender.get()
    latest.progress = film = FilmProgress(output)
    film.update(done)

    def turn() -> float | None:
        before = progress.done, latest.device, film.made, film.frames
        if progress.cancelled or not _advance(job, progress):
            stop()
            return None
        film.update(progress.done)
        if before != (progress.done, latest.device, film.made, film.frames):
            redraw_sidebars()
        return _PAUSE

    def stop() -> None:
        progress.cancelled = True
        if running().get(RENDERING) is progress:
            del running()[RENDERING]
            job.close()
            redraw_sidebars()

    progress = running()[RENDERING] = Progress("Rendering", stop, done, stops_on_escape=False)
    bpy.app.timers.register(turn, persistent=True)
    redraw_sidebars()


def _advance(job: Job[Path], progress: Progress) -> bool:
    """Whether there is more to do."""
    latest, until = LastRender.get(), monotonic() + _WORK
    try:
        while monotonic() < until:
            progress.done = next(job)
    except StopIteration as end:
        latest.output = end.value
    except FAILURES as error:
        latest.failure = pgettext_rpt("The render stopped. {reason}").format(reason=explain(error))
    except BaseException:
        progress.stop()
        raise
    else:
        return True
    return False


class LIFE3D_OT_render(_Film, SaveDialog):
    """Render the scene to a file in the background. You can keep working, and your settings stay as they are"""

    bl_idname = "life3d.render"
    bl_label = "Render Video"

    filepath: StringProperty(name="File", description="Where to write it", subtype="FILE_PATH", options={"SKIP_SAVE"})
    quality: choice("Quality", "By default, the sidebar's", QUALITIES, options={"SKIP_SAVE", "HIDDEN"})
    scene: StringProperty(
        name="Scene", description="The scene or edit to film; by default, this one", options={"SKIP_SAVE", "HIDDEN"}
    )
    overwrite: BoolProperty(
        name="Replace Existing",
        description="Write over a file of that name, and discard an unfinished render of it",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        super().ready(context)
        if not context.scene.camera and not any(map(strips.is_edit, bpy.data.scenes)):
            raise LifeError("The scene has no camera")

    def _filmed(self, context: Context) -> Scene:
        if self.scene and self.scene not in bpy.data.scenes:
            raise LifeError(pgettext_rpt("There is no scene named {name}").format(name=self.scene))
        return bpy.data.scenes[self.scene] if self.scene else context.scene

    def suggested_path(self, context: Context) -> str:
        return str(films.free_path(self._filmed(context)))

    def target(self, context: Context) -> Path:
        scene = self._filmed(context)
        output = chosen_path(self.filepath) if self.filepath else films.free_path(scene)
        return output if output.suffix else output.with_name(output.name + FORMATS[VideoSettings.of(scene).format])

    def start(self, context: Context, output: Path, announce: Callable[[str], None]) -> Job[Path]:
        scene = self._filmed(context)
        quality = self.quality if self.properties.is_property_set("quality") else VideoSettings.of(scene).quality
        return films.new_film_job(scene, output, quality, self.overwrite, announce)


class LIFE3D_OT_resume(_Film):
    """Finish the interrupted render, from the scene as it was when that began"""

    bl_idname = "life3d.resume"
    bl_label = "Resume"

    filepath: StringProperty(description="The film; by default, the first in the Video panel", options={"SKIP_SAVE"})

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        text = pgettext_tip("Finish {file}, from the scene as it was when that began")
        return text.format(file=properties.filepath) if properties.filepath else ""

    def target(self, context: Context) -> Path:
        if self.filepath:
            return chosen_path(self.filepath)
        unfinished.refresh()
        if not (waiting := unfinished.films(context.scene)):
            raise LifeError("No render was interrupted")
        return waiting[0].output

    def start(self, context: Context, output: Path, announce: Callable[[str], None]) -> Job[Path]:
        return films.resume_job(output, announce)


class LIFE3D_OT_discard_render(Action):
    """Delete the frames of this unfinished render, and its copy of the scene"""

    bl_idname = "life3d.discard_render"
    bl_label = "Discard Unfinished Render"
    bl_options = set()

    filepath: StringProperty(description="The film", options={"SKIP_SAVE", "HIDDEN"})

    def click(self, context: Context, event: Event) -> Status:
        message = pgettext_iface("The frames made for {file} will be deleted.").format(file=Path(self.filepath).name)
        return context.window_manager.invoke_confirm(
            self, event, message=message, confirm_text="Discard", icon="WARNING"
        )

    def act(self, context: Context) -> None:
        films.discard(chosen_path(self.filepath))
        LastRender.get().failure = ""
        redraw_sidebars()


CLASSES = (LIFE3D_OT_render, LIFE3D_OT_resume, LIFE3D_OT_discard_render)
