"""The extension's own folder for the user's files. Blender keeps it when the extension is upgraded."""

from pathlib import Path

import bpy


def user_folder(name: str, create: bool = False) -> Path:
    extension = __name__.partition(".addon.")[0]
    return Path(bpy.utils.extension_path_user(extension, path=name, create=create))
