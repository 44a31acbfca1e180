"""Operators that run a job in slices, show its progress, and can be stopped."""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import bpy
from bpy.props import StringProperty
from bpy.types import Event, Operator, UILayout

from ...engine.jobs import Job, finish
from ..blender.context import Context, current_context
from ..blender.translations import pgettext_iface, pgettext_tip
from .operators import Action, Status
from .state import WindowState

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems as Icon

T = TypeVar("T")


@dataclass
class Progress:
    label: str
    stop: Callable[[], None]
    done: float = 0.0
    cancelled: bool = False
    stops_on_escape: bool = True


class _Running(WindowState):
    outlasts_file = True  # each entry removes itself

    def __init__(self) -> None:
        self.tasks: dict[str, Progress] = {}


def running() -> dict[str, Progress]:
    """The work under way, by its operator's id."""
    return _Running.get().tasks


class Task(Action, Generic[T]):
    """Define `start` and `finish` instead of `act`. From a click, it shows progress and stops on Esc.

    The user may undo, delete things or load a file meanwhile, so the job must hold no Blender data,
    and `finish` alone may change any.
    """

    doing: ClassVar[str] = "Simulating"
    slice: ClassVar[float] = 0.06  # seconds of work between two redraws
    pause: ClassVar[float] = 0.001

    def start(self, context: Context) -> Job[T]:
        raise NotImplementedError

    def finish(self, context: Context, result: T, /) -> str | None:
        raise NotImplementedError

    def act(self, context: Context) -> str | None:
        return self.finish(context, finish(self.start(context)))

    def _begin(self, context: Context) -> Status:
        self._job = job = self.start(context)
        manager, name = context.window_manager, type(self).bl_idname
        timer = manager.event_timer_add(self.pause, window=context.window)

        def stop() -> None:
            del running()[name]
            job.close()
            manager.event_timer_remove(timer)
            _show_status(None)

        running()[name] = Progress(self.doing, stop)
        status = self._work(context, 3 * self.slice)
        if "PASS_THROUGH" not in status:
            return status
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _work(self, context: Context, seconds: float) -> Status:
        progress, until = running()[type(self).bl_idname], monotonic() + seconds
        before = progress.done
        try:
            progress.done = next(self._job)
            while monotonic() < until:
                progress.done = next(self._job)
        except BaseException as end:
            progress.stop()
            if isinstance(end, StopIteration):
                return self.conclude(self.finish(context, end.value))
            raise
        if progress.done != before or not before:
            text = pgettext_iface("{doing}: {done:.0%}. Press Esc to stop")
            _show_status(text.format(doing=pgettext_iface(self.doing), done=progress.done))
        return {"PASS_THROUGH"}

    # Blender calls these.

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if cls.bl_idname in running():
            cls.poll_message_set(pgettext_tip("Still working. Press Esc to stop"))
            return False
        return super().poll(context)

    def execute(self, context: Any) -> Status:
        if bpy.app.background or not self.options.is_invoke or not context.window:
            return super().execute(context)
        return self.attempt(lambda: self._begin(context))

    def modal(self, context: Any, event: Event) -> Status:
        progress = running().get(type(self).bl_idname)
        if not progress or progress.cancelled or (event.type, event.value) == ("ESC", "PRESS"):
            self.cancel(context)
            self.report({"INFO"}, "Stopped")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        return self.attempt(lambda: self._work(context, self.slice))

    def cancel(self, _context: object) -> None:
        if progress := running().get(type(self).bl_idname):
            progress.stop()


def draw_progress(layout: UILayout, task: str, text: str = "") -> None:
    """A bar with a button that stops the work, if that is under way. Without `text`, it gives the percentage."""
    if progress := running().get(task):
        row = layout.row(align=True)
        usual = pgettext_iface("{doing} {done:.0%}").format(doing=pgettext_iface(progress.label), done=progress.done)
        row.progress(factor=progress.done, text=text or usual, translate=False)
        row.operator("life3d.stop", text="", icon="X").task = task


def draw_search(layout: UILayout, task: str, icon: "Icon" = "VIEWZOOM") -> None:
    """A panel's main button, whose place its progress takes."""
    row = layout.row(align=True)
    row.scale_y = 1.3
    if task in running():
        draw_progress(row, task)
    else:
        row.operator(task, icon=icon)


def draw_tasks(layout: UILayout) -> None:
    """The progress of every `Task`."""
    for task, progress in running().items():
        if progress.stops_on_escape:
            draw_progress(layout, task)


def _show_status(status: str | None) -> None:
    if workspace := current_context().workspace:
        workspace.status_text_set(status)
    redraw_sidebars()


def redraw_sidebars() -> None:
    for window in current_context().window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type == "UI":
                    region.tag_redraw()


class LIFE3D_OT_stop(Operator):
    """Stop this work"""

    bl_idname = "life3d.stop"
    bl_label = "Stop"
    bl_options = {"INTERNAL"}

    task: StringProperty(description="The operator to stop")

    def execute(self, _context: object) -> Status:
        if progress := running().get(self.task):
            progress.cancelled = True
        return {"FINISHED"}


CLASSES = (LIFE3D_OT_stop,)


def unregister() -> None:
    for progress in list(running().values()):
        progress.stop()
