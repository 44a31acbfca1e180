"""What all our operators share: reporting errors, saying why they are disabled, and running jobs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar

import bpy

from ...engine import LifeError
from ...engine.jobs import Job, finish
from .. import storage
from ..actions import runs
from ..bake import Bake


@dataclass
class Progress:
    label: str
    stop: Callable[[], None]
    done: float = 0.0
    cancelled: bool = False


running: dict[str, Progress] = {}  # by operator

FAILURES = (LifeError, OSError, MemoryError)  # those that are no fault of the code


def explain(failure: Exception) -> str:
    if isinstance(failure, MemoryError):
        return "There is not enough memory for this. Try fewer cells or generations"
    return str(failure)


class Action(bpy.types.Operator):
    """Define `act`, and `ready` if the operator is not always available. Either may raise `LifeError`."""

    bl_options = {"UNDO"}

    @classmethod
    def ready(cls, context: Any) -> None:
        """The message of the error becomes the disabled button's tooltip."""

    def act(self, context: Any) -> str | None:
        """Do it, and return a warning if there is one."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        try:
            cls.ready(context)
        except LifeError as error:
            cls.poll_message_set(str(error))
            return False
        return True

    def execute(self, context: Any) -> set[Any]:
        return self.attempt(lambda: self.conclude(self.act(context)))

    def attempt(self, step: Callable[[], set[Any]]) -> set[Any]:
        try:
            return step()
        except FAILURES as error:
            self.report({"ERROR"}, explain(error))
        return {"CANCELLED"}

    def conclude(self, warning: str | None) -> set[Any]:
        if warning:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


class Task(Action):
    """Define `start` and `finish` instead of `act`. From a click, it shows progress and stops on Esc.

    The user may undo, delete things or load a file meanwhile, so the job must hold no Blender data,
    and `finish` alone may change any.
    """

    doing: ClassVar[str] = "Simulating"
    slice: ClassVar[float] = 0.06  # seconds of work between two redraws
    pause: ClassVar[float] = 0.001

    def start(self, context: Any) -> Job[Any]:
        raise NotImplementedError

    def finish(self, context: Any, result: Any) -> str | None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        if cls.__name__ in running:
            cls.poll_message_set("Still working. Press Esc to stop")
            return False
        return super().poll(context)

    def act(self, context: Any) -> str | None:
        return self.finish(context, finish(self.start(context)))

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        return self.execute(context)

    def execute(self, context: Any) -> set[Any]:
        if bpy.app.background or not self.options.is_invoke or not context.window:
            return super().execute(context)
        return self.attempt(lambda: self._begin(context))

    def _begin(self, context: Any) -> set[Any]:
        self._job = job = self.start(context)
        manager = context.window_manager
        timer = manager.event_timer_add(self.pause, window=context.window)
        name = type(self).__name__

        def stop() -> None:
            del running[name]
            job.close()
            manager.event_timer_remove(timer)
            _show_status(None)

        running[name] = Progress(self.doing, stop)
        state = self._work(context, 3 * self.slice)
        if "PASS_THROUGH" not in state:
            return state
        manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        progress = running.get(type(self).__name__)
        if not progress or progress.cancelled or (event.type, event.value) == ("ESC", "PRESS"):
            self.cancel(context)
            self.report({"INFO"}, "Stopped")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        return self.attempt(lambda: self._work(context, self.slice))

    def cancel(self, _context: Any) -> None:
        if progress := running.get(type(self).__name__):
            progress.stop()

    def _work(self, context: Any, seconds: float) -> set[Any]:
        progress, until = running[type(self).__name__], monotonic() + seconds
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
            _show_status(f"{self.doing}: {progress.done:.0%}. Press Esc to stop")
        return {"PASS_THROUGH"}


def changeable_run(context: Any) -> Any:
    """The active run, if it may be changed."""
    if not (run := runs.active(context)):
        raise LifeError("Select a Life 3D run first")
    storage.check(run)
    return run


def in_object_mode(context: Any) -> None:
    if context.mode != "OBJECT":
        raise LifeError("Switch to Object Mode first")


def chosen_path(filepath: str) -> Path:
    """Blender's paths may start with // for the folder of the .blend file."""
    if not filepath:
        raise LifeError("Choose a file")
    if filepath.startswith("//") and not bpy.data.filepath:
        raise LifeError("Save the .blend file first, or give a full path")
    return Path(bpy.path.abspath(filepath)).absolute()


def held(run: Any, unchanged: bool = False) -> Callable[[], Any]:
    """A way for `finish` to find a run again, since undo makes any reference to it invalid.

    With `unchanged`, it refuses a run that has other cells by then.
    """
    uid, stamp = run.session_uid, storage.settings(run).stamp

    def find() -> Any:
        found = next((o for o in bpy.data.objects if o.session_uid == uid and o.users_scene), None)
        if not found:
            raise LifeError("The run was deleted in the meantime")
        if unchanged and storage.settings(found).stamp != stamp:
            raise LifeError("The run was changed in the meantime, and stays as it is now")
        return found

    return find


def updater(run: Any) -> Callable[[Bake], Any]:
    """A way for `finish` to put a bake in a run, and lose nothing that was drawn or typed meanwhile."""
    find, before = held(run, unchanged=True), runs.typed(run)

    def update(bake: Bake) -> Any:
        found = find()
        runs.update(found, bake, keeping=[name for name, value in runs.typed(found).items() if value != before[name]])
        return found

    return update


def _show_status(status: str | None) -> None:
    context: Any = bpy.context
    if context.workspace:
        context.workspace.status_text_set(status)
    redraw_sidebars()


def redraw_sidebars() -> None:
    context: Any = bpy.context
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions if area.type == "VIEW_3D" else ():
                if region.type == "UI":
                    region.tag_redraw()


class LIFE3D_OT_stop(bpy.types.Operator):
    """Stop this work"""

    bl_idname = "life3d.stop"
    bl_label = "Stop"
    bl_options = {"INTERNAL"}

    task: bpy.props.StringProperty(description="The operator to stop")

    def execute(self, _context: Any) -> set[Any]:
        if progress := running.get(self.task):
            progress.cancelled = True
        return {"FINISHED"}


CLASSES = (LIFE3D_OT_stop,)


def unregister() -> None:
    for progress in list(running.values()):
        progress.stop()
