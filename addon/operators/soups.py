"""Making a random soup."""

from typing import Any

from bpy.props import BoolProperty

from ...engine.jobs import Job
from ..actions import scenes, soups
from ..bake import Bake
from .base import Task, in_object_mode


class LIFE3D_OT_soup(Task):
    """Make a run from a random soup"""

    bl_idname = "life3d.soup"
    bl_label = "Soup"

    staged: BoolProperty(name="New Scene", description="Make a scene for it, rather than add it to this one")

    @classmethod
    def description(cls, _context: Any, properties: Any) -> str:
        return (
            "Make a scene for this soup, with camera and lights"
            if properties.staged
            else "Add this soup at the 3D cursor"
        )

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)

    def start(self, context: Any) -> Job[Bake]:
        return soups.making(context.window_manager.life3d_soup)

    def finish(self, context: Any, bake: Bake) -> str:
        in_object_mode(context)
        return scenes.present(context, bake, self.staged)


CLASSES = (LIFE3D_OT_soup,)
