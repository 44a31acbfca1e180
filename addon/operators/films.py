"""Framing a staged scene, and filming any scene."""

from pathlib import Path
from typing import Any

from bpy.props import BoolProperty, StringProperty

from ...engine import LifeError
from ...engine.jobs import Job
from ..actions import films
from ..properties.declaring import choice
from ..render.order import FORMATS, QUALITIES
from ..staging import stage
from ..storage import settings
from .base import Action, Task, chosen_path, running


class LIFE3D_OT_frame(Action):
    """Replace the camera's keys with a move that fits the run and the picture as they are now"""

    bl_idname = "life3d.frame"
    bl_label = "Frame Again"

    @classmethod
    def ready(cls, context: Any) -> None:
        if not stage.star(context.scene):
            raise LifeError("Only a scene made by New Scene has a camera of ours")

    def act(self, context: Any) -> None:
        stage.refresh(stage.star(context.scene), camera_too=True)


class _Film(Task):
    bl_options = set()
    doing, slice, pause = "Rendering", 0.0, 0.2

    @classmethod
    def ready(cls, _context: Any) -> None:
        if any(progress.label == cls.doing for progress in running.values()):
            raise LifeError("A render is under way. Press Esc to stop it")

    def finish(self, _context: Any, output: Path) -> None:
        self.report({"INFO"}, f"Wrote {output}")


class LIFE3D_OT_render(_Film):
    """Render the scene to a file in the background. You can keep working, and your settings stay as they are"""

    bl_idname = "life3d.render"
    bl_label = "Render Video"

    filepath: StringProperty(name="File", description="Where to write it", subtype="FILE_PATH", options={"SKIP_SAVE"})
    quality: choice("Quality", "By default, the sidebar's", QUALITIES, options={"SKIP_SAVE", "HIDDEN"})
    overwrite: BoolProperty(
        name="Replace Existing", description="Write over a file of that name", options={"SKIP_SAVE"}
    )

    @classmethod
    def ready(cls, context: Any) -> None:
        super().ready(context)
        if not context.scene.camera:
            raise LifeError("The scene has no camera")

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        self.filepath = str(films.free_path(context.scene))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def start(self, context: Any) -> Job[Path]:
        scene, stored = context.scene, settings(context.scene)
        output = chosen_path(self.filepath) if self.filepath else films.free_path(scene)
        if not output.suffix:
            output = output.with_name(output.name + FORMATS[stored.format])
        quality = self.quality if self.properties.is_property_set("quality") else stored.quality
        return films.starting(scene, output, quality, self.overwrite)


class LIFE3D_OT_resume(_Film):
    """Finish the interrupted render, from the scene as it was when that began"""

    bl_idname = "life3d.resume"
    bl_label = "Resume"

    @classmethod
    def ready(cls, context: Any) -> None:
        super().ready(context)
        if not films.unfinished(context.scene):
            raise LifeError("No render of this scene was interrupted")

    def start(self, context: Any) -> Job[Path]:
        order = films.unfinished(context.scene)
        assert order
        return films.resuming(order)


CLASSES = (LIFE3D_OT_frame, LIFE3D_OT_render, LIFE3D_OT_resume)
