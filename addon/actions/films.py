"""Filming a scene of the open file."""

from itertools import count
from pathlib import Path
from typing import Any

import bpy

from ...engine import LifeError
from ...engine.jobs import Job
from .. import storage
from ..materials import surface
from ..render.order import FORMATS, Order
from ..render.process import filming
from ..storage import settings


def free_path(scene: Any) -> Path:
    """A name that nothing has yet: beside the last film, or else the .blend, or else at home."""
    stored = settings(scene)
    folder = Path(stored.output or bpy.data.filepath or Path.home() / "_").parent
    stem = "-".join(bpy.path.clean_name(scene.name, replace=" ").lower().split()) or "life"
    names = (f"{stem}{f'-{n}' * (n > 1)}{FORMATS[stored.format]}" for n in count(1))
    return next(folder / name for name in names if not (folder / name).exists())


def starting(scene: Any, output: Path, quality: str, overwrite: bool) -> Job[Path]:
    """Save a copy of the file as it is now, and film that."""
    if not scene.camera:
        raise LifeError("The scene has no camera")
    transparent = settings(scene).transparent and output.suffix.lower() != ".mp4"
    order = Order(output, quality, transparent, overwrite, 0.5 if quality == "draft" else 1, scene.name)
    order.check()
    order.begin()
    for run in filter(storage.is_run, scene.objects):
        surface.match_swatches(run)
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(order.blend), copy=True, compress=False)
    except RuntimeError as error:
        order.discard()
        raise LifeError(f"Cannot write in {output.parent}: {str(error).strip()}") from None
    order.save()
    settings(scene).output = str(output)
    return resuming(order)


def unfinished(scene: Any) -> Order | None:
    output = settings(scene).output
    return Order.unfinished(Path(output)) if output else None


def resuming(order: Order) -> Job[Path]:
    order.check()
    return filming(bpy.app.binary_path, order, factory=False)
