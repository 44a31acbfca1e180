"""The script that a background Blender runs for `render.process`. It loads this copy of Life3D, and does a task."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).resolve().parent.parent


def _package() -> str:
    """The name under which Blender imports this copy. It may not be installed, or another release may be."""
    import bpy  # isort: skip  # the `bpy` module makes the next import possible
    import addon_utils

    preferences: Any = bpy.context.preferences
    preferences.use_preferences_save = False  # what follows is for this process alone
    if "cycles" not in preferences.addons:
        addon_utils.enable("cycles", default_set=True)
    for name in [addon.module for addon in preferences.addons if addon.module.endswith(".life3d")]:
        if addon_utils.check(name)[1] and Path(import_module(name).__path__[0]).resolve() == _ROOT:
            return str(name)
        addon_utils.disable(name)
    # Blender makes a package of each repository's folder.
    repository = preferences.extensions.repos.new(name="Life3D", module="life3d_worker", custom_directory=str(_ROOT))
    return f"bl_ext.{repository.module}"


if __name__ == "__main__":
    import_module(f"{_package()}.addon.worker_tasks").main(*sys.argv[sys.argv.index("--") + 1 :])
