"""Adding a shot to an edit, and going between the two."""

from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Scene, Window

from ....engine import LifeError
from ...blender import compat, strips
from ...blender.context import Context, main_window, stop_playing
from ...blender.settings import Settings
from ...blender.translations import pgettext_rpt
from ...scene.new_scene import show_scene
from ...ui.file_dialogs import chosen_path
from ...ui.operators import Action
from ...ui.properties import props
from . import assembling, fitting
from .assembling import Entrance

_TITLE = {"name": "Title", "description": "The words of a card before this shot. With no words there is no card"}
_SUBTITLE = {"name": "Subtitle", "description": "Smaller words beneath the card's title"}
_SECONDS = {"unit": "TIME_ABSOLUTE", "min": 0, "max": 60, "soft_max": 5}
_HOLD = {"name": "Hold", "description": "How long the card is seen alone", "default": Entrance.hold, **_SECONDS}
_FADE = {"name": "Cross-fade", "description": "How long each fade takes; 0 cuts", "default": Entrance.fade, **_SECONDS}


class EditSettings(Settings):
    OWNER = Scene

    edit_title: props.StringProperty(**_TITLE, options=set())
    edit_subtitle: props.StringProperty(**_SUBTITLE, options=set())
    edit_hold: props.FloatProperty(**_HOLD, options=set())
    edit_fade: props.FloatProperty(**_FADE, options=set())


def edit_in_question(context: Context) -> Scene | None:
    """This scene if it is an edit, or else the one that was last added to."""
    return context.scene if strips.is_edit(context.scene) else assembling.current_edit()


def _required_edit(context: Context) -> Scene:
    if not (edit := edit_in_question(context)):
        raise LifeError("There is no edit yet. Press Add to Edit")
    return edit


class LIFE3D_OT_add_to_edit(Action):
    """Put this scene after the others in one film. It stays a scene of its own, and later changes reach the film"""

    bl_idname = "life3d.add_to_edit"
    bl_label = "Add to Edit"

    # What a script leaves out is as the sidebar has it.
    title: props.StringProperty(**_TITLE, options={"SKIP_SAVE"})
    subtitle: props.StringProperty(**_SUBTITLE, options={"SKIP_SAVE"})
    hold: props.FloatProperty(**_HOLD, options={"SKIP_SAVE"})
    fade: props.FloatProperty(**_FADE, options={"SKIP_SAVE"})
    sound: StringProperty(
        name="Sound", description="A file that starts with the shot or its card", options={"SKIP_SAVE"}
    )
    edit: StringProperty(
        name="Edit", description="The scene to add to, or to make; by default, the last", options={"SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Context) -> None:
        assembling.check_shot(context.scene)

    def act(self, context: Context) -> str | None:
        shot = context.scene
        title, subtitle, hold, fade = (self._option(shot, name) for name in ("title", "subtitle", "hold", "fade"))
        entrance = Entrance(title, subtitle, hold, fade, str(chosen_path(self.sound)) if self.sound else "")
        existing = bpy.data.scenes.get(self.edit) if self.edit else assembling.current_edit()
        if existing and not assembling.can_be_added_to(existing):
            raise LifeError(
                pgettext_rpt("{name} is not an edit that can be added to. Choose another name").format(
                    name=existing.name
                )
            )
        edit = existing or assembling.new_edit(self.edit or assembling.USUAL_NAME, shot)
        try:
            return assembling.add_shot(edit, shot, entrance)
        except LifeError:
            if not existing:
                bpy.data.scenes.remove(edit)
            raise

    def _option(self, shot: Scene, name: str) -> Any:
        is_given = self.properties.is_property_set(name)
        return getattr(self, name) if is_given else getattr(EditSettings.of(shot), f"edit_{name}")


class LIFE3D_OT_fit_edit(Action):
    """Give each shot that you have not trimmed its scene's length, and move all that follows it, your own strips too"""

    bl_idname = "life3d.fit_edit"
    bl_label = "Fit to Shots"

    @classmethod
    def ready(cls, context: Context) -> None:
        if not _required_edit(context).is_editable:
            raise LifeError("The edit is linked from another file")

    def act(self, context: Context) -> str | None:
        return fitting.fit(_required_edit(context), moving_all=True)


class LIFE3D_OT_show_edit(Action):
    """Go to the edit, and show it in a Video Sequencer: one that is open, or else a new window"""

    bl_idname = "life3d.show_edit"
    bl_label = "Show Edit"

    @classmethod
    def ready(cls, context: Context) -> None:
        _required_edit(context)

    def act(self, context: Context) -> str | None:
        edit = _required_edit(context)
        warning = fitting.fit(edit) if edit.is_editable else None
        stop_playing(context)
        compat.show_in_sequencer(main_window(context), edit)
        if not bpy.app.background:
            windows = [window for window in context.window_manager.windows if _has_sequencer(window)]
            compat.show_in_sequencer(windows[0] if windows else _open_sequencer(context), edit)
        return warning


def _has_sequencer(window: Window) -> bool:
    return any(area.type == "SEQUENCE_EDITOR" for area in window.screen.areas)


def _open_sequencer(context: Context) -> Window:
    """In a window of its own, so that the user's layout stays."""
    with context.temp_override(window=main_window(context)):
        bpy.ops.wm.window_new()
    window = context.window_manager.windows[-1]
    area: Any = window.screen.areas[0]
    area.type = "SEQUENCE_EDITOR"
    area.spaces.active.view_type = "SEQUENCER_PREVIEW"
    return window


class LIFE3D_OT_show_shot(Action):
    """Go to this shot's scene"""

    bl_idname = "life3d.show_shot"
    bl_label = "Show Shot"
    bl_options = set()

    scene: StringProperty(name="Scene", description="The shot's name", options={"SKIP_SAVE", "HIDDEN"})

    def act(self, context: Context) -> None:
        if self.scene not in bpy.data.scenes:
            raise LifeError(pgettext_rpt("There is no scene named {name}").format(name=self.scene))
        stop_playing(context)
        show_scene(bpy.data.scenes[self.scene], main_window(context))


def _fit_all(*_: object) -> None:
    """A saved file, and so the copy that Render Video films, has its shots as they are now."""
    for edit in [scene for scene in bpy.data.scenes if scene.is_editable and fitting.shot_strips(scene)]:
        fitting.fit(edit)


CLASSES = (EditSettings, LIFE3D_OT_add_to_edit, LIFE3D_OT_fit_edit, LIFE3D_OT_show_edit, LIFE3D_OT_show_shot)
HANDLERS = {"save_pre": _fit_all}
