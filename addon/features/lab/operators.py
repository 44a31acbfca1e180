"""Searching for collisions, and watching them."""

from bpy.props import StringProperty

from ....engine import LifeError, Rule, World
from ....engine.film.bake import Bake, bake_job
from ....engine.jobs import Job
from ....engine.lab.encounters import Collision, colliding
from ...blender.context import Context, main_window, required
from ...scene.staging import staged_run
from ...ui import preview
from ...ui.entrants import is_preview, pattern_of
from ...ui.operators import Action, check_object_mode
from ...ui.tasks import Task
from .settings import lab_settings


class LIFE3D_OT_collide(Task[list[Collision]]):
    """Try every way in which these two can meet, and list what comes of it"""

    bl_idname = "life3d.collide"
    bl_label = "Search"
    bl_options = set()
    doing = "Searching"

    rule: StringProperty(name="Rule", description="By default, the one picked in the sidebar", options={"SKIP_SAVE"})
    glider: StringProperty(name="Glider", description="A named object, a run or a part", options={"SKIP_SAVE"})
    target: StringProperty(name="Target", description="A named object, a run or a part", options={"SKIP_SAVE"})

    def start(self, context: Context) -> Job[list[Collision]]:
        settings = lab_settings(context)
        rule = Rule.parse(self.rule or settings.rule)
        a, b = (pattern_of(key, rule) for key in (self.glider or settings.glider, self.target or settings.target))
        return colliding(a, b, World(rule))

    def finish(self, context: Context, hits: list[Collision]) -> str | None:
        lab_settings(context).fill_with(hits)
        return None if hits else "These two never affect each other"


class LIFE3D_OT_show_collision(Task[Bake]):
    """Play the collision that is picked in the list, in the lab's own scene"""

    bl_idname = "life3d.show_collision"
    bl_label = "Show Collision"

    @classmethod
    def ready(cls, context: Context) -> None:
        check_object_mode(context)
        if not lab_settings(context).picked():
            raise LifeError("Search, then pick an ending in the list")

    def start(self, context: Context) -> Job[Bake]:
        return bake_job(required(lab_settings(context).picked()).scenario())

    def finish(self, context: Context, bake: Bake) -> str:
        check_object_mode(context)
        window = main_window(context)
        preview.show(bake, window)
        preview.play(context)
        return bake.note


class LIFE3D_OT_keep_collision(Action):
    """Leave this scene as it is. The next collision that you click gets a new one"""

    bl_idname = "life3d.keep_collision"
    bl_label = "Keep This Scene"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not is_preview(staged_run(context.scene)):
            raise LifeError("The lab will not change this scene")

    def act(self, context: Context) -> None:
        preview.keep(context.scene)


CLASSES = (LIFE3D_OT_collide, LIFE3D_OT_show_collision, LIFE3D_OT_keep_collision)
