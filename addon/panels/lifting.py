"""Lifting the active run, if it is Conway's Life."""

from contextlib import suppress
from typing import Any

from ...engine import LifeError
from ..operators.lifting import universes
from .base import RunPanel, paragraph


class LIFE3D_PT_lift(RunPanel):
    bl_label = "Lift into 5766"
    bl_parent_id = "LIFE3D_PT_run"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        with suppress(LifeError):
            return super().poll(context) and bool(universes(context))
        return False

    def fill(self, context: Any, layout: Any) -> None:
        count, column = len(universes(context)), layout.column(align=True)
        finite = f"Stack {count} Universes" if count > 1 else "Between Barriers"
        for barriers, text in (("finite", finite), ("endless", "Endless Barriers"), ("none", "No Barriers")):
            column.operator("life3d.lift", text=text).barriers = barriers
        if count == 1:
            paragraph(context, layout, "Select several runs to stack them.").active = False


CLASSES = (LIFE3D_PT_lift,)
