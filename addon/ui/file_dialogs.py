"""Asking where to save."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Event

from ...engine import LifeError
from ...engine.formats.saving import check_writable
from ..blender.context import Context
from .operators import Action, Status


class SaveDialog(Action):
    """Define `suggested_path`. A click opens the file browser, unless its button has set a path."""

    filepath: StringProperty(description="The file to write", subtype="FILE_PATH", options={"SKIP_SAVE", "HIDDEN"})
    overwrite: BoolProperty(
        name="Replace Existing", description="Write over a file of that name", options={"SKIP_SAVE"}
    )

    def suggested_path(self, context: Context) -> str:
        raise NotImplementedError

    def click(self, context: Context, event: Event) -> Status:
        return self.execute(context) if self.filepath else self.browse(context)

    def browse(self, context: Context) -> Status:
        self.filepath = self.filepath or self.suggested_path(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


def chosen_path(filepath: str) -> Path:
    """Blender's paths may start with // for the folder of the .blend file."""
    if not filepath:
        raise LifeError("Choose a file")
    if filepath.startswith("//") and not bpy.data.filepath:
        raise LifeError("Save the .blend file first, or give a full path")
    return Path(bpy.path.abspath(filepath)).absolute()


def check_target(path: Path, overwrite: bool) -> None:
    check_writable(path, overwrite, "ask to replace it")
