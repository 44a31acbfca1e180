"""The slicer and the exploded view."""

from bpy.types import OperatorProperties

from ....engine.hints import CHOICES
from ...blender.context import Context
from ...blender.objects import select_only
from ...blender.translations import pgettext_tip
from ...scene import staging, teaching
from ...ui.active_run import changeable_run
from ...ui.properties import choice
from .cell import LessonAction


class LIFE3D_OT_add_slicer(LessonAction):
    """Add a box or a plane that takes cells away. Move, turn, scale and key it like any object"""

    bl_idname = "life3d.add_slicer"
    bl_label = "Add Slicer"

    kind: choice("Kind", "How it starts", CHOICES["slicer"])

    @classmethod
    def tooltip(cls, context: Context, properties: OperatorProperties) -> str:
        return pgettext_tip("{kind}. Move, turn, scale and key it like any object").format(
            kind=CHOICES["slicer"][properties.kind]
        )

    def act(self, context: Context) -> None:
        select_only(teaching.add_slicer(changeable_run(context), self.kind), context.view_layer)


class LIFE3D_OT_explode(LessonAction):
    """Pull the run's layers apart, or put them together again"""

    bl_idname = "life3d.explode"
    bl_label = "Exploded View"

    def act(self, context: Context) -> None:
        if (run := changeable_run(context)).input("Explode"):
            teaching.explode(run, 0)
        else:
            teaching.explode(run)
        staging.refresh(run)


CLASSES = (LIFE3D_OT_add_slicer, LIFE3D_OT_explode)
