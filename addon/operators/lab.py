"""Searching for collisions, and watching them."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ...engine import LifeError, Rule, World
from ...engine.jobs import Job
from ...engine.lab.encounters import Collision, colliding
from ..actions import lab
from ..bake import Bake, baking
from ..properties.lab import ALL, chosen, picked, relist
from ..staging import stage
from .base import Action, Task, in_object_mode


class LIFE3D_OT_collide(Task):
    """Try every way in which these two can meet, and list what comes of it"""

    bl_idname = "life3d.collide"
    bl_label = "Search"
    bl_options = set()
    doing = "Searching"

    rule: StringProperty(name="Rule", description="By default, the one picked in the sidebar", options={"SKIP_SAVE"})
    glider: StringProperty(name="Glider", description="A named object, a run or a part", options={"SKIP_SAVE"})
    target: StringProperty(name="Target", description="A named object, a run or a part", options={"SKIP_SAVE"})

    def start(self, context: Any) -> Job[list[Collision]]:
        stored = chosen(context)
        rule = Rule.parse(self.rule or stored.rule)
        a, b = (lab.pattern_of(key, rule) for key in (self.glider or stored.glider, self.target or stored.target))
        return colliding(a, b, World(rule))

    def finish(self, context: Any, hits: list[Collision]) -> str | None:
        lab.session.hits, chosen(context).wanted_outcome = hits, ALL
        relist(context.window_manager)
        return None if hits else "These two never affect each other"


class LIFE3D_OT_show_collision(Task):
    """Play the collision that is picked in the list, in the lab's own scene"""

    bl_idname = "life3d.show_collision"
    bl_label = "Show Collision"

    @classmethod
    def ready(cls, context: Any) -> None:
        in_object_mode(context)
        if not picked(chosen(context)):
            raise LifeError("Search, then pick an ending in the list")

    def start(self, context: Any) -> Job[Bake]:
        group = picked(chosen(context))
        return baking(group[min(chosen(context).variant, len(group)) - 1].scenario())

    def finish(self, context: Any, bake: Bake) -> str:
        in_object_mode(context)
        window = context.window or context.window_manager.windows[0]
        lab.show(bake, window)
        if not bpy.app.background and not window.screen.is_animation_playing:
            bpy.ops.screen.animation_play()
        return bake.note


class LIFE3D_OT_keep_collision(Action):
    """Leave this scene as it is. The next collision that you click gets a new one"""

    bl_idname = "life3d.keep_collision"
    bl_label = "Keep This Scene"

    @classmethod
    def ready(cls, context: Any) -> None:
        if not lab.is_preview(stage.star(context.scene)):
            raise LifeError("The lab will not change this scene")

    def act(self, context: Any) -> None:
        lab.keep(context.scene)


CLASSES = (LIFE3D_OT_collide, LIFE3D_OT_show_collision, LIFE3D_OT_keep_collision)
