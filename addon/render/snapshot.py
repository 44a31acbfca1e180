"""The open file as it is now, for a worker: a saved copy, and beside it what saving leaves out."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Scene

from ...engine import LifeError
from ...engine.jobs import Job
from ...engine.lattices import Array
from ..blender import arrays
from ..blender.context import current_context
from ..blender.translations import pgettext_rpt
from . import scripts
from .job import RenderJob

_EXTRAS = "extras.json"


@dataclass(frozen=True)
class _Extras:
    view_layer: str = ""
    painted: list[str] = field(default_factory=list)  # the full names of the images with unsaved pixels
    scripts_ran: bool = False
    driver_names: list[str] = field(default_factory=list)


def save_job(render_job: RenderJob, trusted: bool) -> Job[None]:
    """Reads Blender's data only before it first yields, and changes none."""
    painted = [image for image in bpy.data.images if image.is_dirty and image.users and image.source != "VIEWER"]
    for number, image in enumerate(painted):
        np.save(render_job.take_folder / f"image-{number}.npy", _pixels(image))
    names = [image.name_full for image in painted]
    context = current_context()
    extras = _Extras(context.view_layer.name, names, trusted, sorted(scripts.driver_names()))
    (render_job.take_folder / _EXTRAS).write_text(json.dumps(asdict(extras)), "utf-8")
    try:
        bpy.ops.wm.save_as_mainfile(
            filepath=str(render_job.blend), copy=True
        )  # a `compress` would stay with the open file
    except RuntimeError as error:
        raise LifeError(
            pgettext_rpt("Cannot write in {folder}: {reason}").format(
                folder=render_job.output.parent, reason=str(error).strip()
            )
        ) from None
    if bpy.data.filepath:
        yield from _copy_job(_disk_cache(Path(bpy.data.filepath)), _disk_cache(render_job.blend))


def load(render_job: RenderJob, trusted: bool) -> Scene:
    """Open the copy in place of this Blender's file, and show the scene to be filmed."""
    path = render_job.take_folder / _EXTRAS
    extras = _Extras(**json.loads(path.read_text("utf-8"))) if path.exists() else _Extras()
    if extras.scripts_ran and not trusted:
        raise LifeError("This film runs scripts, so it can be finished only where it began: same sidebar, same folder")
    bpy.ops.wm.open_mainfile(filepath=str(render_job.blend), load_ui=True, use_scripts=trusted)
    images = {image.name_full: image for image in bpy.data.images}
    for number, name in enumerate(extras.painted):
        if name in images:
            _paint(images[name], np.load(render_job.take_folder / f"image-{number}.npy"))
    if lacking := set(extras.driver_names).difference(bpy.app.driver_namespace):
        raise LifeError(
            pgettext_rpt(
                "A driver uses {name}, which the saved file does not define. "
                "Tick Text > Register for the script that does, and allow the file's scripts to run"
            ).format(name=min(lacking))
        )
    context = current_context()
    scene: Scene = bpy.data.scenes[render_job.scene] if render_job.scene else context.scene
    window = context.window_manager.windows[0]
    window.scene = scene
    window.view_layer = scene.view_layers.get(extras.view_layer) or window.view_layer
    return scene


def _pixels(image: Any) -> Array:
    if image.source in ("SEQUENCE", "MOVIE") or len(image.tiles) > 1:  # Python can read only one of their pictures
        raise LifeError(
            pgettext_rpt("Save the image {name} first: a film cannot take unsaved tiles or frames").format(
                name=image.name
            )
        )
    width, height = image.size
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels if image.is_float else np.rint(pixels * 255).astype(np.uint8)


def _paint(image: Image, pixels: Array) -> None:
    height, width, _ = pixels.shape
    if tuple(image.size) != (width, height):
        image.scale(width, height)
    floats = pixels / np.float32(255) if pixels.dtype == np.uint8 else pixels
    arrays.write_pixels(image, floats)
    image.update()


def _disk_cache(blend: Path) -> Path:
    """Blender looks for the Disk Cache of cloth and particles by the file's name."""
    return blend.with_name(f"blendcache_{blend.stem}")


def _copy_job(source: Path, target: Path) -> Job[None]:
    """Not links, since playing may write to the files."""
    due = 0.0
    for file in source.glob("*.bphys"):
        target.mkdir(exist_ok=True)
        shutil.copyfile(file, target / file.name)
        if monotonic() > due:
            yield 0.0
            due = monotonic() + 0.1
