"""The base of our operators: it reports errors, and says why a button is disabled."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import bpy
from bpy.types import Event, Operator, OperatorProperties, UILayout

from ...engine import LifeError
from ...engine.errors import OUT_OF_MEMORY
from ..blender.context import Context, required
from ..blender.translations import pgettext_rpt, pgettext_tip
from .active_run import readable_run

Status: TypeAlias = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]

_all_operators: Any = bpy.ops  # its stubs know only Blender's own
our_operators = _all_operators.life3d

FAILURES = (LifeError, OSError, MemoryError)  # those that are no fault of the code


def explain(failure: Exception) -> str:
    return pgettext_rpt(OUT_OF_MEMORY if isinstance(failure, MemoryError) else str(failure))


class Action(Operator):
    """Define `act`, and `ready` if the operator is not always available. Any of the hooks may raise `LifeError`."""

    bl_options = {"UNDO"}

    @classmethod
    def ready(cls, context: Context) -> None:
        """The message of the error becomes the disabled button's tooltip."""

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        """For one button. Empty for the docstring."""
        return ""

    def click(self, context: Context, event: Event) -> Status:
        """What comes first in a window, such as a dialog."""
        return self.execute(context)

    def act(self, context: Context) -> str | None:
        """Do it, and return a warning if there is one."""
        raise NotImplementedError

    def attempt(self, step: Callable[[], Status]) -> Status:
        try:
            return step()
        except FAILURES as error:
            self.report({"ERROR"}, explain(error))
        return {"CANCELLED"}

    def conclude(self, warning: str | None) -> Status:
        if warning:
            self.report({"WARNING"}, pgettext_rpt(warning))
        return {"FINISHED"}

    def form(self) -> UILayout:
        """The layout of a dialog, with labels beside the fields."""
        layout = required(self.layout)
        layout.use_property_split, layout.use_property_decorate = True, False
        return layout

    # Blender calls these.

    @classmethod
    def poll(cls, context: Any) -> bool:
        try:
            cls.ready(context)
        except LifeError as error:
            cls.poll_message_set(pgettext_tip(str(error)))
            return False
        return True

    @classmethod
    def description(cls, context: Any, properties: OperatorProperties) -> str:
        return pgettext_tip(cls.tooltip(context, properties))

    def invoke(self, context: Any, event: Event) -> Status:
        return self.attempt(lambda: self.click(context, event))

    def execute(self, context: Any) -> Status:
        return self.attempt(lambda: self.conclude(self.act(context)))


class ReadingAction(Action):
    """One that only reads the active run, and so leaves no step to undo."""

    bl_options = set()

    @classmethod
    def ready(cls, context: Context) -> None:
        readable_run(context)


def check_object_mode(context: Context) -> None:
    if context.mode != "OBJECT":
        raise LifeError("Switch to Object Mode first")
