"""Writing a run's geometry to a file."""

from pathlib import Path

import bpy
from bpy.types import Scene

from ....engine.formats import stl
from ....engine.formats.saving import save
from ....engine.jobs import Job, subtask
from ...run import Run
from ...ui.file_dialogs import check_target
from . import animations, meshes

_OPTIONAL = {"Alembic": "alembic", "USD": "usd"}  # with their build options


def missing_formats() -> list[str]:
    """The formats that this Blender was built without."""
    return [name for name, option in _OPTIONAL.items() if not getattr(bpy.app.build_options, option)]


def stl_job(run: Run, generation: int, joint: float, pitch: float, path: Path, overwrite: bool) -> Job[str | None]:
    """The job returns a warning, if there is one."""
    check_target(path, overwrite)
    return _stl_job(meshes.fusing_job(run, generation, joint), pitch, path, overwrite)


def _stl_job(fusing: Job[meshes.Fused], pitch: float, path: Path, overwrite: bool) -> Job[str | None]:
    fused = yield from subtask(fusing, 0, 0.6)
    yield from _save_job(subtask(stl.encoding(fused.solid, pitch), 0.6, 1), path, overwrite)
    return fused.warning


def animation_job(run: Run, scene: Scene, path: Path, overwrite: bool) -> Job[None]:
    check_target(path, overwrite)
    return _save_job(animations.encoding_job(run, scene, path.suffix.lower(), path.parent), path, overwrite)


def _save_job(encoding: Job[bytes], path: Path, overwrite: bool) -> Job[None]:
    data = yield from encoding
    check_target(path, overwrite)  # the file may have appeared meanwhile
    save(path, data)
