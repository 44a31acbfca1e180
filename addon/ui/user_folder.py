"""TODO"""

from pathlib import Path

import bpy.utils.previews


def own_folder() -> Path:
    """Where the user's own presets are. Blender keeps it when the extension is upgraded."""
    return Path(bpy.utils.extension_path_user(__package__.rpartition(".")[0], path="presets"))
