"""Writing a run's geometry to a file."""

from pathlib import Path
from typing import Any

import bpy

from ...engine import LifeError
from ...engine.formats import stl
from ...engine.formats.saving import save
from ...engine.jobs import Job, stage
from . import animations, meshes

_OPTIONAL = {"Alembic": "alembic", "USD": "usd"}  # with their build options


def lacking() -> list[str]:
    """The formats that this Blender was built without."""
    return [name for name, option in _OPTIONAL.items() if not getattr(bpy.app.build_options, option)]


def check(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise LifeError(f"{path} is a folder: choose another name")
    if not path.parent.is_dir():
        raise LifeError(f"There is no folder {path.parent}")
    if path.exists() and not overwrite:
        raise LifeError(f"{path} exists. Choose another name, or ask to replace it")


def printing(run: Any, generation: int, joint: float, pitch: float, path: Path, overwrite: bool) -> Job[str | None]:
    """The job returns a warning, if there is one."""
    check(path, overwrite)
    return _printing(meshes.fusing_at(run, generation, joint), pitch, path, overwrite)


def _printing(fusing: Job[meshes.Fused], pitch: float, path: Path, overwrite: bool) -> Job[str | None]:
    fused = yield from stage(fusing, 0, 0.6)
    yield from _saving(stage(stl.encoding(fused.solid, pitch), 0.6, 1), path, overwrite)
    return fused.warning


def animating(run: Any, scene: Any, path: Path, overwrite: bool) -> Job[None]:
    check(path, overwrite)
    return _saving(animations.encoding(run, scene, path.suffix.lower(), path.parent), path, overwrite)


def _saving(encoding: Job[bytes], path: Path, overwrite: bool) -> Job[None]:
    data = yield from encoding
    check(path, overwrite)  # the file may have appeared meanwhile
    save(path, data)
